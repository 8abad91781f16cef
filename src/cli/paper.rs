//! `kjump paper`

use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};

use super::arguments::typed;
use super::options::{Accuracy, Resources};
use super::output::{Output, finish};
use super::progress::Progress;
use super::runner::{TICK, bug};
use super::stop;
use crate::paper::{self, Bench, Contents, Directory};
use crate::report::{Files, Format, Heading, Status};
use crate::{Error, Law, Options, Result, interrupt};

const BASIS: &str = "a claim whose basis is a definition or a lemma restates what kjump takes as \
                     given, and its verdict is no independent test of it";

/// Every claim, table and figure of the paper, with certificates and a LaTeX report
#[derive(clap::Args)]
#[command(after_help = "Example: kjump paper -o results")]
pub struct Paper {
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

impl Paper {
    pub fn run(self) -> Result<Status> {
        if matches!(self.output.as_str(), "" | "-") {
            return Err(Error::input(
                "-o needs the name of a directory, as in `-o results`",
            ));
        }
        self.resources.start()?;
        let (options, contents) = (self.accuracy.read()?, Contents::read()?);
        let law = Law::parse(&contents.law)?;
        let heading = Heading::new(Some(law.clone()));
        let output = Output {
            format: Some(self.format),
            ..Output::default()
        };
        let mut report = output.open(heading.clone(), Files::default())?;
        let asked = Directory::open(Path::new(&self.output), paper::file_names(&contents))?;
        let paper = reproduce(&contents, &law, &options)?;

        let objection = match interrupt::requested() {
            true => Some("the run was cut short".into()),
            false => asked.objection(paper.is_decided()),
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
        stop::patiently(|| directory.fill(&paper.files(directory.path(), &heading)?))?;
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
        finish(report)
    }
}

/// Does the work on the worker threads, and shows its progress from this one.
fn reproduce<'a>(contents: &'a Contents, law: &Law, options: &Options) -> Result<paper::Paper<'a>> {
    let (sender, steps) = mpsc::channel();
    let mut result = Err(bug());
    rayon::in_place_scope(|scope| {
        let result = &mut result;
        scope.spawn(move |_| {
            let step = &|| sender.send(()).unwrap_or_default();
            *result = Bench { law, options, step }.reproduce(contents);
        });
        let mut progress = Progress::new(contents.steps() as u64);
        loop {
            match steps.recv_timeout(TICK) {
                Err(RecvTimeoutError::Disconnected) => break,
                step => progress.advance(step.is_ok().into()),
            }
        }
    });
    result
}
