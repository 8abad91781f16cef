//! A law's generating function, as an expression.

use rug::Rational;

use super::description::Law;
use super::family::{ARGUMENT, Family};
use crate::kernel::expr::Expr;

impl Law {
    /// G, as an expression in [`ARGUMENT`].
    pub(crate) fn generating_function(&self) -> Expr {
        generating_function(self.family())
    }

    /// Whether that formula has a value on all of [0, 1]. One that a user typed may be 0/0 at 1.
    pub(crate) fn has_total_formula(&self) -> bool {
        self.family().parts().iter().all(|part| match part {
            Family::Pgf(g) => (g.fraction()).is_some_and(|(_, denominator)| !denominator.uses_s()),
            _ => true,
        })
    }
}

fn generating_function(family: &Family) -> Expr {
    let s = || Expr::variable(ARGUMENT);
    let failure = |p: &Expr| p.clone().complement().folded();
    let geometric = |p: &Expr| p.clone() / failure(p).times(s()).complement();
    let monomial = |(n, weight): &(u64, Expr)| match n {
        0 => weight.clone(),
        1 => weight.clone().times(s()),
        _ => weight.clone().times(s().pow(Rational::from(*n).into())),
    };
    let weighted =
        |(weight, part): &(Expr, Family)| weight.clone().times(generating_function(part));
    match family {
        Family::Poisson(mean) => mean.clone().times(s() - 1.into()).exp(),
        Family::Binomial(n, p) => (failure(p) + p.clone().times(s())).pow(n.clone()),
        Family::Geometric(p) => geometric(p),
        Family::NegativeBinomial(r, p) => geometric(p).pow(r.clone()),
        Family::Binary(t) => failure(t) + monomial(&(2, t.clone())),
        Family::Pmf(entries) => Expr::sum(entries.iter().map(monomial)),
        Family::Mix(parts) => Expr::sum(parts.iter().map(weighted)),
        Family::Pgf(g) => g.clone(),
    }
}
