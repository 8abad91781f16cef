//! The output options, and the way from a plan's findings to a report.

use std::path::Path;

use super::arguments::typed;
use super::job::{Findings, Job};
use super::plan::Plan;
use super::runner::Flow;
use super::stop;
use crate::quantity::check_memory;
use crate::report::plot::Image;
use crate::report::{Destination, Files, Format, Heading, Report, Status, Style, tell};
use crate::{Error, Result, interrupt, limits};

/// About how many decimals a row holds.
const ROW_TEXTS: u64 = 10;

#[derive(clap::Args, Clone, Default)]
pub struct Output {
    /// The format [default: text, or what the extension of FILE implies]
    #[arg(long, value_enum, ignore_case = true, help_heading = "Output")]
    pub format: Option<Format>,
    /// Write to FILE, whole or not at all
    #[arg(short, long, value_name = "FILE", value_parser = typed, help_heading = "Output")]
    pub output: Option<String>,
    /// Show outward-rounded bounds in place of rounded values
    #[arg(long, help_heading = "Output")]
    pub bounds: bool,
    /// Give each k its own columns in place of its own rows
    #[arg(long, help_heading = "Output")]
    pub k_columns: bool,
}

impl Output {
    pub fn style(&self) -> Result<Style> {
        let implied = self
            .output
            .as_ref()
            .map(Path::new)
            .and_then(Format::of_file);
        let is_image = |path: &String| Image::of_file(Path::new(path)).is_some();
        if self.format.is_none() && self.output.as_ref().is_some_and(is_image) {
            return Err(Error::input(
                "this command writes a table, not a figure: use `plot`, or a file such as table.tex",
            ));
        }
        let format = self.format.or(implied).unwrap_or(Format::Text);
        if self.k_columns && format == Format::Json {
            return Err(Error::input(
                "--k-columns lays out a table, and JSON is none: leave it out, or use another format",
            ));
        }
        Ok(Style {
            format,
            bounds: self.bounds,
            k_columns: self.k_columns,
        })
    }

    /// Starts a report, as the last output among `files`. It fails now if it cannot be written.
    pub fn open(&self, heading: Heading, mut files: Files) -> Result<Report> {
        let style = self.style()?;
        let destination = match &self.output {
            Some(path) => files.create(Path::new(path))?,
            None => files.stdout()?,
        };
        Ok(Report::new(style, heading, destination))
    }
}

/// Completes a report.
pub fn finish(report: Report) -> Result<Status> {
    finish_beside(report, None)
}

/// Completes a report, and the certificate or the figure that is staged beside it. If the run was
/// cut short, neither takes the place of the file asked for.
pub fn finish_beside(mut report: Report, mut beside: Option<Destination>) -> Result<Status> {
    if report.destination().is_closed() {
        // The report would drop this note, as its reader has gone away.
        if let Some(note) = beside.as_mut().and_then(Destination::set_aside) {
            tell(format_args!("note: {note}"));
        }
    } else if interrupt::requested() {
        let destinations = beside.iter_mut().chain([report.destination()]);
        let notes: Vec<_> = destinations.filter_map(Destination::set_aside).collect();
        for note in notes {
            report.note(note);
            // Even if the last row just made it, the exit code must not promise the file.
            report.conclude(Status::Undecided);
        }
    }
    stop::patiently(|| {
        beside.map_or(Ok(()), Destination::finish)?;
        report.finish()
    })
}

impl<T: Send + Sync + 'static> Plan<T> {
    /// Runs `work` on every job, and writes the report.
    pub fn report(
        &self,
        output: &Output,
        work: impl Fn(&Job<T>) -> Result<Findings> + Send + Sync + 'static,
    ) -> Result<Status> {
        let mut report = self.open(output, self.files())?;
        self.fill(&mut report, move |job| Ok((work(job)?, ())), Ok)?;
        finish(report)
    }

    /// The files of a run that has no output yet.
    pub fn files(&self) -> Files {
        Files::reading(&self.law_file)
    }

    /// Starts a report for [`fill`](Self::fill) and [`finish`].
    pub fn open(&self, output: &Output, files: Files) -> Result<Report> {
        if output.k_columns && self.sheets.iter().any(|sheet| sheet.question.k.is_none()) {
            return Err(Error::input(
                "nothing uses k, so --k-columns has no columns: write a subscript as k, as in `nl_k`",
            ));
        }
        if output.k_columns && self.size > limits::K_COLUMN_ROWS {
            return Err(Error::limit(format!(
                "the table is past the limit of {} rows for --k-columns: leave that option out",
                limits::K_COLUMN_ROWS
            )));
        }
        if output.k_columns {
            // Such a table is laid out in memory.
            check_memory(ROW_TEXTS * self.size * self.options().digits as u64)?;
        }
        let mut report = output.open(self.heading.clone(), files)?;
        self.notes.iter().for_each(|note| report.note(note.clone()));
        Ok(report)
    }

    /// Adds the findings of every job to `report`. What else a job yields, such as its proof, goes to
    /// `keep`, in order.
    pub fn fill<E: Send + 'static>(
        &self,
        report: &mut Report,
        work: impl Fn(&Job<T>) -> Result<(Findings, E)> + Send + Sync + 'static,
        mut keep: impl FnMut(E) -> Result<()>,
    ) -> Result<()> {
        let style = report.style();
        let render = move |job: &Job<T>| {
            let (mut findings, extra) = work(job)?;
            let (rows, left) = (std::mem::take(&mut findings.rows), findings.left.drain(..));
            let rows: Vec<_> = rows.iter().map(|row| style.render(row)).collect();
            let left: Vec<_> = left.map(|left| job.leftover(left)).collect();
            Ok((rows, left, findings, extra))
        };
        let mut before = Vec::new();
        let ending = self.run(render, |(rows, left, findings, extra)| {
            rows.into_iter().try_for_each(|row| report.push(row))?;
            // What a threshold leaves comes back with each use of it, and in each row.
            for (i, one) in left.iter().enumerate() {
                if !before.contains(one) && !left[..i].contains(one) {
                    report.leave(one.clone())?;
                }
            }
            before = left;
            (findings.assumptions.into_iter()).for_each(|text| report.assume(text));
            (findings.notes.into_iter()).for_each(|note| report.note_on_row(note));
            report.conclude(findings.status);
            keep(extra)?;
            Ok(match report.destination().is_closed() {
                true => Flow::Stop,
                false if report.is_showing() => Flow::Showing,
                false => Flow::Continue,
            })
        })?;
        // A claim does not hold because its reader went away.
        if ending.is_cut_short && matches!(report.status(), Status::Proved | Status::Agrees) {
            report.conclude(Status::Undecided);
        }
        ending.note.into_iter().for_each(|note| report.note(note));
        (ending.left.into_iter()).try_for_each(|left| report.leave(left))
    }
}
