//! Building trees in code.

use std::ops;

use rug::Rational;

use super::tree::{Expr, Function, Operator};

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
