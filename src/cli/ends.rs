//! The flags of `limit` and `expand`.

use super::arguments::typed;
use super::options::Inputs;
use super::output::{Output, ProofFiles};
use crate::api::Status;
use crate::kernel::Result;
use crate::kernel::game::Side;
use crate::language::settings::{count, place};
use crate::report::table::tabulate;
use crate::search::ends::Series;

#[derive(clap::Args)]
pub struct LimitFlags {
    /// Such as "lambda^k*c_k/log(lambda)" or "nd_2/(lambda - ncrit_2)"
    #[arg(value_parser = typed)]
    expression: String,
    /// The variable and the place that it tends to: inf, -inf, or an expression such as ncrit_2
    #[arg(long, value_name = "NAME=PLACE", value_parser = typed)]
    to: String,
    /// The side from which a finite place is approached
    #[arg(long, value_parser = ["above", "below"])]
    side: Option<String>,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    files: ProofFiles,
}

#[derive(clap::Args)]
pub struct ExpandFlags {
    #[command(flatten)]
    limit: LimitFlags,
    /// The number of terms
    #[arg(long, value_name = "N", value_parser = count, default_value_t = Series::TERMS)]
    terms: u64,
}

impl LimitFlags {
    /// The limit, or with a number of `terms` the expansion.
    fn answer(self, terms: Option<u64>) -> Result<Status> {
        let place = place(&self.to)?;
        let side = self.side.map(|side| {
            if side == "above" {
                Side::Above
            } else {
                Side::Below
            }
        });
        let (request, run) = self.inputs.start(self.output)?;
        let Some(terms) = terms else {
            let plan = request.limit(&self.expression, place, side)?;
            return run.report_with_proofs(tabulate::limit(&plan), &self.files);
        };
        let plan = request.expand(&self.expression, place, side, terms)?;
        run.report_with_proofs(tabulate::expand(&plan), &self.files)
    }

    pub fn run(self) -> Result<Status> {
        self.answer(None)
    }
}

impl ExpandFlags {
    pub fn run(self) -> Result<Status> {
        self.limit.answer(Some(self.terms))
    }
}
