//! `kjump paper`

use std::path::Path;

use super::arguments::typed;
use super::options::{Accuracy, Inputs, Resources};
use super::output::Output;
use super::run::on_this_command;
use crate::api::Status;
use crate::kernel::Result;
use crate::paper::output::Directory;
use crate::report::table::{Format, Heading};

#[derive(clap::Args)]
pub struct PaperFlags {
    /// The directory for report.tex, the figures, the tables and the certificates
    #[arg(short, long, value_name = "DIR", value_parser = typed)]
    output: String,
    /// The format in which the claims are printed
    #[arg(long, value_enum, ignore_case = true, default_value = "text")]
    format: Format,
    #[command(flatten)]
    accuracy: Accuracy,
    #[command(flatten)]
    resources: Resources,
}

impl PaperFlags {
    pub fn run(self) -> Result<Status> {
        let Self {
            accuracy,
            resources,
            ..
        } = self;
        let output = Output {
            format: Some(self.format),
            ..Output::default()
        };
        let (request, run) = Inputs {
            accuracy,
            resources,
            ..Inputs::default()
        }
        .start(output)?;
        let heading = on_this_command(Heading::new(Some(&request.chosen_law())));
        let mut report = run.open(heading.clone(), run.files())?;
        let asked = Directory::open(Path::new(&self.output))?;
        let paper = request.paper();
        run.bar.finish_and_clear();
        let (paper, is_cut_short) = (paper?, run.watch.is_cancelled());
        let publish = || paper.publish(asked, is_cut_short, &heading, &mut report.remarks);
        let rows = run.watch.patiently(publish)?;
        report.rows(&rows)?;
        run.finish(report, None)
    }
}
