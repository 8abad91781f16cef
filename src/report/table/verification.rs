//! The rows of `verify`.

use std::io::Read;
use std::path::Path;

use super::heading::Heading;
use super::remarks::Remarks;
use super::row::{Cell, Row};
use super::theorems::{Theorems, file_name};
use crate::api::{Leftover, Place, Request, Status};
use crate::kernel::proof::{Certificate, Verification};
use crate::kernel::{Error, ErrorKind, Result};
use crate::limits;
use crate::report::theorem::Origin;

impl Heading {
    pub fn of_verification() -> Self {
        let mut heading = Self {
            is_exact: true,
            ..Self::default()
        };
        heading.reserve("theorem", || Cell::Null);
        heading.reserve("reason", || Cell::Null);
        heading
    }
}

/// Where a certificate is.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    /// The path `-` is standard input.
    File(&'a Path),
    /// Its name and its text.
    Memory(&'a str, &'a str),
}

impl Request {
    pub(crate) fn verify_rows(
        &self,
        (source, max_work): (Source, u64),
        typeset: &mut Theorems,
        remarks: &mut Remarks,
    ) -> Result<Vec<Row>> {
        let (name, path, text) = match source {
            Source::File(path) => (path.to_string_lossy(), Some(path), read(path)),
            Source::Memory(name, text) => (name.into(), None, Ok(text.into())),
        };
        let verify = |text: String| {
            let certificate = Certificate::from_json(&text)?;
            let verification = self.verify(&certificate, max_work)?;
            let theorems = match &verification {
                Verification::Proved(all) => Some(&all[..]),
                _ => None,
            };
            let origin = Origin {
                file: path.and_then(file_name),
                command: None,
            };
            typeset.add((&text, origin), &certificate, theorems);
            Ok(verification)
        };
        let (file, verification) = (&*name, text.and_then(verify));
        let row = |status: Status| Row::new().with("file", file).with("verdict", status);
        let (theorems, stop) = match verification.map_err(|error| error.within(file))? {
            Verification::Invalid(reason) => {
                remarks.conclude(Status::Invalid);
                return Ok(vec![row(Status::Invalid).with("reason", reason)]);
            }
            Verification::Proved(theorems) => (theorems, None),
            Verification::Interrupted(theorems) => (
                theorems,
                Some(self.cancel.reason().unwrap_or_default().into()),
            ),
            Verification::Unfinished(theorems, why) => (theorems, Some(why)),
        };
        remarks.conclude(Status::Proved);
        if let Some(why) = stop {
            let reason = format!("{file} is not checked in full: {why}");
            remarks.leave(Leftover {
                place: Place::default(),
                reason,
            });
        }
        let mut rows = Vec::new();
        for theorem in theorems {
            rows.push(row(Status::Proved).with("theorem", theorem.statement));
            theorem
                .assumptions
                .into_iter()
                .for_each(|text| remarks.assume(text));
        }
        Ok(rows)
    }
}

fn read(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    let file: std::io::Result<Box<dyn Read>> = match path == Path::new("-") {
        true => Ok(Box::new(std::io::stdin())),
        false => std::fs::File::open(path).map(|file| Box::new(file) as _),
    };
    let read = file.and_then(|file| {
        file.take(limits::CERTIFICATE_BYTES + 1)
            .read_to_end(&mut bytes)
    });
    read.map_err(|error| Error::new(ErrorKind::Io, format!("cannot read the file: {error}")))?;
    Certificate::check_size(bytes.len())?;
    let not_text = |_| Error::input("the certificate is malformed (it is not UTF-8)");
    String::from_utf8(bytes).map_err(not_text)
}
