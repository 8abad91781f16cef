//! The MPFR tier.
//!
//! It stores the two ends, because a box such as [1e-100, 1] must keep its sign, which a midpoint
//! and a radius cannot. A narrow enclosure is treated as a ball wherever that saves work: one
//! operation at full precision, and a short radius.

use std::cmp::Ordering;

use rug::float::{Constant, Round};
use rug::ops::{AddAssignRound, AssignRound, MulAssignRound, SubAssignRound};
use rug::{Float, Rational};

use super::real::{Enclosure, Real, Sealed, Signed, enclosure_is_real, enclosure_is_signed};
use super::tiers::Big;
use super::{long_exp, short_exp};
use crate::kernel::work;

/// The precision of radii.
const RADIUS_BITS: u32 = 32;
/// From here on, one long product and a radius cost less than two long products.
const BALL_PRODUCT_BITS: u32 = 1024;
/// Up to this precision, the overhead of an operation is most of its cost.
const SHORT_BITS: u32 = 512;
/// With fewer terms than this, a plain series is the fastest way to exp x - 1.
const TINY_TERMS: u32 = 24;
/// Bounds exp w for a width w below 2⁻²⁰.
const GROWTH: f32 = 1.0 + 1.0 / (1 << 19) as f32;

#[inline]
pub(super) fn down<V>(bits: u32, value: V) -> Float
where
    Float: AssignRound<V, Round = Round, Ordering = Ordering>,
{
    Float::with_val_round(bits, value, Round::Down).0
}

#[inline]
pub(super) fn up<V>(bits: u32, value: V) -> Float
where
    Float: AssignRound<V, Round = Round, Ordering = Ordering>,
{
    Float::with_val_round(bits, value, Round::Up).0
}

fn log_magnitude(x: &Float) -> f64 {
    if !x.is_finite() {
        return x.to_f64().abs(); // MPFR leaves the exponent undefined
    }
    let (mantissa, exponent) = x.to_f64_exp();
    mantissa.abs().log2() + f64::from(exponent)
}

impl Big {
    #[inline]
    pub(super) fn new(lo: Float, hi: Float) -> Self {
        work::operation(lo.prec());
        match lo.is_finite() && hi.is_finite() {
            true => Self { lo, hi },
            false => Self::unknown_at(lo.prec()),
        }
    }

    pub fn unknown_at(bits: u32) -> Self {
        let nan = Float::with_val(bits, f64::NAN);
        let (lo, hi) = (nan.clone(), nan);
        Self { lo, hi }
    }

    /// The tightest enclosure of anything that MPFR can round correctly.
    pub fn around<V>(value: V, bits: u32) -> Self
    where
        Float: AssignRound<V, Round = Round, Ordering = Ordering>,
    {
        let (lo, direction) = Float::with_val_round(bits, value, Round::Down);
        let mut hi = lo.clone();
        if direction != Ordering::Equal {
            hi.next_up();
        }
        Self::new(lo, hi)
    }

    pub fn pi(bits: u32) -> Self {
        Self::around(Constant::Pi, bits)
    }

    pub fn ends(&self) -> (&Float, &Float) {
        (&self.lo, &self.hi)
    }

    /// The ends as exact numbers, unless unknown.
    pub fn rational_ends(&self) -> Option<(Rational, Rational)> {
        self.lo.to_rational().zip(self.hi.to_rational())
    }

    /// Exact bounds that are short however small the ends are: none is nearer to 0 than 2^-`bits`,
    /// but for 0 itself. `None` if an end is past 2^`bits`.
    pub fn short_ends(&self, bits: u32) -> Option<[Rational; 2]> {
        let short = |end: &Float, outward: Ordering| match log_magnitude(end) {
            size if size > f64::from(bits) => None,
            size if size >= -f64::from(bits) || !end.is_finite() => end.to_rational(),
            _ if end.cmp0() == Some(outward) => Some(Rational::from(2 * outward as i32) >> bits),
            _ => Some(Rational::new()),
        };
        Some([
            short(&self.lo, Ordering::Less)?,
            short(&self.hi, Ordering::Greater)?,
        ])
    }

    fn point(x: Float) -> Self {
        Self::new(x.clone(), x)
    }

    /// The quotient by 2ⁿ.
    pub(super) fn shifted(&self, n: u32) -> Self {
        Self::new(
            down(self.bits(), &self.lo >> n),
            up(self.bits(), &self.hi >> n),
        )
    }

