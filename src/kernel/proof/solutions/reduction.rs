//! An equation with fewer poles and multiple roots, and the same solutions.

use crate::kernel::expr::{Expr, Function, Operator, Roots, Symbol, Term};
use crate::kernel::law::ARGUMENT;
use crate::kernel::proof::format::Reduction;
use crate::kernel::quantity::Scene;

/// G is not written out past this size.
const MAX_NODES: usize = 10_000;

impl Reduction {
    /// A function that has a value wherever `difference` has one, and the same zeros there. The scene
    /// has one range.
    pub fn apply(self, difference: &Expr, scene: &Scene) -> Option<Expr> {
        match self {
            Self::None => Some(difference.folded()),
            Self::Cleared => cleared(difference),
            Self::SquareFree => square_free(difference, scene).map(|(part, _)| part),
        }
    }

    /// Whether [`Self::SquareFree`] would drop a multiple root.
    pub fn has_multiple_root(difference: &Expr, scene: &Scene) -> bool {
        square_free(difference, scene).is_some_and(|(_, is_lower)| is_lower)
    }
}

fn cleared(expr: &Expr) -> Option<Expr> {
    Some(bare(&bare(&expr.folded()).fraction()?.0))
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

/// The square-free part of a polynomial in the range's variable, and whether its degree is lower.
fn square_free(expr: &Expr, scene: &Scene) -> Option<(Expr, bool)> {
    let (name, law) = (scene.ranges().next()?.0, &scene.fixed_law);
    // A value that is put in under a `diff` would change the derivative.
    let expr = Some(expr).filter(|expr| expr.derivatives().is_empty())?;
    let mut expr = expr.substitute(&|other| scene.exact(&Expr::variable(other)).map(Expr::from));
    if expr.has_arguments() && law.terms() <= MAX_NODES && law.has_total_formula() {
        expr = written_out(&expr, &law.generating_function());
    }
    let (polynomial, _) = cleared(&expr)?.quotient_in(name)?;
    let roots = Roots::of(&polynomial)?;
    let terms = roots.square_free().iter().rev().cloned().map(Expr::from);
    let horner = terms.reduce(|sum, c| sum.times(Expr::variable(name)) + c)?;
    Some((
        horner,
        roots.square_free().len() as u64 <= polynomial.degree(),
    ))
}

/// With `formula` for each G without primes.
fn written_out(expr: &Expr, formula: &Expr) -> Expr {
    match expr.map_children(&mut |child| written_out(child, formula)) {
        Expr::Term(
            Term {
                symbol: Symbol::G,
                primes: 0,
                ..
            },
            y,
        ) if y[0].nodes() * formula.nodes() <= MAX_NODES => {
            formula.substitute(&|name| (name == ARGUMENT).then(|| y[0].clone()))
        }
        other => other,
    }
}
