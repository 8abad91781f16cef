//! `kjump solve`

use super::arguments::typed;
use super::job::Findings;
use super::options::Inputs;
use super::output::Output;
use super::plan::{Freedom, Plan};
use crate::explore::Solution;
use crate::expr::{Claim, Expr, Parser, Relation};
use crate::report::Status;
use crate::{Error, Result};

/// Every solution of an equation in a range
#[derive(clap::Args)]
#[command(after_help = "Example: kjump solve \"nl_3 = nl_2\" --lambda 1..10")]
pub struct Solve {
    /// Such as "nl_3 = nl_2" or "H_2''(x) = 0"
    #[arg(value_parser = typed)]
    equation: String,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    output: Output,
}

impl Solve {
    pub fn run(self) -> Result<Status> {
        let read = |parser: &Parser| match parser.claim(&self.equation)? {
            Claim::Compare(left, Relation::Equal, right) => Ok(vec![left, right]),
            _ => Err(Error::input(
                "solve takes one equation, as in \"nl_3 = nl_2\"; `kjump prove` takes inequalities",
            )),
        };
        let mut plan = Plan::<Vec<Expr>>::for_expressions(&self.inputs, Freedom::Ranges, read)?;
        plan.reserve_places();
        plan.report(&self.output, |job| {
            let mut found = job.problem().solve(&job.subject()[0], &job.subject()[1])?;
            if found.value.is_empty() && found.left.is_empty() {
                found.notes.push(match job.place().to_string() {
                    place if place.is_empty() => "there is no solution in the range".into(),
                    place => format!("there is no solution in the range for {place}"),
                });
            }
            let row = |Solution { at, to }| job.row_at(vec![at], to);
            Ok(Findings::explored(found, |all| {
                all.into_iter().map(row).collect()
            }))
        })
    }
}
