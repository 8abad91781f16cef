//! The hardware tier: an interval of doubles with an exponent of its own, so that probabilities
//! such as exp(-2000) keep their digits.

use rug::Float;
use rug::float::Round;

use super::ends::{Ends, rough_log2, two_to};
use super::fast_functions;
use super::real::{
    Enclosure, Real, Sealed, Signed, enclosure_is_real, enclosure_is_signed, max_by_ends,
    short_fraction,
};
use super::tiers::{Big, Double, Fast, STEP};

/// Keeps every value within MPFR's range, so that conversion is exact.
const MAX_SCALE: i32 = 1 << 21;
const LARGE: f64 = two_to(200);
const SMALL: f64 = two_to(-200);
const TINY: f64 = two_to(-500);

impl Fast {
    const UNKNOWN: Self = Self::raw(Ends::new(f64::NAN, f64::NAN), 0);

    #[inline(always)]
    const fn raw(ends: Ends, scale: i32) -> Self {
        Self {
            ends,
            scale: wide::i32x4::new([scale; 4]),
        }
    }

    #[inline(always)]
    pub(super) fn lo(&self) -> f64 {
        self.ends.lo()
    }

    #[inline(always)]
    pub(super) fn hi(&self) -> f64 {
        self.ends.hi()
    }

    #[inline(always)]
    pub(super) fn scale(&self) -> i32 {
        self.scale.to_array()[0]
    }

    /// Words that are equal only for equal intervals.
    pub fn to_words(self) -> [u64; 3] {
        [
            self.lo().to_bits(),
            self.hi().to_bits(),
            self.scale() as u64,
        ]
    }

    /// Exactly `x`.
    #[inline]
    pub fn point(x: f64) -> Self {
        Self::between(x, x)
    }

    #[inline(always)]
    pub(super) fn between(lo: f64, hi: f64) -> Self {
        Self::new(Ends::new(lo, hi), 0)
    }

    /// Encloses `ends` · 2^(256 scale).
    #[inline(always)]
    pub(super) fn new(ends: Ends, scale: i32) -> Self {
        if ends.are_within(SMALL, LARGE) && (-MAX_SCALE..=MAX_SCALE).contains(&scale) {
            return Self::raw(ends, scale);
        }
        if ends.are_within(0.0, 0.0) {
            return Self::raw(Ends::new(0.0, 0.0), 0);
        }
        Self::rescaled(ends.lo(), ends.hi(), scale)
    }

    #[cold]
    #[inline(never)]
    fn rescaled(mut lo: f64, mut hi: f64, mut scale: i32) -> Self {
        if !(lo.is_finite() && hi.is_finite()) {
            return Self::UNKNOWN;
        }
        while -SMALL < lo && hi < SMALL {
            (lo, hi, scale) = (lo * two_to(STEP), hi * two_to(STEP), scale - 1);
        }
        while lo < -LARGE || LARGE < hi {
            (lo, hi) = flush(lo, hi);
            (lo, hi, scale) = (lo * two_to(-STEP), hi * two_to(-STEP), scale + 1);
        }
        (lo, hi) = flush(lo, hi);
        match scale {
            _ if scale > MAX_SCALE => Self::UNKNOWN,
            _ if scale < -MAX_SCALE => Self::raw(negligible(lo, hi, 1.0), -MAX_SCALE),
            _ => Self::raw(Ends::new(lo, hi), scale),
        }
    }

    /// Encloses `ends` · 2^exponent, for ends of ordinary size.
    #[inline(always)]
    pub(super) fn shifted(ends: Ends, exponent: i32) -> Self {
        let scale = (exponent + STEP / 2).div_euclid(STEP);
        Self::new(ends.scaled(two_to(exponent - scale * STEP)), scale)
    }

    /// The ends of both on one scale, rounded outward.
    #[inline(always)]
    fn aligned(&self, other: &Self) -> (Ends, Ends, i32) {
        if self.scale() == other.scale() {
            return (self.ends, other.ends, self.scale());
        }
        let scale = match () {
            _ if self.is_zero() => other.scale(),
            _ if other.is_zero() => self.scale(),
            _ => Ord::max(self.scale(), other.scale()),
        };
        (self.ends_at(scale), other.ends_at(scale), scale)
    }

