//! The rows of `verify`.

use std::io::Read;
use std::path::Path;

use super::heading::Heading;
use super::remarks::Remarks;
use super::row::{Cell, Row};
use crate::api::{Leftover, Place, Request, Status};
use crate::kernel::proof::{Certificate, Verification};
use crate::kernel::{Error, ErrorKind, Result};
use crate::limits;

impl Heading {
    pub fn of_verification() -> Self {
        let mut heading = Self::default();
        heading.reserve("theorem", || Cell::Null);
        heading.reserve("reason", || Cell::Null);
        heading
    }
}

impl Request {
    /// Checks the certificate of `file`, unless it could not be read.
    pub(crate) fn verify_rows(
        &self,
        (file, certificate): (&str, Result<Certificate>),
        max_work: u64,
        remarks: &mut Remarks,
    ) -> Result<Vec<Row>> {
        let verification = certificate.and_then(|certificate| self.verify(&certificate, max_work));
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

/// The path `-` is standard input.
pub fn read_certificate(path: &Path) -> Result<Certificate> {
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
    Certificate::from_json(str::from_utf8(&bytes).map_err(not_text)?)
}
