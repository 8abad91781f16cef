//! `kjump verify`

use std::io::Read;
use std::path::{Path, PathBuf};

use super::options::Resources;
use super::output::{Output, finish};
use super::stop;
use crate::report::{Heading, Leftover, Place, Row, Status};
use crate::{Certificate, Error, ErrorKind, Result, Verification, limits};

/// Check certificates, and print the theorems that they prove
#[derive(clap::Args)]
#[command(after_help = "Example: kjump verify convex.json")]
pub struct Verify {
    /// Written by `critical` or `prove` with --certificate
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    resources: Resources,
    #[command(flatten)]
    output: Output,
}

impl Verify {
    pub fn run(self) -> Result<Status> {
        self.resources.start()?;
        let mut report = self.output.open(Heading::new(None))?;
        report.conclude(Status::Proved);
        for path in &self.files {
            let file = path.display().to_string();
            let verification = read(path).and_then(|certificate| certificate.verify());
            let row = |status: Status| {
                Row::new()
                    .with("file", file.clone())
                    .with("verdict", status)
            };
            let theorems = match verification.map_err(|error| error.within(&file))? {
                Verification::Proved(theorems) => theorems,
                Verification::Invalid(reason) => {
                    report.conclude(Status::Invalid);
                    report.row(&row(Status::Invalid).with("reason", reason))?;
                    continue;
                }
                Verification::Interrupted(theorems) => {
                    let reason = format!("{file} is not checked in full: {}", stop::reason());
                    report.leave(Leftover {
                        place: Place::default(),
                        reason,
                    })?;
                    theorems
                }
            };
            for theorem in theorems {
                report.row(&row(Status::Proved).with("theorem", theorem.statement))?;
                theorem
                    .assumptions
                    .into_iter()
                    .for_each(|text| report.assume(text));
            }
        }
        finish(report)
    }
}

fn read(path: &Path) -> Result<Certificate> {
    let mut bytes = Vec::new();
    let file = std::fs::File::open(path);
    let read = file.and_then(|file| {
        file.take(limits::CERTIFICATE_BYTES + 1)
            .read_to_end(&mut bytes)
    });
    read.map_err(|error| Error::new(ErrorKind::Io, format!("cannot read the file: {error}")))?;
    Certificate::from_json(&String::from_utf8_lossy(&bytes))
}
