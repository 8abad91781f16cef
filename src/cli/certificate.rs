//! `--certificate`: one file with the proofs of all rows.

use std::path::Path;

use super::arguments::typed;
use super::job::{Findings, Job};
use super::output::{Output, finish, finish_beside};
use super::plan::Plan;
use crate::Result;
use crate::report::{Proofs, Status};
use crate::verify::format::Proof;

#[derive(clap::Args)]
pub struct CertificateFile {
    /// Write the proofs to FILE, for `kjump verify`
    #[arg(long, value_name = "FILE", value_parser = typed)]
    pub certificate: Option<String>,
}

impl<T: Send + Sync + 'static> Plan<T> {
    /// Writes the report, and a certificate with the proofs that `work` finds.
    pub fn report_with_proofs(
        &self,
        output: &Output,
        file: &CertificateFile,
        work: impl Fn(&Job<T>) -> Result<(Findings, Option<Proof>)> + Send + Sync + 'static,
    ) -> Result<Status> {
        let Some(path) = &file.certificate else {
            return self.report(output, move |job| Ok(work(job)?.0));
        };
        let mut files = self.files();
        let certificate = files.create(Path::new(path))?;
        let (mut report, mut proofs) = (self.open(output, files)?, Proofs::default());
        self.fill(&mut report, work, |proof| {
            proof.map_or(Ok(()), |proof| proofs.add(proof))
        })?;
        if proofs.is_empty() {
            report.note("nothing was proved in full, so no certificate was written".into());
            return finish(report);
        }
        if report.status().exit_code() != 0 {
            report.note("the certificate holds only the rows that were proved in full".into());
        }
        let certificate = certificate.stage(&proofs.into_bytes()?)?;
        finish_beside(report, Some(certificate))
    }
}
