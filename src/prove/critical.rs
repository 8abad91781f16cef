//! The transitions of a family of laws: local solutions, or all of them with a proof.

use rug::Rational;

use super::search::Search;
use super::sweep::{Piece, Sweep};
use crate::arith::decimal::{exact_text, simplest_between};
use crate::arith::{Enclosure, Number};
use crate::expr::{Binding, Declaration, Expr, Name};
use crate::game::{GameFamily, HORIZON, Kind, LocalTransition, Side, Span};
use crate::law::Law;
use crate::quantity::Setting;
use crate::solve::{Reason, highest_bits};
use crate::verify::format::{DrawsProof, Exact, Segment, SegmentRule};
use crate::{Answer, Error, ErrorKind, Left, Options, Play, Result};

/// Ends a hopeless sweep within a few seconds.
const DEFAULT_BOXES: u64 = 50_000;
/// Brackets have at least this relative accuracy, in bits.
const BRACKET_BITS: u32 = 100;

/// A value of the parameter at which draws begin or end.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Transition {
    /// The value of the parameter.
    pub at: Number,
    /// The fixed point at which it happens.
    pub x: Number,
    /// Whether the draw probability is continuous there.
    pub kind: Kind,
    /// The side that has draws.
    pub draws: Side,
}

/// How much is proved about the transitions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// There is no other wherever the law is valid.
    Global,
    /// There is no other in the range asked for.
    Range,
    /// They are transitions, but part of the range is left.
    Partial,
    /// They solve the equations of a transition.
    Local,
}

pub struct Critical {
    pub transitions: Vec<Transition>,
    pub scope: Scope,
    /// There is one if the scope is global or the range.
    pub proof: Option<DrawsProof>,
    pub solutions: Vec<LocalTransition>,
}

/// A family of games, and the range of its parameter to look at.
#[derive(Clone, Debug)]
pub struct TransitionQuestion {
    pub family: GameFamily,
    pub span: Span,
    /// Whether the span holds every valid value.
    is_natural: bool,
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

    /// The solutions of the equations of either kind that a scan finds.
    pub fn local(&self, options: &Options) -> Answer<Critical> {
        let scan = |kind| self.family.scan(kind, &self.span);
        let (mut solutions, jumps) = rayon::join(|| scan(Kind::Continuous), || scan(Kind::Jump));
        solutions.extend(jumps);
        solutions.sort_by(|a, b| a.t().estimate().total_cmp(&b.t().estimate()));
        let stopped =
            crate::interrupt::requested().then(|| self.left(&self.span, Reason::Interrupted));
        self.answer(
            solutions,
            Scope::Local,
            None,
            Vec::from_iter(stopped),
            options,
        )
    }

