//! The number traits. Only the kernel can implement them, as every rule rests on what they promise.

use rug::Rational;

use super::tiers::{Big, Double, Fast};

/// It cannot be named outside the kernel.
pub trait Sealed {}

/// What formulas compute with: an enclosure, or a jet whose coefficients are enclosures.
///
/// The result of each operation holds the true result for every choice of true operands. Where
/// that may not exist, as for a division by an interval around 0, the result is *unknown*, and so
/// is everything computed from it.
pub trait Real: Sealed + Clone + Send + Sync {
    /// The tier of the coefficients.
    type Base: Signed;

    fn constant(value: Self::Base) -> Self;
    /// The value, without derivatives.
    fn base(&self) -> &Self::Base;
    /// The same derivatives with another value.
    fn with_base(self, value: Self::Base) -> Self;
    /// Applies `f` to every coefficient.
    fn map(&self, f: &impl Fn(&Self::Base) -> Self::Base) -> Self;
    /// Whether every coefficient passes `test`.
    fn all(&self, test: &impl Fn(&Self::Base) -> bool) -> bool {
        test(self.base())
    }
    /// The best of two enclosures of one and the same quantity.
    fn meet(&self, other: &Self) -> Self;

    fn add(&self, other: &Self) -> Self;
    fn sub(&self, other: &Self) -> Self;
    fn mul(&self, other: &Self) -> Self;
    fn div(&self, other: &Self) -> Self;
    fn neg(&self) -> Self;
    fn sqr(&self) -> Self;
    fn sqrt(&self) -> Self;
    /// (exp x, exp x - 1), each to full relative accuracy.
    fn exp_pair(&self) -> (Self, Self);
    fn ln(&self) -> Self;
    fn ln1p(&self) -> Self;
    /// ∫ θⁿ exp(θx) dθ over [0, 1]: the nth derivative of (exp x - 1) / x, also across 0.
    fn exp_moment(&self, n: usize) -> Self;

    /// -x, in the storage of x.
    #[inline(always)]
    fn negated(self) -> Self {
        self.neg()
    }

    #[inline]
    fn exp(&self) -> Self {
        self.exp_pair().0
    }

    #[inline]
    fn expm1(&self) -> Self {
        self.exp_pair().1
    }

    /// The product with `exp`, which is the exponential of `exponent`.
    #[inline(always)]
    fn times_exp(&self, exp: &Self, _exponent: impl FnOnce() -> Self) -> Self {
        exp.mul(self)
    }

    /// The constant `n`, at the precision of `self`.
    #[inline]
    fn int(&self, n: i32) -> Self {
        Self::constant(self.base().float(n.into()))
    }

    /// 1 - x.
    #[inline]
    fn complement(&self) -> Self {
        self.int(1).sub(self)
    }

    fn powi(&self, n: u64) -> Self {
        match n {
            0 if self.base().is_known() => self.int(1),
            0 => self.rough(self.base().unknown()),
            1 => self.clone(),
            _ if n.is_multiple_of(2) => self.powi(n / 2).sqr(),
            _ => self.powi(n / 2).sqr().mul(self),
        }
    }

    /// x^y for x > 0, or for x ≥ 0 and y > 0.
    fn pow(&self, y: &Self) -> Self {
        power_by_logarithm(self, y)
    }

    /// A value with unknown derivatives, for a quantity that may have a kink.
    fn rough(&self, value: Self::Base) -> Self {
        self.map(&|c| c.unknown()).with_base(value)
    }
}

/// What a rule needs of a number: arithmetic and a sign. It need not be an interval.
///
/// A predicate is true only if it is sure to hold, so all are false for an unknown.
pub trait Signed: Real<Base = Self> {
    /// Whether its exponents end, so that a size past `limits::LOG_MAGNITUDE` is an error.
    const HAS_LIMITED_SIZE: bool = true;

    fn bits(&self) -> u32;
    /// The hardware tiers ignore `bits`.
    fn from_big(value: &Big, bits: u32) -> Self;
    /// The constant `x`, at the precision of `self`. NaN gives an unknown.
    fn float(&self, x: f64) -> Self;
    fn is_known(&self) -> bool;
    fn is_positive(&self) -> bool;
    fn is_negative(&self) -> bool;
    fn is_nonnegative(&self) -> bool;
    /// About the middle. Estimates only steer searches: no conclusion rests on one.
    fn estimate(&self) -> f64;
    /// An estimate of log₂ of the largest absolute value, at any exponent.
    fn log_magnitude(&self) -> f64;
    /// Encloses x^y for x ≥ 0 and y > 0, where x may be 0.
    fn power_from_zero(&self, y: &Self) -> Self;
    /// Encloses every number between two, if the type can. It only makes other enclosures tighter.
    fn spanning(&self, other: &Self) -> Self;

    fn from_rational(value: &Rational, bits: u32) -> Self {
        Self::from_big(&Big::around(value, bits), bits)
    }

    /// With at most `bits`, on a tier where that saves work.
    #[inline]
    fn shortened(&self, _bits: u32) -> Self {
        self.clone()
    }

    fn pi(bits: u32) -> Self {
        Self::from_big(&Big::pi(bits), bits)
    }

    /// Σ aᵢ bⱼ over the pairs (i, j), of which there is at least one: a coefficient of a product.
    #[inline]
    fn convolution(a: &[Self], b: &[Self], pairs: &[(usize, usize)]) -> Self {
        let term = |&(i, j): &(usize, usize)| a[i].mul(&b[j]);
        (pairs[1..].iter()).fold(term(&pairs[0]), |sum, pair| sum.add(&term(pair)))
    }

    fn unknown(&self) -> Self {
        self.float(f64::NAN)
    }

