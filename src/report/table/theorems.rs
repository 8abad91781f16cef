//! The file of the setting `theorem`. It is written only if `verify` accepts every certificate in full.

use std::path::Path;

use super::destination::Destination;
use super::files::Files;
use super::remarks::Remarks;
use crate::api::{Status, bug};
use crate::kernel::Result;
use crate::kernel::proof::{Certificate, Theorem, Verification};
use crate::report::command::{command_line, printed_command_line};
use crate::report::theorem::{Document, Origin};
use crate::search::Call;

pub struct Theorems {
    /// `None` if none is asked for.
    file: Option<Destination>,
    /// `None` once a certificate has failed.
    document: Option<Document>,
}

/// What a paper calls it: an absolute path means nothing to a referee. A stream has no name.
pub fn file_name(path: &Path) -> Option<&str> {
    let is_stream = path == Path::new("-") || path.starts_with("/dev");
    let name = if path.is_relative() {
        Some(path.as_os_str())
    } else {
        path.file_name()
    };
    name.filter(|_| !is_stream)?.to_str()
}

/// The command that makes the certificate alone.
fn without_theorem(words: &[String]) -> Vec<String> {
    let is_kept = |&(n, word): &(usize, &String)| {
        word.split('=').next() != Some("--theorem")
            && words[..n].last().is_none_or(|last| last != "--theorem")
    };
    words
        .iter()
        .enumerate()
        .filter(is_kept)
        .map(|(_, word)| word.clone())
        .collect()
}

impl Theorems {
    /// Fails now if `path` cannot be written.
    pub fn open(path: Option<&Path>, files: &mut Files) -> Result<Self> {
        let file = path.map(|path| files.create(path)).transpose()?;
        Ok(Self {
            file,
            document: Some(Document::default()),
        })
    }

    pub fn is_wanted(&self) -> bool {
        self.file.is_some()
    }

    /// Takes the `theorems` of a certificate, or `None` if it did not pass.
    pub(super) fn add(
        &mut self,
        source: (&str, Origin),
        certificate: &Certificate,
        theorems: Option<&[Theorem]>,
    ) {
        match (self.document.as_mut(), theorems) {
            (Some(document), Some(theorems)) if self.file.is_some() => {
                document.add(source, certificate, theorems)
            }
            _ => self.document = None,
        }
    }

    /// Checks the certificate with this `text`, which the `command` has made for `path`.
    pub fn add_own(
        &mut self,
        text: &str,
        (command, path): (&[String], Option<&Path>),
        call: &Call,
    ) -> Result<()> {
        if !self.is_wanted() {
            return Ok(());
        }
        let (certificate, command) = (
            Certificate::from_json(text)?,
            printed_command_line(&without_theorem(command)),
        );
        let theorems = match call.install(|| certificate.verify())? {
            Verification::Proved(theorems) => Some(theorems),
            Verification::Invalid(reason) => {
                return Err(bug().within(format!("`verify` refuses the proof ({reason})")));
            }
            _ => None,
        };
        let origin = Origin {
            file: path.and_then(file_name),
            command: Some(&command),
        };
        self.add((text, origin), &certificate, theorems.as_deref());
        Ok(())
    }

    /// Leaves an old file in its place for now. If there is nothing to write, the `remarks` say why.
    pub fn stage(self, command: &[String], remarks: &mut Remarks) -> Result<Option<Destination>> {
        let Some(file) = self.file else {
            return Ok(None);
        };
        match self.document {
            Some(document) if !document.is_empty() => {
                return file
                    .stage(document.text(&command_line(command)).as_bytes())
                    .map(Some);
            }
            Some(_) => remarks.note("there is no certificate, so no theorem was written"),
            None => {
                remarks
                    .note("`verify` did not accept the proofs in full, so no theorem was written");
                remarks.conclude(Status::Undecided);
            }
        }
        Ok(None)
    }
}
