//! A law's generating function and mean, as expressions.

use rug::Rational;

use crate::kernel::expr::Expr;
use crate::kernel::law::{ARGUMENT, Family, Law};

impl Law {
    /// G, as an expression in [`ARGUMENT`].
    pub(crate) fn generating_function(&self) -> Expr {
        generating_function(self.family())
    }

    /// The mean number of children, unless the law holds a `pgf`.
    pub(crate) fn mean_formula(&self) -> Option<Expr> {
        mean(self.family()).map(|mean| mean.folded())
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

fn mean(family: &Family) -> Option<Expr> {
    Some(match family.clone() {
        Family::Poisson(mean) => mean,
        Family::Binomial(n, p) => n.times(p),
        Family::Geometric(p) => p.clone().complement() / p,
        Family::NegativeBinomial(r, p) => r.times(p.clone().complement()) / p,
        Family::Binary(t) => Expr::from(2) * t,
        Family::Pmf(entries) => {
            let fertile = entries.into_iter().filter(|entry| entry.0 > 0);
            Expr::sum(fertile.map(|(n, weight)| Expr::Number(n.into()).times(weight)))
        }
        Family::Mix(parts) => {
            let weighted = |(weight, part): (Expr, Family)| Some(weight.times(mean(&part)?));
            Expr::sum(
                parts
                    .into_iter()
                    .map(weighted)
                    .collect::<Option<Vec<_>>>()?,
            )
        }
        Family::Pgf(_) => return None,
    })
}
