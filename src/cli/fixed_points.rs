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

fn automaton_cells(draw: Cell, p: impl Iterator<Item = ((usize, usize), Cell)>) -> Row {
    let start = Row::new().with("draw", draw);
    p.fold(start, |row, ((i, j), p)| row.with(format!("p_{i}_{j}"), p))
}

fn automaton_row(Automaton { draw, p }: Automaton) -> Row {
    automaton_cells(draw.into(), p.into_iter().map(|(pair, p)| (pair, p.into())))
}

/// The cells of an automaton for jumps of `k`, which include those for shorter ones.
fn automaton_specimen(k: usize) -> Row {
    let pairs = (1..=k).flat_map(|j| (0..j).map(move |i| (i, j)));
    automaton_cells(
        Cell::any_number(),
        pairs.map(|pair| (pair, Cell::any_number())),
    )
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
        if self.automaton {
            let longest = plan.sheets.iter().map(|sheet| sheet.subject.k).max();
            plan =
                plan.with_numbers(FixedPoint::numbers_in_all(longest.unwrap_or(0), true) as u64)?;
            plan.heading
                .reserve("automaton", move || longest.map(automaton_specimen));
        }
        let mut files = plan.files();
        let outputs = Outputs::open(&self.output, &mut files)?;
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
                let law = point.automaton.map(automaton_row);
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
        let (mut report, mut maps) = (plan.open(&outputs.table, files)?, Vec::new());
        plan.fill(&mut report, work, |map| {
            maps.extend(map);
            Ok(())
        })?;
        match outputs.picture {
            Some(picture) => {
                picture.finish(&Map::figure(&maps, plan.heading.law.as_ref())?, report)
            }
            None => finish(report),
        }
    }
}
