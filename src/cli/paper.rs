//! `kjump paper`

use std::path::Path;

use super::arguments::typed;
use super::options::{Accuracy, Inputs, Resources};
use super::output::Output;
use super::run::on_this_command;
use crate::api::Status;
use crate::kernel::{Error, Result};
use crate::paper::output::{Directory, file_names};
use crate::report::table::{Format, Heading};

const BASIS: &str = "a claim whose basis is a definition or a lemma restates what kjump takes as \
                     given, and its verdict is no independent test of it";

/// Every claim, table and figure of the paper, with certificates and a LaTeX report
#[derive(clap::Args)]
#[command(after_help = "Example: kjump paper -o results")]
pub struct PaperFlags {
    /// The directory for report.tex, the figures, the table and the certificates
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
        if matches!(self.output.as_str(), "" | "-") {
            return Err(Error::input(
                "-o needs the name of a directory, as in `-o results`",
            ));
        }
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
        let heading = on_this_command(Heading::new(Some(request.chosen_law())));
        let mut report = run.open(heading.clone(), run.files())?;
        let asked = Directory::open(Path::new(&self.output), file_names()?)?;
        let paper = request.paper();
        run.bar.finish_and_clear();
        let paper = paper?;

        let objection = match run.watch.is_cancelled() {
            true => Some("the run was cut short".into()),
            false => asked.objection(paper.left.is_empty()),
        };
        let directory = match objection {
            None => asked,
            Some(objection) => {
                let aside = asked.aside()?;
                report.conclude(Status::Undecided);
                report.note(format!(
                    "{objection}, so it wrote `{}` and left `{}` alone",
                    aside.path().display(),
                    self.output
                ));
                aside
            }
        };
        run.watch
            .patiently(|| directory.fill(&paper.files(directory.path(), &heading)?))?;
        report.note(BASIS.into());
        for finding in &paper.findings {
            report.row(&match self.format {
                Format::Json | Format::Csv => finding.row(),
                _ => finding.summary(),
            })?;
            report.conclude(finding.status());
            finding
                .note()
                .into_iter()
                .for_each(|note| report.note(note));
        }
        (paper.left.into_iter()).try_for_each(|left| report.leave(left))?;
        run.finish(report, None)
    }
}
