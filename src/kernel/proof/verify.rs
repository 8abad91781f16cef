//! `verify`: the kernel's rules on a certificate, on MPFR alone and with a meter on the work.

use super::certificate::Certificate;
use super::format::{ClaimProof, Proof};
use super::goal::{Goal, UNUSED_LAW};
use super::refusal::Refusal;
use super::words::Theorem;
use crate::kernel::law::Law;
use crate::kernel::proof::draws::Phases;
use crate::kernel::{Allowance, Error, Excess, Result, cancel, limits};

/// What checking a certificate showed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Verification {
    /// Every proof holds, and these are their theorems.
    Proved(Vec<Theorem>),
    /// The certificate does not prove what it says, for this reason.
    Invalid(String),
    /// The call was cancelled after these theorems were checked.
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
        let max_work = limits::within("the setting `max_work`", max_work, 1, u64::MAX)?;
        self.check_header()?;
        let size = self.to_json().len() as u64;
        self.verify_on(Allowance {
            operations: max_work.saturating_mul(limits::STEP_OPERATIONS * size),
            bytes: max_work.saturating_mul(limits::STEP_BYTES),
        })
    }

    pub(crate) fn verify_on(&self, allowance: Allowance) -> Result<Verification> {
        let mut theorems = Vec::new();
        for (number, proof) in (1..).zip(&self.proofs) {
            let checked = Refusal::step(allowance, || check(proof));
            match checked.map_err(|refusal| refusal.within(format!("proof {number}"))) {
                Ok(theorem) => theorems.push(theorem),
                Err(_) if cancel::requested() => return Ok(Verification::Interrupted(theorems)),
                Err(Refusal::Malformed(error)) => return Err(error),
                Err(Refusal::Invalid(why)) => return Ok(Verification::Invalid(why)),
                Err(Refusal::Unfinished(place, excess)) => {
                    let limit = match excess {
                        Excess::Operations(limit) => format!("{limit} operations"),
                        Excess::Bytes(limit) => format!("{limit} bytes"),
                    };
                    let why = format!(
                        "{place}one step is past the limit of {limit}; \
                         if you trust the file, raise the setting `max_work`"
                    );
                    return Ok(Verification::Unfinished(theorems, why));
                }
            }
        }
        Ok(Verification::Proved(theorems))
    }
}

/// Checks a proof for its law as it stands, and only if that fails, with its validity assumed.
fn check(proof: &Proof) -> Result<Theorem, Refusal> {
    let check = |law: &Law| match proof {
        Proof::Draws(proof) => Ok(Phases::read(proof, law)?.theorem()),
        Proof::Claim(proof) => check_claim(proof, law),
    };
    let law = Law::from_canonical(match proof {
        Proof::Draws(proof) => &proof.law,
        Proof::Claim(proof) => proof.law.as_deref().unwrap_or(UNUSED_LAW),
    })?;
    check(&law).or_else(|refusal| match law.assume_valid() {
        law if law.assumptions().is_empty() => Err(refusal),
        law => check(&law),
    })
}

fn check_claim(proof: &ClaimProof, law: &Law) -> Result<Theorem, Refusal> {
    let threshold = |proof: &Proof| {
        let Proof::Draws(proof) = proof else {
            return Err(Error::input("it needs a `draws` proof").into());
        };
        let is_same = Law::from_canonical(&proof.law)?.is_same(law);
        Refusal::unless(is_same, "it is proved for another law")?;
        let threshold = Phases::read(proof, law)?.only_transition();
        threshold.ok_or_else(|| Refusal::Invalid("its proof has not exactly one transition".into()))
    };
    let thresholds: Result<_, _> = proof.thresholds.iter().map(threshold).collect();
    let thresholds = thresholds.map_err(|refusal| refusal.within("in a threshold"))?;
    Goal::read(proof.clone(), law, thresholds)?.confirm()
}
