//! The contents of the files of results.

use std::path::Path;

use super::document::report_tex;
use super::names::{
    CROSSINGS, File, INTERPRETABILITY, REPORT, THRESHOLDS, certificate_name, figure_name,
};
use crate::kernel::Result;
use crate::kernel::proof::Certificate;
use crate::paper::Paper;
use crate::report::plot::Image;
use crate::report::table::{Heading, Proofs};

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
        let proofs = self
            .pivot_thresholds
            .iter()
            .flat_map(|one| &one.certificate);
        files.extend(certificate_file(INTERPRETABILITY, proofs)?);
        let proofs = self.crossings.iter().flat_map(|one| &one.certificate);
        files.extend(certificate_file(CROSSINGS, proofs)?);
        for (number, figure) in self.figures.iter().filter(|(_, figure)| !figure.is_empty()) {
            files.push((figure_name(number), figure.to_bytes(Image::Pdf)?));
        }
        files.extend(self.tables(heading)?);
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
