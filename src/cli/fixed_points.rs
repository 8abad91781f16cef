//! `kjump fixed-points`

use super::job::{Findings, Job};
use super::options::{Games, Inputs};
use super::output::{Output, finish};
use super::picture::{Outputs, fixed_values, for_tables_only};
use super::plan::{Freedom, Game, Plan};
use crate::quantity::{Automaton, FixedPoint};
use crate::report::plot::{Figure, Map};
use crate::report::{Cell, Row, Status};
use crate::{Answer, Error, Play, Result};

/// Every fixed point of H_k (of J_k in misère play) on [0, c_{k-1}], with its slope
///
/// -o FILE.svg, FILE.pdf or FILE.png gets a figure of H_k against the diagonal.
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

fn graph(job: &Job<Game>, points: Vec<FixedPoint>) -> Result<Answer<Map>> {
    let Game { k, play } = *job.subject();
    let setting = |bindings| job.question().setting(bindings);
    let values = (job.point.bindings(), fixed_values(job));
    Map::trace((k, play), values, &setting, job.options(), points)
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
        let outputs = Outputs::open(&self.output)?;
        let (draws, has_rows) = (outputs.picture.is_some(), outputs.has_rows);
        if self.automaton && !has_rows {
            return Err(for_tables_only("--automaton"));
        }
        if draws {
            Figure::check_count(plan.size)?;
        }
        let work = move |job: &Job<Game>| {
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
            let graph = draws.then(|| graph(job, answer.value.clone()));
            let mut graph = graph.transpose()?;
            let mut findings = Findings::new(answer, |points| {
                points.into_iter().filter(|_| has_rows).map(row).collect()
            });
            (findings.left).extend(graph.iter_mut().flat_map(|graph| graph.left.drain(..)));
            Ok((findings, graph.map(|graph| graph.value)))
        };
        let (mut report, mut maps) = (plan.open(&outputs.table)?, Vec::new());
        plan.fill(&mut report, work, |map| maps.extend(map))?;
        match outputs.picture {
            Some(picture) => {
                picture.finish(&Map::figure(&maps, plan.heading.law.as_ref())?, report)
            }
            None => finish(report),
        }
    }
}
