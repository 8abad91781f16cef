//! The cases that a cancellation kept from finishing, as a few boxes.

use std::sync::Arc;

use super::case::{Leftover, Point, Sheet};
use super::variables::Variable;
use crate::kernel::expr::{Declaration, Expr, Function};
use crate::language::parser::Values;

/// Consecutive cases. A missing end is that of the sheet.
struct Gap {
    sheet: Arc<Sheet>,
    first: Option<Point>,
    last: Option<Point>,
}

#[derive(Default)]
pub struct Gaps {
    gaps: Vec<Gap>,
    /// Whether the latest case was in a gap.
    is_open: bool,
}

impl Gaps {
    /// Records that the next cases, from `first` to `last`, did not finish.
    pub fn add(&mut self, sheet: &Arc<Sheet>, first: Option<Point>, last: Option<Point>) {
        match self.gaps.last_mut() {
            Some(gap) if self.is_open && Arc::ptr_eq(&gap.sheet, sheet) => gap.last = last,
            _ => {
                let sheet = sheet.clone();
                self.gaps.push(Gap { sheet, first, last });
            }
        }
        self.is_open = true;
    }

    /// Records that the next case finished.
    pub fn close(&mut self) {
        self.is_open = false;
    }

    /// Every case that did not finish lies in one of these.
    pub fn leftovers(&self) -> Vec<Leftover> {
        self.gaps.iter().map(Gap::leftover).collect()
    }
}

impl Gap {
    fn leftover(&self) -> Leftover {
        let sheet = &self.sheet;
        let mut place = sheet.place(&Point::default());
        // Once a variable has moved, those after it have taken all their values.
        let mut has_moved = false;
        for (n, variable) in sheet.variables.iter().enumerate() {
            let ends =
                [&self.first, &self.last].map(|end| match end.as_ref()?.declarations.get(n) {
                    Some(Declaration::Value(binding)) if !has_moved => Some(&binding.value),
                    _ => None,
                });
            let [lo, hi] = bounds(variable, ends);
            has_moved |= lo != hi && !variable.is_range();
            place.region.push((variable.name.to_string(), [lo, hi]));
        }
        let reason = sheet.call.cancel.reason().unwrap_or_default().into();
        Leftover { place, reason }
    }
}

/// Bounds on the values from `first` to `last`.
fn bounds(variable: &Variable, [first, last]: [Option<&Expr>; 2]) -> [String; 2] {
    let mut values: Vec<&Expr> = match &variable.values {
        Values::Range { from, to } => {
            return [
                from.to_string(),
                to.as_ref().map_or("inf".into(), Expr::to_string),
            ];
        }
        Values::Grid { from, to, .. } => vec![first.unwrap_or(from), last.unwrap_or(to)],
        Values::List(list) => {
            let start = list.iter().position(|(_, value)| Some(value) == first);
            let end = list.iter().rposition(|(_, value)| Some(value) == last);
            let through = list.iter().take(end.map_or(list.len(), |end| end + 1));
            through
                .skip(start.unwrap_or(0))
                .map(|(_, value)| value)
                .collect()
        }
    };
    values.dedup();
    [Function::Min, Function::Max].map(|extreme| match values.as_slice() {
        [value] => value.to_string(),
        _ => Expr::Call(extreme, values.iter().copied().cloned().collect())
            .folded()
            .to_string(),
    })
}
