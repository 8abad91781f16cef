//! The files of one run. No output may be an input or another output, however it is spelled.

use std::path::{Path, PathBuf};

use same_file::Handle;

use super::destination::Destination;
use super::paths::{partial, resolve};
use crate::kernel::{Error, Result};

/// What tells one file from another. A terminal or a device may serve twice, and has none.
#[derive(PartialEq)]
enum Identity {
    File(Handle),
    /// A file that cannot be opened, as it does not exist yet.
    Path(PathBuf),
    /// Standard output, where that is no file.
    Stdout,
}

impl Identity {
    fn of_path(path: &Path) -> Option<Self> {
        if path.metadata().is_ok_and(|found| !found.is_file()) {
            return None;
        }
        let file = Handle::from_path(path).map(Self::File);
        file.or_else(|_| resolve(path).map(Self::Path)).ok()
    }

    /// The file to which the shell has redirected a stream.
    fn of_stream(stream: std::io::Result<Handle>) -> Option<Self> {
        let is_file = |handle: &Handle| handle.as_file().metadata().is_ok_and(|m| m.is_file());
        stream.ok().filter(is_file).map(Self::File)
    }
}

/// A file, and what the run uses it for.
struct Use {
    identity: Option<Identity>,
    name: String,
}

impl Use {
    fn of_path(role: &str, path: &Path) -> Self {
        Self {
            identity: Identity::of_path(path),
            name: format!("the {role} `{}`", path.display()),
        }
    }

    fn of_stream(name: &str, stream: std::io::Result<Handle>) -> Self {
        Self {
            identity: Identity::of_stream(stream),
            name: name.into(),
        }
    }

    fn check_apart(&self, others: &[Self]) -> Result<()> {
        let is_same = |other: &&Self| self.identity.is_some() && other.identity == self.identity;
        match others.iter().find(is_same) {
            None => Ok(()),
            Some(other) if other.name == self.name => Err(Error::input(format!(
                "{} would be written twice",
                self.name
            ))
            .hint("write one of the two elsewhere")),
            Some(other) => Err(Error::input(format!(
                "{} and {} are the same file",
                self.name, other.name
            ))
            .hint("write elsewhere")),
        }
    }
}

/// Opens the outputs of a run, and remembers them along with its inputs.
#[derive(Default)]
pub struct Files {
    /// As paths, since there may be more of them than a process can keep open.
    inputs: Vec<PathBuf>,
    outputs: Vec<Use>,
}

impl Files {
    pub fn reading<'a>(inputs: impl IntoIterator<Item = &'a PathBuf>) -> Self {
        Self {
            inputs: inputs.into_iter().cloned().collect(),
            outputs: Vec::new(),
        }
    }

    pub fn stdout(&mut self) -> Result<Destination> {
        let mut stdout = Use::of_stream("standard output", Handle::stdout());
        stdout.identity.get_or_insert(Identity::Stdout);
        self.add(stdout)?;
        Ok(Destination::stdout())
    }

    /// Fails now if `path` cannot be written, and does not touch it yet. `-` is standard output.
    pub fn create(&mut self, path: &Path) -> Result<Destination> {
        if path == Path::new("-") || path == Path::new("/dev/stdout") {
            return self.stdout();
        }
        let (destination, output) = (Destination::create(path)?, Use::of_path("output", path));
        if destination.is_file() {
            // Replacing the file of a stream would drop what the stream has put there.
            output.check_apart(&[
                Use::of_stream("standard output", Handle::stdout()),
                Use::of_stream("standard error", Handle::stderr()),
            ])?;
        }
        self.add(output)?;
        if destination.is_file() {
            self.add(Use::of_path("partial output", &partial(path)))?;
        }
        Ok(destination)
    }

    fn add(&mut self, output: Use) -> Result<()> {
        for input in &self.inputs {
            output.check_apart(&[Use::of_path("input", input)])?;
        }
        output.check_apart(&self.outputs)?;
        self.outputs.push(output);
        Ok(())
    }
}
