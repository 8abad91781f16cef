//! The way from a plan's answers to a report.

use std::ffi::OsString;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use indicatif::ProgressBar;

use super::output::{Output, ProofFiles};
use super::stop::Watch;
use crate::api::{Case, Outline, Status};
use crate::kernel::{Error, Result};
use crate::report::table::{
    Destination, Files, Format, Heading, Proofs, Report, Row, Tabulation, Theorems,
    check_k_column_rows, tell,
};
use crate::search::{Answer, check_memory};

/// About how many decimals a row holds.
const ROW_TEXTS: u64 = 10;

/// One run of a command, apart from its request.
pub struct Run {
    pub output: Output,
    /// The files that it reads.
    pub inputs: Vec<PathBuf>,
    /// How the law's file was read.
    pub notes: Vec<String>,
    pub watch: Watch,
    pub bar: ProgressBar,
}

/// The arguments of the one command that this process runs.
pub static WORDS: OnceLock<Vec<OsString>> = OnceLock::new();

pub fn command() -> Vec<String> {
    let words = WORDS.get().into_iter().flatten();
    words.map(|word| word.to_string_lossy().into()).collect()
}

/// The heading of a report on that command.
pub fn on_this_command(mut heading: Heading) -> Heading {
    heading.command = command();
    heading
}

impl Run {
    pub fn files(&self) -> Files {
        Files::reading(&self.inputs)
    }

    /// Where the output goes, as the last among `files`. It fails now if that cannot be written.
    pub fn destination(&self, mut files: Files) -> Result<Destination> {
        match &self.output.output {
            Some(path) => files.create(Path::new(path)),
            None => files.stdout(),
        }
    }

    pub fn open(&self, heading: Heading, files: Files) -> Result<Report> {
        let (style, presentation) = (self.output.style()?, self.output.presentation());
        presentation.check(style.format)?;
        let heading = on_this_command(presentation.apply(heading)?);
        let mut report = Report::new(style, heading, self.destination(files)?);
        self.notes.iter().for_each(|note| report.remarks.note(note));
        Ok(report)
    }

    pub fn report<T: Send + 'static>(&self, table: Tabulation<T>) -> Result<Status> {
        self.finish(self.fill(table, self.files(), |_, _| Ok(()), Ok)?, None)
    }

    /// The same, with the certificates of the answers in one file, and their theorems in another.
    pub fn report_with_proofs<T: Send + 'static>(
        &self,
        table: Tabulation<T>,
        paths: &ProofFiles,
    ) -> Result<Status> {
        let (report, staged) =
            self.fill_with_proofs(table, (self.files(), paths), |_, _| (), drop)?;
        self.finish(report, staged)
    }

    /// [`Self::fill`], and the files at those `paths` that have a proof to hold, staged.
    pub fn fill_with_proofs<T: Send + 'static, E: Send + 'static>(
        &self,
        table: Tabulation<T>,
        (mut files, paths): (Files, &ProofFiles),
        extra: impl Fn(&Case, &T) -> E + Send + Sync + 'static,
        mut keep: impl FnMut(E),
    ) -> Result<(Report, Vec<Destination>)> {
        let (path, call) = (
            paths.certificate.as_deref().map(Path::new),
            &table.plan.outline.call,
        );
        let file = path.map(|path| files.create(path)).transpose()?;
        let mut theorems = Theorems::open(paths.theorem.path(), &mut files)?;
        let (is_wanted, mut proofs) = (file.is_some() || theorems.is_wanted(), Proofs::default());
        let take = move |case: &Case, answer: &mut Answer<T>| {
            Ok((
                answer.certificate.take().filter(|_| is_wanted),
                extra(case, &answer.value),
            ))
        };
        let mut report = self.fill(table, files, take, |(proof, extra)| {
            keep(extra);
            proofs.add(proof)
        })?;
        if is_wanted {
            proofs.remark(&mut report.remarks);
        }
        let mut staged = Vec::new();
        if let Some(text) = proofs.into_text()? {
            staged.extend(file.map(|file| file.stage(text.as_bytes())).transpose()?);
            theorems.add_own(&text, (&command(), path), call)?;
        }
        staged.extend(theorems.stage(&command(), &mut report.remarks)?);
        Ok((report, staged))
    }

    /// A report with the rows of every case. What `extra` takes from each answer goes to `keep`, in order.
    pub fn fill<T: Send + 'static, E: Send + 'static>(
        &self,
        mut table: Tabulation<T>,
        files: Files,
        extra: impl Fn(&Case, &mut Answer<T>) -> Result<E> + Send + Sync + 'static,
        mut keep: impl FnMut(E) -> Result<()>,
    ) -> Result<Report> {
        self.check_k_columns(&table.plan.outline)?;
        let (mut report, style) = (
            self.open(table.heading.clone(), files)?,
            self.output.style()?,
        );
        table.heading = report.heading().clone();
        let render = move |case: &Case, mut rows: Vec<Row>| {
            if style.format == Format::Csv {
                rows.iter_mut().for_each(|row| row.evaluate_points(case));
            }
            style.render(&rows)
        };
        let mut write = |(extra, rows, remarks)| {
            report.remarks.add(remarks);
            report.push(rows)?;
            keep(extra)?;
            if report.is_showing() {
                self.bar.finish_and_clear();
            }
            Ok(match report.destination().is_closed() {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            })
        };
        let ending = table.stream(extra, render, |case| self.watch.patiently(|| write(case)));
        self.bar.finish_and_clear();
        report.remarks.end(ending?);
        Ok(report)
    }

    /// A table with a column for each k is laid out in memory.
    fn check_k_columns(&self, outline: &Outline) -> Result<()> {
        match () {
            _ if !self.output.k_columns => Ok(()),
            _ if outline.sheets.iter().any(|sheet| sheet.k.is_none()) => Err(Error::input(
                "nothing uses k, so --k-columns has no columns: write a subscript as k, as in `nl_k`",
            )),
            _ => check_k_column_rows(outline.size).and_then(|()| {
                check_memory(ROW_TEXTS * outline.size * outline.options.digits as u64)
            }),
        }
    }

    /// Completes a report, and the files that are staged beside it. If the run was
    /// cut short, none takes the place of the file asked for.
    pub fn finish(
        &self,
        mut report: Report,
        beside: impl IntoIterator<Item = Destination>,
    ) -> Result<Status> {
        let mut beside = Vec::from_iter(beside);
        if report.destination().is_closed() {
            // The report would drop this note, as its reader has gone away.
            for note in beside.iter_mut().filter_map(Destination::set_aside) {
                tell(format_args!("note: {note}"));
            }
        } else if self.watch.is_cancelled() {
            let destinations = beside.iter_mut().chain([report.destination()]);
            let notes: Vec<_> = destinations.filter_map(Destination::set_aside).collect();
            notes
                .into_iter()
                .for_each(|note| report.remarks.set_aside(note));
        }
        self.watch.patiently(|| {
            beside.into_iter().try_for_each(Destination::finish)?;
            report.finish()
        })
    }
}
