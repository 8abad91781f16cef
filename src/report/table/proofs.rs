//! Gathers proofs into a certificate that is small enough for `verify`.

use super::remarks::Remarks;
use crate::api::Status;
use crate::kernel::Result;
use crate::kernel::proof::Certificate;

/// At least what the file of a certificate has besides its proofs.
const FRAME_BYTES: usize = 64;

#[derive(Default)]
pub struct Proofs {
    all: Option<Certificate>,
    /// A lower bound on its size.
    bytes: usize,
    /// Whether a case had no proof.
    has_gap: bool,
}

impl Proofs {
    /// Fails as soon as the proofs are too large, so that no more work is spent on them.
    pub fn add(&mut self, certificate: Option<Certificate>) -> Result<()> {
        let Some(certificate) = certificate else {
            self.has_gap = true;
            return Ok(());
        };
        self.bytes += certificate.to_json().len().saturating_sub(FRAME_BYTES);
        match &mut self.all {
            Some(all) => all.append(certificate),
            None => self.all = Some(certificate),
        }
        check_size(self.bytes)
    }

    /// Says if the certificate of a report lacks some of its rows.
    pub fn remark(&self, remarks: &mut Remarks) {
        if self.all.is_none() && remarks.status != Status::Undecided {
            remarks.note(
                "the format has no proof for this kind of answer, so no certificate was written",
            );
        } else if self.all.is_none() {
            remarks.note("nothing was proved in full, so no certificate was written");
        } else if self.has_gap || remarks.status == Status::Undecided {
            remarks.note("the certificate holds only the rows that were proved in full");
        }
    }

    /// The contents of the certificate's file, if there is a proof.
    pub fn into_text(self) -> Result<Option<String>> {
        let text = self.all.map(|all| all.to_json());
        check_size(text.as_ref().map_or(0, String::len)).map(|()| text)
    }
}

fn check_size(bytes: usize) -> Result<()> {
    let hint = "split the rows or the ranges among several runs, so that `verify` can read them";
    Certificate::check_size(bytes).map_err(|error| error.hint(hint))
}
