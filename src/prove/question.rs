//! From a law and its variables to a family of games with one parameter, and a range for it.

use std::cmp::Ordering;

use super::counterexample::empty_range;
use super::ends::End;
use super::{Ranges, Resolver};
use crate::arith::decimal::exact_text;
use crate::arith::{Big, Enclosure, Number};
use crate::expr::{Binding, Claim, Declaration, Expr, Name};
use crate::game::{GameFamily, Span};
use crate::law::Law;
use crate::quantity::Setting;
use crate::verify::format::Exact;
use crate::{Error, ErrorKind, Options, Play, Result};

/// A family of games, and the range of its parameter to look at.
#[derive(Clone)]
pub struct TransitionQuestion {
    pub family: GameFamily,
    pub span: Span,
    /// Where the law is valid, if that is known.
    pub(super) natural: Option<Span>,
    /// The ends of the range that the span only covers.
    pub(super) ends: Vec<End>,
}

impl TransitionQuestion {
    /// Puts the variables with values into the law. One must be left, with a range or without.
    /// `setting` evaluates the ends of that range.
    pub fn new(
        law: &Law,
        k: usize,
        play: Play,
        variables: &[Declaration],
        setting: &Setting,
    ) -> Result<Self> {
        let mut question = Self::unexamined(law, k, play, variables, setting)?;
        let Self {
            family,
            span,
            natural,
            ..
        } = &mut question;
        if !natural
            .as_ref()
            .is_some_and(|natural| natural.contains(span))
        {
            let text = (&Claim::about_law(), variables);
            // An unbounded range is examined to beyond the last valid law, if there is one.
            let last = natural.as_ref().and_then(|natural| natural.to.as_ref());
            let start = (span.to.is_none()).then(|| last.unwrap_or(&span.from).max(&span.from));
            let ranges = Ranges::examine(law, text, start, &Options::default());
            let whole = ranges.and_then(|ranges| ranges.iter().try_for_each(Ranges::require_whole));
            whole.map_err(|error| with_advice(error, family, natural.as_ref()))?;
        }
        if let Some(natural) = natural {
            *span = span.clone().within(natural);
        }
        Ok(question)
    }

    /// The same, for a range on a stretch of which the law may not be valid. A proof leaves that.
    pub fn unexamined(
        law: &Law,
        k: usize,
        play: Play,
        variables: &[Declaration],
        setting: &Setting,
    ) -> Result<Self> {
        let (typed, mut law) = (law, law.clone());
        let mut range = None;
        for variable in variables.iter().rev() {
            match variable {
                Declaration::Value(Binding { name, value }) if law.variables().contains(name) => {
                    if !value.is_elementary() || value.variables().contains(crate::law::ARGUMENT) {
                        return Err(Error::input(format!(
                            "here {name} needs a plain value, not {value}"
                        )));
                    }
                    law = law.substitute(&|other| (other == &**name).then(|| value.clone()));
                }
                Declaration::Value(_) => {}
                Declaration::Range { name, from, to } => range = range.or(Some((name, from, to))),
            }
        }
        let ranges = variables
            .iter()
            .filter(|v| matches!(v, Declaration::Range { .. }))
            .count();
        let parameter = only_variable(&law, range.map(|range| range.0), ranges)?;
        let natural = law
            .natural_range(&parameter)
            .map(|(from, to)| Span { from, to });
        let family = GameFamily {
            law,
            parameter,
            k,
            play,
        };
        let mut ends = Vec::new();
        let mut cover = |expr: &Expr, outward| {
            if let Some(exact) = setting.exact(expr) {
                return Ok(exact);
            }
            let end = End {
                is_transition: Resolver::names(typed, variables, expr, &family),
                expr: expr.clone(),
                setting: setting.clone(),
                outward,
            };
            end.cover().inspect(|_| ends.push(end))
        };
        let span = match range {
            Some((name, from, to)) => {
                check_order(name, from, to.as_ref(), setting)?;
                Span {
                    from: cover(from, Ordering::Less)?,
                    to: (to.as_ref().map(|to| cover(to, Ordering::Greater))).transpose()?,
                }
            }
            None => natural.clone().ok_or_else(|| no_range(&family))?,
        };
        check_law(&family)?;
        Ok(Self {
            family,
            span,
            natural,
            ends,
        })
    }
}

fn no_range(GameFamily { law, parameter, .. }: &GameFamily) -> Error {
    Error::input(format!(
        "the range on which {law} is valid is not evident; give one, as in `--over {parameter}=0.1..0.9`"
    ))
}

fn only_variable(law: &Law, ranged: Option<&Name>, ranges: usize) -> Result<Name> {
    let names: Vec<Name> = law.variables().into_iter().collect();
    match &names[..] {
        [name] if ranges <= 1 && ranged.is_none_or(|ranged| ranged == name) => Ok(name.clone()),
        [] => Err(Error::input(format!(
            "a transition needs a free parameter, and {law} has none: leave one variable without a value, or give it a range without a step"
        ))),
        _ => Err(Error::input(format!(
            "a transition needs exactly one free parameter, and {law} has {}: fix the others with --at",
            names.join(", ")
        ))),
    }
}

fn check_order(name: &str, from: &Expr, to: Option<&Expr>, setting: &Setting) -> Result<()> {
    let length = Vec::from_iter(to.map(|to| to.clone() - from.clone()));
    let length = setting.values(&length, &Options::default())?.value;
    match length.first().map(Number::enclosure) {
        Some(length) if length.is_nonpositive() => Err(empty_range(name)),
        Some(length) if !length.is_positive() => Err(Error::input(format!(
            "the range of `{name}` may be empty, as its ends cannot be told apart: widen it"
        ))),
        _ => Ok(()),
    }
}

/// Adds where the law is valid, if that is known.
fn with_advice(error: Error, family: &GameFamily, natural: Option<&Span>) -> Error {
    let GameFamily { law, parameter, .. } = family;
    let Some(Span { from, to }) = natural.filter(|_| error.kind() == ErrorKind::InvalidLaw) else {
        return error;
    };
    let to = to.as_ref().map_or(Exact::INFINITY.into(), exact_text);
    error.within(format_args!(
        "{law} is valid only for {parameter} between {} and {to}",
        exact_text(from)
    ))
}

/// Refuses what does not depend on the parameter.
fn check_law(family: &GameFamily) -> Result<()> {
    let GameFamily { law, parameter, .. } = family;
    let values = [(parameter.clone(), Big::unknown_at(256))];
    law.check(&values, 256)?;
    law.pgf(&values, 256)?;
    match law.is_normalised()? {
        true => Ok(()),
        false => Err(Error::input(format!(
            "the weights of {law} must add up to 1 for every {parameter}"
        ))),
    }
}
