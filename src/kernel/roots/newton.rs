//! Interval Newton for a root that is known to exist, and the derivatives of such a root.

use crate::kernel::arith::{Dual, Enclosure, Jet, Real, Shape, Signed};
use crate::kernel::cancel;

/// A function of one variable. It may depend on parameters that are known only as intervals: then
/// every statement about it holds for each value of the parameters.
pub trait Function<T: Enclosure> {
    fn jet(&self, x: &Jet<T>) -> Jet<T>;

    fn value(&self, x: &T) -> T {
        self.jet(&Jet::constant(x.clone())).base().clone()
    }

    fn dual(&self, x: &T) -> Dual<T> {
        let jet = self.jet(&Jet::constant(x.clone()).perturbed(Shape::scalar().extend(1, 1), 0));
        let (value, slope) = (jet.base().clone(), jet.coefficient(1));
        Dual { value, slope }
    }

    /// Whether it has no zero in `x`, for a reason that its enclosure does not show.
    fn excludes(&self, _x: &T) -> bool {
        false
    }
}

/// An interval that holds a root, and an enclosure of the function's derivative on it.
#[derive(Clone, Debug)]
pub struct Root<T> {
    pub range: T,
    pub slope: T,
}

impl<T: Enclosure> Root<T> {
    pub fn convert<U: Enclosure>(&self, bits: u32) -> Root<U> {
        let (range, slope) = (self.range.convert(bits), self.slope.convert(bits));
        Root { range, slope }
    }

    /// One step of interval Newton, at the precision of `range`. It keeps every root in the range.
    /// It returns the residual, or `None` if there is no root.
    pub fn step(&mut self, f: &dyn Function<T>) -> Option<T> {
        let middle = self.range.mid();
        let residual = f.value(&middle);
        self.range = self
            .range
            .intersect(&middle.sub(&residual.div(&self.slope)))?;
        Some(residual)
    }

    /// Steps while that helps. It keeps every root in the range: `None` proves that there is none.
    pub fn contract(self, f: &dyn Function<T>) -> Option<Self> {
        self.contract_for(f64::INFINITY, f)
    }

    /// The same, but only until one step on the next tier would give `goal` correct bits.
    pub fn contract_for(mut self, goal: f64, f: &dyn Function<T>) -> Option<Self> {
        let (bits, mut width) = (f64::from(self.range.bits()), self.range.log_width());
        let enough = goal.min(1.6 * bits);
        for _ in 0..200 {
            if self.range.accuracy() + self.slope.accuracy() > goal {
                break;
            }
            let residual = self.step(f)?;
            let before = std::mem::replace(&mut width, self.range.log_width());
            let (accuracy, slope) = (self.range.accuracy(), self.slope.accuracy());
            let gained = before - width > 0.4;
            if !gained || accuracy + slope > enough || (!residual.is_nonzero() && slope > 20.0) {
                break;
            }
            // A sharp slope serves the next tier, even if another step here would gain nothing.
            self = self.refreshed(f);
            if accuracy > bits - 8.0 {
                break;
            }
        }
        Some(self)
    }

    /// With the slope that the present range gives.
    pub fn refreshed(mut self, f: &dyn Function<T>) -> Self {
        self.slope = self.slope.meet(&f.dual(&self.range).slope);
        self
    }
}

/// The precisions of Newton's steps on the way to a target, so that the target is paid about once.
pub struct Doubling {
    target: u32,
    least: u32,
    finished: bool,
}

impl Doubling {
    /// Bits that a step may lose to rounding.
    const GUARD: u32 = 24;

    pub fn new(target: u32) -> Self {
        Self {
            target,
            least: 128.min(target),
            finished: false,
        }
    }

    /// The precision for a step that could yield `reach` correct bits, or `None` if it is over.
    pub fn next(&mut self, reach: f64) -> Option<u32> {
        let useful = |bits: u32| f64::from(bits) <= reach + f64::from(Self::GUARD);
        let mut bits = self.target;
        while !useful(bits) && bits > self.least {
            bits = (bits / 2 + Self::GUARD).max(self.least);
        }
        let over = self.finished || cancel::requested();
        self.finished = useful(self.target);
        (!over).then_some(bits)
    }

    /// Notes what the step at `bits` gained. If it is nothing, rounding is in the way.
    /// True means that another step follows.
    pub fn record(&mut self, bits: u32, gain: f64) -> bool {
        if gain.is_nan() || gain < 1.0 {
            self.finished |= bits >= self.target;
            self.least = bits.saturating_mul(2).min(self.target);
        }
        !self.finished
    }

    /// Enough precision for the derivative on an interval with `accuracy` correct bits.
    pub fn for_slope(&self, accuracy: f64) -> u32 {
        let bits = (accuracy as u32).saturating_add(2 * Self::GUARD);
        bits.clamp(self.least, self.target)
    }
}

/// The jet of a root as a function of the parameters, by the implicit function theorem.
///
/// `residual` must carry the parameters as jets of `shape`. Its coefficient of each monomial is
/// `slope` times the root's, plus terms from lower degrees, and it must vanish.
pub fn implicit<T: Signed>(
    root: &Root<T>,
    shape: &'static Shape,
    residual: impl Fn(&Jet<T>) -> Jet<T>,
) -> Jet<T> {
    let mut x = Jet::constant(root.range.clone()).padded(shape);
    for degree in 1..=shape.order() {
        let rest = residual(&x);
        if !rest.base().is_known() || cancel::requested() {
            return x.rough(root.range.clone());
        }
        for entry in (0..shape.len()).filter(|&entry| shape.degree(entry) == degree) {
            x.set_coefficient(entry, rest.coefficient(entry).div(&root.slope).neg());
        }
    }
    x
}
