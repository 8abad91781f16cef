//! A short attempt to prove that H is convex, on a range of x and of the parameter.

use super::family::GameFamily;
use crate::kernel::arith::{Enclosure, Fast, Jet, Real, Signed};
use crate::kernel::roots::{Taylor, bisect};
use crate::kernel::{Budget, Part, Parts, Step, branch};

/// It gives up where an enclosure is wider than its value by so many bits, as that would take many boxes.
const EXCESS_BITS: f64 = 6.0;

/// Whether so many `boxes` prove H'' > 0 on the box with these sides in t and in x.
pub(super) fn is_convex(family: &GameFamily, sides: [Fast; 2], boxes: u64) -> bool {
    let budget = Budget::new(boxes);
    let open = branch(&mut Convexity { family, budget }, vec![Part::Open(sides)]);
    open.is_ok_and(|parts| parts.is_empty())
}

struct Convexity<'a> {
    family: &'a GameFamily,
    budget: Budget,
}

impl Step for Convexity<'_> {
    type Open = [Fast; 2];
    type Done = ();
    type Stop = ();

    fn budget(&self) -> &Budget {
        &self.budget
    }

    fn examine(&mut self, sides: [Fast; 2], _: &[Part<[Fast; 2], ()>]) -> Result<Parts<Self>, ()> {
        let bend = |at: Vec<Jet<Fast>>| {
            let shape = at[1].shape().extend(1, 2);
            let h = self.family.at(&at[0]).h(&at[1].perturbed(shape, 0));
            h.derivative(shape, 2)
        };
        let taylor = Taylor::new(&sides, 1);
        let at_middle = bend(taylor.at_middle());
        if !at_middle.base().is_positive() || !self.budget.spend(1, 53) {
            return Err(());
        }
        let on_box = bend(taylor.on_box());
        let range = taylor.range(&on_box, &at_middle);
        if range.is_positive() {
            return Ok(Vec::new());
        }
        let is_close = range.log_width() < at_middle.base().log_magnitude() + EXCESS_BITS;
        let axis = taylor.steepest_axis(&on_box, &sides.map(|side| -side.accuracy()));
        let half = |side| {
            let mut half = sides;
            half[axis] = side;
            Part::Open(half)
        };
        let halves = bisect(&sides[axis]).filter(|_| is_close).ok_or(())?;
        Ok(halves.map(half).into())
    }
}
