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
mod words;

pub use cell::Cell;
pub use enclose::Enclose;
pub use form::{as_plain, plain};
pub use format::Certificate;
pub use frame::Frame;
pub use logic::{Knowledge, Signs};
pub use region::Region;
pub use rule::{Checker, Refusal, Rule, Trial};
pub use segment::{Bracketed, Simple};
pub use statement::{Statement, Threshold};
pub use words::Theorem;

use crate::Result;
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
}

impl Certificate {
    /// Checks every proof, on MPFR alone. An error means that the certificate is malformed.
    pub fn verify(&self) -> Result<Verification> {
        let mut theorems = Vec::new();
        for (number, proof) in (1..).zip(&self.proofs) {
            let checked = match proof {
                Proof::Draws(proof) => draws::check(proof).map(|phases| phases.theorem()),
                Proof::Claim(proof) => claim::check(proof),
            };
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
            }
        }
        Ok(Verification::Proved(theorems))
    }
}
