//! Where the ends of ranges, and the boxes between them, lie in terms of the variables.

use std::cmp::Ordering;
use std::iter::successors;
use std::sync::Arc;

use rug::Rational;

use super::patch::Patch;
use super::piece::Piece;
use super::subject::Function;
use crate::kernel::arith::{Big, Signed, simplest_between};
use crate::kernel::expr::{Expr, resolved, simplified};
use crate::kernel::game::Threshold;
use crate::kernel::quantity::End;
use crate::kernel::{MPFR_BITS, Result, limits};

impl Function<'_> {
    /// The thresholds of the statement whose parameter is its one range.
    pub fn own_thresholds(&self) -> impl Iterator<Item = &Threshold> {
        let is_own = |threshold: &&Threshold| {
            let names = self.scene().ranges().map(|range| range.0);
            names.eq([&threshold.transition.family.parameter])
        };
        self.scene().thresholds.iter().filter(is_own)
    }

    /// An end as a number if it is rational, and as a transition if it names one.
    pub(super) fn plainest(&self, end: &End) -> End {
        let End::Given(expr) = end else {
            return end.clone();
        };
        let mut transitions = self.own_thresholds().map(|threshold| &threshold.transition);
        match transitions.find(|one| self.scene().names_threshold(expr, &one.family)) {
            Some(transition) => End::Transition(transition.clone()),
            None => End::Given(
                self.scene()
                    .exact(expr)
                    .map_or_else(|| expr.clone(), Expr::from),
            ),
        }
    }

    /// Whether two ends are the same number by their names.
    pub(super) fn is_same(&self, a: &End, b: &End) -> bool {
        let written = |end| simplified(end, &resolved(&self.scene().variables));
        match (a, b) {
            (End::Given(a), End::Given(b)) => written(a) == written(b),
            (End::Transition(a), End::Transition(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }
}

impl Piece<'_> {
    /// Encloses an end of a single range.
    pub fn enclose(&self, end: &End, bits: u32) -> Result<Big> {
        let mut point = (**self).clone();
        point.ends = vec![[end.clone(), end.clone()]];
        Ok(self.position_in(&point, &point.domain(), bits)?.remove(0))
    }

    /// `None` if the two cannot be told apart, and are not the same by their names.
    pub fn compare(&self, a: &End, b: &End) -> Option<Ordering> {
        let (a, b) = (&self.plainest(a), &self.plainest(b));
        if let (End::Given(Expr::Number(a)), End::Given(Expr::Number(b))) = (a, b) {
            return Some(a.cmp(b));
        }
        let apart = |bits| match (self.enclose(a, bits).ok()?, self.enclose(b, bits).ok()?) {
            (a, b) if a.is_below(&b) => Some(Ordering::Less),
            (a, b) => b.is_below(&a).then_some(Ordering::Greater),
        };
        match self.is_same(a, b) {
            true => Some(Ordering::Equal),
            false => self.ladder(MPFR_BITS).find_map(apart),
        }
    }

    fn ladder(&self, bits: u32) -> impl Iterator<Item = u32> {
        let precision = self.precision();
        successors(Some(bits), move |&bits| precision.after(bits, 2 * bits / 3))
    }

    /// Encloses the variables that have ranges on `patch`.
    pub fn position(&self, patch: &Patch, bits: u32) -> Result<Vec<Big>> {
        self.position_in(self, patch, bits)
    }

    fn position_in(&self, function: &Function, patch: &Patch, bits: u32) -> Result<Vec<Big>> {
        let bits = bits.min(self.precision().highest().max(64));
        match (0..function.ends.len()).all(|axis| function.is_own_coordinate(axis)) {
            true => Ok(patch.cell.enclose(bits)),
            false => self.charged(bits, (1, u64::MAX), |[effort, _]| {
                function.chart().position(&patch.cell, bits, effort)
            }),
        }
    }

    /// The least and the greatest value of a range's variable on `patch`, if they are rational.
    pub fn exact_side(&self, patch: &Patch, axis: usize) -> Option<[Rational; 2]> {
        if self.is_own_coordinate(axis) {
            return Some(patch.side(axis).clone());
        }
        let end = |end| self.scene().exact(&self.pin(&patch.face(axis, end), axis)?);
        Some([end(0)?, end(1)?])
    }

    /// Whether a range's variable is proved to lie in `bracket` on `patch`.
    pub fn lies_in(&self, patch: &Patch, axis: usize, bracket: &[Rational; 2]) -> bool {
        // The variable is linear along its side, and one face may be exact while the other is not.
        (0..2).all(|end| self.face_lies_in(&patch.face(axis, end), axis, bracket))
    }

    fn face_lies_in(&self, patch: &Patch, axis: usize, [from, to]: &[Rational; 2]) -> bool {
        let holds = |[lo, hi]: [Rational; 2]| *from <= lo && hi <= *to;
        let by_enclosure = |bits| {
            let x = self
                .position(patch, bits)
                .ok()
                .map(|mut all| all.remove(axis));
            x.is_some_and(|x| *x.ends().0 >= *from && *x.ends().1 <= *to)
        };
        let mut ladder = self.ladder(patch.cell.resolution() + MPFR_BITS);
        (self.exact_side(patch, axis)).map_or_else(|| ladder.any(by_enclosure), holds)
    }

    /// A bracket for a range's variable on `patch`, as a certificate may state it.
    pub fn bracket(&self, patch: &Patch, axis: usize, bits: u32) -> Option<[Rational; 2]> {
        let enclosed = || self.position(patch, bits).ok()?[axis].short_ends(limits::STATED_BITS);
        (self.exact_side(patch, axis)).or_else(|| enclosed().map(with_room))
    }
}

/// Short decimals a little outside a bracket, which leave room for another checker's enclosures.
pub fn with_room([lo, hi]: [Rational; 2]) -> [Rational; 2] {
    let room = (hi.clone() - &lo) / 8_u32;
    let twice = room.clone() * 2_u32;
    [
        simplest_between(&(lo.clone() - &twice), &(lo - &room)),
        simplest_between(&(hi.clone() + room), &(hi + twice)),
    ]
}
