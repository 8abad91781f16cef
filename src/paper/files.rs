//! The directory of results.

use std::path::{Path, PathBuf};

use super::{Paper, document, thresholds};
use crate::report::{Destination, Format, Heading, Report, Style};
use crate::{Certificate, Error, ErrorKind, Result};

const CERTIFICATES: &str = "certificates";
const THRESHOLDS: &str = "thresholds";

/// Where the certificate with this name lies in the directory.
pub fn certificate(name: &str) -> String {
    format!("{CERTIFICATES}/{name}.json")
}

pub fn figure(number: &str) -> String {
    format!("figure-{number}.pdf")
}

pub struct Directory {
    path: PathBuf,
    report: Destination,
}

impl Directory {
    /// Fails now if it cannot be written, and touches none of its files yet.
    pub fn create(path: &Path) -> Result<Self> {
        std::fs::create_dir_all(path.join(CERTIFICATES)).map_err(|error| {
            let path = path.display();
            let message = format!("cannot create the directory `{path}`: {error}; write elsewhere");
            Error::new(ErrorKind::Io, message)
        })?;
        Ok(Self {
            report: Destination::create(&path.join("report.tex"))?,
            path: path.into(),
        })
    }

    /// Replaces no file until the large ones are on the disk, and the report last, so that all that
    /// it names is there.
    pub fn fill(self, paper: &Paper, heading: &Heading) -> Result<()> {
        let mut staged = Vec::new();
        let mut write = |name: String, bytes: &[u8]| -> Result<()> {
            staged.push(Destination::create(&self.path.join(name))?.stage(bytes)?);
            Ok(())
        };
        let claims = paper.findings.iter();
        let claims = claims.filter_map(|one| Some((one.claim.id.as_str(), one.certificate()?)));
        let proofs: Vec<_> = (paper.thresholds.iter())
            .filter_map(|threshold| threshold.proof.clone())
            .collect();
        let table = (!proofs.is_empty()).then(|| (THRESHOLDS, Certificate::new(proofs)));
        for (name, proofs) in claims.chain(table) {
            write(certificate(name), proofs.to_json().as_bytes())?;
        }
        for (drawn, pdf) in &paper.figures {
            if let Some(pdf) = pdf {
                write(figure(&drawn.number), pdf)?;
            }
        }
        let report = document::latex(paper, &self.path);
        staged.push(self.report.stage(report.as_bytes())?);
        for (format, extension) in [(Format::Latex, "tex"), (Format::Csv, "csv")] {
            let style = Style {
                format,
                bounds: false,
                k_columns: false,
            };
            let file = Destination::create(&self.path.join(THRESHOLDS).with_extension(extension))?;
            let mut table = Report::new(style, heading.clone(), file);
            thresholds::table(&paper.thresholds).try_for_each(|row| table.row(&row))?;
            table.finish()?;
        }
        staged.into_iter().try_for_each(Destination::finish)
    }
}