    fn width(&self) -> Float {
        // MPFR is quickest where all three precisions agree.
        let bits = if self.bits() <= SHORT_BITS {
            self.bits()
        } else {
            RADIUS_BITS
        };
        up(bits.max(RADIUS_BITS), &self.hi - &self.lo)
    }

    /// The width, if it is tiny beside both ends. They then have one sign, and are not 0.
    fn narrow_width(&self) -> Option<Float> {
        let (size, width) = (self.lo.get_exp()?, self.width());
        let is_tiny = |exponent| exponent < size - RADIUS_BITS as i32;
        width.get_exp().is_none_or(is_tiny).then_some(width)
    }

    /// An increasing function, given an enclosure `at` a point. On a narrow interval the mean value
    /// theorem saves the second call: `slope` bounds f' there, given a bound on f at the low end.
    fn increasing(&self, at: impl Fn(&Float) -> Self, slope: impl Fn(&Float) -> Float) -> Self {
        let mut low = at(&self.lo);
        match self.narrow_width() {
            _ if self.lo == self.hi => {}
            Some(mut rise) if self.bits() > 2 * RADIUS_BITS && rise.get_exp() <= Some(-20) => {
                rise.mul_assign_round(slope(&low.hi), Round::Up);
                low.hi.add_assign_round(rise, Round::Up);
            }
            _ => low.hi = at(&self.hi).hi,
        }
        Self::new(low.lo, low.hi)
    }

    /// exp x - 1 = x (1 + x/2 (1 + x/3 (...))), if x is so small that few terms will do. MPFR would
    /// compute exp x to all the bits that cancel.
    fn tiny_expm1(&self) -> Option<Self> {
        let (bits, gain) = (self.bits() + 8, u32::try_from(-self.lo.get_exp()?).ok()?);
        let terms = bits
            .checked_div(gain)
            .filter(|terms| (1..TINY_TERMS).contains(terms))?;
        // As |x| ≤ 1/2, each bracket lies between 0 and 2.
        let start = Self::new(Float::new(RADIUS_BITS), Float::with_val(RADIUS_BITS, 2));
        let bracket = (1..=terms + 1).rfold(start, |inner, n| {
            let bits = bits - (n - 1) * gain + RADIUS_BITS;
            let Self { lo, hi } = self.convert::<Self>(bits).mul(&inner);
            let term = Self::new(down(bits, &lo / (n + 1)), up(bits, &hi / (n + 1)));
            term.negated().complement()
        });
        Some(self.mul(&bracket).convert(self.bits()))
    }

    /// Puts the ends of the product into two floats, at their precision.
    #[inline]
    fn write_product(&self, other: &Self, [lo, hi]: [&mut Float; 2]) {
        let (Self { lo: a, hi: b }, Self { lo: c, hi: d }) = (self, other);
        let side = |x: &Self| (x.is_nonnegative(), x.is_nonpositive());
        let (least, most) = match (side(self), side(other)) {
            ((true, _), (true, _)) => (a * c, b * d),
            ((true, _), (_, true)) => (b * c, a * d),
            ((true, _), _) => (b * c, b * d),
            ((_, true), (true, _)) => (a * d, b * c),
            ((_, true), (_, true)) => (b * d, a * c),
            ((_, true), _) => (a * d, a * c),
            (_, (true, _)) => (a * d, b * d),
            (_, (_, true)) => (b * c, a * c),
            _ => {
                *lo = down(lo.prec(), a * d).min(&down(lo.prec(), b * c));
                *hi = up(hi.prec(), a * c).max(&up(hi.prec(), b * d));
                return;
            }
        };
        lo.assign_round(least, Round::Down);
        hi.assign_round(most, Round::Up);
    }

    /// Adds a product in place. The two floats of `term` are scratch.
    fn add_product(&mut self, [x, y]: [&Self; 2], term: &mut [Float; 2]) {
        x.write_product(y, term.each_mut());
        self.lo.add_assign_round(&term[0], Round::Down);
        self.hi.add_assign_round(&term[1], Round::Up);
        work::spend(2);
    }

    /// The product of two narrow intervals, from that of the ends nearest to 0.
    fn narrow_product(&self, other: &Self, bits: u32) -> Option<Self> {
        let widths = (self.narrow_width()?, other.narrow_width()?);
        let [(a, b), (c, d)] = [self, other].map(|x| match x.is_positive() {
            true => (&x.lo, &x.hi),
            false => (&x.hi, &x.lo),
        });
        let size = |end: &Float| up(RADIUS_BITS, &*end.as_abs());
        let excess = up(
            RADIUS_BITS,
            size(b).mul_add_mul_ref(&widths.1, &size(d), &widths.0),
        );
        let mut product = Self::around(a * c, bits);
        match self.is_positive() == other.is_positive() {
            true => product.hi.add_assign_round(excess, Round::Up),
            false => product.lo.sub_assign_round(excess, Round::Down),
        };
        Some(Self::new(product.lo, product.hi))
    }
}

