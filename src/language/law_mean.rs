//! A law's mean, as an expression.

use crate::kernel::expr::Expr;
use crate::kernel::law::{Family, Law};

impl Law {
    /// The mean number of children, unless the law holds a `pgf`.
    pub(crate) fn mean_formula(&self) -> Option<Expr> {
        mean(self.family()).map(|mean| mean.folded())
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
