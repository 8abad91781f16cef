//! Expressions as fractions and as products, without multiplying anything out.

use rug::Rational;

use super::tree::{Expr, Function, Operator};

/// Clearing denominators stops at this size, as each sum repeats them.
const MAX_NODES: usize = 100_000;

/// A numerator and a denominator.
type Fraction = (Expr, Expr);

impl Expr {
    /// The denominator is not 0 where the expression has a value. `None` if the two are too long.
    pub fn fraction(&self) -> Option<Fraction> {
        let (numerator, denominator) = match self {
            Self::Neg(x) => x.fraction().map(|(a, b)| (-a, b))?,
            Self::Binary(Operator::Pow, x, n) => match &**n {
                Self::Number(n) if n.is_integer() => power(x.fraction()?, n),
                _ => return Some((self.copied(), 1.into())),
            },
            Self::Binary(operator, x, y) => combined(*operator, x.fraction()?, y.fraction()?),
            _ => return Some((self.copied(), 1.into())),
        };
        (numerator.nodes() + denominator.nodes() <= MAX_NODES).then_some((numerator, denominator))
    }

    /// The bases of a product with their powers, and whether it has a minus sign. A power that is not
    /// whole is not taken apart, so its base is not negative where the product has a value.
    pub fn factors(&self) -> (Vec<(&Self, Rational)>, bool) {
        let raised = |(mut factors, is_negated): (Vec<(_, Rational)>, bool), n: &Rational| {
            factors.iter_mut().for_each(|(_, power)| *power *= n);
            (factors, is_negated && n.numer().is_odd())
        };
        match self {
            Self::Neg(x) => {
                let (factors, is_negated) = x.factors();
                (factors, !is_negated)
            }
            Self::Binary(operator @ (Operator::Mul | Operator::Div), x, y) => {
                let n = if *operator == Operator::Mul { 1 } else { -1 };
                let ((first, a), (second, b)) = (x.factors(), raised(y.factors(), &n.into()));
                ([first, second].concat(), a != b)
            }
            Self::Binary(Operator::Pow, x, y) => match y.rational() {
                Some(n) if n.is_integer() => raised(x.factors(), &n),
                Some(p) => (vec![(x, p)], false),
                None => (vec![(self, 1.into())], false),
            },
            Self::Call(Function::Sqrt, x) => (vec![(&x[0], (1, 2).into())], false),
            _ => (vec![(self, 1.into())], false),
        }
    }
}

fn combined(operator: Operator, (a, b): Fraction, (c, d): Fraction) -> Fraction {
    match operator {
        Operator::Mul => (a.times(c), b.times(d)),
        Operator::Div => (a.times(d), b.times(c)),
        _ if b == d => (Expr::binary(operator, a, c), b),
        _ => {
            let numerator = Expr::binary(operator, a.times(d.copied()), c.times(b.copied()));
            (numerator, b.times(d))
        }
    }
}

fn power((a, b): Fraction, n: &Rational) -> Fraction {
    let raised = |x: Expr| match x.is_one() || *n.as_abs() == 1 {
        true => x,
        false => x.pow(n.clone().abs().into()),
    };
    match n.is_negative() {
        true => (raised(b), raised(a)),
        false => (raised(a), raised(b)),
    }
}