    /// The ends on a scale at or above its own, rounded outward.
    #[inline]
    pub(super) fn ends_at(&self, scale: i32) -> Ends {
        match scale - self.scale() {
            steps @ 0..=2 => self.ends.scaled(two_to(-STEP * steps)),
            _ => negligible(self.lo(), self.hi(), TINY),
        }
    }

    /// With each end moved out by one double.
    #[inline(always)]
    pub(super) fn nudged(&self) -> Self {
        Self::new(self.ends.outward(), self.scale())
    }

    #[inline]
    fn at(&self, x: f64) -> Self {
        Self::new(Ends::new(x, x), self.scale())
    }
}

/// Moves an end that is too close to 0 outward.
fn flush(lo: f64, hi: f64) -> (f64, f64) {
    let moved = negligible(lo, hi, TINY);
    (
        if lo.abs() < TINY { moved.lo() } else { lo },
        if hi.abs() < TINY { moved.hi() } else { hi },
    )
}

/// Replaces ends that stand for less than `size` by 0 or ±size, outward. NaN stays.
#[inline]
fn negligible(lo: f64, hi: f64, size: f64) -> Ends {
    Ends::new(
        if lo < 0.0 { -size } else { 0.0 * lo },
        if hi > 0.0 { size } else { 0.0 * hi },
    )
}

impl Sealed for Fast {}

impl Real for Fast {
    enclosure_is_real!();

    #[inline(always)]
    fn add(&self, other: &Self) -> Self {
        let (x, y, scale) = self.aligned(other);
        Self::new(x.add(y).outward(), scale)
    }

    #[inline(always)]
    fn sub(&self, other: &Self) -> Self {
        self.add(&other.neg())
    }

    #[inline(always)]
    fn mul(&self, other: &Self) -> Self {
        Self::new(
            self.ends.mul(other.ends).outward(),
            self.scale() + other.scale(),
        )
    }

    #[inline]
    fn div(&self, other: &Self) -> Self {
        if !other.is_nonzero() {
            return Self::UNKNOWN;
        }
        Self::new(
            self.ends.div(other.ends).outward(),
            self.scale() - other.scale(),
        )
    }

    #[inline]
    fn neg(&self) -> Self {
        Self {
            ends: self.ends.neg(),
            ..*self
        }
    }

    #[inline]
    fn sqr(&self) -> Self {
        let square = self.mul(self);
        Self::new(Ends::new(square.lo().max(0.0), square.hi()), square.scale())
    }

    fn sqrt(&self) -> Self {
        if !self.is_nonnegative() {
            return Self::UNKNOWN;
        }
        let odd = two_to(STEP * self.scale().rem_euclid(2));
        let roots = Ends::new((self.lo() * odd).sqrt(), (self.hi() * odd).sqrt());
        Self::new(roots.outward(), self.scale().div_euclid(2))
    }

    #[inline(always)]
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

impl Signed for Fast {
    enclosure_is_signed!();

    fn bits(&self) -> u32 {
        f64::MANTISSA_DIGITS
    }

    fn from_big(value: &Big, _: u32) -> Self {
        let end = |x: &Float, round| {
            let (mantissa, exponent) = x.to_f64_exp_round(round);
            Self::shifted(Ends::new(mantissa, mantissa), exponent)
        };
        let (lo, hi) = value.ends();
        match value.is_known() {
            true => end(lo, Round::Down).hull(&end(hi, Round::Up)),
            false => Self::UNKNOWN,
        }
    }

    #[inline]
    fn float(&self, x: f64) -> Self {
        Self::point(x)
    }

    #[inline]
    fn is_known(&self) -> bool {
        !self.lo().is_nan()
    }

    #[inline]
    fn is_positive(&self) -> bool {
        self.lo() > 0.0
    }

    #[inline]
    fn is_negative(&self) -> bool {
        self.hi() < 0.0
    }