impl Sealed for Big {}

impl Real for Big {
    enclosure_is_real!();

    fn add(&self, other: &Self) -> Self {
        let bits = self.bits().max(other.bits());
        Self::new(
            down(bits, &self.lo + &other.lo),
            up(bits, &self.hi + &other.hi),
        )
    }

    fn sub(&self, other: &Self) -> Self {
        let bits = self.bits().max(other.bits());
        Self::new(
            down(bits, &self.lo - &other.hi),
            up(bits, &self.hi - &other.lo),
        )
    }

    fn mul(&self, other: &Self) -> Self {
        let bits = self.bits().max(other.bits());
        if bits >= BALL_PRODUCT_BITS
            && let Some(product) = self.narrow_product(other, bits)
        {
            return product;
        }
        let (mut lo, mut hi) = (Float::new(bits), Float::new(bits));
        self.write_product(other, [&mut lo, &mut hi]);
        Self::new(lo, hi)
    }

    fn div(&self, other: &Self) -> Self {
        let bits = self.bits().max(other.bits());
        if other.is_negative() {
            return self.neg().div(&other.neg());
        }
        if !other.is_positive() {
            return Self::unknown_at(bits);
        }
        let (small, large) = (&other.lo, &other.hi);
        Self::new(
            down(bits, &self.lo / if self.lo < 0 { small } else { large }),
            up(bits, &self.hi / if self.hi < 0 { large } else { small }),
        )
    }

    fn neg(&self) -> Self {
        self.clone().negated()
    }

    fn negated(self) -> Self {
        let (lo, hi) = (-self.hi, -self.lo);
        Self { lo, hi }
    }

    fn complement(&self) -> Self {
        let bits = self.bits();
        Self::new(down(bits, 1_u32 - &self.hi), up(bits, 1_u32 - &self.lo))
    }

    fn sqr(&self) -> Self {
        let mut square = self.mul(self);
        if square.lo < 0 {
            square.lo = Float::new(self.bits());
        }
        square
    }

    fn sqrt(&self) -> Self {
        let bits = self.bits();
        Self::new(down(bits, self.lo.sqrt_ref()), up(bits, self.hi.sqrt_ref()))
    }

    fn exp(&self) -> Self {
        work::function(self.bits());
        let at = |x: &Float| match long_exp::exp(x) {
            Some(exp) => exp.convert(self.bits()),
            None => Self::around(x.exp_ref(), self.bits()),
        };
        short_exp::exp(self, false)
            .unwrap_or_else(|| self.increasing(at, |low| up(RADIUS_BITS, low * GROWTH)))
    }

    fn expm1(&self) -> Self {
        if self.hi < -32 {
            return self.exp_pair().1;
        }
        work::function(self.bits());
        let at = |x: &Float| match Self::point(x.clone()).tiny_expm1() {
            Some(expm1) => expm1,
            None => match long_exp::exp(x) {
                Some(exp) => exp.sub(&exp.int(1)).convert(self.bits()),
                None => Self::around(x.exp_m1_ref(), self.bits()),
            },
        };
        let slope = |low: &Float| up(RADIUS_BITS, &up(RADIUS_BITS, low + 1_u32) * GROWTH);
        short_exp::exp(self, true).unwrap_or_else(|| self.increasing(at, slope))
    }

    fn exp_pair(&self) -> (Self, Self) {
        // One follows from the other wherever adding or subtracting 1 cancels little.
        if self.hi < -0.25 || self.lo > 0.25 {
            let exp = self.exp();
            let expm1 = exp.complement().negated();
            return (exp, expm1);
        }
        let expm1 = self.expm1();
        match self.lo > -1 {
            true => (expm1.neg().complement(), expm1),
            false => (self.exp(), expm1),
        }
    }

    fn ln(&self) -> Self {
        work::function(self.bits());
        self.increasing(
            |x| Self::around(x.ln_ref(), self.bits()),
            |_| up(RADIUS_BITS, self.lo.recip_ref()),
        )
    }

