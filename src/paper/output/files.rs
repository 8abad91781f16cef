//! The contents of the files of results.

use std::path::Path;

use super::document::report_tex;
use super::names::{CROSSINGS, File, REPORT, TABLES, THRESHOLDS, certificate_name, figure_name};
use crate::kernel::Result;
use crate::kernel::proof::Certificate;
use crate::paper::{CriticalValue, Paper};
use crate::report::plot::Image;
use crate::report::table::{Heading, PackedRows, Proofs, Row, StoredReport};

impl Paper {
    /// The files for `directory`. The report is last, so that all that it names is there before it.
    pub(super) fn files(&self, directory: &Path, heading: &Heading) -> Result<Vec<File>> {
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
        let mut table = StoredReport::new(heading.clone());
        table.push(PackedRows::new(&rows)?)?;
        for (name, format) in TABLES {
            files.push((name.into(), table.text(format.into())?.into()));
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
        proofs.add(Some(proof.clone()))?;
    }
    Ok(proofs
        .into_text()?
        .map(|text| (certificate_name(name), text.into())))
}
