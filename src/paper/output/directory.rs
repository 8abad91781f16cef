//! The directory of results, in which `paper` replaces only its own files.

use std::fs;
use std::path::{Path, PathBuf};

use super::manifest::{MANIFEST, Manifest};
use super::names::{CERTIFICATES, File, file_names};
use crate::kernel::{Error, ErrorKind, Result};
use crate::report::table::{Destination, Files, free_partial};

pub struct Directory {
    path: PathBuf,
    /// Every file that the run may write, apart from the manifest.
    names: Vec<String>,
}

fn cannot(action: &str, path: &Path, error: std::io::Error) -> Error {
    let path = path.display();
    let message = format!("cannot {action} `{path}`");
    Error::new(ErrorKind::Io, message).hint(format!("{error}; write elsewhere"))
}

impl Directory {
    /// Fails now if a file is the user's or cannot be written, and touches none yet.
    pub fn open(path: &Path) -> Result<Self> {
        if matches!(path.to_str(), Some("" | "-")) {
            return Err(Error::input(
                "the setting `output` needs the name of a directory, such as `results`",
            ));
        }
        let directory = Self {
            path: path.into(),
            names: file_names()?,
        };
        // Whether `new/..` holds a file shows only once `new` is there.
        let create = |path: &Path| {
            fs::create_dir_all(path).map_err(|error| cannot("create the directory", path, error))
        };
        create(path)?;
        if let Some(file) = directory.users_file() {
            return Err(Error::input(format!(
                "`{}` would be replaced, but `paper` has no record of writing it as it is now",
                file.display()
            ))
            .hint("choose a new directory, or move the old files away"));
        }
        create(&path.join(CERTIFICATES))?;
        let mut files = Files::default();
        for name in directory.names.iter().map(String::as_str).chain([MANIFEST]) {
            files.create(&path.join(name))?;
        }
        Ok(directory)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    fn has(&self, name: &str) -> bool {
        self.path.join(name).symlink_metadata().is_ok()
    }

    /// A file in the way that `paper` did not write, or that has been edited since.
    fn users_file(&self) -> Option<PathBuf> {
        let manifest = match Manifest::read(&self.path) {
            None if self.has(MANIFEST) => return Some(self.path.join(MANIFEST)),
            manifest => manifest.unwrap_or_default(),
        };
        let is_users = |name: &&String| self.has(name) && !manifest.lists(&self.path, name);
        Some(self.path.join(self.names.iter().find(is_users)?))
    }

    /// Why the files of a finished run must not go here.
    pub fn objection(&self, is_decided: bool) -> Option<String> {
        if let Some(file) = self.users_file() {
            return Some(format!("`{}` changed during the run", file.display()));
        }
        let would_replace = self.names.iter().any(|name| self.has(name));
        (would_replace && !is_decided).then(|| "the run did not decide everything".into())
    }

    /// A new directory DIR.partial. For `.`, which has no name to extend, it is `paper.partial`.
    pub fn aside(self) -> Result<Self> {
        let named = match self.path.file_name() {
            Some(name) => self.path.with_file_name(name),
            None => self.path.join("paper"),
        };
        Self::open(&free_partial(&named))
    }

    /// Replaces no file until all are on the disk.
    pub fn fill(&self, files: &[File]) -> Result<()> {
        let create = |name: &str| Files::default().create(&self.path.join(name));
        let stage = |(name, bytes): &File| create(name)?.stage(bytes);
        let staged = files.iter().map(stage).collect::<Result<Vec<_>>>()?;
        // If the run ends halfway, the next one must know both the old files and the new.
        let both = Manifest::read(&self.path).unwrap_or_default().with(files);
        create(MANIFEST)?.fill(&both.to_bytes())?;
        staged.into_iter().try_for_each(Destination::finish)?;
        self.remove_stale_certificates(&both, files)?;
        create(MANIFEST)?.fill(&Manifest::default().with(files).to_bytes())
    }

    /// Removes those that an earlier run wrote, and this one did not.
    fn remove_stale_certificates(&self, manifest: &Manifest, files: &[File]) -> Result<()> {
        let folder = self.path.join(CERTIFICATES);
        let entries = fs::read_dir(&folder).map_err(|error| cannot("read", &folder, error))?;
        for entry in entries.flatten() {
            let name = format!("{CERTIFICATES}/{}", entry.file_name().display());
            if files.iter().all(|file| file.0 != name) && manifest.lists(&self.path, &name) {
                let path = entry.path();
                fs::remove_file(&path).map_err(|error| cannot("remove", &path, error))?;
            }
        }
        Ok(())
    }
}
