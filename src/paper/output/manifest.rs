//! The checksums of the files that `paper` wrote, which tell them from the user's.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use super::names::File;
use crate::report::theorem::checksum;

pub const MANIFEST: &str = "paper.sha256";
const HEADER: &str = "# `kjump paper` wrote these files, and replaces none that has changed since.";

/// Lines in the format of `sha256sum`.
#[derive(Default)]
pub struct Manifest(BTreeSet<String>);

fn line(name: &str, bytes: &[u8]) -> String {
    format!("{}  {name}", checksum(bytes))
}

/// Reading a pipe or a device might never end.
fn read_file(path: &Path) -> Option<Vec<u8>> {
    path.is_file().then(|| fs::read(path).ok())?
}

impl Manifest {
    /// The manifest in `directory`, if `paper` wrote one.
    pub fn read(directory: &Path) -> Option<Self> {
        let text = String::from_utf8(read_file(&directory.join(MANIFEST))?).ok()?;
        let mut lines = text.lines();
        (lines.next() == Some(HEADER)).then(|| Self(lines.map(String::from).collect()))
    }

    pub fn with(mut self, files: &[File]) -> Self {
        (self.0).extend(files.iter().map(|(name, bytes)| line(name, bytes)));
        self
    }

    /// Whether the file `name` is still as `paper` wrote it.
    pub fn lists(&self, directory: &Path, name: &str) -> bool {
        read_file(&directory.join(name)).is_some_and(|bytes| self.0.contains(&line(name, &bytes)))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let lines: String = self.0.iter().map(|line| format!("{line}\n")).collect();
        format!("{HEADER}\n{lines}").into()
    }
}
