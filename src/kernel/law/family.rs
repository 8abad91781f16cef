//! The kinds of offspring law, with their arguments as exact expressions.

use crate::kernel::expr::Expr;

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

impl Family {
    /// The law that has this name and these arguments, unless it is a `pmf`, a `mix` or a `pgf`.
    pub fn named(name: &str, arguments: &[Expr]) -> Option<Self> {
        Some(match (name, arguments) {
            ("poisson", [mean]) => Self::Poisson(mean.clone()),
            ("binomial", [n, p]) => Self::Binomial(n.clone(), p.clone()),
            ("geometric", [p]) => Self::Geometric(p.clone()),
            ("negbinomial", [r, p]) => Self::NegativeBinomial(r.clone(), p.clone()),
            ("binary", [t]) => Self::Binary(t.clone()),
            _ => return None,
        })
    }
}