    /// Every transition, with a proof that there is no other. With `all_digits` the proof's brackets
    /// are as narrow as the result.
    pub fn global(&self, options: &Options, all_digits: bool) -> Result<Answer<Critical>> {
        let Self { family, span, .. } = self;
        let search = Search::new(options, DEFAULT_BOXES);
        let wanted = if all_digits {
            Number::bits_for(options.digits) + 16
        } else {
            0
        };
        let mut sweep = Sweep::new(family, &search, wanted.max(BRACKET_BITS), options.max_bits);
        let tail = family
            .tail_start()
            .map(|start| span.from.clone().max(start.into()));
        let tail = tail.filter(|start| span.to.as_ref().is_none_or(|to| start < to));
        let horizon = || span.from.clone().max(0.into()).ceil() + HORIZON;
        let end = tail.clone().or(span.to.clone()).unwrap_or_else(horizon);
        sweep.run([span.from.clone(), end.clone()])?;

        let why = search
            .budget
            .exhausted()
            .map_or_else(|| NO_RULE.to_string(), |reason| reason.to_string());
        let piece = |[from, to]: Piece| self.left(&Span { from, to: Some(to) }, &why);
        let mut left: Vec<Left> = joined(sweep.left).into_iter().map(piece).collect();
        let segment = |([from, to], rule): (Piece, _)| Segment {
            from: (&from).into(),
            to: (&to).into(),
            rule,
        };
        let mut segments: Vec<Segment> = sweep.segments.into_iter().map(segment).collect();
        let to = Exact::from(span.to.as_ref());
        match (&tail, &span.to) {
            (Some(start), _) => segments.push(Segment {
                from: start.into(),
                to: to.clone(),
                rule: SegmentRule::Tail {},
            }),
            (None, None) => left.push(self.left(
                &Span {
                    from: end,
                    to: None,
                },
                NO_TAIL,
            )),
            (None, Some(_)) => {}
        }
        let proof = left.is_empty().then(|| DrawsProof {
            law: family.law.to_string(),
            parameter: family.parameter.to_string(),
            k: family.k as u64,
            game: family.play,
            from: (&span.from).into(),
            to,
            assumptions: family.law.assumptions(),
            segments,
        });
        let scope = match proof {
            None => Scope::Partial,
            Some(_) if self.is_natural => Scope::Global,
            Some(_) => Scope::Range,
        };
        Ok(self.answer(sweep.transitions, scope, proof, left, options))
    }

    fn answer(
        &self,
        solutions: Vec<LocalTransition>,
        scope: Scope,
        proof: Option<DrawsProof>,
        mut left: Vec<Left>,
        options: &Options,
    ) -> Answer<Critical> {
        let transitions: Vec<_> = solutions
            .iter()
            .map(|solution| self.rounded(solution.clone(), options))
            .collect();
        for Transition { at, .. } in transitions
            .iter()
            .filter(|t| !t.at.is_decided() || !t.x.is_decided())
        {
            let reason = if crate::interrupt::requested() {
                Reason::Interrupted
            } else {
                Reason::Precision
            };
            let region = vec![(self.family.parameter.to_string(), [at.lo(), at.hi()])];
            left.push(Left {
                region,
                reason: reason.to_string(),
            });
        }
        Answer {
            value: Critical {
                transitions,
                scope,
                proof,
                solutions,
            },
            left,
        }
    }

    /// Refines a solution until it has its digits.
    fn rounded(&self, mut solution: LocalTransition, options: &Options) -> Transition {
        let (needed, highest) = (Number::bits_for(options.digits), highest_bits(options));
        let mut guard = 48_u32;
        loop {
            let bits = needed.saturating_add(guard).min(highest);
            solution.refine(&self.family, bits);
            let [at, x] = [solution.t(), solution.x()]
                .map(|value| Number::new(value.clone(), options.digits));
            if (at.is_decided() && x.is_decided())
                || bits == highest
                || crate::interrupt::requested()
            {
                let (kind, draws) = (solution.kind, solution.draws);
                return Transition {
                    at: at.break_tie(),
                    x: x.break_tie(),
                    kind,
                    draws,
                };
            }
            guard = guard.saturating_mul(4);
        }
    }

    fn left(&self, span: &Span, reason: impl ToString) -> Left {
        let ends = [
            exact_text(&span.from),
            span.to.as_ref().map_or(Exact::INFINITY.into(), exact_text),
        ];
        Left {
            region: vec![(self.family.parameter.to_string(), ends)],
            reason: reason.to_string(),
        }
    }
}

const NO_RULE: &str =
    "no rule closes here: the law or a transition degenerates; --over can leave it out";
const NO_TAIL: &str = "no lemma covers this unbounded end; give a bounded range with --over";

/// Sorted pieces, with those that touch joined.
fn joined(mut pieces: Vec<Piece>) -> Vec<Piece> {
    pieces.dedup_by(|next, last| {
        let touches = next[0] == last[1];
        if touches {
            last[1] = next[1].clone();
        }
        touches
    });
    pieces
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
