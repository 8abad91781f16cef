//! Gathers proofs into a certificate that is small enough for `verify`.

use super::json;
use crate::verify::format::Proof;
use crate::{Certificate, Error, Result, limits};

#[derive(Default)]
pub struct Proofs {
    proofs: Vec<Proof>,
    /// A lower bound on the size of the certificate.
    bytes: usize,
}

impl Proofs {
    /// Fails as soon as the proofs are too large, so that no more work is spent on them.
    pub fn add(&mut self, proof: Proof) -> Result<()> {
        self.bytes += json::text(&proof).len();
        self.proofs.push(proof);
        check_size(self.bytes)
    }

    pub fn is_empty(&self) -> bool {
        self.proofs.is_empty()
    }

    /// The contents of the certificate's file.
    pub fn into_bytes(self) -> Result<Vec<u8>> {
        let text = Certificate::new(self.proofs).to_json();
        check_size(text.len())?;
        Ok(text.into_bytes())
    }
}

fn check_size(bytes: usize) -> Result<()> {
    match bytes as u64 <= limits::CERTIFICATE_BYTES {
        true => Ok(()),
        false => Err(Error::limit(format!(
            "the certificate would be past the limit of {} bytes that `verify` reads: \
             split the rows or the ranges among several runs",
            limits::CERTIFICATE_BYTES
        ))),
    }
}
