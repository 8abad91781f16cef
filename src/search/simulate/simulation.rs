//! Estimates from play, beside the certified values that they estimate.

use super::offspring::Offspring;
use super::run::Experiment;
use super::tally::Estimate;
use crate::kernel::expr::{Expr, Symbol, applied, plain};
use crate::kernel::game::GameKey;
use crate::kernel::{Error, Play, Result};
use crate::language::Number;
use crate::search::{Answer, Options, Question};

/// Enough to round a parameter to a double.
const PARAMETER_DIGITS: u64 = 20;

/// How to sample.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Sampling {
    /// The number of trees, by default 100 000.
    pub trees: u64,
    /// The same seed gives the same trees.
    pub seed: u64,
    /// Games of this many moves or more are unfinished. By default it is as many as are cheap.
    pub rounds: Option<u64>,
    /// The nodes that one tree may grow before it is abandoned, by default a million.
    pub max_nodes: u64,
}

impl Default for Sampling {
    fn default() -> Self {
        Self {
            trees: 100_000,
            seed: 0,
            rounds: None,
            max_nodes: 1_000_000,
        }
    }
}

/// What play on random trees showed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Simulation {
    /// The horizon.
    pub rounds: u64,
    /// The trees that were played on.
    pub trees: u64,
    /// Those among them that grew too large. They count as unfinished.
    pub abandoned: u64,
    /// The shares of lost, won and unfinished games, and the mean duration of those that ended.
    pub estimates: [Option<Estimate>; 4],
    /// The true values of those four, for the same horizon.
    pub certified: Vec<Number>,
}

impl Question<'_> {
    /// `sampling` must be within its limits.
    pub fn simulate(&self, (play, k): GameKey, sampling: Sampling) -> Result<Answer<Simulation>> {
        let (offspring, max_nodes) = (&offspring(self)?, sampling.max_nodes as usize);
        let experiment = Experiment {
            offspring,
            k,
            play,
            max_nodes,
        };
        let turn = || self.call.forest.lock();
        let affordable = || {
            let _turn = turn();
            experiment.affordable_rounds()
        };
        let rounds = sampling.rounds.map_or_else(affordable, |n| n as u16);
        let certified = self.values(&at_horizon(k, play, rounds), self.options)?;
        let _turn = turn();
        let tally = experiment.run(sampling.seed, sampling.trees, rounds);
        Ok(certified.map(|certified| Simulation {
            rounds: rounds.into(),
            trees: tally.trees,
            abandoned: tally.abandoned,
            estimates: tally.estimates(),
            certified,
        }))
    }
}

/// The law, checked, and with its parameters rounded.
fn offspring(question: &Question) -> Result<Offspring> {
    let options = Options::default().digits(PARAMETER_DIGITS)?;
    question.values(&[plain(Symbol::Chi, 0)], &options)?;
    let round = |parameters: &[Expr]| {
        let numbers = question.values(parameters, &options)?.value;
        let double = |(parameter, number): (&Expr, &Number)| {
            double(number).ok_or_else(|| {
                let parameter = parameter.brief();
                Error::input(format!(
                    "this law cannot be sampled, as `{parameter}` is only known as {number}"
                ))
                .hint("give it a plainer value")
            })
        };
        parameters.iter().zip(&numbers).map(double).collect()
    };
    Offspring::new(question.law.family(), &round)
}

/// A parameter, which cannot be negative, if its bounds are close enough for sampling.
fn double(number: &Number) -> Option<f64> {
    let (lo, hi): (f64, f64) = (number.lo().parse().ok()?, number.hi().parse().ok()?);
    (number.is_decided() || (hi - lo).abs() < f64::EPSILON).then_some(lo.max(0.0))
}

/// What the estimates estimate: P(lose, T < N), P(win, T < N), P(T ≥ N) and E[T | T < N].
fn at_horizon(k: usize, play: Play, rounds: u16) -> [Expr; 4] {
    let within = |symbol, n: u16| applied(symbol, k, vec![i32::from(n).into()]);
    let ended = |n| within(Symbol::Lose(play), n) + within(Symbol::Win(play), n);
    // A game that ends has T = N - 1, less one for each n < N with T < n.
    let early = Expr::sum((1..rounds).map(ended));
    let mean = match rounds {
        1 => 0.into(),
        _ => Expr::from(i32::from(rounds) - 1) - early / ended(rounds),
    };
    let [lose, win, draw] =
        [Symbol::Lose, Symbol::Win, Symbol::Draw].map(|s| within(s(play), rounds));
    [lose, win, draw, mean]
}
