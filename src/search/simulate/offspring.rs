//! Drawing a number of children.

use rand_distr::weighted::WeightedIndex;
use rand_distr::{Binomial, Distribution, Gamma, Poisson};
use rand_xoshiro::SplitMix64;

use crate::kernel::expr::Expr;
use crate::kernel::law::Family;
use crate::kernel::{Error, Result};

/// From this mean on, a Poisson variate exceeds every budget of nodes, so larger ones act alike.
const CROWD: f64 = 1e15;

/// A law whose parameters are rounded to doubles.
pub enum Offspring {
    Exactly(u64),
    Poisson(Poisson<f64>),
    Binomial(Binomial),
    /// Poisson with a mean that is itself drawn: the negative binomial law.
    GammaPoisson(Gamma<f64>),
    Mixture(WeightedIndex<f64>, Vec<Offspring>),
}

/// Gives each of some expressions its value.
pub type Round<'a> = &'a dyn Fn(&[Expr]) -> Result<Vec<f64>>;

impl Offspring {
    /// The sampler of a valid law.
    pub fn new(family: &Family, round: Round) -> Result<Self> {
        let value = |x: &Expr| Ok::<f64, Error>(round(std::slice::from_ref(x))?.iter().sum());
        let negative_binomial = |r: f64, p: &Expr| {
            let odds = value(&(p.clone().complement() / p.clone()))?;
            match odds {
                0.0 => Ok(Self::Exactly(0)),
                _ if !(r * odds).is_finite() => Err(out_of_range("the mean overflows")),
                _ => Ok(Self::GammaPoisson(
                    Gamma::new(r, odds).map_err(out_of_range)?,
                )),
            }
        };
        match family {
            Family::Poisson(mean) => Ok(Self::poisson(value(mean)?)),
            Family::Binomial(n, p) => Binomial::new(value(n)?.round() as u64, value(p)?)
                .map(Self::Binomial)
                .map_err(out_of_range),
            Family::Geometric(p) => negative_binomial(1.0, p),
            Family::NegativeBinomial(r, p) => negative_binomial(value(r)?, p),
            Family::Binary(t) => {
                let entries = vec![(0, t.clone().complement()), (2, t.clone())];
                Self::new(&Family::Pmf(entries), round)
            }
            Family::Pmf(entries) => {
                let part = |(n, weight): &(u64, Expr)| Ok((weight.clone(), Self::Exactly(*n)));
                Self::mixture(entries.iter().map(part), round)
            }
            Family::Mix(parts) => {
                let part = |(weight, law): &(Expr, _)| Ok((weight.clone(), Self::new(law, round)?));
                Self::mixture(parts.iter().map(part), round)
            }
            Family::Pgf(_) => Err(Error::input("a law given as `pgf(...)` cannot be sampled")
                .hint(
                    "write it with `pmf`, `mix` or a named law, or give its probabilities with the \
                     setting `law_file`",
                )),
        }
    }

    fn poisson(mean: f64) -> Self {
        // The one mean that is refused is 0.
        Poisson::new(mean.min(CROWD)).map_or(Self::Exactly(0), Self::Poisson)
    }

    fn mixture(parts: impl Iterator<Item = Result<(Expr, Self)>>, round: Round) -> Result<Self> {
        let (weights, parts): (Vec<_>, Vec<_>) = parts.collect::<Result<_>>()?;
        let choice = WeightedIndex::new(round(&weights)?).map_err(out_of_range)?;
        Ok(Self::Mixture(choice, parts))
    }

    pub fn draw(&self, random: &mut SplitMix64) -> u64 {
        match self {
            Self::Exactly(n) => *n,
            Self::Poisson(law) => law.sample(random) as u64,
            Self::Binomial(law) => law.sample(random),
            Self::GammaPoisson(mean) => Self::poisson(mean.sample(random)).draw(random),
            Self::Mixture(choice, parts) => parts[choice.sample(random)].draw(random),
        }
    }
}

fn out_of_range(cause: impl std::fmt::Display) -> Error {
    Error::limit(format!(
        "this law cannot be sampled in machine floats ({cause})"
    ))
    .hint("choose less extreme parameters")
}
