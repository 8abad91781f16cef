//! `kjump fixed-points`

use super::job::Findings;
use super::options::{Games, Inputs};
use super::output::Output;
use super::plan::{Freedom, Game, Plan};
use crate::quantity::{Automaton, FixedPoint};
use crate::report::{Cell, Row, Status};
use crate::{Error, Play, Result};

/// Every fixed point of H_k (of J_k in misère play) on [0, c_{k-1}], with its slope
#[derive(clap::Args)]
#[command(after_help = "Example: kjump fixed-points -k 2 --lambda 3 --automaton")]
pub struct FixedPoints {
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    games: Games,
    /// Add the law of the tree automaton at each fixed point (normal play only)
    #[arg(long)]
    automaton: bool,
    #[command(flatten)]
    output: Output,
}

/// The indices of the automaton's p for the j in `depths`.
fn pairs(depths: std::ops::RangeInclusive<usize>) -> impl Iterator<Item = (usize, usize)> {
    depths.flat_map(|j| (0..j).map(move |i| (i, j)))
}

/// A table keeps columns for the `longest` k, whose rows may come after the header is written.
fn automaton_row(automaton: Automaton, k: usize, longest: usize) -> Row {
    let known = automaton
        .p
        .into_iter()
        .map(|(pair, p)| (pair, Cell::from(p)));
    let cells = known.chain(pairs(k + 1..=longest).map(|pair| (pair, Cell::Absent)));
    let start = Row::new().with("draw", automaton.draw);
    cells.fold(start, |row, ((i, j), p)| row.with(format!("p_{i}_{j}"), p))
}

impl FixedPoints {
    pub fn run(self) -> Result<Status> {
        if self.automaton && self.games.plays() != [Play::Normal] {
            return Err(Error::input(
                "--automaton is for normal play only: leave out --game, or --automaton",
            ));
        }
        let mut plan = Plan::for_games(&self.inputs, self.games, Freedom::Points)?;
        match self.games.plays() {
            [Play::Normal] => plan.typeset("slope", "H_k'(x)"),
            [Play::Misere] => plan.typeset("slope", "J_k'(x)"),
            _ => {}
        }
        plan.typeset("automaton_draw", r"P(\mathrm{draw})");
        let longest = plan
            .sheets
            .iter()
            .map(|sheet| sheet.subject.k)
            .max()
            .unwrap_or(0);
        plan.report(&self.output, move |job| {
            let Game { k, play } = *job.subject();
            let row = |point: FixedPoint| {
                let row = job.row().with("x", point.x).with("slope", point.slope);
                let row = row.with("centre", point.centre);
                let row = row.with("simple", point.simple.then_some(true));
                let law = point.automaton.map(|law| automaton_row(law, k, longest));
                if self.automaton {
                    row.with("automaton", law)
                } else {
                    row
                }
            };
            let answer = job
                .setting()
                .fixed_points(k, play, self.automaton, job.options())?;
            Ok(Findings::new(answer, |points| {
                points.into_iter().map(row).collect()
            }))
        })
    }
}
