//! The hardware tier: an interval of doubles with an exponent of its own, so that probabilities
//! such as exp(-2000) keep their digits.

use rug::Float;
use rug::float::Round;

use super::{Big, Double, Enclosure, Real, enclosure_is_real, fast_functions};

/// One unit of `scale` is this many bits.
pub(super) const STEP: i32 = 256;
/// Keeps every value within MPFR's range, so that conversion is exact.
const MAX_SCALE: i32 = 1 << 21;
const LARGE: f64 = two_to(200);
const SMALL: f64 = two_to(-200);
const TINY: f64 = two_to(-500);
/// This share of a double is just over half its last place, so adding it gives the next double.
const NUDGE: f64 = 17.0 * two_to(-57);

/// 2ⁿ, for -1022 ≤ n ≤ 1023.
pub(super) const fn two_to(n: i32) -> f64 {
    f64::from_bits(((1023 + n) as u64) << 52)
}

/// The interval [lo, hi] · 2^(256 scale). Both ends are NaN for an unknown.
///
/// The larger end has a size between 2⁻²⁰⁰ and 2²⁰⁰, and the smaller is 0 or at least 2⁻⁵⁰⁰, unless
/// both are 0. So no product or quotient of ends overflows or underflows, and a result of 0 is exact.
#[derive(Clone, Copy, Debug)]
pub struct Fast {
    pub(super) lo: f64,
    pub(super) hi: f64,
    pub(super) scale: i32,
}

