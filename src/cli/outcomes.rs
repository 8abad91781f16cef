//! `kjump outcomes`

use super::job::Findings;
use super::options::{Games, Inputs};
use super::output::Output;
use super::plan::{Freedom, Game, Plan};
use crate::report::Status;
use crate::{Play, Result};

/// The probabilities that the first player loses, wins and draws
#[derive(clap::Args)]
#[command(after_help = "Example: kjump outcomes -k 1..3 --lambda 0.5..5:0.5")]
pub struct Outcomes {
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    games: Games,
    #[command(flatten)]
    output: Output,
}

impl Outcomes {
    pub fn run(self) -> Result<Status> {
        let mut plan = Plan::for_games(&self.inputs, self.games, Freedom::Points)?;
        for (title, letter) in [("lose", 'l'), ("win", 'w'), ("draw", 'd')] {
            let symbol = match self.games.plays() {
                [Play::Normal] => format!(r"\mathrm{{n{letter}}}_k"),
                [Play::Misere] => format!(r"\mathrm{{m{letter}}}_k"),
                _ => format!(r"P(\mathrm{{{title}}})"),
            };
            plan.typeset(title, symbol);
        }
        plan.report(&self.output, |job| {
            let Game { k, play } = *job.subject();
            let answer = job.setting().outcomes(k, play, job.options())?;
            Ok(Findings::new(answer, |outcomes| {
                let row = job.row().with("lose", outcomes.lose);
                vec![row.with("win", outcomes.win).with("draw", outcomes.draw)]
            }))
        })
    }
}
