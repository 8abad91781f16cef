//! A claim as it was typed, and the verdicts on it.

use std::collections::BTreeSet;
use std::sync::Arc;

use rug::Rational;

use super::certificate::Certificate;
use super::checker::Checker;
use super::cover::confirm;
use super::format::{ClaimProof, Cover, Exact, Proof, Variable};
use super::refusal::Refusal;
use super::words::Theorem;
use crate::kernel::expr::{Binding, Claim, Declaration, Expr, Grammar, Relation};
use crate::kernel::game::Threshold;
use crate::kernel::law::Law;
use crate::kernel::proof::claim::{Census, Enclose, Record, Statement};
use crate::kernel::proof::draws::Phases;
use crate::kernel::quantity::Scene;
use crate::kernel::{Cell, Error, Precision, Result};

/// Stands in where a proof has no law. No quantity can then occur.
pub const UNUSED_LAW: &str = "poisson(1)";

/// A claim that is to be decided. Nothing can change it.
pub struct Goal {
    /// What its certificate says, from which the statement was read.
    proof: ClaimProof,
    statement: Statement,
}

/// A goal whose unbounded ranges are cut off, and whose points have been counted.
pub struct Examined<'a> {
    goal: &'a Goal,
    cut: Option<Rational>,
    bounded: Statement,
    census: Census,
}

/// The claim holds at every point that counts, and there is one.
pub struct Proved {
    theorem: Theorem,
    certificate: Certificate,
}

/// The claim is false at a point of its ranges that counts.
pub struct Refuted(Vec<Binding>);

pub enum AtPoint {
    Refuted(Refuted),
    /// The claim holds there, or the point is not proved to count.
    Harmless,
    Unknown,
}

impl Proved {
    pub fn into_parts(self) -> (Theorem, Certificate) {
        (self.theorem, self.certificate)
    }
}

impl Refuted {
    pub fn point(&self) -> &[Binding] {
        &self.0
    }
}

impl Goal {
    /// Writes the claim as its certificate will have it, and reads that as `verify` will.
    pub fn new(
        typed: &Law,
        claim: &Claim,
        variables: &[Declaration],
        thresholds: &[Arc<Phases>],
    ) -> Result<Self> {
        let scene = Scene::new(typed, variables, Vec::new(), claim.sides());
        scene.derivatives.clone()?;
        // A certificate's law has a mass of 1 identically, and is also that of its thresholds. A
        // value may go into it only if no `diff` moves that variable.
        let shared = typed.of_thresholds(variables);
        let is_kept = |name| !typed.variables().contains(name) || shared.variables().contains(name);
        let law = match () {
            _ if !thresholds.is_empty() && scene.moved.iter().all(is_kept) => &shared,
            _ if typed.variables().len() > 1 || typed.is_normalised() != Ok(true) => {
                &scene.moving_law
            }
            _ => typed,
        };
        let uses_law = !Statement::terms(claim, variables).is_empty();
        if uses_law && !law.is_normalised()? {
            return Err(Error::input(format!(
                "the weights of {law} must add up to 1 on the whole range"
            )));
        }
        let threshold = |phases: &Arc<Phases>| {
            let threshold = phases.threshold().filter(|_| phases.family.law == shared);
            threshold.map(Threshold::bracketed).zip(phases.proof())
        };
        let (thresholds, proofs) = thresholds.iter().filter_map(threshold).unzip();
        let proof = ClaimProof {
            law: uses_law.then(|| law.to_string()),
            claim: claim.to_string(),
            variables: variables.iter().map(Variable::from).collect(),
            assumptions: Vec::new(),
            thresholds: proofs,
            tail: None,
            cover: Vec::new(),
        };
        let law = Law::from_canonical(proof.law.as_deref().unwrap_or(UNUSED_LAW))?;
        let law = if typed.is_assumed() {
            law.assume_valid()
        } else {
            law
        };
        Self::read(proof, &law, thresholds)
    }

    /// `law` is the proof's own.
    pub(super) fn read(proof: ClaimProof, law: &Law, thresholds: Vec<Threshold>) -> Result<Self> {
        let claim = Grammar::read(&proof.claim, Grammar::claim)?;
        let variables: Result<Vec<_>> = proof.variables.iter().map(Variable::read).collect();
        let statement = Statement::new(law, &claim, &variables?, thresholds)?;
        Ok(Self { proof, statement })
    }

    pub fn statement(&self) -> &Statement {
        &self.statement
    }

