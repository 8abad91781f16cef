//! The verdicts on a claim: a cover proves it, and a counterexample refutes it.

use rug::Rational;

use super::checker::Checker;
use super::cover::confirm;
use super::format::{ClaimProof, CounterexampleProof, Cover, EndName, Proof, Tail};
use super::goal::{EMPTY, Examined, Goal, Proved};
use super::refusal::Refusal;
use super::words::Theorem;
use crate::kernel::arith::Big;
use crate::kernel::expr::{Binding, Claim, Declaration, Expr, Relation};
use crate::kernel::proof::claim::{Bound, Census, Fate, Named, Record, Statement};
use crate::kernel::proof::function::{Function, Piece};
use crate::kernel::{Budget, Cell, Error, MPFR_BITS, Precision, Result};

/// The claim is false at a point of its ranges that counts.
pub struct Refuted {
    point: Vec<Binding>,
    proved: Proved,
}

pub enum AtPoint {
    Refuted(Box<Refuted>),
    /// The claim holds there, or the point is not proved to count.
    Harmless,
    Unknown,
}

/// Why the rules gave no theorem.
pub enum Unproved {
    /// These boxes are left.
    Cells(Vec<Cell>),
    /// They hold on all boxes, but no point is proved to count.
    NoPoint,
    Refused(Refusal),
}

impl Refuted {
    /// The values of all variables, and the proof.
    pub fn into_parts(self) -> (Vec<Binding>, Proved) {
        (self.point, self.proved)
    }
}

impl Statement {
    /// Whether the derivatives in the values of its variables exist, which no census shows. It has no range.
    fn has_values(&self, checker: &Checker) -> bool {
        let piece = Piece::new(Function::on_cube(self, 0.into()), checker);
        let mut values = self
            .scene
            .variables
            .iter()
            .flat_map(Declaration::expressions);
        values.all(Expr::is_elementary) || piece.shows(&piece.domain(), |survey| survey.counts)
    }

    /// Whether the one range holds this one value, and germs show the claim false from there to infinity.
    fn fails_out_to(&self, values: &[Expr]) -> bool {
        let [Expr::Number(t)] = values else {
            return false;
        };
        let (scale, ends) = (t.clone().abs(), self.infinite_ends());
        let mut beyond = ends.iter().filter(|end| end.at(&scale) == values[0]);
        self.may_be_cut(&scale)
            && beyond.any(|end| {
                matches!(
                    self.fate(&end.from(Big::around(&scale, MPFR_BITS))),
                    Some((Fate::Fails, _))
                )
            })
    }
}

impl Goal {
    /// Tries the claim with these `values` for its ranges.
    pub fn try_at(&self, values: &[Expr], checker: &Checker) -> Result<AtPoint> {
        let (statement @ Statement { claim, scene, .. }, mut ends) = (self.statement(), Vec::new());
        for (name, from, to) in scene.ranges() {
            let at_most =
                |a: &Expr, b: &Expr| Claim::Compare(a.clone(), Relation::AtMost, b.clone());
            let x = &Expr::Variable(name.clone());
            ends.extend((!from.is_minus_infinity()).then(|| at_most(from, x)));
            ends.extend(to.map(|to| at_most(x, to)));
        }
        let guarded = Claim::Implies(Box::new(Claim::And(ends)), Box::new(claim.clone()));
        let variables = scene.pinned(values);
        let at_point = statement.with(&guarded, &variables)?;
        let is_own =
            values.len() == scene.ranges().count() && at_point.uses_law() == statement.uses_law();
        let counts = || {
            Ok::<_, Error>(
                at_point.has_values(checker) && at_point.census(checker.precision, 1)?.has_point,
            )
        };
        let is_admitted = is_own && self.admit(false).is_ok();
        match at_point.truth(checker) {
            Some(false) if is_admitted && counts()? => {}
            Some(_) => return Ok(AtPoint::Harmless),
            None if is_admitted && statement.fails_out_to(values) => {}
            None => return Ok(AtPoint::Unknown),
        }
        let proved = self.proved(statement.refutation(values), |setting| {
            let (claim, point) = (
                claim.to_string(),
                values.iter().map(Expr::to_string).collect(),
            );
            Proof::Counterexample(CounterexampleProof {
                claim,
                setting,
                point,
            })
        });
        let point = variables
            .iter()
            .filter_map(Declaration::binding)
            .cloned()
            .collect();
        Ok(AtPoint::Refuted(Box::new(Refuted { point, proved })))
    }

