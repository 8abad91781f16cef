//! Germs as the numbers of formulas.

use rug::Rational;

use super::constant::Constant;
use super::sum::{Germ, Limit};
use crate::kernel::arith::{Big, Enclosure, Real, Sealed, Signed};
use crate::kernel::expr::Expr;

impl Sealed for Germ {}

impl Real for Germ {
    type Base = Self;

    fn constant(value: Self) -> Self {
        value
    }

    fn base(&self) -> &Self {
        self
    }

    fn with_base(self, value: Self) -> Self {
        value
    }

    fn map(&self, f: &impl Fn(&Self) -> Self) -> Self {
        f(self)
    }

    /// The one with the smaller rest.
    fn meet(&self, other: &Self) -> Self {
        let width = |germ: &Self| germ.rest.as_ref().map(|(_, range)| range.log_width());
        let is_better =
            other.is_sharper(self) || !self.is_sharper(other) && width(other) < width(self);
        if is_better { other } else { self }.clone()
    }

    fn add(&self, other: &Self) -> Self {
        self.plus(other, false)
    }

    fn sub(&self, other: &Self) -> Self {
        self.plus(other, true)
    }

    fn mul(&self, other: &Self) -> Self {
        self.times(other)
    }

    fn div(&self, other: &Self) -> Self {
        self.times(&other.power(&(-1).into()))
    }

    fn neg(&self) -> Self {
        self.int(0).sub(self)
    }

    fn sqr(&self) -> Self {
        self.times(self)
    }

    fn sqrt(&self) -> Self {
        self.pow(&self.float(0.5))
    }

    fn exp_pair(&self) -> (Self, Self) {
        self.exponentials()
    }

    fn ln(&self) -> Self {
        self.logarithm()
    }

    fn ln1p(&self) -> Self {
        match self.vanishes() {
            true => self.bounded_ln1p(),
            false => self.add(&self.int(1)).ln(),
        }
    }

    fn exp_moment(&self, n: usize) -> Self {
        self.moment(n)
    }

    fn pow(&self, y: &Self) -> Self {
        match (&y.terms[..], &y.rest) {
            _ if !self.is_positive() => self.power_from_zero(y),
            ([(monomial, p)], None) if monomial.is_one() => self.power(p),
            _ => self.ln().mul(y).exp(),
        }
    }
}

impl Signed for Germ {
    const HAS_LIMITED_SIZE: bool = false;

    fn bits(&self) -> u32 {
        self.bits
    }

    fn from_big(value: &Big, bits: u32) -> Self {
        Self::of(0.into(), bits).within(value)
    }

    fn from_rational(value: &Rational, bits: u32) -> Self {
        Self::of(Constant::rational(value.clone(), bits), bits)
    }

    fn pi(bits: u32) -> Self {
        Self::of(Constant::new(Big::pi(bits), Some(Expr::Pi)), bits)
    }

    fn float(&self, x: f64) -> Self {
        match Rational::from_f64(x) {
            Some(x) => Self::from_rational(&x, self.bits),
            None => self.made(|| None),
        }
    }

    fn is_known(&self) -> bool {
        self.has_value()
    }

    fn is_positive(&self) -> bool {
        self.relative().is_positive()
    }

    fn is_negative(&self) -> bool {
        self.relative().is_negative()
    }

    fn is_nonnegative(&self) -> bool {
        self.relative().is_nonnegative()
    }

    fn is_nonzero(&self) -> bool {
        self.relative().is_nonzero()
    }

    fn is_zero(&self) -> bool {
        self.leading().is_none()
    }

    /// About its limit.
    fn estimate(&self) -> f64 {
        match self.limit() {
            Some(Limit::Finite(limit)) => limit.enclose(self.bits).estimate(),
            Some(Limit::Infinite(sign)) => f64::from(sign as i8) * f64::INFINITY,
            None => self.range().estimate(),
        }
    }

    fn log_magnitude(&self) -> f64 {
        self.estimate().abs().log2()
    }

    fn power_from_zero(&self, y: &Self) -> Self {
        match self.is_zero() && y.is_positive() {
            true => self.clone(),
            false => self.unknown(),
        }
    }

    fn spanning(&self, other: &Self) -> Self {
        self.hull(other)
    }

    fn max(&self, other: &Self) -> Self {
        match self.sub(other).relative() {
            excess if excess.is_nonnegative() => self.clone(),
            excess if excess.is_nonpositive() => other.clone(),
            _ => self.spanning(other),
        }
    }
}
