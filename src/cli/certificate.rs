//! `--certificate`: one file with the proofs of all rows.

use std::path::Path;

use super::arguments::typed;
use super::job::{Findings, Job};
use super::output::{Output, finish, note_despite_pipe};
use super::plan::Plan;
use crate::Result;
use crate::report::{Destination, Status};
use crate::verify::Certificate;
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
        if file.certificate.is_some() && file.certificate == output.output {
            return Err(crate::Error::input(
                "-o and --certificate name the same file: choose two",
            ));
        }
        let destination = file
            .certificate
            .as_ref()
            .map(|path| Destination::create(Path::new(path)))
            .transpose()?;
        let mut report = self.open(output)?;
        let mut proofs = Vec::new();
        self.fill(&mut report, work, |proof| {
            proofs.extend(proof.filter(|_| destination.is_some()))
        })?;
        if let Some(mut destination) = destination {
            if proofs.is_empty() {
                report.note("nothing was proved in full, so no certificate was written".into());
                return finish(report);
            }
            let is_closed = report.destination().is_closed();
            if report.status().exit_code() != 0 || is_closed {
                // A run that was cut short must not replace the certificate of a whole one.
                let aside = (crate::interrupt::requested() || is_closed)
                    .then(|| destination.set_aside())
                    .flatten();
                let place = aside.map_or(String::new(), |path| {
                    format!(", and is in `{}`", path.display())
                });
                let note =
                    format!("the certificate holds only the rows that were proved in full{place}");
                note_despite_pipe(&mut report, note);
            }
            destination.fill(Certificate::new(proofs).to_json().as_bytes())?;
        }
        finish(report)
    }
}
