//! `-o FILE.svg`, `.pdf`, `.png` or `.tex`: a figure in place of a table, or beside one.

use std::path::Path;
use std::sync::Arc;

use super::output::ProofFiles;
use super::run::Run;
use crate::api::{Case, Plan, Plot, Sampled, Status, check_curves};
use crate::kernel::{Error, Result};
use crate::report::plot::{Design, Figure, Image};
use crate::report::table::{Destination, Files, Format, Report, Tabulation, tabulate};
use crate::search::Answer;
use crate::search::draws::Tile;
use crate::search::point::FixedPoint;

/// The file of a figure that is still to come.
struct Picture {
    image: Image,
    design: Design,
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
    /// Takes the output for a figure, if it is one. It fails now if that cannot be written. `may_draw` lets a
    /// `.tex` file be a figure.
    fn picture<T>(
        &mut self,
        (table, files): (&mut Tabulation<T>, &mut Files),
        (may_draw, mut design): (bool, Design),
    ) -> Result<Option<Picture>> {
        let output = &mut self.output;
        let path = output.output.as_deref().map(Path::new);
        let image = path.and_then(|path| Format::image(output.format, path, may_draw));
        design.labels.clone_from(&output.labels);
        design.check(image)?;
        let Some((path, image)) = path.zip(image) else {
            return Ok(None);
        };
        let has_rows = output.format.is_some();
        if !has_rows && (output.bounds || output.k_columns || output.decimals.is_some()) {
            return Err(for_tables_only("--bounds, --decimals and --k-columns"));
        }
        if !has_rows {
            table.rows = Arc::new(|_, _| Default::default());
        }
        if image == Image::Tex {
            design.caption = output.caption.take().or(output.tex_caption.take());
        }
        // Beside a figure, JSON goes without the labels.
        output
            .labels
            .retain(|_| output.format != Some(Format::Json));
        let file = files.create(path)?;
        // Without rows, CSV is empty, and has all its remarks on standard error.
        (output.format, output.output) = (output.format.or(Some(Format::Csv)), None);
        Ok(Some(Picture {
            image,
            design,
            file,
            has_rows,
        }))
    }

    /// Writes the figure, unless it is empty, and completes the report and the files `beside` it.
    fn draw(
        &self,
        picture: Picture,
        figure: Option<Answer<Figure>>,
        (mut report, mut beside): (Report, Vec<Destination>),
    ) -> Result<Status> {
        if let Some(figure) = figure
            .map(|figure| report.remarks.of_figure(figure))
            .transpose()?
            .flatten()
        {
            beside.push(
                (self.watch).patiently(|| picture.file.stage(&figure.to_bytes(picture.image)?))?,
            );
        }
        self.finish(report, beside)
    }

    pub fn phases(
        mut self,
        plan: &Plan<Vec<Tile>>,
        paths: &ProofFiles,
        design: Design,
    ) -> Result<Status> {
        let (mut table, mut files, mut figure) = (tabulate::phases(plan), self.files(), None);
        let Some(picture) = self.picture((&mut table, &mut files), (true, design))? else {
            return self.report_with_proofs(table, paths);
        };
        plan.check_single()?;
        let design = picture.design.clone();
        let draw = move |case: &Case, tiles: &Vec<Tile>| Figure::of_tiles(case, tiles, &design);
        let filled =
            self.fill_with_proofs(table, (files, paths), draw, |own| figure = Some(own))?;
        self.draw(picture, figure.transpose()?, filled)
    }

    pub fn plot(mut self, plot: &Plot, design: Design) -> Result<Status> {
        if let Some(path) = &self.output.output {
            Format::check_extension(self.output.format, Path::new(path))?;
        }
        let (mut table, mut files, mut all) = (tabulate::plot(plot), self.files(), Vec::new());
        let picture = self.picture((&mut table, &mut files), (true, design))?;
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
        let figure = plot.figure(all, &picture.design)?;
        self.draw(picture, Some(figure), (report, Vec::new()))
    }

    /// `figure` tells whether a `.tex` file is to be one, and its design.
    pub fn fixed_points(
        mut self,
        plan: &Plan<Vec<FixedPoint>>,
        automaton: bool,
        figure: (bool, Design),
    ) -> Result<Status> {
        let (mut table, mut files, mut maps) = (
            tabulate::fixed_points(plan, automaton),
            self.files(),
            Vec::new(),
        );
        let is_asked_for = figure.0;
        let picture = match self.picture((&mut table, &mut files), figure)? {
            Some(picture) => picture,
            None if is_asked_for => {
                return Err(Error::input("--figure needs a file such as figure.tex"));
            }
            None => return self.report(table),
        };
        if automaton && !picture.has_rows {
            return Err(for_tables_only("--automaton"));
        }
        check_curves(plan.outline.size)?;
        let report = self.fill(table, files, Case::marked_graph, |map| {
            maps.push(map);
            Ok(())
        })?;
        let figure = Figure::of_fixed_points(&maps, &plan.outline, &picture.design)?;
        self.draw(picture, Some(figure), (report, Vec::new()))
    }
}
