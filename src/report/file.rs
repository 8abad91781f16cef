//! Where output goes. A file is written whole or not at all, and a closed pipe is no error.

use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use super::draft::{Draft, directory};
use crate::{Error, ErrorKind, Result};

/// As many symbolic links as Linux follows.
const LINKS: usize = 40;

/// Standard output, a device, or a draft that [`finish`](Self::finish) moves to its path.
pub struct Destination {
    name: String,
    writer: BufWriter<Box<dyn Write + Send>>,
    draft: Option<Draft>,
    is_terminal: bool,
    is_closed: bool,
}

fn cannot_write(name: &str, error: io::Error) -> Error {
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

/// Whether `path` stands for a file that is already open, which must not be replaced.
fn is_descriptor(path: &Path) -> bool {
    path.starts_with("/dev/fd") || path.starts_with("/proc")
}

/// Follows symbolic links, also to a file that does not exist yet.
fn follow(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    for _ in 0..LINKS {
        match fs::read_link(&path) {
            Ok(link) if !is_descriptor(&path) => path = directory(&path).join(link),
            _ => break,
        }
    }
    path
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

    pub fn stdout() -> Self {
        Self::new("to standard output".into(), io::stdout())
    }

    /// Fails now if `path` cannot be written, and does not touch it yet. `-` is standard output.
    pub fn create(path: &Path) -> Result<Self> {
        if path == Path::new("-") || path == Path::new("/dev/stdout") {
            return Ok(Self::stdout());
        }
        let name = format!("`{}`", path.display());
        Self::open(name.clone(), follow(path)).map_err(|error| cannot_write(&name, error))
    }

    fn open(name: String, target: PathBuf) -> io::Result<Self> {
        let names_a_file = (target.file_name().map(|name| name.as_encoded_bytes()))
            .is_some_and(|name| target.as_os_str().as_encoded_bytes().ends_with(name));
        match File::options().append(true).open(&target) {
            Ok(file) if is_descriptor(&target) || !file.metadata()?.is_file() => {
                return Ok(Self::new(name, file));
            }
            Err(error) if error.kind() != io::ErrorKind::NotFound || !names_a_file => {
                return Err(error);
            }
            _ => {}
        }
        let draft = Draft::new(target)?;
        let mut destination = Self::new(name, draft.file.try_clone()?);
        destination.draft = Some(draft);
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

    /// Makes a file end up beside its path, under a new name, which is returned.
    pub fn set_aside(&mut self) -> Option<&Path> {
        let draft = self.draft.as_mut()?;
        let beside = |n: u32| {
            let mut path = draft.target.clone().into_os_string();
            path.push(".partial");
            path.push(if n > 1 { n.to_string() } else { String::new() });
            PathBuf::from(path)
        };
        let free = (1..u32::MAX).map(beside).find(|path| !path.exists())?;
        draft.target = free;
        Some(&draft.target)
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
