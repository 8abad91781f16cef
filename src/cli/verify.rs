//! `kjump verify`

use std::path::PathBuf;

use super::options::{Inputs, Resources};
use super::output::{Output, TheoremFile};
use super::run::command;
use crate::api::Status;
use crate::kernel::Result;
use crate::language::settings::count;
use crate::limits;
use crate::report::table::{Heading, Source, Theorems};

#[derive(clap::Args)]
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
    #[command(flatten)]
    theorem: TheoremFile,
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
        let mut files = run.files();
        let mut theorems = Theorems::open(self.theorem.path(), &mut files)?;
        let mut report = run.open(Heading::of_verification(), files)?;
        let sources = Vec::from_iter(self.files.iter().map(|path| Source::File(path)));
        request.verify_each((&sources, max_work), &mut |checked| {
            let rows = checked.rows(&mut theorems, &mut report.remarks);
            report.rows(&rows).map(drop)
        })?;
        let theorems = theorems.stage(&command(), &mut report.remarks)?;
        run.finish(report, theorems)
    }
}
