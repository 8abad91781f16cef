//! `verify`: the kernel's rules on a certificate, on MPFR alone and with a meter on the work.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::certificate::Certificate;
use super::checker::Checker;
use super::format::{Cut, Exact, ExtremumProof, Hints, Pieces, Proof, Setting};
use super::goal::{Goal, Proved, UNUSED_LAW};
use super::refusal::Refusal;
use super::words::Theorem;
use crate::kernel::expr::{Claim, Expr, Relation};
use crate::kernel::game::Digits;
use crate::kernel::law::Law;
use crate::kernel::proof::draws::{Phases, Rectangle};
use crate::kernel::proof::function::{Division, Task};
use crate::kernel::quantity::End;
use crate::kernel::{Allowance, Budget, Error, Excess, Precision, Result, cancel, limits, work};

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
        // A proof after the first that fails is of no account, and is not started.
        let first_fault = AtomicUsize::new(usize::MAX);
        let attempt = |(i, proof)| {
            let checked = (i < first_fault.load(Relaxed))
                .then(|| Refusal::step(allowance, || check(proof, self.version)))?;
            first_fault.fetch_min(if checked.is_ok() { usize::MAX } else { i }, Relaxed);
            Some(checked)
        };
        let proofs = self.proofs.par_iter().with_max_len(1).enumerate();
        let all: Vec<_> = work::unmetered(|| proofs.map(attempt).collect());
        let mut theorems = Vec::new();
        for (number, checked) in (1..).zip(all.into_iter().flatten()) {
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
fn check(proof: &Proof, version: u64) -> Result<Theorem, Refusal> {
    let law = Law::from_canonical(match proof {
        Proof::Draws(proof) => &proof.law,
        Proof::Phases(proof) => &proof.law,
        _ => (proof.setting().and_then(|setting| setting.law.as_deref())).unwrap_or(UNUSED_LAW),
    })?;
    let check = |law: &Law| Reader { law, version }.check(proof);
    check(&law).or_else(|refusal| match law.assume_valid() {
        law if law.assumptions().is_empty() => Err(refusal),
        law => check(&law),
    })
}

/// Hands the parts of one proof to the kernel's rules.
struct Reader<'a> {
    law: &'a Law,
    version: u64,
}

