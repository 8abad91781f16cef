//! Boxes with a working precision, and where to cut them.

use rug::{Complete, Integer, Rational};

use crate::kernel::arith::{Big, Real, Signed};
use crate::kernel::{Cell, FAST_BITS, Precision};

/// From this depth on, a patch is looked at on MPFR.
const MPFR_DEPTH: u32 = 30;
/// A fraction with a longer denominator is not worth looking for.
const SIMPLE_BITS: u32 = 80;

#[derive(Clone, Debug)]
pub struct Patch {
    pub cell: Cell,
    /// The least precision at which to look at it.
    pub floor: u32,
}

impl Patch {
    pub fn new(cell: Cell) -> Self {
        Self { cell, floor: 0 }
    }

    pub fn side(&self, axis: usize) -> &[Rational; 2] {
        &self.cell.sides[axis]
    }

    /// The axes along which it is more than a point.
    pub fn free(&self) -> Vec<usize> {
        let is_free = |&axis: &usize| self.side(axis)[0] != self.side(axis)[1];
        (0..self.cell.sides.len()).filter(is_free).collect()
    }

    /// How often each free axis was cut, on average.
    pub fn depth(&self) -> u32 {
        (self.cell.depth / self.free().len().max(1)) as u32
    }

    /// Enough precision for a step of Newton's method.
    pub fn bits(&self, precision: Precision) -> u32 {
        let bits = precision.for_box((2 * self.cell.resolution()).saturating_sub(16));
        match self.floor > FAST_BITS || self.depth() >= MPFR_DEPTH {
            true => precision.mpfr(bits.max(self.floor)),
            false => bits,
        }
    }

    /// The same box at the next precision, unless that is at its highest.
    pub fn finer(&self, precision: Precision) -> Option<Self> {
        let bits = self.bits(precision);
        Some(self.at_least(precision.after(bits, 2 * bits / 3)?))
    }

    pub fn at_least(&self, bits: u32) -> Self {
        let (cell, floor) = (self.cell.clone(), self.floor.max(bits));
        Self { cell, floor }
    }

    pub fn with_side(&self, axis: usize, side: [Rational; 2]) -> Self {
        let mut patch = self.clone();
        patch.cell.sides[axis] = side;
        patch
    }

    /// The part where one coordinate is `at`.
    pub fn slice(&self, axis: usize, at: &Rational) -> Self {
        self.with_side(axis, [at.clone(), at.clone()])
    }

    pub fn face(&self, axis: usize, end: usize) -> Self {
        self.slice(axis, &self.side(axis)[end])
    }

    pub fn cut(&self, axis: usize, at: &Rational) -> [Self; 2] {
        [1, 0].map(|end| {
            let mut part = self.clone();
            part.cell.sides[axis][end] = at.clone();
            part.cell.depth += 1;
            part
        })
    }

    /// A place to cut. It is a simple fraction, since an exact root or corner is likely to be one.
    pub fn pivot(&self, axis: usize) -> Rational {
        let [lo, hi] = self.side(axis);
        if lo.is_negative() && hi.is_positive() {
            return Rational::new();
        }
        let log = |x: &Rational| Big::around(x, 64).log_magnitude();
        if !lo.is_zero() && !hi.is_zero() && (log(hi) - log(lo)).abs() > 6.0 {
            return Rational::from(hi.cmp0() as i32) << ((log(hi) + log(lo)) / 2.0) as i32;
        }
        let quarter = (hi - lo).complete() >> 2_u32;
        simplest(lo.clone() + &quarter, hi.clone() - quarter)
    }

    /// The point from which Newton's method steps, at the precision of the patch.
    pub fn centre(&self, precision: Precision) -> Self {
        let mut centre = self.at_least(self.bits(precision));
        for side in &mut centre.cell.sides {
            let at = simplest(side[0].clone(), side[1].clone());
            *side = [at.clone(), at];
        }
        centre
    }

    /// The part whose coordinate `axis` is in `at - step`, or `None` if there is none.
    pub fn stepped(&self, axis: usize, at: &Rational, step: &Big) -> Option<Self> {
        let [lo, hi] = self.side(axis).clone();
        // Outside the range of exponents that we can write exactly, the step counts as unknown.
        if !step.is_known() || (!step.is_zero() && step.log_magnitude().abs() > 1e8) {
            return Some(self.clone());
        }
        let (from, to) = match step.is_zero() {
            true => (at.clone(), at.clone()),
            false => Big::around(at, step.bits()).sub(step).rational_ends()?,
        };
        let side = [lo.max(from), hi.min(to)];
        (side[0] <= side[1]).then(|| self.with_side(axis, side))
    }

    /// Whether `part` is at most half as wide along `axis`.
    pub fn is_halved_by(&self, part: &Self, axis: usize) -> bool {
        let width = |[lo, hi]: &[Rational; 2]| (hi - lo).complete();
        width(part.side(axis)) * 2 <= width(self.side(axis))
    }
}

/// The fraction in [lo, hi] with the least denominator, or the middle if that is long.
fn simplest(lo: Rational, hi: Rational) -> Rational {
    if !lo.is_positive() && !hi.is_negative() {
        return Rational::new();
    }
    let middle: Rational = (&lo + &hi).complete() >> 1_u32;
    let (mut lo, mut hi) = (lo, hi);
    // The last two convergents of the continued fraction that both ends share.
    let mut last: [[Integer; 2]; 2] = [[0.into(), 1.into()], [1.into(), 0.into()]];
    while last[1][1].significant_bits() < SIMPLE_BITS {
        let is_last = lo.clone().ceil() <= hi;
        let whole = match is_last {
            // Of several integers, the most central makes the best cut.
            true if last[1][1] == 0 => middle.clone().round(),
            true => lo.clone().ceil(),
            false => lo.clone().floor(),
        };
        let next = [0, 1].map(|i| whole.numer().clone() * &last[1][i] + &last[0][i]);
        if is_last {
            let [numerator, denominator] = next;
            return (numerator, denominator).into();
        }
        last = [last[1].clone(), next];
        (lo, hi) = ((hi - &whole).recip(), (lo - whole).recip());
    }
    middle
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_simplest_fraction_has_the_least_denominator() {
        for (lo, hi) in (-60..60).flat_map(|lo| (lo..60).map(move |hi| (lo, hi))) {
            let found = simplest((lo, 37).into(), (hi, 37).into());
            let fits = |d: &i32| (-2 * d..=2 * d).any(|n| (lo * d..=hi * d).contains(&(37 * n)));
            assert!(found >= Rational::from((lo, 37)) && found <= Rational::from((hi, 37)));
            assert_eq!(found.denom().to_i32(), (1..).find(fits));
        }
    }
}
