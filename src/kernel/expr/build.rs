//! Building trees in code.

use std::ops;

use rug::Rational;

use super::tree::{Expr, Function, Operator};
use crate::kernel::size;

/// The longest sum that is kept as one left-leaning chain.
pub const CHAIN: usize = 32;

impl Expr {
    pub fn binary(operator: Operator, left: Self, right: Self) -> Self {
        Self::Binary(operator, Box::new(left), Box::new(right))
    }

    pub fn variable(name: &str) -> Self {
        Self::Variable(name.into())
    }

    pub fn pow(self, exponent: Self) -> Self {
        Self::binary(Operator::Pow, self, exponent)
    }

    pub fn exp(self) -> Self {
        Self::Call(Function::Exp, vec![self])
    }

    /// 1 - x.
    pub fn complement(self) -> Self {
        Self::from(1) - self
    }

    /// The product, without a factor of 1.
    pub fn times(self, other: Self) -> Self {
        match (self.is_one(), other.is_one()) {
            (true, _) => other,
            (_, true) => self,
            _ => self * other,
        }
    }

    /// A `factor` times powers of bases, written as one would by hand. A power of e is an `exp`.
    pub fn product(factor: Self, powers: &[(Self, Self)]) -> Self {
        let (is_negative, factor) = match factor {
            Self::Number(q) => (q.is_negative(), q.abs().into()),
            other => (false, other),
        };
        let (mut above, mut below) = match factor {
            Self::Number(q) if !powers.is_empty() && *q.denom() < 1_000_000 && size(&q) < 40 => {
                let (above, below) = q.into_numer_denom();
                (Self::Number(above.into()), Self::Number(below.into()))
            }
            other => (other, 1.into()),
        };
        for (base, exponent) in powers.iter().rev().cloned() {
            let power = |exponent: Self| match exponent.is_one() {
                true => base.clone(),
                false => base.clone().pow(exponent),
            };
            match exponent {
                _ if base == Self::E => above = above.times(exponent.exp()),
                Self::Number(n) if n.is_negative() => below = below.times(power((-n).into())),
                _ => above = above.times(power(exponent)),
            }
        }
        let product = if below.is_one() { above } else { above / below };
        if is_negative {
            product.negated_in_front()
        } else {
            product
        }
    }

    /// The negative of a product, with its minus sign on the first factor.
    fn negated_in_front(self) -> Self {
        match self {
            Self::Binary(operator @ (Operator::Mul | Operator::Div), first, rest) => {
                Self::binary(operator, first.negated_in_front(), *rest)
            }
            Self::Number(q) => Self::Number(-q),
            other => -other,
        }
    }

    /// The lower end of a range that has none. No variable has its name, so it never has a value.
    pub fn minus_infinity() -> Self {
        -Self::variable("inf")
    }

    pub fn is_minus_infinity(&self) -> bool {
        matches!(self, Self::Neg(x) if matches!(&**x, Self::Variable(name) if name == "inf"))
    }

    pub fn is_one(&self) -> bool {
        matches!(self, Self::Number(n) if *n == 1)
    }

    /// The sum of any number of terms, in a tree of logarithmic depth.
    pub fn sum(terms: impl IntoIterator<Item = Self>) -> Self {
        let mut terms: Vec<Self> = terms.into_iter().collect();
        while terms.len() > 1 {
            let mut rest = terms.into_iter();
            let chain = || rest.by_ref().take(CHAIN).reduce(ops::Add::add);
            terms = std::iter::from_fn(chain).collect();
        }
        terms.pop().unwrap_or_else(|| 0.into())
    }
}

impl From<i32> for Expr {
    fn from(n: i32) -> Self {
        Self::Number(n.into())
    }
}

impl From<Rational> for Expr {
    fn from(value: Rational) -> Self {
        Self::Number(value)
    }
}

impl ops::Neg for Expr {
    type Output = Self;

    fn neg(self) -> Self {
        Self::Neg(Box::new(self))
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident),*) => {$(
        impl ops::$operator for Expr {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                Self::binary(Operator::$operator, self, other)
            }
        }
    )*};
}
operators!(Add add, Sub sub, Mul mul, Div div);
