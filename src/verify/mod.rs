//! Certificates: their format, their rules, and the checker.
//!
//! Nothing here can call the search. The search calls the rules, on the hardware tier, and the
//! checker calls them again on MPFR alone. `docs/certificates.md` is the specification, and
//! `docs/lemmas.md` holds the proofs.

mod cell;
mod census;
mod claim;
mod draws;
mod enclose;
mod form;
pub mod format;
mod frame;
mod logic;
mod region;
mod requirement;
mod rule;
mod segment;
mod standing;
mod statement;
mod tail;
#[cfg(test)]
mod tests;
mod words;

pub use cell::Cell;
pub use census::Void;
pub use enclose::Enclose;
pub use format::Certificate;
pub use frame::Frame;
pub use logic::{Knowledge, Signs};
pub use region::Region;
pub use requirement::{Owner, Test};
pub use rule::{Checker, Refusal, Rule, Trial};
pub use segment::{Bracketed, Simple};
pub use statement::{Statement, Threshold};
pub use words::Theorem;

use crate::options::within;
use crate::work::{Allowance, Excess};
use crate::{Law, Result, limits};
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
                Proof::Draws(proof) => trusting_least(&proof.law, |law| {
                    draws::check(proof, law).map(|phases| phases.theorem())
                }),
                Proof::Claim(proof) => {
                    let law = proof.law.as_deref().unwrap_or("poisson(1)");
                    trusting_least(law, |law| claim::check(proof, law))
                }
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

/// Checks a proof for the law as it stands, and only if that fails, with its validity assumed.
fn trusting_least(
    law: &str,
    check: impl Fn(&Law) -> Result<Theorem, Refusal>,
) -> Result<Theorem, Refusal> {
    let law = Law::parse(law)?;
    check(&law).or_else(|refusal| match law.assume_valid() {
        law if law.assumptions().is_empty() => Err(refusal),
        law => check(&law),
    })
}
