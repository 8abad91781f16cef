//! The kernel's goal for a question that may use every digit of its thresholds.

use super::answer::{Answer, Left};
use super::claims::NO_POINT;
use super::question::Question;
use crate::kernel::expr::{Claim, Expr};
use crate::kernel::game::Digits;
use crate::kernel::proof::Goal;
use crate::kernel::proof::claim::Statement;
use crate::kernel::{Reason, Result, cancel};

impl Question<'_> {
    /// The equation of a question as the kernel has it, or else what is left of its thresholds.
    pub fn goal(&self, equation: &Claim) -> Result<Result<Goal, Vec<Left>>> {
        Statement::new(self.law, equation, self.variables, Vec::new())?;
        let Answer {
            value, mut left, ..
        } = (self.call).thresholds((self.law, self.variables), equation.sides(), self.options)?;
        if !left.is_empty() {
            left.push(self.all_left(NO_POINT));
            return Ok(Err(left));
        }
        Goal::new(self.law, equation, self.variables, (&value, Digits::All)).map(Ok)
    }

    /// The whole ranges, as left.
    pub fn all_left(&self, reason: impl ToString) -> Left {
        let ends = |from: &Expr, to: Option<&Expr>| {
            [from.to_string(), to.map_or("inf".into(), Expr::to_string)]
        };
        let sides = self
            .ranges()
            .map(|(name, from, to)| (&**name, ends(from, to)));
        match cancel::requested() {
            true => Left::on(sides, Reason::Interrupted),
            false => Left::on(sides, reason),
        }
    }
}
