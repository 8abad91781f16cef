//! The flags of `limit` and `expand`.

use super::arguments::{count, typed};
use super::options::Inputs;
use super::output::Output;
use crate::api::Status;
use crate::kernel::expr::brief;
use crate::kernel::game::Side;
use crate::kernel::{Error, Result};
use crate::report::table::{Format, tabulate};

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
    /// Write the proofs to FILE, for `kjump verify`
    #[arg(long, value_name = "FILE", value_parser = typed)]
    certificate: Option<String>,
}

#[derive(clap::Args)]
pub struct ExpandFlags {
    #[command(flatten)]
    limit: LimitFlags,
    /// The number of terms
    #[arg(long, value_name = "N", value_parser = count, default_value_t = 3)]
    terms: u64,
}

impl LimitFlags {
    /// The limit, or with a number of `terms` the expansion.
    fn answer(self, terms: Option<u64>) -> Result<Status> {
        let place = self.to.split_once('=').ok_or_else(|| {
            let message = format!("`{}` names no variable and place", brief(&self.to));
            Error::input(message).hint("write it as in `--to lambda=inf`")
        })?;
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
            return run.report_with_proofs(tabulate::limit(&plan), self.certificate);
        };
        let plan = request.expand(&self.expression, place, side, terms)?;
        let is_json = matches!(run.output.style()?.format, Format::Json);
        run.report_with_proofs(tabulate::expand(&plan, is_json), self.certificate)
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
