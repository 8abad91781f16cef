//! From a law as it was written to its G at given values.

use std::sync::Arc;

use super::description::Law;
use super::family::{ARGUMENT, Family};
use super::pgf::Pgf;
use super::probability::Probability;
use super::typed::Typed;
use crate::kernel::arith::Real;
use crate::kernel::expr::{Elementary, Expr, Name, evaluate};
use crate::kernel::{Error, Result};

impl Law {
    /// G at the given values of the law's variables. It does not check that the law is valid.
    pub(crate) fn pgf<T: Real>(&self, values: &[(Name, T)], bits: u32) -> Result<Pgf<T>> {
        Pgf::new(self.family(), &Elementary { bits, values })
    }
}

impl<T: Real> Pgf<T> {
    fn new(family: &Family, scope: &Elementary<T>) -> Result<Self> {
        let value = |expr: &Expr| evaluate(expr, scope);
        // Subtracting exactly first keeps the digits of 1 - 0.999999999999999999999.
        let probability = |p: &Expr| -> Result<_> {
            let (p, q) = (value(p)?, value(&(Expr::from(1) - p.clone()).folded())?);
            Ok(Probability { p, q })
        };
        let negative_binomial = |r: &Expr, p: &Expr| -> Result<_> {
            let (r, Probability { p, q }) = (value(r)?, probability(p)?);
            Ok(Self::NegativeBinomial { r, odds: q.div(&p) })
        };
        Ok(match family {
            Family::Poisson(rate) => Self::Poisson { rate: value(rate)? },
            Family::Binomial(n, p) => Self::Binomial {
                n: trials(n)?,
                p: probability(p)?,
            },
            Family::Geometric(p) => negative_binomial(&Expr::from(1), p)?,
            Family::NegativeBinomial(r, p) => negative_binomial(r, p)?,
            Family::Binary(t) => {
                let Probability { p, q } = probability(t)?;
                Self::Polynomial(vec![(0, q), (2, p)])
            }
            Family::Pmf(weights) => {
                let terms = weights.iter().map(|(n, weight)| Ok((*n, value(weight)?)));
                Self::Polynomial(terms.collect::<Result<_>>()?)
            }
            Family::Mix(parts) => {
                let parts = parts
                    .iter()
                    .map(|(w, part)| Ok((value(w)?, Self::new(part, scope)?)));
                Self::Mix(parts.collect::<Result<_>>()?)
            }
            Family::Pgf(formula) => {
                let names = formula
                    .variables()
                    .into_iter()
                    .filter(|name| &**name != ARGUMENT);
                let values = names.map(|name| Ok((name.clone(), value(&Expr::Variable(name))?)));
                Self::Formula(
                    Arc::new(Typed::new(formula)),
                    values.collect::<Result<_>>()?,
                )
            }
        })
    }
}

fn trials(n: &Expr) -> Result<u64> {
    let whole = n.exact(&|_| None).filter(|n| n.is_integer());
    whole.and_then(|n| n.numer().to_u64()).ok_or_else(|| {
        Error::input(format!("binomial's n = {n} must be a fixed whole number"))
            .hint("set it with the setting `at`")
    })
}
