//! The coefficients and exponents of germs. They must cancel exactly, which enclosures cannot.

use std::cmp::Ordering;
use std::sync::Arc;

use rug::Rational;

use crate::kernel::arith::{Big, Real, Signed};
use crate::kernel::expr::{Expr, Function, Operator};
use crate::kernel::{size, work};

/// A longer formula is forgotten, and a longer rational number is enclosed.
const MAX_NODES: usize = 48;
const MAX_BITS: u64 = 20_000;

/// One real number.
#[derive(Clone, Debug)]
pub enum Constant {
    Exact(Rational),
    /// Its enclosure, and a formula for it as long as that is short.
    Enclosed(Arc<(Big, Option<Expr>)>),
}

impl From<i32> for Constant {
    fn from(n: i32) -> Self {
        Self::Exact(n.into())
    }
}

impl Constant {
    pub fn rational(value: Rational, bits: u32) -> Self {
        match size(&value) <= MAX_BITS {
            true => Self::Exact(value),
            false => Self::new(Big::around(&value, bits), None),
        }
    }

    /// The number that `value` encloses, and for which `formula` stands.
    pub fn new(value: Big, formula: Option<Expr>) -> Self {
        let formula = formula.filter(|formula| formula.nodes() <= MAX_NODES);
        let may_vanish = value.is_known() && !value.is_nonzero();
        let by_algebra = || formula.as_ref().filter(|_| may_vanish)?.evident_value();
        match value.is_zero().then(Rational::new).or_else(by_algebra) {
            Some(exact) => Self::Exact(exact),
            None => Self::Enclosed(Arc::new((value, formula))),
        }
    }

    pub fn enclose(&self, bits: u32) -> Big {
        match self {
            Self::Exact(value) => Big::around(value, bits),
            Self::Enclosed(number) => Big::from_big(&number.0, bits),
        }
    }

    pub fn formula(&self) -> Option<Expr> {
        match self {
            Self::Exact(value) => Some(value.clone().into()),
            Self::Enclosed(number) => number.1.clone(),
        }
    }

    /// Its value, if algebra shows that to be rational.
    pub fn exact(&self) -> Option<Rational> {
        self.formula()?.evident_value()
    }

    pub fn is(&self, n: i32) -> bool {
        matches!(self, Self::Exact(value) if *value == n)
    }

    pub fn is_known(&self) -> bool {
        !matches!(self, Self::Enclosed(number) if !number.0.is_known())
    }

    /// Its order against 0, if that is proved.
    pub fn sign(&self) -> Option<Ordering> {
        match self {
            Self::Exact(value) => Some(value.cmp0()),
            Self::Enclosed(number) if number.0.is_positive() => Some(Ordering::Greater),
            Self::Enclosed(number) => number.0.is_negative().then_some(Ordering::Less),
        }
    }

