//! `kjump eval`, also called `table`

use super::arguments::typed;
use super::job::Findings;
use super::options::Inputs;
use super::output::Output;
use super::plan::{Freedom, Plan};
use crate::expr::{Expr, Parser, brief};
use crate::report::{Row, Status};
use crate::{Error, Result};

/// The values of expressions, at a point or on a grid
#[derive(clap::Args)]
#[command(after_help = "Example: kjump eval \"c_2\" \"H_2'(c_2)\" --lambda 2.41 --digits 100")]
pub struct Eval {
    /// Such as "nl_k", "H_2''(x)" or "diff(nd_2, lambda)"
    #[arg(required = true, value_name = "EXPRESSION", value_parser = typed)]
    expressions: Vec<String>,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    output: Output,
}

/// Each expression is a key of the rows, so none may come twice.
pub fn check_distinct(texts: &[String]) -> Result<()> {
    let mut seen = std::collections::HashSet::new();
    match texts.iter().find(|text| !seen.insert(*text)) {
        Some(text) => Err(Error::input(format!(
            "`{}` is given twice: give it once",
            brief(text)
        ))),
        None => Ok(()),
    }
}

impl Eval {
    pub fn run(self) -> Result<Status> {
        let texts = self.expressions;
        check_distinct(&texts)?;
        let read = |parser: &Parser| texts.iter().map(|text| parser.expression(text)).collect();
        let plan = Plan::<Vec<Expr>>::for_expressions(&self.inputs, Freedom::Points, read)?;
        plan.report(&self.output, move |job| {
            let answer = job.setting().values(job.subject(), job.options())?;
            Ok(Findings::new(answer, |numbers| {
                let values: Row = texts.iter().cloned().zip(numbers).collect();
                vec![job.row().with("values", values)]
            }))
        })
    }
}
