//! The short way to ℓ: a lower bound moves to the right until H' < 1 from there to a fixed point.
//! It takes a few steps except near a transition, and needs no search for the centre.

use std::cmp::Ordering;

use super::Game;
use super::equation::Equation;
use super::triangle::Chain;
use crate::kernel::arith::{Dual, Enclosure};
use crate::kernel::roots::Root;

/// After this many, a search is cheaper.
const STEPS: usize = 20;
/// How far to look ahead, in units of the last step's estimate.
const MARGIN: f64 = 1.5;

impl<T: Enclosure> Game<T> {
    /// ℓ as a simple root, given the chain at a point a ≤ ℓ. The equation is that of the centre if
    /// ℓ = c, and else that of a fixed point. `None` claims nothing.
    pub(super) fn march(&self, mut chain: Chain<T>, goal: f64) -> Option<(Equation, Root<T>)> {
        let (game, mut stride) = (self.dual(), MARGIN);
        for _ in 0..STEPS {
            let (a, rise) = (
                &chain.x,
                self.excess(&self.quick_apex(&chain)).sub(&chain.x),
            );
            let length = rise
                .upper()
                .mul(&a.float(stride))
                .add(&a.mul(&a.float(1e-9)));
            let range = a.hull(&a.add(&length).upper());
            let across = game.chain(&Dual::variable(&range));
            let slope = game.excess(&game.quick_apex(&across)).slope.sub(&a.int(1));
            if !across.is_inside() || !slope.is_known() {
                return None;
            }
            // H(x) - x is `rise` at a. With a negative `slope`, this is where it reaches 0.
            let zero = |slope: &T| a.sub(&rise.div(slope));
            if slope.is_negative() && zero(&slope).is_below(&range.upper()) {
                let root = Root {
                    range: range.meet(&zero(&slope)),
                    slope,
                };
                let (equation, root) =
                    self.only_fixed_point(root, &range, game.epsilon(&across))?;
                let f = (equation, self);
                return Some((equation, root.refreshed(&f).contract_for(goal, &f)?));
            }
            // H increases, so H(x) - x falls no faster than -x.
            let steepest = slope.lower().max(&a.int(-1));
            if !steepest.is_negative() || !rise.is_positive() {
                return None;
            }
            stride = MARGIN / -steepest.estimate();
            chain = self.chain(&zero(&steepest).min(&range.upper()).lower());
        }
        None
    }

    /// `root` holds the only fixed point up to the end of `range`, on which ε is `epsilon`. As c is a
    /// fixed point, it is that one unless it lies beyond `range` (Lemma 3).
    fn only_fixed_point(
        &self,
        root: Root<T>,
        range: &T,
        epsilon: Dual<T>,
    ) -> Option<(Equation, Root<T>)> {
        let side = match epsilon.value.is_positive() {
            true => Ordering::Less,
            false => self.side(&range.upper())?,
        };
        let (equation, slope) = match side {
            Ordering::Less => (Equation::Fixed, root.slope),
            _ => (Equation::Centre, epsilon.slope),
        };
        Some((equation, Root { slope, ..root }))
    }
}