    pub fn compare(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Exact(x), Self::Exact(y)) => Some(x.cmp(y)),
            _ => self.sub(other).sign(),
        }
    }

    /// The precision that operations on it keep.
    fn bits(&self) -> u32 {
        match self {
            Self::Exact(_) => 128,
            Self::Enclosed(number) => number.0.bits(),
        }
    }

    /// `exact` must be `operator` on rational numbers, and `enclosed` the same on enclosures.
    fn combine(
        &self,
        (operator, other): (Operator, &Self),
        exact: fn(&Rational, &Rational) -> Rational,
        enclosed: fn(&Big, &Big) -> Big,
    ) -> Self {
        let bits = self.bits().max(other.bits());
        if let (Self::Exact(x), Self::Exact(y)) = (self, other) {
            work::combine(x, y);
            return Self::rational(exact(x, y), bits);
        }
        let formula = || Some(Expr::binary(operator, self.formula()?, other.formula()?));
        let value = enclosed(&self.enclose(bits), &other.enclose(bits));
        Self::new(value, formula())
    }

    pub fn add(&self, other: &Self) -> Self {
        self.combine((Operator::Add, other), |x, y| (x + y).into(), Big::add)
    }

    pub fn sub(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Enclosed(x), Self::Enclosed(y)) if Arc::ptr_eq(x, y) && x.0.is_known() => {
                0.into()
            }
            _ => self.combine((Operator::Sub, other), |x, y| (x - y).into(), Big::sub),
        }
    }

    pub fn mul(&self, other: &Self) -> Self {
        match () {
            _ if self.is(1) => other.clone(),
            _ if other.is(1) => self.clone(),
            _ => self.combine((Operator::Mul, other), |x, y| (x * y).into(), Big::mul),
        }
    }

    pub fn neg(&self) -> Self {
        match self {
            Self::Exact(value) => Self::Exact(-value.clone()),
            Self::Enclosed(number) => Self::new(number.0.neg(), self.formula().map(|x| -x)),
        }
    }

    /// The quotient by a whole number other than 0.
    pub fn over(&self, n: usize) -> Self {
        self.mul(&Self::Exact(Rational::from((1, n))))
    }

    /// The value of `formula` if that is rational, and else what `enclose` gives.
    fn by_formula(formula: Option<Expr>, bits: u32, enclose: impl FnOnce() -> Big) -> Self {
        match formula.as_ref().and_then(Expr::rational) {
            Some(exact) => Self::rational(exact, bits),
            None => Self::new(enclose(), formula),
        }
    }

    pub fn exp(&self, bits: u32) -> Self {
        let formula = self.formula().map(|x| match x.is_one() {
            true => Expr::E,
            false => x.exp(),
        });
        Self::by_formula(formula, bits, || self.enclose(bits).exp())
    }

    pub fn ln(&self, bits: u32) -> Self {
        let formula = self.formula().map(|x| match x {
            Expr::E => 1.into(),
            _ => Expr::Call(Function::Log, vec![x]),
        });
        Self::by_formula(formula, bits, || self.enclose(bits).ln())
    }

    /// A power of a positive number, or a whole power of any number other than 0.
    pub fn pow(&self, exponent: &Self, bits: u32) -> Self {
        if self.is(1) && exponent.is_known() {
            return 1.into();
        }
        let whole = match exponent {
            Self::Exact(n) if n.is_integer() => n.numer().to_i64(),
            _ => None,
        };
        let formula = self.formula().zip(exponent.formula());
        let x = self.enclose(bits);
        Self::by_formula(formula.map(|(x, y)| x.pow(y)), bits, || match whole {
            Some(n) if n < 0 => x.int(1).div(&x).powi(n.unsigned_abs()),
            Some(n) => x.powi(n.unsigned_abs()),
            None => x.ln().mul(&exponent.enclose(bits)).exp(),
        })
    }
}

/// Σ coefficient · key, with its keys in decreasing order.
type Sum<K> = [(K, Constant)];

/// The sum or the difference of two. `None` if two keys cannot be compared.
pub(super) fn merged<K: Clone>(
    (mut left, mut right): (&Sum<K>, &Sum<K>),
    subtracts: bool,
    compare: fn(&K, &K) -> Option<Ordering>,
) -> Option<Vec<(K, Constant)>> {
    let mut sum = Vec::with_capacity(left.len() + right.len());
    let signed =
        |(key, q): &(K, Constant)| (key.clone(), if subtracts { q.neg() } else { q.clone() });
    while let ([a, after_a @ ..], [b, after_b @ ..]) = (left, right) {
        let term;
        (term, left, right) = match compare(&a.0, &b.0)? {
            Ordering::Greater => (a.clone(), after_a, right),
            Ordering::Less => (signed(b), left, after_b),
            Ordering::Equal if subtracts => ((a.0.clone(), a.1.sub(&b.1)), after_a, after_b),
            Ordering::Equal => ((a.0.clone(), a.1.add(&b.1)), after_a, after_b),
        };
        sum.extend((!term.1.is(0)).then_some(term));
    }
    sum.extend(left.iter().cloned().chain(right.iter().map(signed)));
    Some(sum)
}
