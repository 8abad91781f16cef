//! Gathers proofs into a certificate that is small enough for `verify`.

use crate::kernel::Result;
use crate::kernel::proof::Certificate;

/// At least what the file of a certificate has besides its proofs.
const FRAME_BYTES: usize = 64;

#[derive(Default)]
pub struct Proofs {
    all: Option<Certificate>,
    /// A lower bound on its size.
    bytes: usize,
}

impl Proofs {
    /// Fails as soon as the proofs are too large, so that no more work is spent on them.
    pub fn add(&mut self, certificate: Certificate) -> Result<()> {
        self.bytes += certificate.to_json().len().saturating_sub(FRAME_BYTES);
        match &mut self.all {
            Some(all) => all.append(certificate),
            None => self.all = Some(certificate),
        }
        check_size(self.bytes)
    }

    /// The contents of the certificate's file, if there is a proof.
    pub fn into_bytes(self) -> Result<Option<Vec<u8>>> {
        let bytes = self.all.map(|all| all.to_json().into_bytes());
        check_size(bytes.as_ref().map_or(0, Vec::len)).map(|()| bytes)
    }
}

fn check_size(bytes: usize) -> Result<()> {
    let hint = "split the rows or the ranges among several runs, so that `verify` can read them";
    Certificate::check_size(bytes).map_err(|error| error.hint(hint))
}
