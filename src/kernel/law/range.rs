//! The interval on which a law with one variable is valid.

use std::collections::BTreeSet;

use rug::Rational;

use super::conditions::Condition;
use super::description::Law;
use super::family::{ARGUMENT, Family};
use super::validity::seems_one;
use crate::kernel::expr::{Expr, Roots};

/// The most distinct conditions that are worth solving.
const CONDITIONS: usize = 256;

/// An open interval. `None` is -∞ or ∞.
type Cell<'a> = (Option<&'a Rational>, Option<&'a Rational>);

impl Law {
    /// The interior of the set of values of `name` at which the law is valid, if that is surely
    /// one interval with rational ends. An upper end of `None` is ∞.
    ///
    /// Conditions that `name` has no part in are left to [`Self::check`].
    pub(crate) fn natural_range(&self, name: &str) -> Option<(Rational, Option<Rational>)> {
        let parts = self.family().parts();
        if !parts.into_iter().all(is_set_by_conditions) {
            return None;
        }
        let (mut conditions, mut seen) = (self.conditions(), BTreeSet::new());
        conditions
            .retain(|c| !c.expr.variables().is_empty() && seen.insert((c.expr.clone(), c.strict)));
        if conditions.len() > CONDITIONS {
            return None;
        }
        let signs = conditions.into_iter().map(|c| Sign::of(c, name));
        only_interval(&signs.collect::<Option<Vec<_>>>()?)
    }
}

/// Whether nothing but its conditions restricts this part's variable.
fn is_set_by_conditions(part: &Family) -> bool {
    let is_constant = |x: &Expr| x.variables().is_empty() || x.constant_value().is_some();
    match part {
        Family::Pgf(g) => g.variables().iter().all(|name| **name == *ARGUMENT),
        Family::Binomial(n, _) => is_constant(n),
        _ => (part.total_weight()).is_none_or(|total| is_constant(&total) || seems_one(&total)),
    }
}

/// A rational condition, with the points at which its sign can change.
struct Sign {
    condition: Condition,
    roots: Vec<Roots>,
}

impl Sign {
    fn of(condition: Condition, name: &str) -> Option<Self> {
        let (numerator, denominator) = condition.expr.quotient_in(name)?;
        let factors = [numerator, denominator];
        let roots = factors.iter().filter(|p| !p.is_zero()).map(Roots::of);
        let roots = roots.collect::<Option<_>>()?;
        Some(Self { condition, roots })
    }

    /// Whether the condition holds at `x`, unless it has no exact value there.
    fn at(&self, x: &Rational) -> Option<bool> {
        let value = self.condition.expr.exact(&|_| Some(x.clone()))?;
        Some(self.condition.admits(&value))
    }

    /// Whether the condition holds, if the answer is surely the same all over `cell`.
    fn on(&self, (from, to): Cell) -> Option<bool> {
        if self.roots.iter().any(|roots| roots.any_between(from, to)) {
            return None;
        }
        self.at(&match (from.cloned(), to.cloned()) {
            (Some(from), Some(to)) => (from + to) / 2_u32,
            (Some(from), None) => from + 1_u32,
            (None, to) => to.unwrap_or_default() - 1_u32,
        })
    }
}

/// Cuts the line at all rational roots, and joins the cells on which every condition holds.
fn only_interval(signs: &[Sign]) -> Option<(Rational, Option<Rational>)> {
    let roots = signs.iter().flat_map(|sign| &sign.roots);
    let cuts: BTreeSet<Rational> = roots.flat_map(Roots::rational).collect();
    let starts = [None].into_iter().chain(cuts.iter().map(Some));
    let mut range: Option<Cell> = None;
    for cell in starts.zip(cuts.iter().map(Some).chain([None])) {
        if signs.iter().any(|sign| sign.on(cell) == Some(false)) {
            continue;
        }
        let is_sure = signs.iter().all(|sign| sign.on(cell).is_some());
        let is_valid = |x| signs.iter().all(|sign| sign.at(x) == Some(true));
        range = match range {
            _ if !is_sure => return None,
            None => Some(cell),
            Some((from, to)) if to == cell.0 && to.is_some_and(is_valid) => Some((from, cell.1)),
            Some(_) => return None,
        };
    }
    let (from, to) = range?;
    Some((from?.clone(), to.cloned()))
}
