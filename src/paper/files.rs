//! The files of results: their names, and their contents.

use std::path::Path;

use super::{Contents, Paper, document, thresholds};
use crate::report::{Format, Heading, Proofs, Style, table_bytes};
use crate::verify::format::Proof;
use crate::{Error, ErrorKind, Result};

pub const CERTIFICATES: &str = "certificates";
const THRESHOLDS: &str = "thresholds";
const TABLES: [(&str, Format); 2] = [
    ("thresholds.tex", Format::Latex),
    ("thresholds.csv", Format::Csv),
];
const REPORT: &str = "report.tex";

/// A path within the directory, and what goes there.
pub type File = (String, Vec<u8>);

/// Where the certificate with this name lies in the directory.
pub fn certificate(name: &str) -> String {
    format!("{CERTIFICATES}/{name}.json")
}

pub fn figure(number: &str) -> String {
    format!("figure-{number}.pdf")
}

/// Every file that a run may write.
pub fn file_names(contents: &Contents) -> Vec<String> {
    let mut names = vec![REPORT.into(), certificate(THRESHOLDS)];
    names.extend(TABLES.map(|(name, _)| name.into()));
    names.extend(contents.figures.iter().map(|one| figure(&one.number)));
    names.extend(contents.claims.iter().map(|claim| certificate(&claim.id)));
    names
}

impl Paper<'_> {
    /// The files for `directory`. The report is last, so that all that it names is there before it.
    pub fn files(&self, directory: &Path, heading: &Heading) -> Result<Vec<File>> {
        let mut files = Vec::new();
        for finding in &self.findings {
            files.extend(certificate_file(&finding.claim.id, finding.proofs())?);
        }
        let proofs = self.thresholds.iter().flat_map(|one| &one.proof);
        files.extend(certificate_file(THRESHOLDS, proofs)?);
        for (drawn, pdf) in &self.figures {
            files.extend(pdf.clone().map(|pdf| (figure(&drawn.number), pdf)));
        }
        let rows: Vec<_> = thresholds::table(&self.thresholds).collect();
        for (name, format) in TABLES {
            let style = Style {
                format,
                bounds: false,
                k_columns: false,
            };
            let table = table_bytes(style, heading, &rows)
                .map_err(|error| Error::new(ErrorKind::Io, error.to_string()))?;
            files.push((name.into(), table));
        }
        files.push((REPORT.into(), document::latex(self, directory).into()));
        Ok(files)
    }
}

/// There is no file without a proof.
fn certificate_file<'a>(
    name: &str,
    found: impl IntoIterator<Item = &'a Proof>,
) -> Result<Option<File>> {
    let mut proofs = Proofs::default();
    for proof in found {
        proofs.add(proof.clone())?;
    }
    match proofs.is_empty() {
        true => Ok(None),
        false => Ok(Some((certificate(name), proofs.into_bytes()?))),
    }
}
