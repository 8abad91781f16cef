//! Where output goes. A file is written whole or not at all, and a closed pipe is no error.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Seek, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use super::paths::{directory, free_partial, partial, resolve};
use crate::kernel::{Error, ErrorKind, Result};

/// Standard output, a device, or a draft that [`finish`](Self::finish) copies to its path.
/// [`Files`](super::Files) opens them.
pub struct Destination {
    name: String,
    writer: BufWriter<Box<dyn Write + Send>>,
    draft: Option<Draft>,
    is_terminal: bool,
    is_closed: bool,
}

/// A file without a name: a killed process leaves nothing behind, and the path can still change.
struct Draft {
    file: File,
    path: PathBuf,
}

impl Draft {
    fn commit(mut self) -> io::Result<()> {
        let mut whole = AtomicWriteFile::open(resolve(&self.path)?)?;
        self.file.rewind()?;
        io::copy(&mut self.file, whole.as_file_mut())?;
        whole.commit()
    }
}

fn cannot_write(name: impl Display, error: io::Error) -> Error {
    let fix = match error.kind() {
        io::ErrorKind::NotFound => "create its directory first",
        io::ErrorKind::StorageFull => "free some space, or write elsewhere",
        io::ErrorKind::IsADirectory => "name a file in it",
        _ => "write elsewhere",
    };
    Error::new(
        ErrorKind::Io,
        format!("cannot write {name}: {error}; {fix}"),
    )
}

/// Whether `path` stands for a device, a pipe or a file that is already open. None can be replaced.
fn is_stream(path: &Path) -> bool {
    let descriptors = ["/dev/stderr", "/dev/fd", "/proc"];
    descriptors.iter().any(|start| path.starts_with(start))
        || fs::metadata(path).is_ok_and(|found| !found.is_file())
}

impl Destination {
    fn new(name: String, writer: impl Write + IsTerminal + Send + 'static) -> Self {
        Self {
            name,
            is_terminal: writer.is_terminal(),
            writer: BufWriter::with_capacity(1 << 16, Box::new(writer)),
            draft: None,
            is_closed: false,
        }
    }

    pub(super) fn stdout() -> Self {
        Self::new("to standard output".into(), io::stdout())
    }

    /// Fails now if `path` cannot be written, and does not touch it yet.
    pub(super) fn create(path: &Path) -> Result<Self> {
        let name = format!("`{}`", path.display());
        Self::open(name.clone(), path).map_err(|error| cannot_write(name, error))
    }

    fn open(name: String, path: &Path) -> io::Result<Self> {
        // A rename would replace even a file that is read-only, so this asks for leave first.
        match File::options().append(true).open(path) {
            opened if is_stream(path) => return Ok(Self::new(name, opened?)),
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            _ => {}
        }
        // A name must leave room for an ending, here and for the rename.
        if let Err(error) = partial(path).metadata()
            && error.kind() == io::ErrorKind::InvalidFilename
        {
            return Err(error);
        }
        let file = tempfile::tempfile_in(directory(&resolve(path)?))?;
        let mut destination = Self::new(name, file.try_clone()?);
        let path = path.into();
        destination.draft = Some(Draft { file, path });
        Ok(destination)
    }

    pub fn is_file(&self) -> bool {
        self.draft.is_some()
    }

    pub fn is_terminal(&self) -> bool {
        self.is_terminal
    }

    /// Whether the reader has gone away. What is written after that is dropped.
    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    pub fn error(&self, error: io::Error) -> Error {
        cannot_write(&self.name, error)
    }

    /// Makes a file end up beside its path, in FILE.partial, and returns a note that says so.
    pub fn set_aside(&mut self) -> Option<String> {
        let draft = self.draft.as_mut()?;
        draft.path = free_partial(&draft.path);
        let beside = format!("`{}`", draft.path.display());
        let asked = std::mem::replace(&mut self.name, beside.clone());
        Some(format!(
            "the run was cut short, so it wrote {beside} and left {asked} alone"
        ))
    }

    /// Writes `bytes`, so that a full disk shows now, but leaves an old file in its place.
    pub fn stage(mut self, bytes: &[u8]) -> Result<Self> {
        let written = self.write_all(bytes).and_then(|()| self.flush());
        written.map_err(|error| self.error(error))?;
        Ok(self)
    }

    /// Writes `bytes`, and finishes.
    pub fn fill(self, bytes: &[u8]) -> Result<()> {
        self.stage(bytes)?.finish()
    }

    pub fn finish(mut self) -> Result<()> {
        let flushed = self.flush();
        let done = flushed.and_then(|()| self.draft.take().map_or(Ok(()), Draft::commit));
        done.map_err(|error| self.error(error))
    }

    fn unless_closed<T>(&mut self, result: io::Result<T>, otherwise: T) -> io::Result<T> {
        match result {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                self.is_closed = true;
                Ok(otherwise)
            }
            result => result,
        }
    }
}

impl Write for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.is_closed {
            return Ok(bytes.len());
        }
        let result = self.writer.write(bytes);
        self.unless_closed(result, bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        let result = self.writer.flush();
        self.unless_closed(result, ())
    }
}
