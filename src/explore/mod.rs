//! Questions about expressions that need no certificate: claims at points, all solutions of an
//! equation, and global extrema.
//!
//! A [`Landscape`](landscape::Landscape) is an expression on a box. The searches look at it one
//! [`Patch`](patch::Patch) at a time. If one meets a transition, the range is cut there, and the
//! search starts again on the pieces.

mod check;
mod curve;
mod extremum;
mod kinks;
mod landscape;
mod monotone;
mod patch;
mod peaks;
mod points;
mod propose;
mod reading;
mod reduce;
mod rewrite;
mod roots;
mod solutions;
mod survey;
mod ties;

pub use check::Check;
pub use peaks::{Extremum, Peak};
pub use solutions::Solution;

use crate::arith::{Big, Enclosure, Number};
use crate::expr::{Claim, Declaration, Expr, Name};
use crate::prove::{NO_POINT, Ranges};
use crate::quantity::Setting;
use crate::solve::{Budget, Reason, highest_bits};
use crate::verify::Statement;
use crate::{Error, Law, Left, Options, Play, Result, interrupt};

/// Ends a hopeless search within a few seconds.
const DEFAULT_BOXES: u64 = 1_000_000;
/// Bits beyond the digits asked for, at which a search stops even next to a tie in rounding.
const SPARE_BITS: u32 = 24;

/// A game, by its play and its k.
type GameKey = (Play, usize);

/// A law, and a value or a range for each variable.
#[derive(Clone)]
pub struct Problem<'a> {
    pub law: &'a Law,
    pub variables: Vec<Declaration>,
    /// The variables that have values. It is the source of `ncrit_k`.
    pub setting: Setting,
    pub options: &'a Options,
}

/// What a search found, and what a reader should know of it.
pub struct Explored<T> {
    pub value: T,
    pub left: Vec<Left>,
    pub notes: Vec<String>,
}

impl<T> Explored<T> {
    fn undecided(value: T, left: Vec<Left>) -> Self {
        let notes = Vec::new();
        Self { value, left, notes }
    }
}

impl Problem<'_> {
    /// The statement whose first atom is `expr`.
    fn statement(&self, expr: &Expr, variables: &[Declaration]) -> Result<Statement> {
        Statement::new(self.law, &Claim::about(expr.clone()), variables, &[])
    }

    fn ranges(&self) -> impl Iterator<Item = (&Name, &Expr, Option<&Expr>)> {
        self.variables.iter().filter_map(Declaration::range)
    }

    /// What is proved about the points at which `expr` counts. The ranges must be bounded. `None`
    /// if they may be empty: a search would then take points outside them for their own.
    fn examine(&self, expr: &Expr) -> Result<Option<Ranges>> {
        let text = (&Claim::about(expr.clone()), &self.variables[..]);
        let ranges = Ranges::examine(self.law, text, None, self.options)?;
        match ranges.filter(|ranges| ranges.is_ordered && !interrupt::requested()) {
            Some(Ranges {
                gap: Some(gap),
                undefined: None,
                ..
            }) => Err(Error::input(format!(
                "a range is empty where {gap} fails: narrow the ranges before it"
            ))),
            ranges => Ok(ranges.filter(|ranges| ranges.is_full || ranges.undefined.is_some())),
        }
    }

    /// The whole ranges, as left because no point of them is proved to count.
    fn all_left(&self, expr: &Expr) -> Vec<Left> {
        let ends = self.variables.iter().flat_map(Declaration::expressions);
        let texts = Vec::from_iter(ends.chain([expr]).cloned());
        let mut left = self.setting.point(&texts, self.options).thresholds_left();
        let side = |(name, from, to): (&Name, &Expr, Option<&Expr>)| {
            let to = to.map_or("inf".into(), Expr::to_string);
            (name.to_string(), [from.to_string(), to])
        };
        let reason = match interrupt::requested() {
            true => Reason::Interrupted.to_string(),
            false => NO_POINT.into(),
        };
        let region = self.ranges().map(side).collect();
        left.push(Left { region, reason });
        left
    }

    fn budget(&self) -> Budget {
        Budget::from_options(self.options, DEFAULT_BOXES)
    }

    fn highest_bits(&self) -> u32 {
        highest_bits(self.options)
    }

    /// The accuracy at which an enclosure is sure to give its digits.
    fn sharp_bits(&self) -> u32 {
        Number::bits_for(self.options.digits) + SPARE_BITS
    }

    fn is_sharp(&self, x: &Big) -> bool {
        x.accuracy() >= f64::from(self.sharp_bits())
    }

    fn number(&self, x: &Big) -> Number {
        Number::new(x.clone(), self.options.digits).past_tie()
    }

    /// The box with these enclosures of the variables that have ranges.
    fn left(&self, sides: &[Big], reason: impl ToString) -> Left {
        let side = |((name, ..), x): ((&Name, _, _), &Big)| {
            let x = self.number(x);
            (name.to_string(), [x.lo(), x.hi()])
        };
        Left {
            region: self.ranges().zip(sides).map(side).collect(),
            reason: reason.to_string(),
        }
    }
}
