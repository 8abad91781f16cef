//! The values of one variable, once those before it are fixed. Grids are exact and lazy.

use std::cmp::Ordering;

use rug::{Integer, Rational};

use super::case::{Point, Sheet};
use super::variables::Variable;
use crate::kernel::arith::{Big, Signed, exact_text};
use crate::kernel::expr::{Binding, Declaration, Expr, Function};
use crate::kernel::{Error, Result};
use crate::language::parser::Values;
use crate::limits;
use crate::search::Options;

/// The digits at which a grid that is not rational is counted, in turn.
const COUNTING_DIGITS: [u64; 2] = [20, 300];
/// A point of a geometric grid that takes more bits than this to write stays a power.
const POINT_BITS: u64 = 4096;
/// One that takes more characters than this is shown as a power.
const POINT_LENGTH: usize = 30;

pub struct Axis<'a> {
    variable: &'a Variable,
    pub len: u64,
    /// A grid's start and step, as numbers where they are rational.
    grid: Option<Grid>,
}

struct Grid {
    from: Expr,
    step: Expr,
    geometric: bool,
}

pub fn too_many_rows() -> Error {
    Error::limit(format!(
        "the table is past the limit of {} rows",
        limits::ROWS
    ))
    .hint("take a longer step or a shorter range")
}

/// `from` + `index` · `step`, if machine words suffice, as they do for most grids.
fn short_sum(from: &Rational, step: &Rational, index: u64) -> Option<Rational> {
    let words = |x: &Rational| Some((i128::from(x.numer().to_i32()?), x.denom().to_i32()?));
    let ((a, b), (c, d)) = (words(from)?, words(step)?);
    let top = a * i128::from(d) + c * i128::from(b) * i128::from(index);
    Some((i64::try_from(top).ok()?, i64::from(b) * i64::from(d)).into())
}

impl Grid {
    fn formula(&self, index: u64) -> Expr {
        let (from, step) = (self.from.clone(), self.step.clone());
        let count = Expr::from(Rational::from(index));
        match (index, self.geometric) {
            (0, _) => from,
            (1, true) => from.times(step),
            (_, true) => from.times(step.pow(count)),
            _ if from == 0.into() => count.times(step),
            _ => from + count.times(step),
        }
    }

    /// A point and its exact text.
    fn point(&self, index: u64) -> (Expr, String) {
        let (Expr::Number(from), Expr::Number(step)) = (&self.from, &self.step) else {
            let formula = self.formula(index);
            return (formula.clone(), formula.to_string());
        };
        if !self.geometric {
            let value = short_sum(from, step, index).unwrap_or_else(|| step.clone() * index + from);
            let text = exact_text(&value);
            return (value.into(), text);
        }
        let formula = self.formula(index);
        let bits = step
            .numer()
            .significant_bits()
            .max(step.denom().significant_bits());
        let is_small = index * u64::from(bits) <= POINT_BITS;
        let value = is_small.then(|| formula.rational()).flatten();
        let text = value
            .as_ref()
            .map(exact_text)
            .filter(|t| t.len() <= POINT_LENGTH);
        let text = text.unwrap_or_else(|| formula.to_string());
        (value.map_or(formula, Expr::from), text)
    }

    /// The real number of steps from the start to `to`.
    fn steps_to(&self, to: &Expr) -> Expr {
        let (from, to, step) = (self.from.clone(), to.clone(), self.step.clone());
        let log = |x| Expr::Call(Function::Log, vec![x]);
        match self.geometric {
            true => log(to / from) / log(step),
            false => (to - from) / step,
        }
    }

    fn check(&self, to: &Expr) -> Result<()> {
        let sign = |x: Expr| x.constant_value().map(|x| x.cmp0());
        let is_not_positive = |x: Expr| sign(x).is_some_and(Ordering::is_le);
        let (from, step) = (self.from.clone(), self.step.clone());
        Err(Error::input(match self.geometric {
            false if step == 0.into() => "a grid's step must not be 0",
            true if step.is_one() || is_not_positive(step) => {
                "a grid's ratio must be positive, and not 1"
            }
            true if is_not_positive(from * to.clone()) => {
                "a grid with a ratio needs ends of one sign, and not 0, as in `1e-9..1:*10`"
            }
            _ => return Ok(()),
        }))
    }

    /// The index of the last point that is not past `to`. It is negative if there is none.
    fn last(&self, to: &Expr, sheet: &Sheet, point: &Point) -> Result<Integer> {
        let floor = |x: Rational| x.floor().into_numer_denom().0;
        let steps = self.steps_to(to);
        if let Some(steps) = steps.constant_value() {
            return Ok(floor(steps));
        }
        for digits in COUNTING_DIGITS {
            let options = Options::default().digits(digits)?;
            let answer = sheet
                .question(point)
                .values(std::slice::from_ref(&steps), &options)?;
            let Some(steps) = answer.value.first().map(|number| number.enclosure()) else {
                break;
            };
            // Clamped, since the exact form of a number like 1e100000000 is itself too large.
            let bound = Big::around(2 * limits::ROWS, 64);
            let steps = steps.min(&bound).max(&Big::around(-2, 64));
            let Some((lo, hi)) = steps.rational_ends() else {
                continue;
            };
            let (lo, hi) = (floor(lo), floor(hi));
            let is_end =
                |index| (self.formula(index) - to.clone()).constant_value() == Some(0.into());
            if lo == hi || (hi == lo + 1 && hi.to_u64().is_some_and(is_end)) {
                return Ok(hi);
            }
        }
        Err(
            Error::input("cannot tell which is the last point of the grid")
                .hint(format!("move its end `{}` off the grid", to.brief())),
        )
    }
}

impl<'a> Axis<'a> {
    /// `point` fixes the variables before this one.
    pub fn new(variable: &'a Variable, sheet: &Sheet, point: &Point) -> Result<Self> {
        let (len, grid) = match &variable.values {
            Values::List(list) => (list.len() as u64, None),
            Values::Range { .. } => (1, None),
            Values::Grid {
                from,
                to,
                step,
                geometric,
            } => {
                let exact = |bound: &Expr| {
                    sheet
                        .question(point)
                        .exact(bound)
                        .map_or_else(|| bound.clone(), Expr::from)
                };
                let [from, to, step] = [from, to, step].map(exact);
                let geometric = *geometric;
                let grid = Grid {
                    from,
                    step,
                    geometric,
                };
                let last = grid.check(&to).and_then(|()| grid.last(&to, sheet, point));
                let last = last.map_err(|error| error.within(&variable.name))?;
                if last >= limits::ROWS {
                    return Err(too_many_rows());
                }
                (last.to_u64().map_or(0, |last| last + 1), Some(grid))
            }
        };
        Ok(Self {
            variable,
            len,
            grid,
        })
    }

    /// The variable at `index`, and the exact text of its value unless it is a range.
    pub fn at(&self, index: u64) -> Option<(Declaration, Option<String>)> {
        let name = self.variable.name.clone();
        let (value, text) = match &self.variable.values {
            _ if index >= self.len => return None,
            Values::Range { from, to } => {
                let (from, to) = (from.clone(), to.clone());
                return Some((Declaration::Range { name, from, to }, None));
            }
            Values::List(list) => list
                .get(index as usize)
                .map(|(t, v)| (v.clone(), t.clone()))?,
            Values::Grid { .. } => self.grid.as_ref()?.point(index),
        };
        Some((Declaration::Value(Binding { name, value }), Some(text)))
    }
}
