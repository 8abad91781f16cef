//! The contents of the files of results.

use std::path::Path;

use super::document::report_tex;
use super::names::{CROSSINGS, File, REPORT, TABLES, THRESHOLDS, certificate_name, figure_name};
use crate::kernel::proof::Certificate;
use crate::kernel::{Error, ErrorKind, Result};
use crate::paper::{CriticalValue, Paper};
use crate::report::plot::Image;
use crate::report::table::{Heading, Proofs, Row, Style, table_bytes};

impl Paper {
    /// The files for `directory`. The report is last, so that all that it names is there before it.
    pub(crate) fn files(&self, directory: &Path, heading: &Heading) -> Result<Vec<File>> {
        let mut files = Vec::new();
        for finding in &self.findings {
            let proofs = finding.certificates.iter().chain(&finding.refutation);
            files.extend(certificate_file(&finding.claim.id, proofs)?);
        }
        let proofs = self.thresholds.iter().flat_map(|one| &one.certificate);
        files.extend(certificate_file(THRESHOLDS, proofs)?);
        let proofs = self.crossings.iter().flat_map(|one| &one.certificate);
        files.extend(certificate_file(CROSSINGS, proofs)?);
        for (number, figure) in self.figures.iter().filter(|(_, figure)| !figure.is_empty()) {
            files.push((figure_name(number), figure.to_bytes(Image::Pdf)?));
        }
        let row = |[normal, misere]: &[CriticalValue; 2]| {
            let values = [("ncrit_k", normal), ("mcrit_k", misere)]
                .map(|(key, one)| (key, one.value.clone()));
            Row::new()
                .with("k", normal.k)
                .with("values", Row::from_iter(values))
        };
        let rows = Vec::from_iter(self.thresholds.as_chunks().0.iter().map(row));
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
        files.push((REPORT.into(), report_tex(self, directory)?.into()));
        Ok(files)
    }
}

/// There is no file without a proof.
fn certificate_file<'a>(
    name: &str,
    found: impl IntoIterator<Item = &'a Certificate>,
) -> Result<Option<File>> {
    let mut proofs = Proofs::default();
    for proof in found {
        proofs.add(proof.clone())?;
    }
    Ok(proofs
        .into_bytes()?
        .map(|bytes| (certificate_name(name), bytes)))
}
