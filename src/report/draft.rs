//! A file that has no name until it is complete, so that not even a killed process leaves it behind.

use std::fs::{self, File};
use std::io::{self, Seek};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::NamedTempFile;

/// The hidden names that drafts have on their way to their places, for an exit that runs no
/// destructors.
static NAMES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn names() -> MutexGuard<'static, Vec<PathBuf>> {
    NAMES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes all unfinished files, just before the process ends. No new one can be made after it.
pub fn discard_drafts() {
    let names = names();
    for name in names.iter() {
        let _ = fs::remove_file(name);
    }
    std::mem::forget(names);
}

pub fn directory(path: &Path) -> &Path {
    let parent = path.parent().filter(|p| !p.as_os_str().is_empty());
    parent.unwrap_or(Path::new("."))
}

pub struct Draft {
    pub file: File,
    pub target: PathBuf,
}

impl Draft {
    pub fn new(target: PathBuf) -> io::Result<Self> {
        let file = tempfile::tempfile_in(directory(&target))?;
        Ok(Self { file, target })
    }

    /// Puts it in the target's place. Only a rename does that in one step, so it needs a name first.
    pub fn commit(self) -> io::Result<()> {
        self.seal(&self.file)?;
        match self.hidden(|path| link(&self.file, path)) {
            Ok(linked) => Ok(linked.persist(&self.target)?),
            Err(_) => self.commit_a_copy(),
        }
    }

    /// For a system that cannot give an open file a name.
    fn commit_a_copy(mut self) -> io::Result<()> {
        let mut copy = self.hidden(|path| File::create_new(path))?;
        self.seal(copy.as_file())?;
        self.file.rewind()?;
        io::copy(&mut self.file, copy.as_file_mut())?;
        copy.as_file().sync_all()?;
        copy.persist(&self.target)?;
        Ok(())
    }

    /// Gives `file` the mode of the one that it replaces, and waits for the disk.
    fn seal(&self, file: &File) -> io::Result<()> {
        if let Ok(old) = fs::metadata(&self.target) {
            file.set_permissions(old.permissions())?;
        }
        file.sync_all()
    }

    fn hidden<F>(&self, make: impl FnMut(&Path) -> io::Result<F>) -> io::Result<NamedTempFile<F>> {
        let mut names = names();
        let mut builder = tempfile::Builder::new();
        let file = (builder.prefix(".kjump-")).make_in(directory(&self.target), make)?;
        names.push(file.path().into());
        Ok(file)
    }
}

#[cfg(target_os = "linux")]
fn link(file: &File, path: &Path) -> io::Result<()> {
    use rustix::fs::{AtFlags, CWD, linkat};
    let open = format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(file));
    Ok(linkat(CWD, open, CWD, path, AtFlags::SYMLINK_FOLLOW)?)
}

#[cfg(not(target_os = "linux"))]
fn link(_: &File, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn either_way_a_draft_is_out_of_sight_until_it_replaces_its_target() {
        for commit in [Draft::commit, Draft::commit_a_copy] {
            let folder = tempfile::tempdir().unwrap();
            let target = folder.path().join("a");
            let state = || {
                let files = fs::read_dir(folder.path()).unwrap().count();
                (files, fs::read_to_string(&target).unwrap())
            };
            fs::write(&target, "old").unwrap();
            let mut draft = Draft::new(target.clone()).unwrap();
            draft.file.write_all(b"new").unwrap();
            assert_eq!(state(), (1, "old".into()));
            commit(draft).unwrap();
            assert_eq!(state(), (1, "new".into()));
        }
    }
}