    pub(super) fn confirm_counterexample(&self, point: &[Expr]) -> Result<Theorem, Refusal> {
        self.admit(false)?;
        match self.try_at(point, &Checker::new(Precision::STRICT, Budget::new(0)))? {
            AtPoint::Refuted(refuted) => Ok(refuted.proved.into_parts().0),
            _ => Err(Refusal::Invalid(
                "the point is not proved to lie in the ranges, to count, and to make the claim false".into(),
            )),
        }
    }

    /// The theorem, if the certificate's own tail and cover prove it (Lemma 13).
    pub(super) fn confirm(&self, proof: &ClaimProof) -> Result<Theorem, Refusal> {
        let (statement, by_lemma) = (self.statement(), matches!(proof.tail, Some(Tail::Lemma(_))));
        let cut = proof
            .tail
            .as_ref()
            .map(|(Tail::Lemma(from) | Tail::Germs { from, .. })| from.value());
        let cut = cut.transpose()?;
        self.admit(by_lemma)?;
        self.admit_cut(cut.as_ref(), |cut| match by_lemma {
            true => statement.holds_from(cut),
            false => statement.is_beyond(cut, &[Fate::Holds]),
        })?;
        let bounded = statement.up_to(cut.as_ref())?;
        let (census, bound) = (bounded.brief_census(), Bound::new(&bounded));
        Refusal::unless(!census.as_ref().is_some_and(Census::is_empty), EMPTY)?;
        confirm(Precision::STRICT, &bounded.cube(), &proof.cover, |leaf| {
            Named::new(&bound, leaf)
        })?;
        Ok(statement.theorem(
            cut.as_ref().filter(|_| by_lemma),
            census.as_ref(),
            (&bounded, &proof.cover),
        ))
    }
}

impl Examined<'_> {
    /// Covers the bounded ranges, and takes the cut for the start of a tail. A box is halved `patience` times
    /// before germs are tried on it. `stop` is told of each
    /// box in whose middle the claim fails.
    pub fn prove(
        &self,
        (checker, patience): (&Checker, u32),
        stop: impl FnMut(&Cell) -> bool,
    ) -> Result<Proved, Unproved> {
        let (goal, tail, bounded) = (self.goal, self.cut.as_ref(), self.bounded());
        let cover = checker.cover(
            &Record::new(&Bound::new(bounded), patience),
            &bounded.cube(),
            usize::MAX,
            stop,
        );
        let (cover, statement): (Cover<_>, _) = (cover.map_err(Unproved::Cells)?, goal.statement());
        if !self.census().has_point {
            return Err(Unproved::NoPoint);
        }
        let holds_beyond = |cut: &Rational| statement.is_beyond(cut, &[Fate::Holds]);
        let admitted = goal
            .admit(false)
            .and_then(|()| goal.admit_cut(tail, holds_beyond));
        admitted.map_err(Unproved::Refused)?;
        let theorem = statement.theorem(None, Some(self.census()), (bounded, &cover));
        Ok(goal.proved(theorem, |setting| {
            let (rule, claim) = (EndName::End, statement.claim.to_string());
            let tail = tail.map(|cut| Tail::Germs {
                rule,
                from: cut.into(),
            });
            Proof::Claim(ClaimProof {
                claim,
                setting,
                tail,
                cover,
            })
        }))
    }
}
