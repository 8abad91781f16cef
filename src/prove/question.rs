//! From a law and its variables to a family of games with one parameter, and a range for it.

use rug::Rational;

use crate::arith::decimal::{exact_text, simplest_between};
use crate::expr::{Binding, Declaration, Expr, Name};
use crate::game::{GameFamily, Span};
use crate::law::Law;
use crate::quantity::Setting;
use crate::verify::format::Exact;
use crate::{Error, ErrorKind, Options, Play, Result};

/// A family of games, and the range of its parameter to look at.
#[derive(Clone, Debug)]
pub struct TransitionQuestion {
    pub family: GameFamily,
    pub span: Span,
    /// Whether the span holds every valid value.
    pub(super) is_natural: bool,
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
        let mut law = law.clone();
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
        let span = match (range, &natural) {
            (Some((_, from, to)), _) => Span {
                from: outer_end(from, setting, -1)?,
                to: to
                    .as_ref()
                    .map(|to| outer_end(to, setting, 1))
                    .transpose()?,
            },
            (None, Some(natural)) => natural.clone(),
            (None, None) => {
                return Err(Error::input(format!(
                    "the range on which {law} is valid is not evident; give one, as in `--over {parameter}=0.1..0.9`"
                )));
            }
        };
        let family = GameFamily {
            law,
            parameter,
            k,
            play,
        };
        check_span(&family, &span, natural.as_ref())?;
        Ok(Self {
            is_natural: natural.as_ref() == Some(&span),
            family,
            span,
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

/// `end` itself if it is rational, and otherwise a decimal just beyond it in `direction`.
fn outer_end(end: &Expr, setting: &Setting, direction: i32) -> Result<Rational> {
    if let Some(value) = setting.exact(end) {
        return Ok(value);
    }
    let numbers = setting
        .values(std::slice::from_ref(end), &Options::default().digits(30)?)?
        .value;
    let ends = numbers
        .first()
        .and_then(|number| number.enclosure().rational_ends());
    let (lo, hi) =
        ends.ok_or_else(|| Error::input(format!("the end {end} of the range has no value")))?;
    let room = hi.clone() - &lo;
    Ok(match direction {
        ..0 => simplest_between(&(lo.clone() - room), &lo),
        _ => simplest_between(&hi, &(hi.clone() + room)),
    })
}

fn check_span(family: &GameFamily, span: &Span, natural: Option<&Span>) -> Result<()> {
    let GameFamily { law, parameter, .. } = family;
    if span.to.as_ref().is_some_and(|to| *to <= span.from) {
        return Err(Error::input(format!(
            "the range of {parameter} is empty: put its lower end first"
        )));
    }
    let ends_within = |limit| span.to.as_ref().is_some_and(|to| to <= limit);
    if let Some(Span { from, to }) =
        natural.filter(|n| span.from < n.from || !n.to.as_ref().is_none_or(ends_within))
    {
        let (from, to) = (
            exact_text(from),
            to.as_ref().map_or(Exact::INFINITY.into(), exact_text),
        );
        let message = format!(
            "{law} is valid only for {parameter} between {from} and {to}: keep the range within that"
        );
        return Err(Error::new(ErrorKind::InvalidLaw, message));
    }
    // One point inside gives the law's own message for whatever does not depend on the parameter.
    let inside = span
        .to
        .as_ref()
        .map_or_else(|| span.from.clone() + 1, |to| (span.from.clone() + to) / 2);
    let inside = crate::arith::Big::around(&inside, 256);
    family.try_at(&inside)?;
    law.check(&[(parameter.clone(), inside)], 256)?;
    match law.is_normalised() {
        true => Ok(()),
        false => Err(Error::input(format!(
            "the weights of {law} must add up to 1 for every {parameter}"
        ))),
    }
}