    #[inline]
    fn is_nonnegative(&self) -> bool {
        self.lo() >= 0.0
    }

    #[inline]
    fn estimate(&self) -> f64 {
        let mid = 0.5 * (self.lo() + self.hi());
        if self.scale() == 0 {
            return mid;
        }
        let half_shift = two_to(self.scale().clamp(-7, 7) * STEP / 2);
        mid * half_shift * half_shift
    }

    fn log_magnitude(&self) -> f64 {
        self.hi().max(-self.lo()).log2() + f64::from(self.scale() * STEP)
    }

    fn from_rational(value: &rug::Rational, _: u32) -> Self {
        let bits = f64::MANTISSA_DIGITS;
        match short_fraction(value) {
            Some((p, q)) if value.denom().is_power_of_two() => Self::point(p / q),
            _ => Self::from_big(&Big::around(value, bits), bits),
        }
    }

    /// Terms on one scale are summed without rescaling in between.
    #[inline(always)]
    fn convolution(a: &[Self], b: &[Self], pairs: &[(usize, usize)]) -> Self {
        let term = |&(i, j): &(usize, usize)| {
            (
                a[i].ends.mul(b[j].ends).outward(),
                a[i].scale() + b[j].scale(),
            )
        };
        let (mut sum, mut scale) = term(&pairs[0]);
        for (ends, term_scale) in pairs[1..].iter().map(term) {
            if term_scale == scale {
                sum = sum.add(ends).outward();
            } else if !ends.are_within(0.0, 0.0) {
                let aligned = Self::new(sum, scale).add(&Self::new(ends, term_scale));
                (sum, scale) = (aligned.ends, aligned.scale());
            }
        }
        Self::new(sum, scale)
    }

    #[inline(always)]
    fn is_zero(&self) -> bool {
        self.ends.are_within(0.0, 0.0)
    }

    #[inline]
    fn max(&self, other: &Self) -> Self {
        if self.scale() != other.scale() || !self.is_known() || !other.is_known() {
            return max_by_ends(self, other);
        }
        let (lo, hi) = (self.lo().max(other.lo()), self.hi().max(other.hi()));
        Self::new(Ends::new(lo, hi), self.scale())
    }
}

impl Enclosure for Fast {
    const MULTIPRECISION: bool = false;

    fn to_big(&self) -> Big {
        let end = |x: f64| Float::with_val(self.bits(), x) << (self.scale() * STEP);
        Big::new(end(self.lo()), end(self.hi()))
    }

    #[inline]
    fn from_double(value: &Double, _: u32) -> Self {
        value.to_fast()
    }

    #[inline]
    fn lower(&self) -> Self {
        self.at(self.lo())
    }

    #[inline]
    fn upper(&self) -> Self {
        self.at(self.hi())
    }

    #[inline]
    fn mid(&self) -> Self {
        self.at(0.5 * (self.lo() + self.hi()))
    }

    #[inline]
    fn hull(&self, other: &Self) -> Self {
        if !(self.is_known() && other.is_known()) {
            return Self::UNKNOWN;
        }
        let (x, y, scale) = self.aligned(other);
        Self::new(x.hull(y), scale)
    }

    #[inline]
    fn intersect(&self, other: &Self) -> Option<Self> {
        match (self.is_known(), other.is_known()) {
            (false, _) => return Some(*other),
            (_, false) => return Some(*self),
            _ => {}
        }
        if self.scale() == other.scale() {
            let ends = self.ends.common(other.ends);
            return (ends.lo() <= ends.hi()).then(|| Self::new(ends, self.scale()));
        }
        // Aligning would cost the smaller one its digits.
        let lo = self.lower().max(&other.lower());
        let hi = self.upper().min(&other.upper());
        (!hi.is_below(&lo)).then(|| lo.hull(&hi))
    }

    fn log_width(&self) -> f64 {
        rough_log2(self.hi() - self.lo()) + f64::from(self.scale() * STEP)
    }

    fn log_ratio(&self) -> f64 {
        rough_log2(self.hi().max(-self.lo()) / (self.hi() - self.lo()))
    }
}
