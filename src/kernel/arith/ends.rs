//! The two ends of an interval of doubles, side by side in one vector register.

use wide::{CmpGe, CmpLe, f64x2};

/// This share of a double is just over half its last place, so adding it gives the next double.
const NUDGE: f64 = 17.0 * two_to(-57);

/// 2ⁿ, for -1022 ≤ n ≤ 1023.
pub const fn two_to(n: i32) -> f64 {
    f64::from_bits(((1023 + n) as u64) << 52)
}

/// log₂ x to within 0.01, which is enough to steer a search.
#[inline]
pub fn rough_log2(x: f64) -> f64 {
    if !x.is_normal() {
        return x.log2();
    }
    let exponent = (x.abs().to_bits() >> 52) as i32 - 1023;
    let fraction = (x.to_bits() << 12 >> 12) as i64 as f64 * two_to(-52);
    f64::from(exponent) + fraction * (1.0 + 0.346 * (1.0 - fraction))
}

/// (-lo, hi), so that outward is up for both. Sums, products and quotients are rounded to nearest.
#[derive(Clone, Copy, Debug)]
pub struct Ends(f64x2);

#[inline(always)]
fn swapped(pair: f64x2) -> f64x2 {
    let [a, b] = pair.to_array();
    f64x2::new([b, a])
}

impl Ends {
    #[inline(always)]
    pub const fn new(lo: f64, hi: f64) -> Self {
        Self(f64x2::new([-lo, hi]))
    }

    #[inline(always)]
    pub fn lo(self) -> f64 {
        -self.0.to_array()[0]
    }

    #[inline(always)]
    pub fn hi(self) -> f64 {
        self.0.to_array()[1]
    }

    /// Whether the size of each end is in [`least`, `most`].
    #[inline(always)]
    pub fn are_within(self, least: f64, most: f64) -> bool {
        let sizes = self.0.abs();
        (sizes.cmp_ge(f64x2::splat(least)) & sizes.cmp_le(f64x2::splat(most))).all()
    }

    /// Moves each end outward by about `share` of its size.
    #[inline(always)]
    pub fn widened(self, share: f64) -> Self {
        Self(self.0 + self.0.abs() * share)
    }

    /// Moves ends that were rounded to nearest past their true values.
    #[inline(always)]
    pub fn outward(self) -> Self {
        self.widened(NUDGE)
    }

    #[inline(always)]
    pub fn neg(self) -> Self {
        Self(swapped(self.0))
    }

    #[inline(always)]
    pub fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }

    /// The product with a positive number.
    #[inline(always)]
    pub fn scaled(self, factor: f64) -> Self {
        Self(self.0 * factor)
    }

    #[inline(always)]
    pub fn mul(self, other: Self) -> Self {
        self.corners(other, |x, y| x * y)
    }

    #[inline(always)]
    pub fn div(self, other: Self) -> Self {
        self.corners(other, |x, y| x / y)
    }

    /// The least and the greatest of `f` at an end of each, for an `f` that is odd in both.
    #[inline(always)]
    fn corners(self, other: Self, f: impl Fn(f64x2, f64x2) -> f64x2) -> Self {
        // With ends [a, b] and [c, d], these are f at (a, c) and (b, d), and -f at (a, d) and (b, c).
        let (alike, crossed) = (f(self.0, other.0), f(self.0, swapped(other.0)));
        let [low, other_low] = crossed.fast_max(-alike).to_array();
        let [high, other_high] = alike.fast_max(-crossed).to_array();
        Self(f64x2::new([low, high]).fast_max(f64x2::new([other_low, other_high])))
    }

    #[inline(always)]
    pub fn hull(self, other: Self) -> Self {
        Self(self.0.fast_max(other.0))
    }

    /// The ends cross if there is no common part.
    #[inline(always)]
    pub fn common(self, other: Self) -> Self {
        Self(self.0.fast_min(other.0))
    }
}

#[cfg(test)]
mod tests {
    use super::rough_log2;

    #[test]
    fn the_rough_logarithm_is_close_at_any_size() {
        for x in (-7400..7000).map(|i| (f64::from(i) / 10.0).exp()) {
            assert!((rough_log2(x) - x.log2()).abs() < 0.01, "{x}");
        }
        assert_eq!(rough_log2(0.0), f64::NEG_INFINITY);
        assert_eq!(rough_log2(f64::INFINITY), f64::INFINITY);
    }
}
