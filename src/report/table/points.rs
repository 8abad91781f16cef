//! The values of variables whose exact texts are no decimals, such as `1/3` and `c_2/2`.

use super::line::is_decimal;
use super::row::{Cell, Row};
use crate::api::{Case, Variable};
use crate::kernel::arith::exact_text;
use crate::kernel::expr::Expr;
use crate::language::parser::Values;

/// The groups whose cells are the values of variables.
pub const POINTS: [&str; 2] = ["vars", "counterexample"];

impl Variable {
    /// Whether each of its values in the `group` is sure to be a decimal.
    pub(super) fn has_decimals(&self, group: &str) -> bool {
        let is_exact = |x: &Expr| x.rational().is_some_and(|x| is_decimal(&exact_text(&x)));
        match &self.values {
            Values::List(list) => list.iter().all(|(text, _)| is_decimal(text)),
            Values::Grid {
                from,
                step,
                geometric,
                ..
            } => !geometric && is_exact(from) && is_exact(step),
            // A plot samples at its ends and at decimals.
            Values::Range { .. } => group == "vars" && self.expressions().into_iter().all(is_exact),
        }
    }
}

impl Row {
    /// Gives each of them its number, for CSV and for data frames.
    pub fn evaluate_points(&mut self, case: &Case) {
        for (key, cell) in &mut self.cells {
            if let Cell::Group(point) = cell
                && POINTS.contains(&&**key)
            {
                point.evaluate(case);
            }
        }
    }

    fn evaluate(&mut self, case: &Case) {
        // Most rows of a long table end here.
        let is_plain =
            |(_, cell): &(_, Cell)| matches!(cell, Cell::Exact(text) if is_decimal(text));
        if self.cells.iter().all(is_plain) {
            return;
        }
        let values = Vec::from_iter(self.cells.iter().filter_map(|(name, cell)| match cell {
            Cell::Exact(text) => Some((&**name, &**text)),
            _ => None,
        }));
        let number = |(n, (name, text)): (usize, &(&str, &str))| {
            let found =
                (!is_decimal(text)).then(|| case.sheet.number(case.k(), &values[..=n], name));
            Some(found?.ok()?.value)
        };
        let numbers = Vec::from_iter(values.iter().enumerate().map(number));
        for ((_, cell), number) in self.cells.iter_mut().zip(numbers) {
            if let (Cell::Exact(text), Some(number)) = (&mut *cell, number) {
                *cell = Cell::Valued(std::mem::take(text), number);
            }
        }
    }
}
