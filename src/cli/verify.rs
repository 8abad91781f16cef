//! `kjump verify`

use std::io::Read;
use std::path::{Path, PathBuf};

use super::arguments::count;
use super::options::{Inputs, Resources};
use super::output::Output;
use crate::api::{Leftover, Place, Status};
use crate::kernel::proof::{Certificate, Verification};
use crate::kernel::{Error, ErrorKind, Result};
use crate::limits;
use crate::report::table::{Cell, Heading, Row};

/// Check certificates, and print the theorems that they prove
#[derive(clap::Args)]
#[command(after_help = "Example: kjump verify convex.json")]
pub struct VerifyFlags {
    /// Written with --certificate; `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Allow each step of a proof N times the usual work and memory
    #[arg(long, value_name = "N", value_parser = count, default_value = "1", help_heading = "Limits")]
    max_work: u64,
    #[command(flatten)]
    resources: Resources,
    #[command(flatten)]
    output: Output,
}

impl VerifyFlags {
    pub fn run(self) -> Result<Status> {
        let resources = self.resources;
        let (request, mut run) = Inputs {
            resources,
            ..Inputs::default()
        }
        .start(self.output)?;
        let max_work = limits::within("--max-work", self.max_work, 1, u64::MAX)?;
        run.inputs.clone_from(&self.files);
        let mut heading = Heading::new(None);
        heading.reserve("theorem", || Cell::Null);
        heading.reserve("reason", || Cell::Null);
        let mut report = run.open(heading, run.files())?;
        report.conclude(Status::Proved);
        for path in &self.files {
            let file = path.display().to_string();
            let verification =
                read(path).and_then(|certificate| request.verify(&certificate, max_work));
            let row = |status: Status| {
                Row::new()
                    .with("file", file.clone())
                    .with("verdict", status)
            };
            let left = |why: &str| Leftover {
                place: Place::default(),
                reason: format!("{file} is not checked in full: {why}"),
            };
            let theorems = match verification.map_err(|error| error.within(&file))? {
                Verification::Proved(theorems) => theorems,
                Verification::Invalid(reason) => {
                    report.conclude(Status::Invalid);
                    report.row(&row(Status::Invalid).with("reason", reason))?;
                    continue;
                }
                Verification::Interrupted(theorems) => {
                    report.leave(left(run.watch.cancel.reason().unwrap_or_default()))?;
                    theorems
                }
                Verification::Unfinished(theorems, why) => {
                    report.leave(left(&why))?;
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
        run.finish(report, None)
    }
}

fn read(path: &Path) -> Result<Certificate> {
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
