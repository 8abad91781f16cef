//! `kjump verify`

use std::path::PathBuf;

use super::options::{Inputs, Resources};
use super::output::Output;
use crate::api::Status;
use crate::kernel::Result;
use crate::language::settings::count;
use crate::limits;
use crate::report::table::{Heading, read_certificate};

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
        let mut report = run.open(Heading::of_verification(), run.files())?;
        for path in &self.files {
            let certificate = (&*path.to_string_lossy(), read_certificate(path));
            let rows = request.verify_rows(certificate, max_work, &mut report.remarks)?;
            report.rows(&rows)?;
        }
        run.finish(report, None)
    }
}
