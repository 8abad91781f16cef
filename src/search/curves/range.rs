//! The range that a plot runs along.

use rug::Rational;

use super::sample::{Source, off_the_axis};
use super::window::Scale;
use crate::kernel::arith::{Enclosure, Real, Signed};
use crate::kernel::expr::{Binding, Declaration, Expr, Name};
use crate::kernel::{Error, Result};
use crate::search::{Options, Question};

/// The digits at which the ends of a range are told apart, in turn.
const END_DIGITS: [u64; 2] = [24, 350];
/// log₂ of the size past which the exact decimals of a range would be too long to work with.
const END_MAGNITUDE: f64 = 33_219.5;
/// A range has at least this many bits more than the enclosures of its ends.
const END_BITS: u32 = 50;

/// The declarations before the one range, its variable, and its ends.
pub fn only_range(declarations: &[Declaration]) -> Result<(&[Declaration], &Name, [Expr; 2])> {
    let ranges = declarations.iter().enumerate();
    let mut ranges = ranges.filter_map(|(n, declaration)| match declaration {
        Declaration::Range { name, from, to } => Some((n, name, from, to)),
        Declaration::Value(_) => None,
    });
    match (ranges.next(), ranges.next()) {
        (Some((n, name, from, Some(to))), None) if !from.is_minus_infinity() => {
            Ok((&declarations[..n], name, [from.clone(), to.clone()]))
        }
        (Some((_, name, ..)), Some((_, other, ..))) => Err(Error::input(format!(
            "`{name}` and `{other}` are both ranges, and a plot runs along one"
        ))
        .hint(format!("give the other some values, as in `{name} = 1,2`"))),
        _ => Err(Error::input(
            "a plot needs a range with two finite ends, as in `lambda = 0..10`",
        )),
    }
}

/// The values of the variables, with `x` for the one that has a range.
pub fn with_value(declarations: &[Declaration], x: &Expr) -> Vec<Declaration> {
    let fixed = |declaration: &Declaration| match declaration.range() {
        Some((name, ..)) => Declaration::Value(Binding {
            name: name.clone(),
            value: x.clone(),
        }),
        None => declaration.clone(),
    };
    declarations.iter().map(fixed).collect()
}

/// Coordinates just inside the ends of a range, which may use the variables `before` it.
/// `None` means that the ends were not told apart.
pub fn inner_ends(
    source: Source,
    before: &[Declaration],
    ends: &[Expr; 2],
) -> Result<Option<[Rational; 2]>> {
    let question = Question {
        variables: before,
        ..source.question
    };
    let range = format!("`{}..{}`", ends[0].brief(), ends[1].brief());
    for digits in END_DIGITS {
        let numbers = question
            .values(ends, &Options::default().digits(digits)?)?
            .value;
        let [mut from, mut to] = [0, 1].map(|end| numbers[end].enclosure());
        if source.scales[0] == Scale::Log {
            if from.is_nonpositive() {
                return Err(off_the_axis(&ends[0].brief()));
            }
            if from.log_magnitude().abs().max(to.log_magnitude().abs()) > END_MAGNITUDE {
                return Err(Error::limit(format!(
                    "the range {range} is past the limit of 1e±10000"
                )));
            }
            [from, to] = [from, to].map(|end| Scale::Log.coordinate(&end));
        }
        let length = to.sub(&from);
        if length.is_nonpositive() {
            return Err(Error::input(format!("the range {range} has no length"))
                .hint("put its lower end first, and the upper one above it"));
        }
        if length.is_positive() && length.accuracy() > f64::from(END_BITS) {
            if length.log_magnitude().abs() > END_MAGNITUDE {
                return Err(Error::limit(format!(
                    "the length of the range {range} is past the limit of 1e±10000"
                )));
            }
            // Through the length, since an end alone may have any exponent.
            let slack = length.mul(&length.float((-f64::from(END_BITS)).exp2()));
            let inner = [from.add(&slack), to.sub(&slack)].map(|end| end.rational_ends());
            if let [Some((_, from)), Some((to, _))] = inner {
                return Ok(Some([from, to]));
            }
        }
    }
    Ok(None)
}