impl Reader<'_> {
    fn check(&self, proof: &Proof) -> Result<Theorem, Refusal> {
        match proof {
            Proof::Draws(proof) => Ok(Phases::read(proof, self.law, Digits::Bracket)?.theorem()),
            Proof::Phases(proof) => Ok(Rectangle::read(proof, self.law)?.into_parts().0),
            Proof::Claim(proof) => {
                let claim = proof.setting.claim(&proof.claim)?;
                (self.goal(&proof.setting, &claim, Digits::Bracket)?).confirm(proof)
            }
            Proof::Counterexample(proof) => {
                let setting = &proof.setting;
                let point = proof.point.iter().map(|text| setting.expression(text));
                let point: Vec<Expr> = point.collect::<Result<_>>()?;
                let goal = self.goal(setting, &setting.claim(&proof.claim)?, Digits::Bracket)?;
                goal.confirm_counterexample(&point)
            }
            Proof::Solutions(proof) => {
                let equation @ Claim::Compare(_, Relation::Equal, _) =
                    &proof.setting.claim(&proof.equation)?
                else {
                    return Err(Error::input("`equation` is not one equation").into());
                };
                let goal = self.goal(&proof.setting, equation, Digits::All)?;
                let (tail, task) = (proof.tail.as_ref(), Task::Solve(proof.reduction));
                self.on_pieces(&goal, (task, tail), &proof.pieces, |division| {
                    division
                        .findings(&proof.pieces.covers)?
                        .judge(&proof.solutions)
                })
            }
            Proof::System(proof) => {
                let equations = &proof.setting.claim(&proof.equations)?;
                if !equations.is_system() {
                    return Err(Error::input("`equations` is no system").into());
                }
                let goal = self.goal(&proof.setting, equations, Digits::All)?;
                let (examined, (checker, bits)) = (goal.reexamine(None)?, checker(&proof.hints));
                Ok(examined
                    .system(&checker)?
                    .confirm(proof, bits)?
                    .into_parts()
                    .0)
            }
            Proof::Limit(proof) => {
                let about = Claim::about(proof.setting.expression(&proof.expression)?);
                let goal = self.goal(&proof.setting, &about, Digits::All)?;
                if goal.statement().scene.ranges().count() != 1 {
                    return Err(Error::input("a limit needs exactly one range").into());
                }
                Ok(goal.judge_limit(proof.end, &proof.value)?.into_parts().0)
            }
            Proof::Maximum(extremum) | Proof::Minimum(extremum) => {
                let ExtremumProof {
                    setting,
                    value,
                    places,
                    tail,
                    witness,
                    pieces,
                    ..
                } = extremum;
                let about = Claim::about(setting.expression(&extremum.expression)?);
                let goal = self.goal(setting, &about, Digits::All)?;
                let lowest = matches!(proof, Proof::Minimum(_));
                self.on_pieces(
                    &goal,
                    (Task::Extremum { lowest }, tail.as_ref()),
                    pieces,
                    |division| {
                        division
                            .summit(Some(witness), &pieces.covers)?
                            .judge(value, places)
                    },
                )
            }
        }
    }

    /// The proof of a threshold, or of a transition at which a range is cut.
    fn phases(&self, proof: &Proof, digits: Digits) -> Result<Phases, Refusal> {
        let Proof::Draws(proof) = proof else {
            return Err(Error::input("it needs a `draws` proof").into());
        };
        let own = Law::from_canonical(&proof.law)?;
        Refusal::unless(
            self.version > 1 || own.is_same(self.law),
            "it is proved for another law",
        )?;
        let own = if self.law.is_assumed() {
            own.assume_valid()
        } else {
            own
        };
        Phases::read(proof, &own, digits)
    }

    fn goal(&self, setting: &Setting, claim: &Claim, digits: Digits) -> Result<Goal, Refusal> {
        let threshold = |proof| {
            let threshold = self.phases(proof, digits)?.only_transition();
            threshold
                .ok_or_else(|| Refusal::Invalid("its proof has not exactly one transition".into()))
        };
        let thresholds: Result<_, _> = setting.thresholds.iter().map(threshold).collect();
        let thresholds = thresholds.map_err(|refusal| refusal.within("in a threshold"))?;
        let goal = Goal::read(setting.clone(), claim, self.law, thresholds)?;
        match goal.version() <= self.version {
            true => Ok(goal),
            false => Err(Error::input(
                "a pivot rate or a fixed point needs version 2 of the format",
            )
            .into()),
        }
    }

    fn on_pieces<N>(
        &self,
        goal: &Goal,
        (task, tail): (Task, Option<&Exact>),
        pieces: &Pieces<N>,
        judge: impl FnOnce(&Division) -> Result<Proved, Refusal>,
    ) -> Result<Theorem, Refusal> {
        let transitions = pieces
            .transitions
            .iter()
            .map(|proof| self.phases(proof, Digits::All).map(Arc::new));
        let transitions: Result<Vec<_>, _> = transitions.collect();
        let transitions = transitions.map_err(|refusal| refusal.within("in a transition"))?;
        let cut = |cut: &Cut| match cut {
            Cut::At(text) => Ok(End::Given(goal.expression(text)?)),
            Cut::Transition(i) => (transitions
                .get(*i)
                .and_then(|phases| phases.transitions().first()))
            .map(|transition| End::Transition(transition.clone()))
            .ok_or_else(|| Refusal::Invalid("a cut names no transition".into())),
        };
        let cuts: Vec<End> = pieces.cuts.iter().map(cut).collect::<Result<_, _>>()?;
        let examined = goal.reexamine(tail.map(Exact::value).transpose()?)?;
        let (checker, bits) = checker(&pieces.hints);
        let division = examined.divide(task, &checker, (&transitions, &cuts))?;
        (division.pieces().iter()).for_each(|piece| piece.expect_certificate(bits));
        Ok(judge(&division)?.into_parts().0)
    }
}

/// One with enough precision for a proof with these `hints`, and the bits that its search used.
fn checker(hints: &Hints) -> (Checker, u32) {
    let bits = hints.bits.min(limits::BITS / 2) as u32;
    let checker = Checker {
        precision: Precision::strict((2 * bits).max(limits::CHECKER_BITS)),
        budget: Budget::new(0),
    };
    (checker, bits)
}
