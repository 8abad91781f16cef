//! The double-double tier: a ball with about 100 correct bits, several times faster than MPFR.
//!
//! It is meant for narrow enclosures of ordinary size. Anything else comes out wide or unknown,
//! never wrong. `docs/arithmetic.md` derives the error bounds.

use rug::float::Round;
use rug::ops::AddAssignRound;
use rug::{Float, Rational};

use super::double_functions;
use super::ends::{rough_log2, two_to};
use super::real::{Enclosure, Real, Sealed, Signed, short_fraction};
use super::real::{enclosure_is_real, enclosure_is_signed};
use super::tiers::{BITS, Big, Double, Fast, U};

/// Covers the roundings in the computation of a radius.
const INFLATE: f64 = 1.0 + 16.0 * U;
/// Covers whatever one operation loses to underflow.
const UNDERFLOW: f64 = two_to(-960);

/// a + b exactly, as the rounded sum and its error.
#[inline]
fn two_sum(a: f64, b: f64) -> (f64, f64) {
    let sum = a + b;
    let part = sum - a;
    (sum, (a - (sum - part)) + (b - part))
}

impl Double {
    /// The ball around hi + lo, where a few rounded operations gave the radius `error`.
    #[inline]
    pub(super) fn new(hi: f64, lo: f64, error: f64) -> Self {
        let (hi, lo) = two_sum(hi, lo);
        let rad = error * INFLATE;
        Self { hi, lo, rad }
    }

    /// The product with 2ⁿ, which must be a normal double.
    #[inline]
    pub(super) fn shifted(&self, n: i32) -> Self {
        let factor = two_to(n);
        let error = self.rad * factor + UNDERFLOW;
        Self::new(self.hi * factor, self.lo * factor, error)
    }

    #[inline]
    pub(super) fn to_fast(self) -> Fast {
        let spread = self.spread();
        match spread == 0.0 {
            true => Fast::point(self.hi),
            false => Fast::point(self.hi).add(&Fast::between(-spread, spread)),
        }
    }

    /// Bounds the distance of every member from `hi`.
    #[inline]
    pub(super) fn spread(&self) -> f64 {
        (self.lo.abs() + self.rad) * INFLATE
    }

    /// Bounds the absolute value of every member.
    #[inline]
    pub(super) fn size(&self) -> f64 {
        (self.hi.abs() + self.rad) * INFLATE
    }

    /// The integer that is nearest to every member, if there is one.
    pub fn nearest_integer(&self) -> Option<i128> {
        // A word is much quicker to convert, and a larger double is whole.
        let (high, whole) = match self.hi.abs() < two_to(62) {
            true => (i128::from(self.hi as i64), self.hi as i64 as f64),
            false => (self.hi as i128, self.hi),
        };
        // The first difference is exact, and the distance allows for the other roundings.
        let rest = (self.hi - whole) + self.lo;
        let low = (rest + 0.5_f64.copysign(rest)) as i64;
        let distance = ((rest - low as f64).abs() + U * rest.abs() + self.rad) * INFLATE;
        let is_near = self.size() < two_to(100) && distance < 0.5;
        is_near.then(|| high + i128::from(low))
    }

    /// For operations that are too rare to deserve their own error analysis.
    pub(super) fn through_mpfr(&self, f: impl Fn(&Big) -> Big) -> Self {
        Self::from_big(&f(&self.to_big()), BITS)
    }
}

impl Sealed for Double {}

impl Real for Double {
    enclosure_is_real!();

    #[inline]
    fn add(&self, other: &Self) -> Self {
        let (sum, error) = two_sum(self.hi, other.hi);
        let low = self.lo + other.lo;
        let rest = error + low;
        let rounding = U * low.abs() + U * rest.abs();
        Self::new(sum, rest, self.rad + other.rad + rounding)
    }

    #[inline]
    fn sub(&self, other: &Self) -> Self {
        self.add(&other.neg())
    }

    #[inline]
    fn mul(&self, other: &Self) -> Self {
        let product = self.hi * other.hi;
        let error = self.hi.mul_add(other.hi, -product);
        let rest = error + (self.hi * other.lo + self.lo * other.hi);
        let inherited = self.hi.abs() * other.rad + self.rad * (other.hi.abs() + other.rad);
        let rounding = match self.is_zero() | other.is_zero() {
            true => 0.0,
            false => 9.0 * U * U * product.abs() + UNDERFLOW,
        };
        Self::new(product, rest, inherited + rounding)
    }

    fn div(&self, other: &Self) -> Self {
        if !other.is_nonzero() {
            return self.unknown();
        }
        if self.is_zero() {
            return *self;
        }
        // x / y = q + r / y with r = x - q y, and r / y = q' + (r - q' y) / y.
        let first = self.hi / other.hi;
        let rest = self.sub(&other.mul(&self.float(first)));
        let second = rest.hi / other.hi;
        let missed = rest.spread() + U * rest.hi.abs() + second.abs() * other.spread();
        let least = other.hi.abs() - other.spread();
        Self::new(first, second, (missed + UNDERFLOW) / least + UNDERFLOW)
    }

