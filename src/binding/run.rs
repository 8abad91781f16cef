//! The way from a plan's answers to results in memory.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use super::outputs::Outputs;
use super::settings::Settings;
use crate::api::{Case, Plan, Plot, Request, Sampled, check_curves};
use crate::kernel::proof::Certificate;
use crate::kernel::{Error, Result};
use crate::limits;
use crate::paper::output::Directory;
use crate::report::plot::{Figure, Image};
use crate::report::table::{
    Heading, PackedRows, Proofs, Row, StoredReport, Tabulation, read_certificate, tabulate,
};
use crate::search::Answer;
use crate::search::draws::Tile;
use crate::search::point::FixedPoint;

/// All that one command gives.
pub struct Results {
    pub report: StoredReport,
    /// The text of its file.
    pub certificate: Option<String>,
    pub figure: Option<Figure>,
}

/// Makes the figure of one case.
type Draw<T> = fn(&Case, &T) -> Figure;

/// One call of a command.
pub struct Run {
    pub request: Request,
    pub settings: Settings,
    /// The files that it reads.
    pub inputs: Vec<PathBuf>,
    /// The command's name and its texts.
    words: Vec<String>,
    /// How the law's table was read.
    notes: Vec<String>,
}

impl Run {
    /// `request` has the call's cancellation and its progress.
    pub fn new(request: Request, words: Vec<String>, settings: Settings) -> Result<Self> {
        let (request, notes) = settings.apply(request)?;
        Ok(Self {
            inputs: Vec::from_iter(settings.path("law_file").map(PathBuf::from)),
            request,
            settings,
            words,
            notes,
        })
    }

    fn is_cancelled(&self) -> bool {
        self.request.cancel.reason().is_some()
    }

    fn open(&self, mut heading: Heading) -> StoredReport {
        heading.command = [self.words.clone(), self.settings.flags(heading.law())].concat();
        let mut report = StoredReport::new(heading);
        self.notes.iter().for_each(|note| report.remarks.note(note));
        report
    }

    fn outputs(&self, draws: bool) -> Result<Outputs> {
        Outputs::open(&self.settings, &self.inputs, draws)
    }

    /// A report with the rows of every case. What `extra` takes from each answer goes to `keep`, in order.
    fn fill<T: Send + 'static, E: Send + 'static>(
        &self,
        table: Tabulation<T>,
        extra: impl Fn(&Case, &mut Answer<T>) -> Result<E> + Send + Sync + 'static,
        mut keep: impl FnMut(E) -> Result<()>,
    ) -> Result<StoredReport> {
        check_size(table.plan.outline.size)?;
        let mut report = self.open(table.heading.clone());
        let pack = |case: &Case, mut rows: Vec<Row>| {
            rows.iter_mut().for_each(|row| row.evaluate_points(case));
            PackedRows::new(&rows)
        };
        let ending = table.stream(extra, pack, |(extra, rows, remarks)| {
            report.remarks.add(remarks);
            report.push(rows?)?;
            keep(extra).map(ControlFlow::Continue)
        })?;
        report.remarks.end(ending);
        Ok(report)
    }

    fn finish(&self, mut outputs: Outputs, mut results: Results) -> Result<Results> {
        let Results {
            report,
            certificate,
            figure,
        } = &mut results;
        outputs.keep(certificate.is_some(), figure.is_some());
        if self.is_cancelled() {
            outputs.set_aside(&mut report.remarks);
        }
        outputs.fill(report, certificate.as_deref(), figure.as_ref())?;
        Ok(results)
    }