    fn ln1p(&self) -> Self {
        work::function(self.bits());
        self.increasing(
            |x| Self::around(x.ln_1p_ref(), self.bits()),
            |_| up(RADIUS_BITS, down(RADIUS_BITS, &self.lo + 1_u32).recip_ref()),
        )
    }
}

impl Signed for Big {
    enclosure_is_signed!();

    #[inline]
    fn bits(&self) -> u32 {
        self.lo.prec()
    }

    fn from_big(value: &Big, bits: u32) -> Self {
        Self::new(down(bits, &value.lo), up(bits, &value.hi))
    }

    fn float(&self, x: f64) -> Self {
        match x == 0.0 {
            true => Self::point(Float::new(self.bits())),
            false => Self::around(x, self.bits()),
        }
    }

    fn shortened(&self, bits: u32) -> Self {
        Self::from_big(self, bits.min(self.bits()))
    }

    /// At low precision, allocation would cost as much as the arithmetic.
    fn convolution(a: &[Self], b: &[Self], pairs: &[(usize, usize)]) -> Self {
        let factors = |&(i, j): &(usize, usize)| [&a[i], &b[j]];
        let (mut sum, mut term) = (a[pairs[0].0].mul(&b[pairs[0].1]), None);
        for [x, y] in pairs[1..].iter().map(factors) {
            let bits = sum.bits();
            match bits <= SHORT_BITS && x.bits().max(y.bits()) <= bits {
                true => sum.add_product(
                    [x, y],
                    term.get_or_insert_with(|| [bits; 2].map(Float::new)),
                ),
                false => sum = sum.add(&x.mul(y)),
            }
        }
        Self::new(sum.lo, sum.hi)
    }

    #[inline]
    fn is_known(&self) -> bool {
        !self.lo.is_nan()
    }

    #[inline]
    fn is_positive(&self) -> bool {
        self.lo.cmp0() == Some(Ordering::Greater)
    }

    #[inline]
    fn is_negative(&self) -> bool {
        self.hi.cmp0() == Some(Ordering::Less)
    }

    #[inline]
    fn is_nonnegative(&self) -> bool {
        self.lo.cmp0().is_some_and(Ordering::is_ge)
    }

    fn estimate(&self) -> f64 {
        0.5 * self.lo.to_f64() + 0.5 * self.hi.to_f64()
    }

    fn log_magnitude(&self) -> f64 {
        match self.lo.cmp_abs(&self.hi) {
            Some(Ordering::Greater) => log_magnitude(&self.lo),
            _ => log_magnitude(&self.hi),
        }
    }

    #[inline]
    fn is_nonpositive(&self) -> bool {
        self.hi.cmp0().is_some_and(Ordering::is_le)
    }

    #[inline]
    fn is_zero(&self) -> bool {
        self.lo.is_zero() && self.hi.is_zero()
    }

    fn is_below(&self, other: &Self) -> bool {
        self.hi < other.lo
    }

    fn max(&self, other: &Self) -> Self {
        let mut hull = self.hull(other);
        if hull.is_known() {
            hull.lo = down(hull.bits(), self.lo.max_ref(&other.lo));
        }
        hull
    }
}

impl Enclosure for Big {
    const MULTIPRECISION: bool = true;

    fn to_big(&self) -> Big {
        self.clone()
    }

    fn lower(&self) -> Self {
        Self::point(self.lo.clone())
    }

    fn upper(&self) -> Self {
        Self::point(self.hi.clone())
    }

    fn mid(&self) -> Self {
        let half_sum = Float::with_val(self.bits(), &self.lo + &self.hi) >> 1_u32;
        match self.lo <= half_sum && half_sum <= self.hi {
            true => Self::point(half_sum),
            false => self.lower(),
        }
    }

    fn hull(&self, other: &Self) -> Self {
        let bits = self.bits().max(other.bits());
        if !self.is_known() || !other.is_known() {
            return Self::unknown_at(bits);
        }
        let lo = if self.lo < other.lo { self } else { other };
        let hi = if self.hi > other.hi { self } else { other };
        Self::new(down(bits, &lo.lo), up(bits, &hi.hi))
    }

    fn intersect(&self, other: &Self) -> Option<Self> {
        if !other.is_known() {
            return Some(self.clone());
        }
        let bits = self.bits().max(other.bits());
        let lo = if self.lo > other.lo { self } else { other };
        let hi = if self.hi < other.hi { self } else { other };
        (lo.lo <= hi.hi).then(|| Self::new(down(bits, &lo.lo), up(bits, &hi.hi)))
    }

    fn log_width(&self) -> f64 {
        log_magnitude(&self.width())
    }
}
