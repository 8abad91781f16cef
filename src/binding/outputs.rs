//! The files that a call is asked to write, by the rules of the command line.

use std::path::{Path, PathBuf};

use super::settings::Settings;
use crate::kernel::{Error, Result};
use crate::report::plot::{Figure, Image};
use crate::report::table::{Destination, Files, Format, Remarks, StoredReport, Style, Theorems};

/// What the file `output` gets.
#[derive(Clone, Copy)]
enum Content {
    Table(Style),
    Figure(Image),
}

/// The files `output`, `certificate` and `theorem`, which are open and not yet touched.
pub struct Outputs {
    output: Option<(Destination, Content)>,
    certificate: Option<Destination>,
    /// It is staged already.
    pub theorem: Option<Destination>,
}

impl Outputs {
    /// Fails now if one cannot be written, or is among the `inputs`.
    pub fn open(settings: &Settings, inputs: &[PathBuf], draws: bool) -> Result<(Self, Theorems)> {
        let mut files = Files::reading(inputs);
        let theorems = Theorems::open(settings.path("theorem"), &mut files)?;
        let certificate = settings
            .path("certificate")
            .map(|path| files.create(path))
            .transpose()?;
        let path = settings.path("output");
        let image = settings.image(true)?.filter(|_| draws);
        if image.is_some() {
            settings.design()?.check(image)?;
        }
        let unused = ["format", "bounds", "k_columns"]
            .into_iter()
            .find(|name| settings.has(name));
        if let Some(name) = unused.filter(|_| path.is_none() || image.is_some()) {
            let error = Error::input(format!(
                "the setting `{name}` is for a table in the file `output`"
            ));
            return Err(error.hint("name such a file, or give it to a method of the result"));
        }
        let open = |path| {
            Format::check_extension(settings.format()?, path)?;
            let content = match image {
                Some(image) => Content::Figure(image),
                None => Content::Table(settings.style()?),
            };
            Ok((files.create(path)?, content))
        };
        let (output, theorem) = (path.map(open).transpose()?, None);
        Ok((
            Self {
                output,
                certificate,
                theorem,
            },
            theorems,
        ))
    }

    /// Makes each file that will be written end up as FILE.partial.
    pub fn set_aside(&mut self, remarks: &mut Remarks) {
        let files = self
            .certificate
            .iter_mut()
            .chain(&mut self.theorem)
            .chain(self.output.as_mut().map(|(file, _)| file));
        files
            .filter_map(Destination::set_aside)
            .for_each(|note| remarks.set_aside(note));
    }

    /// Drops the files for which there is nothing.
    pub fn keep(&mut self, has_certificate: bool, has_figure: bool) {
        self.certificate.take_if(|_| !has_certificate);
        self.output
            .take_if(|(_, content)| matches!(content, Content::Figure(_)) && !has_figure);
    }

    /// Replaces no file until all are on the disk.
    pub fn fill(
        self,
        report: &StoredReport,
        certificate: Option<&str>,
        figure: Option<&Figure>,
    ) -> Result<()> {
        let mut staged = Vec::from_iter(self.theorem);
        if let Some((file, text)) = self.certificate.zip(certificate) {
            staged.push(file.stage(text.as_bytes())?);
        }
        match (self.output, figure) {
            (Some((file, Content::Table(style))), _) => {
                staged.push(file.stage(report.text(style)?.as_bytes())?)
            }
            (Some((file, Content::Figure(image))), Some(figure)) => {
                staged.push(file.stage(&figure.to_bytes(image)?)?)
            }
            _ => {}
        }
        staged.into_iter().try_for_each(Destination::finish)
    }
}

/// Writes the table of a finished call to the file `output`.
pub fn save(
    report: &StoredReport,
    settings: &Settings,
    inputs: &[PathBuf],
    draws: bool,
) -> Result<()> {
    Outputs::open(settings, inputs, draws)?
        .0
        .fill(report, None, None)
}

/// Writes a file whole or not at all.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    Files::default().create(path)?.fill(bytes)
}
