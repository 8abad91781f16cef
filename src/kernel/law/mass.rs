//! χ(n), the probability of n children.

use super::pgf::Pgf;
use super::probability::Probability;
use crate::kernel::arith::{Jet, Real, Shape, Signed};
use crate::kernel::{Error, Result, limits};

impl<T: Signed> Pgf<Jet<T>> {
    /// χ(n), the probability of n children. The parameters must be jets within `shape`.
    pub fn mass(&self, n: u64, like: &Jet<T>, shape: &'static Shape) -> Result<Jet<T>> {
        let zero = Probability::new(like.int(0));
        let integer = |i: u64| Jet::constant(like.base().float(i as f64));
        // start · ∏ factor(i) / (i + 1) over i < n
        let product = |start: Jet<T>, factor: &dyn Fn(u64) -> Jet<T>| {
            (0..n).fold(start, |mass, i| mass.mul(&factor(i)).div(&integer(i + 1)))
        };
        Ok(match self {
            _ if n == 0 => self.plain(&zero),
            Self::Poisson { .. } | Self::Binomial { .. } | Self::NegativeBinomial { .. }
                if n > limits::MASS =>
            {
                let limit = limits::MASS;
                return Err(Error::limit(format!(
                    "for this law, chi(n) has a limit of n = {limit}"
                )));
            }
            Self::Poisson { rate } => product(self.plain(&zero), &|_| rate.clone()),
            Self::Binomial { n: trials, .. } if n > *trials => like.int(0),
            Self::Binomial { n: trials, p } => {
                product(p.q.powi(trials - n), &|i| integer(trials - i).mul(&p.p))
            }
            Self::NegativeBinomial { r, odds } => {
                let failure = odds.div(&odds.add(&like.int(1)));
                product(self.plain(&zero), &|i| r.add(&integer(i)).mul(&failure))
            }
            Self::Polynomial(terms) => {
                let term = terms.iter().find(|(power, _)| *power == n);
                term.map_or(like.int(0), |(_, weight)| weight.clone())
            }
            Self::Mix(parts) => parts.iter().try_fold(like.int(0), |sum, (weight, part)| {
                Ok::<_, Error>(sum.add(&weight.mul(&part.mass(n, like, shape)?)))
            })?,
            Self::Formula(..) if n > limits::DERIVATIVE as u64 => {
                let limit = limits::DERIVATIVE;
                return Err(Error::limit(format!(
                    "for a pgf(...), chi(n) has a limit of n = {limit}"
                )));
            }
            Self::Formula(..) if shape.len() * (n as usize + 1) > limits::COEFFICIENTS => {
                let limit = limits::COEFFICIENTS;
                return Err(Error::limit(format!(
                    "these derivatives of chi({n}) are past the limit of {limit} Taylor coefficients"
                )));
            }
            Self::Formula(..) => {
                let shape = shape.extend(1, n as usize);
                let series = self.plain(&Probability::new(zero.p.perturbed(shape, 0)));
                product(series.derivative(shape, n as usize), &|_| like.int(1))
            }
        })
    }
}
