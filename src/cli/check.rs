//! `kjump check`

use super::arguments::typed;
use super::job::Findings;
use super::options::Inputs;
use super::output::Output;
use super::plan::{Freedom, Plan};
use crate::Result;
use crate::explore;
use crate::expr::{Claim, Parser};
use crate::report::Status;

/// Tests a claim at points, to any number of digits
#[derive(clap::Args)]
#[command(
    after_help = "Example: kjump check \"H_k(c_k) = c_k\" -k 1..10 --lambda 1..9:2 --digits 500"
)]
pub struct Check {
    /// Such as "H_k(c_k) = c_k" or "chi(0) < nl_k <= c_k"
    #[arg(value_parser = typed)]
    claim: String,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    output: Output,
}

impl Check {
    pub fn run(self) -> Result<Status> {
        let read = |parser: &Parser| parser.claim(&self.claim);
        let mut plan = Plan::<Claim>::for_expressions(&self.inputs, Freedom::Points, read)?;
        plan.reserve_counterexample();
        plan.report(&self.output, |job| {
            let (status, left) = match job.problem().check(job.subject())? {
                explore::Check::Proved => (Status::Proved, Vec::new()),
                explore::Check::Agrees => (Status::Agrees, Vec::new()),
                explore::Check::Refuted => (Status::Refuted, Vec::new()),
                explore::Check::Undecided(left) => (Status::Undecided, left),
            };
            let counterexample = (status == Status::Refuted).then(|| job.values());
            let row = job.row().with("verdict", status);
            let rows = vec![row.with("counterexample", counterexample)];
            Ok(Findings {
                rows,
                left,
                status,
                ..Findings::default()
            })
        })
    }
}
