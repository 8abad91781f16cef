//! The transitions of a family of laws: local solutions, or all of them with a proof.

use std::cmp::Ordering;

use super::TransitionQuestion;
use super::ends::End;
use super::search::Search;
use super::sweep::{Piece, Sweep};
use crate::arith::decimal::exact_text;
use crate::arith::{Enclosure, Number};
use crate::expr::{Symbol, plain};
use crate::game::{HORIZON, Kind, LocalTransition, Side, Span};
use crate::quantity::Footprint;
use crate::solve::{Reason, highest_bits};
use crate::verify::format::{DrawsProof, Exact, Segment, SegmentRule};
use crate::{Answer, Left, Options, Result};

/// Ends a hopeless sweep within a few seconds.
const DEFAULT_BOXES: u64 = 100_000;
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
    /// Those of the proof, whose range may be a little longer than the one asked for.
    pub solutions: Vec<LocalTransition>,
    /// Whether there are draws at the start of the range asked for, if there is a proof.
    pub starts_with_draws: Option<bool>,
}

impl TransitionQuestion {
    /// The solutions of the equations of either kind that a scan finds.
    pub fn local(&self, options: &Options) -> Result<Answer<Critical>> {
        let options = &Footprint::of_game(&self.family.law, self.family.k).fit(options)?;
        let scan = |kind| self.family.scan(kind, &self.span);
        let (mut solutions, jumps) = rayon::join(|| scan(Kind::Continuous), || scan(Kind::Jump));
        solutions.extend(jumps);
        solutions.sort_by(|a, b| a.t().estimate().total_cmp(&b.t().estimate()));
        let stopped =
            crate::interrupt::requested().then(|| self.left(&self.span, Reason::Interrupted));
        let left = Vec::from_iter(stopped);
        Ok(self.answer(solutions, Scope::Local, None, left, options))
    }

    /// Every transition, with a proof that there is no other. With `all_digits` the proof's brackets
    /// are as narrow as the result.
    pub fn global(&self, options: &Options, all_digits: bool) -> Result<Answer<Critical>> {
        let Self { family, span, .. } = self;
        let options = &Footprint::of_game(&family.law, family.k).fit(options)?;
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
            Some(_) if self.natural.as_ref() == Some(span) => Scope::Global,
            Some(_) => Scope::Range,
        };
        Ok(self.answer(sweep.transitions, scope, proof, left, options))
    }

    fn answer(
        &self,
        solutions: Vec<LocalTransition>,
        mut scope: Scope,
        mut proof: Option<DrawsProof>,
        mut left: Vec<Left>,
        options: &Options,
    ) -> Answer<Critical> {
        let first = proof.as_ref().and_then(|proof| proof.segments.first());
        let mut starts_with_draws = first.map(|segment| segment.rule.starts_with_draws());
        let mut transitions = Vec::new();
        for solution in &solutions {
            let beyond =
                |end: &End| Some(end.excludes(solution, &self.family)?.then_some(end.outward));
            let beyond: Option<Vec<_>> = self.ends.iter().map(beyond).collect();
            match beyond.map(|sides| sides.into_iter().flatten().next()) {
                Some(None) => transitions.push(self.rounded(solution.clone(), options)),
                Some(Some(Ordering::Less)) => {
                    starts_with_draws = starts_with_draws.and(Some(solution.draws == Side::Above));
                }
                Some(Some(_)) => {}
                None => {
                    let name = plain(Symbol::Threshold(self.family.play), self.family.k);
                    let at = Number::new(solution.t().clone(), options.digits);
                    left.push(self.left_at(&at, format!("{AT_END}, or write it as {name}")));
                    (proof, starts_with_draws) = (None, None);
                    scope = if scope == Scope::Local {
                        scope
                    } else {
                        Scope::Partial
                    };
                }
            }
        }
        for Transition { at, .. } in transitions
            .iter()
            .filter(|t| !t.at.is_decided() || !t.x.is_decided())
        {
            let reason = if crate::interrupt::requested() {
                Reason::Interrupted
            } else {
                Reason::Precision
            };
            left.push(self.left_at(at, reason));
        }
        Answer {
            value: Critical {
                transitions,
                scope,
                proof,
                solutions,
                starts_with_draws,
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
                    at: at.past_tie(),
                    x: x.past_tie(),
                    kind,
                    draws,
                };
            }
            guard = guard.saturating_mul(4);
        }
    }

    fn left_at(&self, at: &Number, reason: impl ToString) -> Left {
        Left {
            region: vec![(self.family.parameter.to_string(), [at.lo(), at.hi()])],
            reason: reason.to_string(),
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
const AT_END: &str = "a transition cannot be told from this end of the range; move the end";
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
