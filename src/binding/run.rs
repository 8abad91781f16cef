//! The way from a plan's answers to results in memory.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use super::outputs::Outputs;
use super::settings::Settings;
use crate::api::{Case, Plan, Plot, Request, Sampled, check_curves};
use crate::kernel::{Error, Result};
use crate::limits;
use crate::paper::output::Directory;
use crate::report::plot::{Design, Figure, Image};
use crate::report::table::{
    Heading, PackedRows, Proofs, Row, Source, StoredReport, Tabulation, Theorems, tabulate,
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
type Draw<T> = fn(&Case, &T, &Design) -> Result<Answer<Figure>>;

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

    fn open(&self, heading: Heading) -> Result<StoredReport> {
        let mut heading = self.settings.presentation()?.apply(heading)?;
        heading.command = [self.words.clone(), self.settings.flags(heading.law())].concat();
        let mut report = StoredReport::new(heading);
        self.notes.iter().for_each(|note| report.remarks.note(note));
        Ok(report)
    }

    fn outputs(&self, draws: bool) -> Result<(Outputs, Theorems)> {
        Outputs::open(&self.settings, &self.inputs, draws)
    }

    /// A report with the rows of every case. What `extra` takes from each answer goes to `keep`, in order.
    fn fill<T: Send + 'static, E: Send + 'static>(
        &self,
        mut table: Tabulation<T>,
        extra: impl Fn(&Case, &mut Answer<T>) -> Result<E> + Send + Sync + 'static,
        mut keep: impl FnMut(E) -> Result<()>,
    ) -> Result<StoredReport> {
        check_size(table.plan.outline.size)?;
        let mut report = self.open(table.heading)?;
        table.heading = report.heading.clone();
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
        let wants_figure = self.settings.image(true)?.is_some();
        let draw: Draw<Vec<Tile>> = |case, tiles, design| Figure::of_tiles(case, tiles, design);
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
        let ((mut outputs, mut theorems), design) =
            (self.outputs(draw.is_some())?, self.settings.design()?);
        design.check(draw.map(|_| Image::Tex))?;
        let is_asked_for = self.settings.has("certificate") || theorems.is_wanted();
        let call = &table.plan.outline.call;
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
                draw.map(|draw| draw(case, &answer.value, &design))
                    .transpose()?,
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
        let command = &report.heading.command;
        if let Some(text) = &certificate {
            theorems.add_own(text, (command, self.settings.path("certificate")), call)?;
        }
        outputs.theorem = theorems.stage(command, &mut report.remarks)?;
        let figure = figure
            .map(|own| report.remarks.of_figure(own))
            .transpose()?
            .flatten();
        self.finish(
            outputs,
            Results {
                report,
                certificate,
                figure,
            },
        )
    }

    fn draw(
        &self,
        outputs: Outputs,
        mut report: StoredReport,
        figure: Answer<Figure>,
    ) -> Result<Results> {
        let figure = report.remarks.of_figure(figure)?;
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
        let (outputs, mut all) = (self.outputs(true)?.0, Vec::new());
        let extra = |_: &Case, answer: &mut Answer<Sampled>| Ok(answer.for_figure(true));
        let report = self.fill(tabulate::plot(plot), extra, |sampled| {
            all.push(sampled);
            Ok(())
        })?;
        self.draw(outputs, report, plot.figure(all, &self.settings.design()?)?)
    }

    /// They are drawn if the setting `figure` or the file `output` asks for that.
    pub fn fixed_points(&self, plan: &Plan<Vec<FixedPoint>>, automaton: bool) -> Result<Results> {
        let table = tabulate::fixed_points(plan, automaton);
        if !self.settings.has("figure") && self.settings.image(false)?.is_none() {
            return self.report(table);
        }
        check_curves(plan.outline.size)?;
        let (outputs, mut maps) = (self.outputs(true)?.0, Vec::new());
        let report = self.fill(table, Case::marked_graph, |map| {
            maps.push(map);
            Ok(())
        })?;
        self.draw(
            outputs,
            report,
            Figure::of_fixed_points(&maps, &plan.outline, &self.settings.design()?)?,
        )
    }

    /// Each certificate has a name, and is either a text or the file of that name.
    pub fn verify(&mut self, certificates: &[(String, Option<String>)]) -> Result<Results> {
        let files = certificates.iter().filter(|(_, text)| text.is_none());
        self.inputs
            .extend(files.map(|(name, _)| PathBuf::from(name)));
        let (mut outputs, mut theorems) = self.outputs(false)?;
        let max_work = self.settings.count("max_work")?.unwrap_or(1);
        let mut report = self.open(Heading::of_verification())?;
        let sources = Vec::from_iter(certificates.iter().map(|(name, text)| match text {
            Some(text) => Source::Memory(name, text),
            None => Source::File(Path::new(name)),
        }));
        (self.request).verify_each((&sources, max_work), &mut |checked| {
            let rows = checked.rows(&mut theorems, &mut report.remarks);
            report.push(PackedRows::new(&rows)?).map(drop)
        })?;
        outputs.theorem = theorems.stage(&report.heading.command, &mut report.remarks)?;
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
        let mut report = self.open(Heading::new(Some(&self.request.chosen_law())))?;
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