// These two compile to one instruction each, unlike `f64::min` and `f64::max`.
#[inline]
fn min(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

#[inline]
fn max(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// Moves ends that were rounded to nearest past their true values.
#[inline(always)]
fn outward((lo, hi): (f64, f64)) -> (f64, f64) {
    (lo - lo.abs() * NUDGE, hi + hi.abs() * NUDGE)
}

impl Fast {
    const UNKNOWN: Self = Self::raw(f64::NAN, f64::NAN, 0);

    #[inline]
    const fn raw(lo: f64, hi: f64, scale: i32) -> Self {
        Self { lo, hi, scale }
    }

    /// Exactly `x`.
    #[inline]
    pub fn point(x: f64) -> Self {
        Self::new(x, x, 0)
    }

    /// Encloses [lo, hi] · 2^(256 scale).
    #[inline(always)]
    pub(super) fn new(lo: f64, hi: f64, scale: i32) -> Self {
        let (large, small) = (max(lo.abs(), hi.abs()), min(lo.abs(), hi.abs()));
        if small >= SMALL && large <= LARGE && (-MAX_SCALE..=MAX_SCALE).contains(&scale) {
            return Self::raw(lo, hi, scale);
        }
        if large == 0.0 {
            return Self::raw(0.0, 0.0, 0);
        }
        Self::rescaled(lo, hi, scale)
    }

    #[cold]
    #[inline(never)]
    fn rescaled(mut lo: f64, mut hi: f64, mut scale: i32) -> Self {
        if !(lo.is_finite() && hi.is_finite()) {
            return Self::UNKNOWN;
        }
        while max(-lo, hi) < SMALL {
            (lo, hi, scale) = (lo * two_to(STEP), hi * two_to(STEP), scale - 1);
        }
        while max(-lo, hi) > LARGE {
            (lo, hi) = flush(lo, hi);
            (lo, hi, scale) = (lo * two_to(-STEP), hi * two_to(-STEP), scale + 1);
        }
        (lo, hi) = flush(lo, hi);
        if scale > MAX_SCALE {
            return Self::UNKNOWN;
        }
        if scale < -MAX_SCALE {
            let (lo, hi) = negligible(lo, hi, 1.0);
            return Self::raw(lo, hi, -MAX_SCALE);
        }
        Self::raw(lo, hi, scale)
    }

    /// Encloses an interval whose ends were rounded to nearest.
    #[inline(always)]
    fn rounded(lo: f64, hi: f64, scale: i32) -> Self {
        let (lo, hi) = outward((lo, hi));
        Self::new(lo, hi, scale)
    }

    /// Encloses [lo, hi] · 2^exponent, for ends of ordinary size.
    #[inline]
    pub(super) fn shifted(lo: f64, hi: f64, exponent: i32) -> Self {
        let scale = (exponent + STEP / 2).div_euclid(STEP);
        let factor = two_to(exponent - scale * STEP);
        Self::new(lo * factor, hi * factor, scale)
    }

    /// The least and the greatest of `f` at an end of each.
    #[inline(always)]
    fn corners(&self, other: &Self, f: impl Fn(f64, f64) -> f64) -> (f64, f64) {
        let (ac, ad) = (f(self.lo, other.lo), f(self.lo, other.hi));
        let (bc, bd) = (f(self.hi, other.lo), f(self.hi, other.hi));
        (min(min(ac, ad), min(bc, bd)), max(max(ac, ad), max(bc, bd)))
    }

    /// The ends of both on one scale, rounded outward.
    #[inline(always)]
    fn aligned(&self, other: &Self) -> ((f64, f64), (f64, f64), i32) {
        if self.scale == other.scale {
            return ((self.lo, self.hi), (other.lo, other.hi), self.scale);
        }
        let scale = match () {
            _ if self.is_zero() => other.scale,
            _ if other.is_zero() => self.scale,
            _ => Ord::max(self.scale, other.scale),
        };
        (self.ends_at(scale), other.ends_at(scale), scale)
    }

    /// The ends on a scale at or above its own, rounded outward.
    #[inline]
    pub(super) fn ends_at(&self, scale: i32) -> (f64, f64) {
        match scale - self.scale {
            0 => (self.lo, self.hi),
            steps @ (1 | 2) => {
                let factor = two_to(-STEP * steps);
                (self.lo * factor, self.hi * factor)
            }
            _ => negligible(self.lo, self.hi, TINY),
        }
    }
}

/// Moves an end that is too close to 0 outward.
fn flush(lo: f64, hi: f64) -> (f64, f64) {
    let (low, high) = negligible(lo, hi, TINY);
    (
        if lo.abs() < TINY { low } else { lo },
        if hi.abs() < TINY { high } else { hi },
    )
}

/// Replaces ends that stand for less than `size` by 0 or ±size, outward. NaN stays.
#[inline]
fn negligible(lo: f64, hi: f64, size: f64) -> (f64, f64) {
    (
        if lo < 0.0 { -size } else { 0.0 * lo },
        if hi > 0.0 { size } else { 0.0 * hi },
    )
}

impl Real for Fast {
    enclosure_is_real!();

    #[inline(always)]
    fn add(&self, other: &Self) -> Self {
        let ((a, b), (c, d), scale) = self.aligned(other);
        Self::rounded(a + c, b + d, scale)
    }

    #[inline(always)]
    fn sub(&self, other: &Self) -> Self {
        self.add(&other.neg())
    }

    #[inline(always)]
    fn mul(&self, other: &Self) -> Self {
        let (lo, hi) = self.corners(other, |x, y| x * y);
        Self::rounded(lo, hi, self.scale + other.scale)
    }

    #[inline]
    fn div(&self, other: &Self) -> Self {
        if !other.is_nonzero() {
            return Self::UNKNOWN;
        }
        let (lo, hi) = self.corners(other, |x, y| x / y);
        Self::rounded(lo, hi, self.scale - other.scale)
    }

    #[inline]
    fn neg(&self) -> Self {
        Self::raw(-self.hi, -self.lo, self.scale)
    }

    #[inline]
    fn sqr(&self) -> Self {
        let square = self.mul(self);
        Self::new(max(0.0, square.lo), square.hi, square.scale)
    }

    fn sqrt(&self) -> Self {
        if !self.is_nonnegative() {
            return Self::UNKNOWN;
        }
        let odd = two_to(STEP * self.scale.rem_euclid(2));
        let (lo, hi) = ((self.lo * odd).sqrt(), (self.hi * odd).sqrt());
        Self::rounded(lo, hi, self.scale.div_euclid(2))
    }

    #[inline]
    fn exp_pair(&self) -> (Self, Self) {
        fast_functions::exp_pair(self)
    }

    fn ln(&self) -> Self {
        fast_functions::ln(self)
    }

    fn ln1p(&self) -> Self {
        fast_functions::ln1p(self)
    }
}

impl Enclosure for Fast {
    const MULTIPRECISION: bool = false;

    fn bits(&self) -> u32 {
        f64::MANTISSA_DIGITS
    }

    fn from_big(value: &Big, _: u32) -> Self {
        let end = |x: &Float, round| {
            let (mantissa, exponent) = x.to_f64_exp_round(round);
            Self::shifted(mantissa, mantissa, exponent)
        };
        let (lo, hi) = value.ends();
        match value.is_known() {
            true => end(lo, Round::Down).hull(&end(hi, Round::Up)),
            false => Self::UNKNOWN,
        }
    }

    fn to_big(&self) -> Big {
        let end = |x: f64| Float::with_val(self.bits(), x) << (self.scale * STEP);
        Big::new(end(self.lo), end(self.hi))
    }

    fn from_rational(value: &rug::Rational, _: u32) -> Self {
        let bits = f64::MANTISSA_DIGITS;
        Self::from_big(&Big::around(value, bits), bits)
    }

    #[inline]
    fn from_double(value: &Double, _: u32) -> Self {
        value.to_fast()
    }

    #[inline]
    fn float(&self, x: f64) -> Self {
        Self::point(x)
    }

    #[inline]
    fn lower(&self) -> Self {
        Self::new(self.lo, self.lo, self.scale)
    }

    #[inline]
    fn upper(&self) -> Self {
        Self::new(self.hi, self.hi, self.scale)
    }

    #[inline]
    fn mid(&self) -> Self {
        let mid = 0.5 * (self.lo + self.hi);
        Self::new(mid, mid, self.scale)
    }

    #[inline]
    fn hull(&self, other: &Self) -> Self {
        if !(self.is_known() && other.is_known()) {
            return Self::UNKNOWN;
        }
        let ((a, b), (c, d), scale) = self.aligned(other);
        Self::new(min(a, c), max(b, d), scale)
    }

    #[inline]
    fn intersect(&self, other: &Self) -> Option<Self> {
        match (self.is_known(), other.is_known()) {
            (false, _) => return Some(*other),
            (_, false) => return Some(*self),
            _ => {}
        }
        if self.scale == other.scale {
            let (lo, hi) = (max(self.lo, other.lo), min(self.hi, other.hi));
            return (lo <= hi).then(|| Self::new(lo, hi, self.scale));
        }
        // Aligning would cost the smaller one its digits.
        let lo = self.lower().max(&other.lower());
        let hi = self.upper().min(&other.upper());
        (!hi.is_below(&lo)).then(|| lo.hull(&hi))
    }

    /// Terms on one scale are summed without rescaling in between.
    #[inline(always)]
    fn convolution(a: &[Self], b: &[Self], pairs: &[(usize, usize)]) -> Self {
        let term = |&(i, j): &(usize, usize)| {
            (
                outward(a[i].corners(&b[j], |x, y| x * y)),
                a[i].scale + b[j].scale,
            )
        };
        let ((mut lo, mut hi), scale) = term(&pairs[0]);
        for ((low, high), term_scale) in pairs[1..].iter().map(term) {
            if term_scale != scale {
                return super::convolution_by_terms(a, b, pairs);
            }
            (lo, hi) = outward((lo + low, hi + high));
        }
        Self::new(lo, hi, scale)
    }

    #[inline]
    fn max(&self, other: &Self) -> Self {
        match self.scale == other.scale && self.is_known() && other.is_known() {
            true => Self::new(max(self.lo, other.lo), max(self.hi, other.hi), self.scale),
            false => super::max_by_ends(self, other),
        }
    }

    #[inline]
    fn is_known(&self) -> bool {
        !self.lo.is_nan()
    }

    #[inline]
    fn is_positive(&self) -> bool {
        self.lo > 0.0
    }

    #[inline]
    fn is_negative(&self) -> bool {
        self.hi < 0.0
    }

    #[inline]
    fn is_nonnegative(&self) -> bool {
        self.lo >= 0.0
    }

    #[inline]
    fn estimate(&self) -> f64 {
        let mid = 0.5 * (self.lo + self.hi);
        let half_shift = two_to(self.scale.clamp(-7, 7) * STEP / 2);
        mid * half_shift * half_shift
    }

    fn log_magnitude(&self) -> f64 {
        max(-self.lo, self.hi).log2() + f64::from(self.scale * STEP)
    }

    fn log_width(&self) -> f64 {
        (self.hi - self.lo).log2() + f64::from(self.scale * STEP)
    }
}