    #[inline]
    fn neg(&self) -> Self {
        let (hi, lo, rad) = (-self.hi, -self.lo, self.rad);
        Self { hi, lo, rad }
    }

    #[inline]
    fn sqr(&self) -> Self {
        self.mul(self)
    }

    fn exp_pair(&self) -> (Self, Self) {
        double_functions::exp_pair(self)
    }

    fn sqrt(&self) -> Self {
        self.through_mpfr(Big::sqrt)
    }

    fn ln(&self) -> Self {
        double_functions::ln(self)
    }

    fn ln1p(&self) -> Self {
        double_functions::ln1p(self)
    }
}

impl Signed for Double {
    enclosure_is_signed!();

    fn bits(&self) -> u32 {
        BITS
    }

    fn from_big(value: &Big, _: u32) -> Self {
        let (low, high) = value.ends();
        let hi = 0.5 * low.to_f64() + 0.5 * high.to_f64();
        let offset = |end: &Float, round| {
            let (offset, _) = Float::with_val_round(53, end - hi, round);
            offset.to_f64_round(round)
        };
        let (below, above) = (offset(low, Round::Down), offset(high, Round::Up));
        let lo = 0.5 * (below + above);
        Self::new(hi, lo, (above - lo).abs().max((lo - below).abs()))
    }

    #[inline]
    fn float(&self, x: f64) -> Self {
        let (hi, lo, rad) = (x, 0.0, 0.0);
        Self { hi, lo, rad }
    }

    #[inline]
    fn is_known(&self) -> bool {
        (self.hi + self.lo + self.rad).is_finite()
    }

    #[inline]
    fn is_positive(&self) -> bool {
        self.is_known() && self.hi > self.spread()
    }

    #[inline]
    fn is_negative(&self) -> bool {
        self.neg().is_positive()
    }

    #[inline]
    fn is_nonnegative(&self) -> bool {
        self.is_known() && self.hi >= self.spread()
    }

    fn estimate(&self) -> f64 {
        self.hi
    }

    fn log_magnitude(&self) -> f64 {
        self.size().log2()
    }

    fn from_rational(value: &Rational, _: u32) -> Self {
        let exact = |x| Self::new(x, 0.0, 0.0);
        match short_fraction(value) {
            Some((p, q)) if value.denom().is_power_of_two() => exact(p / q),
            Some((p, q)) => exact(p).div(&exact(q)),
            None => Self::from_big(&Big::around(value, BITS + 16), BITS),
        }
    }

    #[inline]
    fn is_zero(&self) -> bool {
        (self.hi == 0.0) & (self.rad == 0.0)
    }

    /// A ball has no exact ends for the default to choose from.
    fn max(&self, other: &Self) -> Self {
        match self.sub(other) {
            gap if gap.is_nonnegative() => *self,
            gap if gap.is_nonpositive() => *other,
            _ => self.through_mpfr(|x| x.max(&other.to_big())),
        }
    }
}

impl Enclosure for Double {
    const MULTIPRECISION: bool = false;

    #[inline]
    fn from_fast(value: &Fast, _: u32) -> Self {
        if value.scale() != 0 {
            return Self::from_big(&value.to_big(), BITS);
        }
        let (low, high) = (0.5 * value.lo(), 0.5 * value.hi());
        Self::new(low, high, high - low)
    }

    fn to_big(&self) -> Big {
        let end = |rad: f64, round| {
            let mut end = Float::with_val(BITS + 16, self.hi);
            end.add_assign_round(self.lo, round);
            end.add_assign_round(rad, round);
            end
        };
        Big::new(end(-self.rad, Round::Down), end(self.rad, Round::Up))
    }

    fn lower(&self) -> Self {
        if self.rad == 0.0 {
            return *self;
        }
        let offset = (self.lo - self.rad).next_down();
        match self.is_known() {
            true => Self::new(self.hi, offset, 0.0),
            false => self.unknown(),
        }
    }

    fn upper(&self) -> Self {
        self.neg().lower().neg()
    }

    #[inline]
    fn mid(&self) -> Self {
        match self.is_known() {
            true => Self { rad: 0.0, ..*self },
            false => self.unknown(),
        }
    }

    fn hull(&self, other: &Self) -> Self {
        self.through_mpfr(|x| x.hull(&other.to_big()))
    }

    /// The smaller ball, which holds the intersection.
    #[inline]
    fn intersect(&self, other: &Self) -> Option<Self> {
        let smaller = match !other.is_known() || (self.is_known() && self.rad < other.rad) {
            true => self,
            false => other,
        };
        (!self.sub(other).is_nonzero()).then_some(*smaller)
    }

    /// The default needs exact ends, which a ball does not have.
    fn is_inside(&self, other: &Self) -> bool {
        let offset = self.sub(&other.mid());
        self.is_known() && offset.is_known() && offset.size() < other.rad
    }

    fn log_width(&self) -> f64 {
        rough_log2(self.rad) + 1.0
    }

    fn log_ratio(&self) -> f64 {
        rough_log2(self.size()) - self.log_width()
    }
}