    /// The rows of `table`, with the certificates of its answers as one.
    pub fn report<T: Send + 'static>(&self, table: Tabulation<T>) -> Result<Results> {
        self.report_and_draw(table, None)
    }

    /// A diagram is drawn if it is the only one.
    pub fn phases(&self, plan: &Plan<Vec<Tile>>) -> Result<Results> {
        let wants_figure = self
            .settings
            .path("output")
            .and_then(Image::of_file)
            .is_some();
        let draw: Draw<Vec<Tile>> = |case, tiles| Figure::of_tiles(case, tiles);
        match plan.check_single() {
            Err(error) if wants_figure => Err(error),
            single => self.report_and_draw(tabulate::phases(plan), single.ok().map(|()| draw)),
        }
    }

    fn report_and_draw<T: Send + 'static>(
        &self,
        table: Tabulation<T>,
        draw: Option<Draw<T>>,
    ) -> Result<Results> {
        let (outputs, is_asked_for) = (
            self.outputs(draw.is_some())?,
            self.settings.has("certificate"),
        );
        // Proofs that are too large end the run only if their file was asked for.
        let (mut proofs, mut figure) = (Ok(Proofs::default()), None);
        let mut keep = |proof| match proofs.as_mut().map(|proofs| proofs.add(proof)) {
            Ok(Err(error)) if is_asked_for => Err(error),
            Ok(Err(error)) => {
                proofs = Err(error);
                Ok(())
            }
            _ => Ok(()),
        };
        let take = move |case: &Case, answer: &mut Answer<T>| {
            Ok((
                answer.certificate.take(),
                draw.map(|draw| draw(case, &answer.value)),
            ))
        };
        let mut report = self.fill(table, take, |(proof, own)| {
            figure = own;
            keep(proof)
        })?;
        if let (true, Ok(proofs)) = (is_asked_for, &proofs) {
            proofs.remark(&mut report.remarks);
        }
        let certificate = match proofs.and_then(Proofs::into_text) {
            Err(error) if !is_asked_for => {
                report.remarks.note(error.to_string());
                None
            }
            text => text?,
        };
        self.finish(
            outputs,
            Results {
                report,
                certificate,
                figure,
            },
        )
    }

    fn draw(&self, outputs: Outputs, mut report: StoredReport, figure: Figure) -> Result<Results> {
        let figure = figure.is_drawable(&mut report.remarks)?.then_some(figure);
        self.finish(
            outputs,
            Results {
                report,
                certificate: None,
                figure,
            },
        )
    }

    pub fn plot(&self, plot: &Plot) -> Result<Results> {
        let (outputs, mut all) = (self.outputs(true)?, Vec::new());
        let extra = |_: &Case, answer: &mut Answer<Sampled>| Ok(answer.for_figure(true));
        let mut report = self.fill(tabulate::plot(plot), extra, |sampled| {
            all.push(sampled);
            Ok(())
        })?;
        let figure = plot.figure(all)?;
        figure
            .notes
            .into_iter()
            .for_each(|note| report.remarks.note(note));
        self.draw(outputs, report, figure.value)
    }

    /// They are drawn if the setting `figure` or the file `output` asks for that.
    pub fn fixed_points(&self, plan: &Plan<Vec<FixedPoint>>, automaton: bool) -> Result<Results> {
        let table = tabulate::fixed_points(plan, automaton);
        if !self.settings.has("figure")
            && self
                .settings
                .path("output")
                .and_then(Image::of_file)
                .is_none()
        {
            return self.report(table);
        }
        check_curves(plan.outline.size)?;
        let (outputs, mut maps) = (self.outputs(true)?, Vec::new());
        let report = self.fill(table, Case::marked_graph, |map| {
            maps.push(map);
            Ok(())
        })?;
        self.draw(
            outputs,
            report,
            Figure::of_fixed_points(&maps, plan.outline.law.as_ref())?,
        )
    }

    /// Each certificate has a name, and is either a text or the file of that name.
    pub fn verify(&mut self, certificates: &[(String, Option<String>)]) -> Result<Results> {
        let files = certificates.iter().filter(|(_, text)| text.is_none());
        self.inputs
            .extend(files.map(|(name, _)| PathBuf::from(name)));
        let outputs = self.outputs(false)?;
        let max_work = self.settings.count("max_work")?.unwrap_or(1);
        let mut report = self.open(Heading::of_verification());
        for (name, text) in certificates {
            let certificate = match text {
                Some(text) => Certificate::from_json(text),
                None => read_certificate(Path::new(name)),
            };
            let rows =
                self.request
                    .verify_rows((name, certificate), max_work, &mut report.remarks)?;
            report.push(PackedRows::new(&rows)?)?;
        }
        self.finish(
            outputs,
            Results {
                report,
                certificate: None,
                figure: None,
            },
        )
    }

    /// Here `output` is the directory.
    pub fn paper(&self) -> Result<Results> {
        let asked = Directory::open(self.settings.path("output").unwrap_or(Path::new("")))?;
        let mut report = self.open(Heading::new(Some(&self.request.chosen_law())));
        let paper = self.request.paper()?;
        let rows = paper.publish(
            asked,
            self.is_cancelled(),
            &report.heading,
            &mut report.remarks,
        )?;
        report.push(PackedRows::new(&rows)?)?;
        Ok(Results {
            report,
            certificate: None,
            figure: None,
        })
    }
}

fn check_size(rows: u64) -> Result<()> {
    let limit = limits::STORED_ROWS;
    match rows <= limit {
        true => Ok(()),
        false => Err(Error::limit(format!(
            "the table is past the limit of {limit} rows in memory"
        ))
        .hint("split it, or let the command line write it to a file")),
    }
}
