//! Certificates: their format, their rules, and the checker.
//!
//! Nothing here can call the search. The search calls the rules, on the hardware tier, and the
//! checker calls them again on MPFR alone. `docs/certificates.md` is the specification, and
//! `docs/lemmas.md` holds the proofs.

mod cell;
mod claim;
mod draws;
mod enclose;
mod form;
pub mod format;
mod frame;
mod logic;
mod region;
mod rule;
mod segment;
mod statement;
mod tail;
#[cfg(test)]
mod tests;
mod words;

pub use cell::Cell;
pub use enclose::Enclose;
pub use format::Certificate;
pub use frame::Frame;
pub use logic::{Knowledge, Signs};
pub use region::Region;
pub use rule::{Checker, Refusal, Rule, Trial};
pub use segment::{Bracketed, Simple};
pub use statement::{Statement, Threshold};
pub use words::Theorem;

use crate::options::within;
use crate::work::{Allowance, Excess};
use crate::{Result, limits};
use format::Proof;

/// What checking a certificate showed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Verification {
    /// Every proof holds, and these are their theorems.
    Proved(Vec<Theorem>),
    /// The certificate does not prove what it says, for this reason.
    Invalid(String),
    /// A timeout or Ctrl-C came after these theorems were checked.
    Interrupted(Vec<Theorem>),
    /// After these theorems, a step reached this limit on its work. The rest may be true or false.
    Unfinished(Vec<Theorem>, String),
}

impl Certificate {
    /// Checks every proof, on MPFR alone. An error means that the certificate is malformed.
    pub fn verify(&self) -> Result<Verification> {
        self.verify_within(1)
    }

    /// [`Self::verify`], with `max_work` times the usual limits on the work and memory of a step.
    pub fn verify_within(&self, max_work: u64) -> Result<Verification> {
        let max_work = within("--max-work", max_work, 1, u64::MAX)?;
        let size = self.to_json().len() as u64;
        self.verify_on(Allowance {
            operations: max_work.saturating_mul(limits::STEP_OPERATIONS * size),
            bytes: max_work.saturating_mul(limits::STEP_BYTES),
        })
    }

    pub(crate) fn verify_on(&self, allowance: Allowance) -> Result<Verification> {
        let mut theorems = Vec::new();
        for (number, proof) in (1..).zip(&self.proofs) {
            let checked = Refusal::step(allowance, || match proof {
                Proof::Draws(proof) => draws::check(proof).map(|phases| phases.theorem()),
                Proof::Claim(proof) => claim::check(proof),
            });
            match checked {
                Ok(theorem) => theorems.push(theorem),
                Err(_) if crate::interrupt::requested() => {
                    return Ok(Verification::Interrupted(theorems));
                }
                Err(Refusal::Malformed(error)) => {
                    return Err(error.within(format!("proof {number}")));
                }
                Err(Refusal::Invalid(why)) => {
                    return Ok(Verification::Invalid(format!("proof {number}: {why}")));
                }
                Err(Refusal::Unfinished(place, excess)) => {
                    let limit = match excess {
                        Excess::Operations(limit) => format!("{limit} operations"),
                        Excess::Bytes(limit) => format!("{limit} bytes"),
                    };
                    let why = format!(
                        "proof {number}: {place}one step is past the limit of {limit}; \
                         if you trust the file, raise --max-work"
                    );
                    return Ok(Verification::Unfinished(theorems, why));
                }
            }
        }
        Ok(Verification::Proved(theorems))
    }
}
