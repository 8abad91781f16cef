//! Ranges without an end: a cover takes them up to a cut, and germs take the rest.

use rug::Rational;

use super::germs::Fate;
use super::statement::Statement;
use crate::kernel::arith::{Big, Jet, Real, Signed};
use crate::kernel::ends::Approach;
use crate::kernel::expr::{Claim, Declaration, Expr};
use crate::kernel::{Effort, MPFR_BITS, Precision, Result};

const BITS: u32 = 256;

impl Statement {
    /// The ends of its ranges that are ∞ or -∞.
    pub fn infinite_ends(&self) -> Vec<Approach> {
        let ends = self.scene.variables.iter().filter_map(Approach::ends_of);
        ends.flatten().filter(|end| end.point.is_none()).collect()
    }

    /// For each range with one infinite end, the least cut that leaves it a point, and an enclosure of that.
    pub fn least_cuts(&self, precision: Precision) -> Vec<(Expr, Big)> {
        let cut = |(place, variable): (usize, &Declaration)| {
            let cut = match variable.range()? {
                (_, from, Some(to)) if from.is_minus_infinity() => -to.clone(),
                (_, from, None) if !from.is_minus_infinity() => from.clone(),
                _ => return None,
            };
            let value = precision.with_effort(|effort| self.anywhere(&cut, place, effort));
            Some((cut, value.unwrap_or_else(|_| Big::unknown_at(BITS))))
        };
        self.scene
            .variables
            .iter()
            .enumerate()
            .filter_map(cut)
            .collect()
    }

    /// Encloses `expr` for all values of the first `count` variables.
    fn anywhere(&self, expr: &Expr, count: usize, effort: Effort) -> Result<Big> {
        let before = self.with(&Claim::about(expr.clone()), &self.scene.variables[..count])?;
        let before = before.up_to(Some(&0.into()))?;
        let unit = Vec::from_iter(before.cube().enclose(BITS).into_iter().map(Jet::constant));
        let evaluator = before.chart().evaluator(&unit, BITS, effort)?;
        Ok(evaluator.evaluate(expr)?.coefficient(0))
    }

    /// Whether just one range is unbounded, and is proved to keep a point if it is cut off at ±`cut`.
    pub fn may_be_cut(&self, cut: &Rational) -> bool {
        let is_before = |(least, value): &(Expr, Big)| match self.scene.exact(least) {
            Some(least) => least <= *cut,
            None => Big::around(cut, BITS).sub(value).is_nonnegative(),
        };
        let unbounded = self.scene.variables.iter().filter(|v| v.is_unbounded());
        unbounded.count() == 1
            && cut.is_positive()
            && self.least_cuts(Precision::STRICT).iter().all(is_before)
    }

    /// Whether germs give the claim one of these `fates` beyond ±`cut`.
    pub fn is_beyond(&self, cut: &Rational, fates: &[Fate]) -> bool {
        let fate = |end: &Approach| self.fate(&end.from(Big::around(cut, MPFR_BITS)));
        (self.infinite_ends().iter())
            .all(|end| fate(end).is_some_and(|(fate, _)| fates.contains(&fate)))
    }

    /// The statement with `cut` in place of each ∞.
    pub fn up_to(&self, cut: Option<&Rational>) -> Result<Self> {
        let Some(cut) = cut else {
            return Ok(self.clone());
        };
        let mut variables = self.scene.variables.clone();
        for variable in &mut variables {
            if let Declaration::Range { from, to, .. } = variable {
                to.get_or_insert_with(|| cut.clone().into());
                if from.is_minus_infinity() {
                    *from = (-cut.clone()).into();
                }
            }
        }
        self.with(&self.claim, &variables)
    }
}
