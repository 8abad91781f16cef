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
    /// Whether the span holds every valid value.
    pub(super) is_natural: bool,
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
        let Some((_, from, to)) = range else {
            let GameFamily { law, parameter, .. } = &family;
            let span = natural.ok_or_else(|| Error::input(format!(
                "the range on which {law} is valid is not evident; give one, as in `--over {parameter}=0.1..0.9`"
            )))?;
            check_law(&family, &span)?;
            let (is_natural, ends) = (true, Vec::new());
            return Ok(Self {
                family,
                span,
                is_natural,
                ends,
            });
        };
        let mut ends = Vec::new();
        let mut cover = |expr: &Expr, outward| {
            setting.exact(expr).map(Ok).unwrap_or_else(|| {
                ends.push(End {
                    is_transition: Resolver::names(typed, variables, expr, &family),
                    expr: expr.clone(),
                    setting: setting.clone(),
                    outward,
                });
                ends[ends.len() - 1].cover()
            })
        };
        let mut span = Span {
            from: cover(from, Ordering::Less)?,
            to: to
                .as_ref()
                .map(|to| cover(to, Ordering::Greater))
                .transpose()?,
        };
        check_order(&family.parameter, from, to.as_ref(), setting)?;
        if !natural
            .as_ref()
            .is_some_and(|natural| natural.contains(&span))
        {
            let (text, start) = (
                (&Claim::about_law(), variables),
                span.to.is_none().then_some(&span.from),
            );
            let ranges = Ranges::examine(typed, text, start, &Options::default());
            let ranges =
                ranges.and_then(|ranges| ranges.iter().try_for_each(Ranges::require_whole));
            ranges.map_err(|error| with_advice(error, &family, natural.as_ref()))?;
            if let Some(natural) = &natural {
                span = span.within(natural);
            }
        }
        check_law(&family, &span)?;
        Ok(Self {
            is_natural: natural.as_ref() == Some(&span),
            family,
            span,
            ends,
        })
    }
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
fn check_law(family: &GameFamily, span: &Span) -> Result<()> {
    let GameFamily { law, parameter, .. } = family;
    if span.to.as_ref().is_some_and(|to| *to <= span.from) {
        return Err(empty_range(parameter));
    }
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
