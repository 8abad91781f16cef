//! What every search starts from.

use rug::Rational;

use super::answer::{Answer, Left};
use super::call::Call;
use super::options::Options;
use crate::kernel::Result;
use crate::kernel::arith::Big;
use crate::kernel::expr::{Claim, Declaration, Expr, Name, POWER_BITS};
use crate::kernel::game::Threshold;
use crate::kernel::law::Law;
use crate::kernel::proof::claim::Statement;
use crate::kernel::quantity::Scene;
use crate::language::Number;

/// A law, and a value or a range for each variable.
#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub call: &'a Call,
    pub law: &'a Law,
    pub variables: &'a [Declaration],
    pub options: &'a Options,
}

impl<'a> Question<'a> {
    /// The variables that have a range, with its ends.
    pub fn ranges(&self) -> impl Iterator<Item = (&'a Name, &'a Expr, Option<&'a Expr>)> + use<'a> {
        self.variables.iter().filter_map(Declaration::range)
    }

    /// The value of `expr`, if exact arithmetic gives it.
    pub fn exact(&self, expr: &Expr) -> Option<Rational> {
        Scene::new(self.law, self.variables, Vec::new(), []).exact(expr)
    }

    fn thresholds<'b>(
        &'b self,
        expressions: impl IntoIterator<Item = &'b Expr>,
    ) -> Result<Answer<Vec<Threshold>>> {
        let proofs =
            (self.call).thresholds((self.law, self.variables), expressions, self.options)?;
        Ok(proofs.map(|all| all.iter().filter_map(|one| one.threshold()).collect()))
    }

    /// The scene in which to evaluate `expressions`. What is left is left of its thresholds.
    pub fn scene(&self, expressions: &[Expr]) -> Result<Answer<Scene>> {
        self.scene_within(POWER_BITS, expressions)
    }

    /// The same, as in [`Scene::within`].
    pub fn scene_within(&self, power_bits: u64, expressions: &[Expr]) -> Result<Answer<Scene>> {
        let (law, variables, all) = (self.law, self.variables, &mut expressions.iter());
        let scene = |thresholds| Scene::within(power_bits, law, variables, thresholds, all);
        Ok(self.thresholds(expressions)?.map(scene))
    }

    /// The same for a claim.
    pub fn statement(&self, claim: &Claim) -> Result<Answer<Statement>> {
        let Answer { value, left, .. } = self.thresholds(claim.sides())?;
        Ok(Answer::new(
            Statement::new(self.law, claim, self.variables, value)?,
            left,
        ))
    }

    /// The box with these enclosures of the variables that have ranges.
    pub fn left(&self, sides: &[Big], digits: usize, reason: impl ToString) -> Left {
        let bounds = sides
            .iter()
            .map(|x| Number::new(x.clone(), digits).bounds());
        Left::on(self.ranges().map(|range| &**range.0).zip(bounds), reason)
    }
}