    fn is_nonpositive(&self) -> bool {
        self.neg().is_nonnegative()
    }

    fn is_zero(&self) -> bool {
        self.is_nonnegative() && self.is_nonpositive()
    }

    fn is_nonzero(&self) -> bool {
        self.is_positive() || self.is_negative()
    }

    fn is_below(&self, other: &Self) -> bool {
        other.sub(self).is_positive()
    }

    /// Encloses max(x, y).
    fn max(&self, other: &Self) -> Self;

    /// Encloses min(x, y).
    fn min(&self, other: &Self) -> Self {
        self.neg().max(&other.neg()).neg()
    }

    /// Encloses |x|.
    fn abs(&self) -> Self {
        self.max(&self.neg()).max(&self.int(0))
    }
}

/// What a search needs besides: a closed interval, with ends, a middle and a hull.
pub trait Enclosure: Signed + std::fmt::Debug + 'static {
    /// Whether this tier's precision is chosen at run time.
    const MULTIPRECISION: bool;

    fn to_big(&self) -> Big;

    /// A point at or below every member.
    fn lower(&self) -> Self;
    /// A point at or above every member.
    fn upper(&self) -> Self;
    /// A member near the middle.
    fn mid(&self) -> Self;
    fn hull(&self, other: &Self) -> Self;
    /// `None` proves that the two are disjoint. An unknown restricts nothing.
    fn intersect(&self, other: &Self) -> Option<Self>;

    /// An estimate of log₂ of the width.
    fn log_width(&self) -> f64;

    /// The difference of those two, which a tier may estimate more cheaply.
    fn log_ratio(&self) -> f64 {
        self.log_magnitude() - self.log_width()
    }

    /// For a tier that has a shorter way than through MPFR.
    fn from_fast(value: &Fast, bits: u32) -> Self {
        Self::from_big(&value.to_big(), bits)
    }

    /// For a tier that has a shorter way than through MPFR.
    fn from_double(value: &Double, bits: u32) -> Self {
        Self::from_big(&value.to_big(), bits)
    }

    #[inline]
    fn convert<U: Enclosure>(&self, bits: u32) -> U {
        let any = self as &dyn std::any::Any;
        if let Some(same) = any.downcast_ref::<U>()
            && (same.bits() == bits || !U::MULTIPRECISION)
        {
            return same.clone();
        }
        match (any.downcast_ref(), any.downcast_ref(), any.downcast_ref()) {
            (Some(fast), _, _) => U::from_fast(fast, bits),
            (_, Some(double), _) => U::from_double(double, bits),
            (_, _, Some(big)) => U::from_big(big, bits),
            _ => U::from_big(&self.to_big(), bits),
        }
    }

    /// Whether `self` lies in the interior of `other`.
    fn is_inside(&self, other: &Self) -> bool {
        other.lower().is_below(self) && self.is_below(&other.upper())
    }

    /// An estimate of the number of correct bits. An exact value has infinitely many.
    fn accuracy(&self) -> f64 {
        match self.is_known() {
            true if self.is_zero() => f64::INFINITY,
            true => self.log_ratio(),
            false => f64::NEG_INFINITY,
        }
    }

    /// Whether the uncertainty at one point in the `middle` is most of this one, so that cuts will not help.
    fn is_noise(&self, middle: &Self) -> bool {
        self.log_width() <= middle.log_width() + 1.0
    }

    /// The interval [-r, r], with r the largest absolute value.
    fn symmetric(&self) -> Self {
        self.hull(&self.neg())
    }
}

pub fn power_by_logarithm<T: Real>(x: &T, y: &T) -> T {
    let (power, x) = (x.ln().mul(y).exp(), x.base());
    if x.is_positive() || !x.is_nonnegative() || !y.base().is_positive() {
        return power;
    }
    power.with_base(x.power_from_zero(y.base()))
}

/// The numerator and the denominator, if doubles hold both exactly.
#[inline]
pub fn short_fraction(value: &Rational) -> Option<(f64, f64)> {
    let exact = |n: &rug::Integer| n.to_i64().filter(|n| n.unsigned_abs() <= 1 << 53);
    Some((exact(value.numer())? as f64, exact(value.denom())? as f64))
}

pub fn max_by_ends<T: Enclosure>(x: &T, y: &T) -> T {
    let larger = |a: T, b: T| match () {
        _ if a.is_below(&b) => b,
        _ if b.is_below(&a) => a,
        _ => a.hull(&b),
    };
    larger(x.lower(), y.lower()).hull(&larger(x.upper(), y.upper()))
}

/// The part of [`Real`] that is the same for every tier.
macro_rules! enclosure_is_real {
    () => {
        type Base = Self;

        #[inline]
        fn constant(value: Self) -> Self {
            value
        }

        #[inline]
        fn base(&self) -> &Self {
            self
        }

        #[inline]
        fn with_base(self, value: Self) -> Self {
            value
        }

        #[inline]
        fn map(&self, f: &impl Fn(&Self) -> Self) -> Self {
            f(self)
        }

        fn meet(&self, other: &Self) -> Self {
            self.intersect(other).unwrap_or_else(|| self.unknown())
        }

        fn exp_moment(&self, n: usize) -> Self {
            super::moments::exp_moment(self, n)
        }
    };
}
pub(super) use enclosure_is_real;

/// The same for [`Signed`].
macro_rules! enclosure_is_signed {
    () => {
        fn power_from_zero(&self, y: &Self) -> Self {
            match self.is_zero() {
                true => self.clone(),
                false => self.upper().ln().mul(y).exp().hull(&self.int(0)),
            }
        }

        fn spanning(&self, other: &Self) -> Self {
            self.hull(other)
        }
    };
}
pub(super) use enclosure_is_signed;
