//! `-o FILE.svg`, `.pdf` or `.png`: a figure in place of a table, or beside one.

use std::path::Path;
use std::sync::Arc;

use super::run::Run;
use crate::api::{Case, Plan, Plot, Sampled, Status, check_curves};
use crate::kernel::{Error, Result};
use crate::report::plot::{Figure, Image};
use crate::report::table::{Destination, Files, Format, Report, Tabulation, tabulate};
use crate::search::Answer;
use crate::search::draws::Tile;
use crate::search::point::FixedPoint;

/// The file of a figure that is still to come.
struct Picture {
    image: Image,
    file: Destination,
    /// Whether the report has rows. Beside a figure, only `--format` asks for them.
    has_rows: bool,
}

fn for_tables_only(options: &str) -> Error {
    Error::input(format!(
        "a figure has no use for {options}: add --format to get the table too"
    ))
}

impl Run {
    /// Takes the output for a figure, if it is one. It fails now if that cannot be written.
    fn picture<T>(
        &mut self,
        table: &mut Tabulation<T>,
        files: &mut Files,
    ) -> Result<Option<Picture>> {
        let output = &mut self.output;
        let path = output.output.as_deref().map(Path::new);
        let Some((path, image)) = path.zip(path.and_then(Image::of_file)) else {
            return Ok(None);
        };
        let has_rows = output.format.is_some();
        if !has_rows && (output.bounds || output.k_columns) {
            return Err(for_tables_only("--bounds and --k-columns"));
        }
        if !has_rows {
            table.rows = Arc::new(|_, _| Default::default());
        }
        let file = files.create(path)?;
        // Without rows, CSV is empty, and has all its remarks on standard error.
        (output.format, output.output) = (output.format.or(Some(Format::Csv)), None);
        Ok(Some(Picture {
            image,
            file,
            has_rows,
        }))
    }

    /// Writes the figure, unless it is empty, and completes the report.
    fn draw(&self, picture: Picture, figure: &Figure, mut report: Report) -> Result<Status> {
        let file = figure
            .is_drawable(&mut report.remarks)?
            .then(|| self.stage(picture, figure));
        self.finish(report, file.transpose()?)
    }

    fn stage(&self, picture: Picture, figure: &Figure) -> Result<Destination> {
        (self.watch).patiently(|| picture.file.stage(&figure.to_bytes(picture.image)?))
    }

    pub fn phases(mut self, plan: &Plan<Vec<Tile>>, certificate: Option<String>) -> Result<Status> {
        let (mut table, mut files, mut figure) = (tabulate::phases(plan), self.files(), None);
        let Some(picture) = self.picture(&mut table, &mut files)? else {
            return self.report_with_proofs(table, certificate);
        };
        plan.check_single()?;
        let draw = |case: &Case, tiles: &Vec<Tile>| Figure::of_tiles(case, tiles);
        let (report, certificate) =
            self.fill_with_proofs(table, (files, certificate), draw, |own| figure = Some(own))?;
        let file = figure
            .map(|figure| self.stage(picture, &figure))
            .transpose()?;
        self.finish(report, certificate.into_iter().chain(file))
    }

    pub fn plot(mut self, plot: &Plot) -> Result<Status> {
        if let Some(path) = &self.output.output {
            Format::check_extension(self.output.format, Path::new(path))?;
        }
        let (mut table, mut files, mut all) = (tabulate::plot(plot), self.files(), Vec::new());
        let picture = self.picture(&mut table, &mut files)?;
        let has_rows = picture.as_ref().is_none_or(|picture| picture.has_rows);
        let extra = move |_: &Case, answer: &mut Answer<Sampled>| Ok(answer.for_figure(has_rows));
        let mut report = self.fill(table, files, extra, |sampled| {
            all.push(sampled);
            Ok(())
        })?;
        let Some(picture) = picture else {
            (plot.curves(all)?.notes.into_iter()).for_each(|note| report.remarks.note(note));
            return self.finish(report, None);
        };
        let figure = plot.figure(all)?;
        figure
            .notes
            .into_iter()
            .for_each(|note| report.remarks.note(note));
        self.draw(picture, &figure.value, report)
    }

    pub fn fixed_points(mut self, plan: &Plan<Vec<FixedPoint>>, automaton: bool) -> Result<Status> {
        let (mut table, mut files, mut maps) = (
            tabulate::fixed_points(plan, automaton),
            self.files(),
            Vec::new(),
        );
        let Some(picture) = self.picture(&mut table, &mut files)? else {
            return self.report(table);
        };
        if automaton && !picture.has_rows {
            return Err(for_tables_only("--automaton"));
        }
        check_curves(plan.outline.size)?;
        let report = self.fill(table, files, Case::marked_graph, |map| {
            maps.push(map);
            Ok(())
        })?;
        self.draw(
            picture,
            &Figure::of_fixed_points(&maps, plan.outline.law.as_ref())?,
            report,
        )
    }
}
