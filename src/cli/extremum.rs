//! `kjump maximize` and `kjump minimize`

use super::arguments::typed;
use super::job::Findings;
use super::options::Inputs;
use super::output::Output;
use super::plan::{Freedom, Plan};
use crate::Result;
use crate::explore::{self, Peak};
use crate::expr::{Expr, Parser};
use crate::report::Status;

#[derive(clap::Args)]
pub struct Extremum {
    /// Such as "nd_2 - nd_1" or "H_2(x) - x"
    #[arg(value_parser = typed)]
    expression: String,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    output: Output,
}

impl Extremum {
    pub fn run(self, lowest: bool) -> Result<Status> {
        let read = |parser: &Parser| parser.expression(&self.expression);
        let mut plan = Plan::<Expr>::for_expressions(&self.inputs, Freedom::Ranges, read)?;
        plan.reserve_places();
        plan.report(&self.output, move |job| {
            let found = job.problem().extremum(job.subject(), lowest)?;
            Ok(Findings::explored(
                found,
                |explore::Extremum { value, peaks }| {
                    let row = |Peak { at, to }| job.row_at(at, to).with("value", value.clone());
                    peaks.into_iter().map(row).collect()
                },
            ))
        })
    }
}
