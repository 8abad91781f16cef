//! `kjump duration`

use super::arguments::count;
use super::job::Findings;
use super::options::{Games, Inputs};
use super::output::Output;
use super::plan::{Freedom, Game, Plan};
use crate::report::Status;
use crate::{Result, limits};

/// How long the game lasts: the mean, the variance and the law of the number of moves T
///
/// The winner hurries and the loser stalls. `ends` is P(T < ∞), and the mean and the variance are
/// given that the game ends.
#[derive(clap::Args)]
#[command(after_help = "Example: kjump duration -k 2 --lambda 2 --rounds 20")]
pub struct Duration {
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    games: Games,
    /// Add P(T = 0), ..., P(T = N - 1), not conditioned
    #[arg(long, value_name = "N", value_parser = count)]
    rounds: Option<u64>,
    #[command(flatten)]
    output: Output,
}

const LEGEND: &str = "slope is H'(ℓ) at the least fixed point, and centre_slope is F'(c); \
                      without draws, H'(ℓ) ≤ F'(c)²";
const FINITE: &str = "the mean and the variance are finite because H'(ℓ) < 1";
const PERHAPS_INFINITE: &str =
    "where H'(ℓ) < 1 is not proved, the mean may be infinite, as it is at H'(ℓ) = 1";

impl Duration {
    pub fn run(self) -> Result<Status> {
        let plan = Plan::for_games(&self.inputs, self.games, Freedom::Points)?;
        let mut plan = plan.with_numbers(self.rounds.unwrap_or(0).min(limits::ROUNDS))?;
        plan.typeset("ends", r"P(T < \infty)");
        plan.typeset("mean", r"E[T \mid T < \infty]");
        plan.typeset("variance", r"\mathrm{Var}[T \mid T < \infty]");
        plan.typeset("slope", r"H'(\ell)");
        plan.typeset("centre_slope", "F'(c)");
        let rounds = self.rounds;
        plan.report(&self.output, move |job| {
            let Game { k, play } = *job.subject();
            let answer = (job.setting()).duration(k, play, rounds.unwrap_or(0), job.options())?;
            let why = if answer.value.finite {
                FINITE
            } else {
                PERHAPS_INFINITE
            };
            let findings = Findings::new(answer, |duration| {
                let row = job.row().with("ends", duration.ends);
                let row = row
                    .with("mean", duration.mean)
                    .with("variance", duration.variance);
                let row = row
                    .with("slope", duration.slope)
                    .with("centre_slope", duration.centre_slope);
                vec![match rounds {
                    Some(_) => row.with("distribution", duration.distribution),
                    None => row,
                }]
            });
            let notes = vec![LEGEND.into(), why.into()];
            Ok(Findings { notes, ..findings })
        })
    }
}
