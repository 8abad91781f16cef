//! Where to cut a box, and where Newton's method steps from.

use rug::{Complete, Integer, Rational};

use crate::kernel::arith::{Big, Real, Signed, leading_exponent, power_of_ten};
use crate::kernel::proof::function::{Patch, with_room};
use crate::kernel::{Precision, limits};

/// A fraction with a longer denominator is not worth looking for.
const SIMPLE_BITS: u32 = 80;
/// From this depth on, cuts close in on 0 by doubling the exponent.
const GEOMETRIC_DEPTH: u32 = 8;
/// No box is cut that lies nearer to 0 than 2^-this.
const TINY_BITS: f64 = 100_000.0;

impl Patch {
    /// A place to cut. It is a simple fraction, since an exact root or corner is likely to be one.
    pub fn pivot(&self, axis: usize) -> Rational {
        let [lo, hi] = self.side(axis);
        if lo.is_negative() && hi.is_positive() {
            return Rational::new();
        }
        let (near, far) = if hi.is_positive() { (lo, hi) } else { (hi, lo) };
        let power = |exponent: i64| power_of_ten(exponent) * far.cmp0() as i32;
        match [near, far].map(|end| (!end.is_zero()).then(|| leading_exponent(end))) {
            [Some(near), Some(far)] if far - near > 2 => {
                return power((near + far + 1).div_euclid(2));
            }
            [None, Some(far)] if far < -1 && self.depth() >= GEOMETRIC_DEPTH => {
                return power(2 * far);
            }
            _ => {}
        }
        let quarter = (hi - lo).complete() >> 2_u32;
        simplest(lo.clone() + &quarter, hi.clone() - quarter)
    }

    /// The point that has a pivot on each free axis.
    pub fn inner(&self) -> Self {
        (self.free().into_iter()).fold(self.clone(), |point, axis| {
            point.slice(axis, &self.pivot(axis))
        })
    }

    /// Whether the highest precision could hardly tell its ends apart, or it is too near 0 to write.
    pub fn is_speck(&self, precision: Precision) -> bool {
        self.cell.resolution() + 64 > precision.highest().max(96)
            || self
                .free()
                .iter()
                .any(|&axis| self.log_width(axis) < -TINY_BITS)
    }

    /// A little wider, with short ends, as far as that stays `within` another box.
    pub fn widened(&self, within: &Self) -> Self {
        let mut wider = self.clone();
        for (side, [from, to]) in wider.cell.sides.iter_mut().zip(&within.cell.sides) {
            let [lo, hi] = with_room(side.clone());
            *side = [lo.max(from.clone()), hi.min(to.clone())];
        }
        wider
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
        let ends = match step.is_zero() {
            true => Some([at.clone(), at.clone()]),
            false => Big::around(at, step.bits())
                .sub(step)
                .short_ends(limits::STATED_BITS),
        };
        let Some([from, to]) = ends else {
            return Some(self.clone());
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
