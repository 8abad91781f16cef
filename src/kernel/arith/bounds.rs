//! Intervals whose ends may be infinite, for functions beside a pole or the edge of a domain.
//!
//! Bounds speak only of the points at which a value exists. So the logarithm of [-1, 2] has the
//! bounds (-∞, log 2], where an enclosure would be unknown. This is Lemma 18.

use rug::float::Special;
use rug::{Float, Rational};

use super::big::{down, up};
use super::real::Signed;
use super::tiers::Big;
use crate::kernel::work;

/// The real numbers from `lo` to `hi`, perhaps without 0.
#[derive(Clone, Debug)]
pub struct Bounds {
    lo: Float,
    hi: Float,
    omits_zero: bool,
}

impl From<&Big> for Bounds {
    fn from(x: &Big) -> Self {
        Self::new(x.lo.clone(), x.hi.clone())
    }
}

impl Bounds {
    /// An end that is not a number is no bound.
    fn new(lo: Float, hi: Float) -> Self {
        work::operation(lo.prec());
        let end = |end: Float, none: Special| match end.is_nan() {
            true => Float::with_val(end.prec(), none),
            false => end,
        };
        Self {
            lo: end(lo, Special::NegInfinity),
            hi: end(hi, Special::Infinity),
            omits_zero: false,
        }
    }

    pub fn everything(bits: u32) -> Self {
        Self::from(&Big::unknown_at(bits))
    }

    fn bits(&self) -> u32 {
        self.lo.prec().max(self.hi.prec())
    }

    /// The number `q`, at the precision of `self`.
    pub fn number(&self, q: impl Into<Rational>) -> Self {
        Self::from(&Big::around(&q.into(), self.bits()))
    }

    /// It is unknown unless both ends are finite.
    pub fn enclosure(&self) -> Big {
        Big::new(self.lo.clone(), self.hi.clone())
    }

    /// The upper end, which is unknown if it is infinite.
    pub fn upper(&self) -> Big {
        Big::new(self.hi.clone(), self.hi.clone())
    }

    pub fn is_nonnegative(&self) -> bool {
        self.lo >= 0
    }

    pub fn is_positive(&self) -> bool {
        self.lo > 0 || self.lo == 0 && self.omits_zero
    }

    pub fn is_nonzero(&self) -> bool {
        self.omits_zero || self.lo > 0 || self.hi < 0
    }

    pub fn is_at_most(&self, q: &Rational) -> bool {
        self.hi <= *q
    }

    pub fn is_below(&self, x: &Big) -> bool {
        self.hi < x.lo || x.is_nonnegative() && self.neg().is_positive()
    }

    pub fn nonzero_if(mut self, is_nonzero: bool) -> Self {
        self.omits_zero |= is_nonzero;
        self
    }

    /// Every number between two of its members.
    pub fn filled(&self) -> Self {
        Self::new(self.lo.clone(), self.hi.clone())
    }

    /// The best of two bounds of one value. If they are disjoint there is no value to bound.
    pub fn meet(&self, other: &Self) -> Self {
        let bits = self.bits().max(other.bits());
        let lo = down(bits, self.lo.max_ref(&other.lo));
        let hi = up(bits, self.hi.min_ref(&other.hi));
        match lo <= hi {
            true => Self::new(lo, hi).nonzero_if(self.omits_zero || other.omits_zero),
            false => self.clone(),
        }
    }

    pub fn hull(&self, other: &Self) -> Self {
        let bits = self.bits().max(other.bits());
        let lo = down(bits, self.lo.min_ref(&other.lo));
        let hi = up(bits, self.hi.max_ref(&other.hi));
        Self::new(lo, hi).nonzero_if(self.is_nonzero() && other.is_nonzero())
    }

    pub fn max(&self, other: &Self) -> Self {
        let mut hull = self.hull(other);
        hull.lo = down(hull.bits(), self.lo.max_ref(&other.lo));
        hull.nonzero_if(self.is_positive() || other.is_positive())
    }

    /// The part that is not negative.
    pub fn clipped(&self) -> Self {
        let zero = Float::new(self.bits());
        Self::new(self.lo.clone().max(&zero), self.hi.clone().max(&zero))
            .nonzero_if(self.omits_zero)
    }

    pub fn abs(&self) -> Self {
        self.max(&self.neg()).clipped()
    }

    pub fn neg(&self) -> Self {
        Self::new(-self.hi.clone(), -self.lo.clone()).nonzero_if(self.omits_zero)
    }

    pub fn add(&self, other: &Self) -> Self {
        let bits = self.bits().max(other.bits());
        let sum = Self::new(
            down(bits, &self.lo + &other.lo),
            up(bits, &self.hi + &other.hi),
        );
        let agree =
            self.is_nonnegative() && other.is_nonnegative() || self.hi <= 0 && other.hi <= 0;
        sum.nonzero_if(agree && (self.is_nonzero() || other.is_nonzero()))
    }

    pub fn mul(&self, other: &Self) -> Self {
        let bits = self.bits().max(other.bits());
        // An infinite end is never attained, so its product with 0 is 0.
        let corner = |a: &Float, b: &Float| match a.is_zero() || b.is_zero() {
            true => self.number(0),
            false => Self::new(down(bits, a * b), up(bits, a * b)),
        };
        let side = |a: &Float| corner(a, &other.lo).hull(&corner(a, &other.hi));
        let product = side(&self.lo).hull(&side(&self.hi)).filled();
        product.nonzero_if(self.is_nonzero() && other.is_nonzero())
    }

    pub fn recip(&self) -> Self {
        let bits = self.bits();
        let inverse = match () {
            _ if self.lo >= 0 && self.hi > 0 => Self::new(
                down(bits, self.hi.recip_ref()),
                up(bits, self.lo.as_abs().recip_ref()),
            ),
            _ if self.hi <= 0 && self.lo < 0 => self.neg().recip().neg(),
            _ => Self::everything(bits),
        };
        inverse.nonzero_if(true)
    }

    pub fn exp(&self) -> Self {
        let bits = self.bits();
        work::function(bits);
        Self::new(down(bits, self.lo.exp_ref()), up(bits, self.hi.exp_ref())).nonzero_if(true)
    }

    pub fn ln(&self) -> Self {
        let (bits, Self { lo, hi, .. }) = (self.bits(), self.clipped());
        work::function(bits);
        match hi.is_zero() {
            true => Self::everything(bits),
            false => Self::new(down(bits, lo.ln_ref()), up(bits, hi.ln_ref())),
        }
    }

    /// Unless `p` is whole, this is the power of the part that is not negative.
    pub fn pow(&self, p: &Rational) -> Self {
        match p.numer().to_u64() {
            _ if p.is_negative() => self.pow(&-p.clone()).recip(),
            Some(n) if p.is_integer() => self.powi(n),
            None if p.is_integer() => Self::everything(self.bits()),
            _ if self.hi <= 0 => self.number(0),
            _ => (self.ln().mul(&self.number(p)).exp().filled()).nonzero_if(self.is_nonzero()),
        }
    }

    fn powi(&self, n: u64) -> Self {
        if n == 0 {
            return self.number(1);
        }
        let half = self.powi(n / 2).abs();
        match n % 2 {
            0 => half.mul(&half),
            _ => half.mul(&half).mul(self),
        }
    }
}
