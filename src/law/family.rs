//! The kinds of offspring law, with their arguments as exact expressions.

use crate::expr::Expr;

/// The variable of a generating function.
pub const ARGUMENT: &str = "s";

/// Arguments are elementary: they hold no quantity of the game, and no `diff`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Family {
    Poisson(Expr),
    /// n and p.
    Binomial(Expr, Expr),
    Geometric(Expr),
    /// r and p.
    NegativeBinomial(Expr, Expr),
    Binary(Expr),
    /// Numbers of children, strictly increasing, with their weights.
    Pmf(Vec<(u64, Expr)>),
    Mix(Vec<(Expr, Family)>),
    /// An expression in [`ARGUMENT`].
    Pgf(Expr),
}
