//! An equation with fewer poles and multiple roots, and the same solutions.

use rug::Rational;

use crate::kernel::expr::{Expr, Function, Operator, Roots};
use crate::kernel::quantity::Scene;

/// Clearing denominators stops at this size, as each sum repeats them.
const MAX_NODES: usize = 400;

/// An expression that has the zeros of `expr` wherever that is defined, and is defined there.
pub fn same_zeros(expr: &Expr, name: &str, scene: &Scene) -> Expr {
    let core = bare(&fraction(&bare(expr)).0);
    square_free(&core, name, scene).unwrap_or(core)
}

/// Drops the powers, roots, logarithms and absolute values from a product.
fn bare(expr: &Expr) -> Expr {
    let zero = Expr::from(0);
    match expr {
        Expr::Neg(x) => bare(x),
        Expr::Call(Function::Log, x) if x.len() == 1 => x[0].clone() - Expr::from(1),
        Expr::Call(Function::Abs | Function::Sqrt, x) if x.len() == 1 => bare(&x[0]),
        Expr::Binary(operator, x, y) => match operator {
            Operator::Add | Operator::Sub if **y == zero => bare(x),
            Operator::Add | Operator::Sub if **x == zero => bare(y),
            Operator::Mul if x == y => bare(x),
            Operator::Mul => bare(x).times(bare(y)),
            Operator::Div => bare(x),
            Operator::Pow if y.rational().is_some_and(|n| n.is_positive()) => bare(x),
            _ => expr.clone(),
        },
        _ => expr.clone(),
    }
}

/// A numerator, and a denominator that is not 0 where `expr` is defined.
fn fraction(expr: &Expr) -> (Expr, Expr) {
    let whole = (expr.clone(), Expr::from(1));
    let (numerator, denominator) = match expr {
        Expr::Neg(x) => {
            let (a, b) = fraction(x);
            (-a, b)
        }
        Expr::Binary(Operator::Div, _, y) if y.is_elementary() && y.variables().is_empty() => {
            return whole;
        }
        Expr::Binary(Operator::Pow, x, y) => {
            let Some(n) = y.rational().filter(Rational::is_integer) else {
                return whole;
            };
            let (a, b) = fraction(x);
            let power = |x: Expr| {
                if x.is_one() {
                    x
                } else {
                    x.pow(n.clone().abs().into())
                }
            };
            if n.is_negative() {
                (power(b), power(a))
            } else {
                (power(a), power(b))
            }
        }
        Expr::Binary(operator, x, y) => match (operator, fraction(x), fraction(y)) {
            (Operator::Mul, (a, b), (c, d)) => (a.times(c), b.times(d)),
            (Operator::Div, (a, b), (c, d)) => (a.times(d), b.times(c)),
            (_, (a, b), (c, d)) if b == d => (Expr::binary(*operator, a, c), b),
            (_, (a, b), (c, d)) => {
                let numerator = Expr::binary(*operator, a.times(d.clone()), c.times(b.clone()));
                (numerator, b.times(d))
            }
        },
        _ => return whole,
    };
    match numerator.nodes() + denominator.nodes() <= MAX_NODES {
        true => (numerator, denominator),
        false => whole,
    }
}

/// The square-free part of a polynomial in `name` that has a multiple root.
fn square_free(expr: &Expr, name: &str, scene: &Scene) -> Option<Expr> {
    let value = |other: &str| scene.exact(&Expr::variable(other)).map(Expr::from);
    let (polynomial, _) = expr.substitute(&value).quotient_in(name)?;
    let roots = Roots::of(&polynomial)?;
    let coefficients = roots.square_free();
    let terms = coefficients.iter().rev().cloned().map(Expr::from);
    let horner = terms.reduce(|sum, c| sum.times(Expr::variable(name)) + c);
    horner.filter(|_| coefficients.len() as u64 <= polynomial.degree())
}
