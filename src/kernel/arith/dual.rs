//! A value with one derivative: the cheap special case of a jet that inner loops use.

use super::real::{Real, Sealed, Signed};

#[derive(Clone, Debug)]
pub struct Dual<T> {
    pub value: T,
    pub slope: T,
}

impl<T: Real> Dual<T> {
    #[inline(always)]
    fn new(value: T, slope: T) -> Self {
        Self { value, slope }
    }

    /// The variable of differentiation, at `x`.
    #[inline(always)]
    pub fn variable(x: &T) -> Self {
        Self::new(x.clone(), x.int(1))
    }

    #[inline(always)]
    pub fn fixed(x: &T) -> Self {
        Self::new(x.clone(), x.int(0))
    }

    /// A logarithm of `argument`, whose value is known. Where there is no value there is no slope.
    fn logarithm(&self, value: T, argument: &T) -> Self {
        match value.base().is_known() {
            true => Self::new(value, self.slope.div(argument)),
            false => Self::new(value.clone(), value),
        }
    }
}

impl<T> Sealed for Dual<T> {}

impl<T: Real> Real for Dual<T> {
    type Base = T::Base;

    #[inline(always)]
    fn constant(value: T::Base) -> Self {
        Self::fixed(&T::constant(value))
    }

    #[inline(always)]
    fn base(&self) -> &T::Base {
        self.value.base()
    }

    #[inline(always)]
    fn with_base(self, value: T::Base) -> Self {
        Self::new(self.value.with_base(value), self.slope)
    }

    fn map(&self, f: &impl Fn(&T::Base) -> T::Base) -> Self {
        Self::new(self.value.map(f), self.slope.map(f))
    }

    fn all(&self, test: &impl Fn(&T::Base) -> bool) -> bool {
        self.value.all(test) && self.slope.all(test)
    }

    #[inline(always)]
    fn meet(&self, other: &Self) -> Self {
        Self::new(self.value.meet(&other.value), self.slope.meet(&other.slope))
    }

    #[inline(always)]
    fn add(&self, other: &Self) -> Self {
        Self::new(self.value.add(&other.value), self.slope.add(&other.slope))
    }

    #[inline(always)]
    fn sub(&self, other: &Self) -> Self {
        Self::new(self.value.sub(&other.value), self.slope.sub(&other.slope))
    }

    #[inline]
    fn mul(&self, other: &Self) -> Self {
        // Most products have a parameter for their first factor.
        if self.slope.all(&Signed::is_zero) && other.value.all(&Signed::is_known) {
            return Self::new(self.value.mul(&other.value), self.value.mul(&other.slope));
        }
        let (left, right) = (self.slope.mul(&other.value), self.value.mul(&other.slope));
        Self::new(self.value.mul(&other.value), left.add(&right))
    }

    #[inline]
    fn div(&self, other: &Self) -> Self {
        let value = self.value.div(&other.value);
        let slope = self.slope.sub(&value.mul(&other.slope)).div(&other.value);
        Self::new(value, slope)
    }

    #[inline(always)]
    fn neg(&self) -> Self {
        Self::new(self.value.neg(), self.slope.neg())
    }

    #[inline(always)]
    fn negated(self) -> Self {
        Self::new(self.value.negated(), self.slope.negated())
    }

    #[inline(always)]
    fn complement(&self) -> Self {
        Self::new(self.value.complement(), self.slope.neg())
    }

    #[inline]
    fn sqr(&self) -> Self {
        let half = self.value.mul(&self.slope);
        Self::new(self.value.sqr(), half.add(&half))
    }

    fn sqrt(&self) -> Self {
        let root = self.value.sqrt();
        let slope = self.slope.div(&root.add(&root));
        Self::new(root, slope)
    }

    #[inline(always)]
    fn exp_pair(&self) -> (Self, Self) {
        let (exp, expm1) = self.value.exp_pair();
        let slope = exp.mul(&self.slope);
        (Self::new(exp, slope.clone()), Self::new(expm1, slope))
    }

    #[inline(always)]
    fn expm1(&self) -> Self {
        let (exp, expm1) = self.value.exp_pair();
        Self::new(expm1, exp.mul(&self.slope))
    }

    fn ln(&self) -> Self {
        self.logarithm(self.value.ln(), &self.value)
    }

    fn ln1p(&self) -> Self {
        self.logarithm(self.value.ln1p(), &self.value.add(&self.value.int(1)))
    }

    fn exp_moment(&self, n: usize) -> Self {
        let slope = self.value.exp_moment(n + 1).mul(&self.slope);
        Self::new(self.value.exp_moment(n), slope)
    }
}
