//! The paths at which files end up.

use std::path::{Path, PathBuf};
use std::{fs, io};

pub fn directory(path: &Path) -> &Path {
    let parent = path.parent().filter(|p| !p.as_os_str().is_empty());
    parent.unwrap_or(Path::new("."))
}

/// The canonical path of a file that need not exist yet, though its directory must.
pub fn resolve(path: &Path) -> io::Result<PathBuf> {
    let missing = match fs::canonicalize(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => error,
        found => return found,
    };
    if let Ok(link) = fs::read_link(path) {
        return resolve(&directory(path).join(link));
    }
    // `a/` and `a/.` have the file name `a`, but can only be directories.
    let spelling = path.as_os_str().as_encoded_bytes();
    match path.file_name() {
        Some(name) if spelling.ends_with(name.as_encoded_bytes()) => {
            Ok(fs::canonicalize(directory(path))?.join(name))
        }
        _ => Err(missing),
    }
}

fn with_ending(path: &Path, ending: &str) -> PathBuf {
    let mut path = path.as_os_str().to_owned();
    path.push(ending);
    path.into()
}

/// FILE.partial, for the output of a run that is cut short.
pub fn partial(path: &Path) -> PathBuf {
    with_ending(path, ".partial")
}

/// The first of FILE.partial, FILE.partial2, ... that is not taken.
pub fn free_partial(path: &Path) -> PathBuf {
    let (mut free, mut number) = (partial(path), 1);
    while free.symlink_metadata().is_ok() {
        number += 1;
        free = with_ending(path, &format!(".partial{number}"));
    }
    free
}
