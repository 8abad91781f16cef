//! The ends of a range as they were typed. A proof covers a little more where they are irrational.

use std::cmp::Ordering;

use rug::Rational;

use crate::kernel::arith::{Big, Enclosure, Signed, simplest_between};
use crate::kernel::expr::Expr;
use crate::kernel::game::LocalTransition;
use crate::kernel::quantity::{Evaluator, Scene};
use crate::kernel::{Error, Precision, Result};

/// The precisions at which an end is enclosed, in turn.
const BITS: [u32; 3] = [192, 576, 4096];
/// The correct bits of an end from which its cover is taken.
const COVER_BITS: u32 = 106;

/// An end that is not seen to be rational.
pub(super) struct IrrationalEnd {
    pub expr: Expr,
    /// `Less` for the lower end: the side on which the outside is.
    pub outward: Ordering,
}

fn enclose_at(scene: &Scene, expr: &Expr, bits: u32) -> Result<Big> {
    Precision::up_to(bits)
        .with_effort(|effort| Evaluator::at_point(scene, bits, effort)?.value(expr))
}

/// The first enclosure of `expr` that is sharp enough for a cover, or else the sharpest.
pub(super) fn enclose_end(scene: &Scene, expr: &Expr) -> Result<Big> {
    let is_rough = |x: &Result<Big>| {
        x.as_ref()
            .is_ok_and(|x| x.accuracy() < f64::from(COVER_BITS))
    };
    let mut tries = BITS[..2].iter().map(|&bits| enclose_at(scene, expr, bits));
    (tries.find(|x| !is_rough(x))).unwrap_or_else(|| enclose_at(scene, expr, BITS[2]))
}

impl IrrationalEnd {
    /// A decimal just outside the range.
    pub fn cover(&self, scene: &Scene) -> Result<Rational> {
        let value = enclose_end(scene, &self.expr)?;
        let no_value = || Error::input(format!("the end {} of the range has no value", self.expr));
        let (lo, hi) = value
            .convert::<Big>(COVER_BITS)
            .rational_ends()
            .ok_or_else(no_value)?;
        let room = hi.clone() - &lo;
        Ok(match self.outward {
            Ordering::Less => simplest_between(&(lo.clone() - room), &lo),
            _ => simplest_between(&hi, &(hi.clone() + room)),
        })
    }

    /// Whether `solution` lies beyond this end. `None` if the two cannot be told apart.
    pub fn excludes(&self, scene: &Scene, solution: &LocalTransition) -> Option<bool> {
        let mut solution = solution.clone();
        for bits in BITS {
            solution.refine(bits);
            let (t, end) = (solution.t(), enclose_at(scene, &self.expr, bits).ok()?);
            match (t.is_below(&end), end.is_below(t)) {
                (false, false) if scene.names_threshold(&self.expr, &solution.family) => {
                    return Some(false);
                }
                (false, false) => {}
                (is_below, _) => return Some(is_below == self.outward.is_lt()),
            }
        }
        None
    }
}