    /// Cuts the unbounded ranges off at `cut`, and looks at up to `boxes` boxes for what counts.
    pub fn examine(
        &self,
        cut: Option<Rational>,
        precision: Precision,
        boxes: u64,
    ) -> Result<Examined<'_>> {
        let bounded = self.statement.up_to(cut.as_ref())?;
        Ok(Examined {
            census: bounded.census(precision, boxes)?,
            goal: self,
            cut,
            bounded,
        })
    }

    /// Tries the claim with these `values` for its ranges.
    pub fn try_at(&self, values: &[Expr], checker: &Checker) -> Result<AtPoint> {
        let (Statement { claim, scene, .. }, mut ends) = (&self.statement, Vec::new());
        for (name, from, to) in scene.ranges() {
            let at_most =
                |a: &Expr, b: &Expr| Claim::Compare(a.clone(), Relation::AtMost, b.clone());
            let x = &Expr::Variable(name.clone());
            ends.extend(
                [at_most(from, x)]
                    .into_iter()
                    .chain(to.map(|to| at_most(x, to))),
            );
        }
        let guarded = Claim::Implies(Box::new(Claim::And(ends)), Box::new(claim.clone()));
        let variables = scene.pinned(values);
        let at_point = self.statement.with(&guarded, &variables)?;
        let point = variables.iter().filter_map(Declaration::binding).cloned();
        Ok(match at_point.truth(checker) {
            Some(false) if at_point.census(checker.precision, 1)?.has_point => {
                AtPoint::Refuted(Refuted(point.collect()))
            }
            Some(_) => AtPoint::Harmless,
            None => AtPoint::Unknown,
        })
    }

    /// The theorem, if the certificate's own tail and cover prove it (Lemma 13).
    pub(super) fn confirm(&self) -> Result<Theorem, Refusal> {
        let tail = self.proof.tail.as_ref().map(Exact::value).transpose()?;
        self.admit(tail.as_ref())?;
        let bounded = self.statement.up_to(tail.as_ref())?;
        let census = bounded.brief_census();
        let is_empty = census.as_ref().is_some_and(Census::is_empty);
        Refusal::unless(!is_empty, "no point counts, so the theorem is empty")?;
        confirm(
            Precision::STRICT,
            &bounded.cube(),
            &self.proof.cover,
            |leaf| Enclose::of_leaf(&bounded, leaf),
        )?;
        Ok(self.statement.theorem(tail.as_ref(), census.as_ref()))
    }

    /// All that `docs/certificates.md` asks of the proof of a claim, besides its cover (Lemma 8).
    fn admit(&self, tail: Option<&Rational>) -> Result<(), Refusal> {
        let (statement, scene) = (&self.statement, &self.statement.scene);
        let is_spare = tail.is_some() && statement.tail_family().is_some_and(|f| f.is_poisson());
        Refusal::unless(
            statement.uses_law() == self.proof.law.is_some() || is_spare,
            "the law is missing, or nothing uses it",
        )?;
        scene
            .derivatives
            .clone()
            .map_err(|why| Refusal::Invalid(why.to_string()))?;
        let families = Vec::from_iter(scene.thresholds.iter().map(|t| &t.transition.family));
        let games = BTreeSet::from_iter(families.iter().map(|family| family.game()));
        Refusal::unless(games.len() == families.len(), "a threshold is proved twice")?;
        let mut needed = statement.expressions().flat_map(Expr::thresholds);
        Refusal::unless(
            needed.all(|game| games.contains(&game)),
            "a threshold has no proof",
        )?;
        Refusal::unless(
            families.iter().all(|family| family.law.is_same(&scene.law)),
            "a certificate cannot hold a threshold at a fixed value of a variable that `diff` \
             moves; put a number in the threshold's place",
        )?;
        let is_normalised = scene.moving_law.is_normalised() == Ok(true);
        Refusal::unless(is_normalised, "the law's weights do not add up to 1")?;
        Refusal::unless(
            scene.ranges().any(|(_, _, to)| to.is_none()) == tail.is_some(),
            "a range ends in inf exactly if there is a tail",
        )?;
        Refusal::unless(
            tail.is_none_or(|start| statement.holds_from(start) && statement.starts_before(start)),
            "the tail lemma does not give the claim",
        )
    }
}

/// Why the rule `enclose` gave no theorem.
pub enum Unproved {
    /// These boxes are left.
    Cells(Vec<Cell>),
    /// It holds on all of them, but no point is proved to count.
    NoPoint,
    Refused(Refusal),
}

impl Examined<'_> {
    pub fn bounded(&self) -> &Statement {
        &self.bounded
    }

    pub fn census(&self) -> &Census {
        &self.census
    }

    /// Covers the bounded ranges, and takes the cut for the start of a tail. `stop` is told of each
    /// box in whose middle the claim fails.
    pub fn prove(
        &self,
        checker: &Checker,
        stop: impl FnMut(&Cell) -> bool,
    ) -> Result<Proved, Unproved> {
        let (goal, tail) = (self.goal, self.cut.as_ref());
        let cover = checker.cover(
            &Record(&self.bounded),
            &self.bounded.cube(),
            usize::MAX,
            stop,
        );
        let cover: Cover<_> = cover.map_err(Unproved::Cells)?;
        if !self.census.has_point {
            return Err(Unproved::NoPoint);
        }
        let is_whole = tail.is_none_or(|start| goal.statement.is_tail(start));
        Refusal::unless(is_whole, "the cut does not start a tail")
            .and_then(|()| goal.admit(tail))
            .map_err(Unproved::Refused)?;
        let theorem = goal.statement.theorem(tail, Some(&self.census));
        let certificate = Certificate::of(Proof::Claim(ClaimProof {
            assumptions: theorem.assumptions.clone(),
            tail: tail.map(Exact::from),
            cover,
            ..goal.proof.clone()
        }));
        Ok(Proved {
            theorem,
            certificate,
        })
    }
}
