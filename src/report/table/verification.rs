//! The rows of `verify`.

use std::borrow::Cow;
use std::io::Read;
use std::path::Path;

use rayon::prelude::*;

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

/// A certificate that has been read.
struct Loaded<'a> {
    source: Source<'a>,
    text: String,
    certificate: Certificate,
}

impl<'a> Source<'a> {
    fn name(self) -> Cow<'a, str> {
        match self {
            Self::File(path) => path.to_string_lossy(),
            Self::Memory(name, _) => name.into(),
        }
    }

    fn load(self) -> Result<Loaded<'a>> {
        let text = match self {
            Self::File(path) => read(path)?,
            Self::Memory(_, text) => text.into(),
        };
        Ok(Loaded {
            certificate: Certificate::from_json(&text)?,
            source: self,
            text,
        })
    }
}

impl Request {
    /// Checks certificates side by side, and hands each result to `take` in their order.
    pub(crate) fn verify_each(
        &self,
        (sources, max_work): (&[Source], u64),
        take: &mut dyn FnMut(Checked) -> Result<()>,
    ) -> Result<()> {
        let (call, mut sources) = (self.call()?, sources.iter().peekable());
        while sources.peek().is_some() {
            // A batch ends at a file that cannot be read, or once it is as large as one file may be.
            let (mut batch, mut bytes, mut fault) = (Vec::new(), 0, Ok(()));
            while let Some(source) =
                sources.next_if(|_| fault.is_ok() && bytes < limits::CERTIFICATE_BYTES)
            {
                match source.load() {
                    Ok(loaded) => {
                        bytes += loaded.text.len() as u64;
                        batch.push(loaded);
                    }
                    Err(error) => fault = Err(error.within(source.name())),
                }
            }
            let verify = |one: &Loaded| one.certificate.verify_within(max_work);
            let all: Vec<_> =
                call.install(|| batch.par_iter().with_max_len(1).map(verify).collect());
            for (loaded, verification) in batch.into_iter().zip(all) {
                take(Checked {
                    verification: verification
                        .map_err(|error| error.within(loaded.source.name()))?,
                    stop: self.cancel.reason(),
                    loaded,
                })?;
            }
            fault?;
        }
        Ok(())
    }
}

/// A certificate with its verdict.
pub struct Checked<'a> {
    loaded: Loaded<'a>,
    verification: Verification,
    /// Why the call was cancelled, if it was.
    stop: Option<&'a str>,
}

impl Checked<'_> {
    pub(crate) fn rows(self, typeset: &mut Theorems, remarks: &mut Remarks) -> Vec<Row> {
        let Loaded {
            source,
            text,
            certificate,
        } = &self.loaded;
        let origin = Origin {
            file: match *source {
                Source::File(path) => file_name(path),
                Source::Memory(..) => None,
            },
            command: None,
        };
        let proved = match &self.verification {
            Verification::Proved(all) => Some(&all[..]),
            _ => None,
        };
        typeset.add((text, origin), certificate, proved);
        let file = &*source.name();
        let row = |status: Status| Row::new().with("file", file).with("verdict", status);
        let (theorems, stop) = match self.verification {
            Verification::Invalid(reason) => {
                remarks.conclude(Status::Invalid);
                return vec![row(Status::Invalid).with("reason", reason)];
            }
            Verification::Proved(theorems) => (theorems, None),
            Verification::Interrupted(theorems) => {
                (theorems, Some(self.stop.unwrap_or_default().into()))
            }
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
        rows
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
