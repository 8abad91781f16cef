//! The double-double tier: a ball with about 100 correct bits, several times faster than MPFR.
//!
//! It is meant for narrow enclosures of ordinary size. Anything else comes out wide or unknown,
//! never wrong. `docs/arithmetic.md` derives the error bounds.

use std::sync::LazyLock;

use rug::float::{Constant, Round};
use rug::{Float, Rational};

use super::fast::two_to;
use super::{Big, Enclosure, Real, enclosure_is_real};

const BITS: u32 = 106;
/// The unit roundoff u.
const U: f64 = two_to(-53);
/// Covers the roundings in the computation of a radius.
const INFLATE: f64 = 1.0 + 16.0 * U;
/// Covers whatever one operation loses to underflow.
const UNDERFLOW: f64 = two_to(-960);
/// exp reduces its argument by multiples of log 2 / `TABLE`.
const TABLE: i32 = 256;
/// Terms of the series for exp r - 1, with |r| ≤ 2⁻⁹.
const TERMS: usize = 9;

/// The ball of radius `rad` around hi + lo, with |lo| ≤ u |hi|.
#[derive(Clone, Copy, Debug)]
pub struct Double {
    hi: f64,
    lo: f64,
    rad: f64,
}

/// Constants of exp, enclosed by MPFR.
struct Constants {
    step: Double,
    powers_of_two: Vec<Double>,
    /// 1/1!, 1/2!, ...
    series: Vec<Double>,
}

static CONSTANTS: LazyLock<Constants> = LazyLock::new(|| {
    let ln_2 = Big::around(Constant::Log2, 2 * BITS);
    let step = ln_2.div(&ln_2.int(TABLE));
    let products = |count, factor: &dyn Fn(i32) -> Big| {
        let running = (0..count).scan(step.int(1), |product, i| {
            let current = product.convert(BITS);
            *product = product.mul(&factor(i));
            Some(current)
        });
        running.collect()
    };
    let root = step.exp();
    Constants {
        step: step.convert(BITS),
        powers_of_two: products(TABLE, &|_| root.clone()),
        series: products(TERMS as i32 + 1, &|i| step.int(1).div(&step.int(i + 2))),
    }
});

/// a + b exactly, as the rounded sum and its error.
#[inline]
fn two_sum(a: f64, b: f64) -> (f64, f64) {
    let sum = a + b;
    let part = sum - a;
    (sum, (a - (sum - part)) + (b - part))
}

impl Double {
    #[inline]
    fn new(hi: f64, lo: f64, error: f64) -> Self {
        let (hi, lo) = two_sum(hi, lo);
        let rad = error * INFLATE + UNDERFLOW;
        Self { hi, lo, rad }
    }

    /// Bounds the distance of every member from `hi`.
    #[inline]
    fn spread(&self) -> f64 {
        (self.lo.abs() + self.rad) * INFLATE
    }

    /// Bounds the absolute value of every member.
    #[inline]
    fn size(&self) -> f64 {
        (self.hi.abs() + self.rad) * INFLATE
    }

    /// For operations that are too rare to deserve their own error analysis.
    fn through_mpfr(&self, f: impl Fn(&Big) -> Big) -> Self {
        Self::from_big(&f(&self.to_big()), BITS)
    }
}

impl Real for Double {
    enclosure_is_real!();

    #[inline]
    fn add(&self, other: &Self) -> Self {
        let (sum, error) = two_sum(self.hi, other.hi);
        let low = self.lo + other.lo;
        let rest = error + low;
        let rounding = U * (low.abs() + rest.abs());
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
        Self::new(product, rest, inherited + 9.0 * U * U * product.abs())
    }

    fn div(&self, other: &Self) -> Self {
        let least = other.hi.abs() - other.spread();
        if !other.is_nonzero() || least < two_to(-900) {
            return self.unknown();
        }
        // x / y = q + r / y with r = x - q y, and r / y = q' + (r - q' y) / y.
        let first = self.hi / other.hi;
        let rest = self.sub(&other.mul(&self.float(first)));
        let second = rest.hi / other.hi;
        let missed = rest.spread() + U * rest.hi.abs() + second.abs() * other.spread();
        Self::new(first, second, missed / least)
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
        if !(self.hi.abs() < 600.0 && self.rad < two_to(-11)) {
            let (exp, expm1) = self.to_big().exp_pair();
            return (exp.convert(BITS), expm1.convert(BITS));
        }
        let constants = &*CONSTANTS;
        let n = (self.hi / constants.step.hi + 0.5_f64.copysign(self.hi)) as i32;
        let r = self.sub(&constants.step.mul(&self.int(n)));
        // What follows the last term is at most twice the next one, as |r| ≤ 2⁻⁹.
        let mut last = constants.series[TERMS - 1];
        last.rad += 2.0 * r.size() * constants.series[TERMS].size();
        let terms = constants.series[..TERMS - 1].iter();
        let m = terms.rfold(last, |sum, c| sum.mul(&r).add(c)).mul(&r);
        let one = self.int(1);
        if n == 0 {
            return (m.add(&one), m);
        }
        let fraction = constants.powers_of_two[n.rem_euclid(TABLE) as usize];
        let power = fraction.mul(&self.float(two_to(n.div_euclid(TABLE))));
        let exp = power.add(&power.mul(&m));
        (exp, exp.sub(&one))
    }

    fn sqrt(&self) -> Self {
        self.through_mpfr(Big::sqrt)
    }

    fn ln(&self) -> Self {
        self.through_mpfr(Big::ln)
    }

    fn ln1p(&self) -> Self {
        self.through_mpfr(Big::ln1p)
    }
}

impl Enclosure for Double {
    const MULTIPRECISION: bool = false;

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
        match (below, above) {
            (0.0, 0.0) => Self { hi, lo, rad: 0.0 },
            _ => Self::new(hi, lo, (above - lo).abs().max((lo - below).abs())),
        }
    }

    fn to_big(&self) -> Big {
        let end = |rad: f64, round| {
            let mut end = Float::with_val(BITS + 16, self.hi);
            rug::ops::AddAssignRound::add_assign_round(&mut end, self.lo, round);
            rug::ops::AddAssignRound::add_assign_round(&mut end, rad, round);
            end
        };
        Big::new(end(-self.rad, Round::Down), end(self.rad, Round::Up))
    }

    fn from_rational(value: &Rational, _: u32) -> Self {
        Self::from_big(&Big::around(value, BITS + 16), BITS)
    }

    #[inline]
    fn float(&self, x: f64) -> Self {
        let (hi, lo, rad) = (x, 0.0, 0.0);
        Self { hi, lo, rad }
    }

    fn lower(&self) -> Self {
        let offset = (self.lo - self.rad).next_down();
        Self::new(self.hi, offset, 0.0).mid()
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

    fn log_width(&self) -> f64 {
        self.rad.log2() + 1.0
    }

    /// The default needs exact ends, which a ball does not have.
    fn max(&self, other: &Self) -> Self {
        self.through_mpfr(|x| x.max(&other.to_big()))
    }
}
