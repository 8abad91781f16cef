//! `-o FILE.svg`, `.pdf` or `.png`: a figure in place of a table, or beside one.

use std::path::Path;

use super::job::Job;
use super::output::{Output, finish, finish_beside};
use super::stop;
use crate::report::plot::{Figure, Image};
use crate::report::{Destination, Files, Format, Report, Status};
use crate::{Error, Result};

/// The file of a figure that is still to come.
pub struct Picture {
    image: Image,
    file: Destination,
}

/// What a command that can draw is to write.
pub struct Outputs {
    pub picture: Option<Picture>,
    /// Where the report goes.
    pub table: Output,
    /// Whether the report has rows. Beside a figure, only `--format` asks for them.
    pub has_rows: bool,
}

impl Outputs {
    /// It fails now if the figure cannot be written.
    pub fn open(output: &Output, files: &mut Files) -> Result<Self> {
        let path = output.output.as_deref().map(Path::new);
        let Some((path, image)) = path.zip(path.and_then(Image::of_file)) else {
            return Ok(Self {
                picture: None,
                table: output.clone(),
                has_rows: true,
            });
        };
        if output.format.is_none() && (output.bounds || output.k_columns) {
            return Err(for_tables_only("--bounds and --k-columns"));
        }
        let table = Output {
            // Without rows, CSV is empty, and has all its remarks on standard error.
            format: output.format.or(Some(Format::Csv)),
            output: None,
            ..output.clone()
        };
        let file = files.create(path)?;
        Ok(Self {
            picture: Some(Picture { image, file }),
            table,
            has_rows: output.format.is_some(),
        })
    }
}

pub fn for_tables_only(options: &str) -> Error {
    Error::input(format!(
        "a figure has no use for {options}: add --format to get the table too"
    ))
}

/// The name and the exact text of each variable that has a value.
pub fn fixed_values<T>(job: &Job<T>) -> Vec<[String; 2]> {
    let sides = job.place().region.into_iter();
    sides.map(|(name, [text, _])| [name, text]).collect()
}

impl Picture {
    /// Writes the figure, unless it is empty, and completes the report.
    pub fn finish(self, figure: &Figure, mut report: Report) -> Result<Status> {
        if figure.is_empty() {
            if report.status() != Status::Undecided {
                return Err(Error::input(
                    "there is no point to draw, as no value is positive: leave out --log-y",
                ));
            }
            report.note("no point was decided, so no figure is written".into());
            return finish(report);
        }
        let file = stop::patiently(|| self.file.stage(&figure.to_bytes(self.image)?))?;
        finish_beside(report, Some(file))
    }
}
