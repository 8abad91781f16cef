//! What the segments of a `draws` proof show together.

use std::sync::{Arc, OnceLock};

use super::frame::Frame;
use super::ledger::{Entry, Ledger};
use crate::kernel::arith::{Big, Jet, Real};
use crate::kernel::expr::{Grammar, Symbol, plain};
use crate::kernel::game::{
    Digits, GameFamily, Kind, LocalTransition, ProvedTransition, Side, Span, Threshold,
};
use crate::kernel::law::Law;
use crate::kernel::proof::certificate::Certificate;
use crate::kernel::proof::checker::Checker;
use crate::kernel::proof::format::{DrawsProof, Exact, Proof, Segment, SegmentRule};
use crate::kernel::proof::refusal::Refusal;
use crate::kernel::{Allowance, Budget, Cell, Precision, limits, work};

/// The precision at which the solution of a certificate's transition is sought.
const GUESS_BITS: u32 = 256;

/// Where a family of games has draws on a span, but for some gaps.
pub struct Phases {
    pub(in crate::kernel) family: GameFamily,
    pub(in crate::kernel) span: Span,
    pub(in crate::kernel) starts_with_draws: bool,
    pub(in crate::kernel) transitions: Vec<Arc<ProvedTransition>>,
    gaps: Vec<Span>,
    segments: Vec<Segment>,
    /// Whether the span holds every valid law.
    is_global: OnceLock<bool>,
}

impl Ledger<'_> {
    /// Puts the segments in order. They must lie in `span`, and agree where they meet.
    pub fn close(mut self, span: &Span) -> Result<Phases, Refusal> {
        let GameFamily { law, parameter, .. } = self.family;
        let is_only = law.variables().iter().eq([parameter]);
        Refusal::unless(is_only, "the parameter is not the law's one variable")?;
        Refusal::unless(
            law.is_normalised() == Ok(true),
            "the law's weights do not add up to 1",
        )?;
        self.entries.sort_by(|a, b| a.span.from.cmp(&b.span.from));
        let (mut gaps, mut reached, mut has_draws) = (Vec::new(), Some(span.from.clone()), None);
        for (number, entry) in (1..).zip(&self.entries) {
            let start = &entry.span.from;
            let Some(from) = reached.filter(|from| from <= start && span.contains(&entry.span))
            else {
                return Err(Refusal::Invalid(
                    "the segments overlap, or leave the range".into(),
                ));
            };
            if from < *start {
                gaps.push(Span {
                    from,
                    to: Some(start.clone()),
                });
            } else if has_draws == Some(!entry.starts_with_draws) {
                return Err(Refusal::Invalid(format!(
                    "segment {number}: it disagrees with the segment before it"
                )));
            }
            reached = entry.span.to.clone();
            has_draws = Some(entry.starts_with_draws != entry.transition.is_some());
        }
        let rest = reached.filter(|_| {
            has_draws.is_none()
                || self
                    .entries
                    .last()
                    .is_some_and(|last| last.span.to != span.to)
        });
        gaps.extend(rest.map(|from| Span {
            from,
            to: span.to.clone(),
        }));
        Ok(Phases {
            family: self.family.clone(),
            span: span.clone(),
            starts_with_draws: self
                .entries
                .first()
                .is_some_and(|first| first.starts_with_draws),
            transitions: (self.entries.iter())
                .filter_map(|entry| entry.transition.clone())
                .collect(),
            gaps,
            is_global: OnceLock::new(),
            segments: self
                .entries
                .into_iter()
                .map(|entry: Entry| entry.segment)
                .collect(),
        })
    }
}

impl Phases {
    /// Checks the proof of a certificate, on MPFR alone. `law` is its own.
    pub(in crate::kernel) fn read(
        proof: &DrawsProof,
        law: &Law,
        digits: Digits,
    ) -> Result<Self, Refusal> {
        let family = &GameFamily {
            law: law.clone(),
            parameter: Grammar::read(&proof.parameter, Grammar::variable)?,
            k: limits::jump_length(proof.k)?,
            play: proof.game,
        };
        let span = Span {
            from: proof.from.value()?,
            to: proof.to.end()?,
        };
        // What is cheap to refuse comes first.
        let checker = &Checker::new(Precision::STRICT, Budget::new(0));
        Ledger::new(family, checker).close(&span)?;
        let mut reached = Some(span.from.clone());
        for segment in &proof.segments {
            let follows = reached == Some(segment.from.value()?);
            reached = segment.to.end()?;
            Refusal::unless(follows, "the segments leave a gap, or are out of order")?;
        }
        let mut ledger = Ledger::new(family, checker);
        for (number, segment) in (1..).zip(&proof.segments) {
            let solution = || (digits == Digits::All).then(|| solution(family, &segment.rule))?;
            Refusal::step(Allowance::current(), || {
                ledger.enter(segment.clone(), solution())
            })
            .map_err(|refusal| refusal.within(format!("segment {number}")))?;
        }
        let phases = ledger.close(&span)?;
        Refusal::unless(
            phases.gaps.is_empty(),
            "the segments do not cover the range",
        )
        .map(|()| phases)
    }

    /// In increasing order. There is no other outside the gaps.
    pub fn transitions(&self) -> &[Arc<ProvedTransition>] {
        &self.transitions
    }

    /// For an unbounded span, a value beyond which its last rule shows that the law is valid.
    pub(in crate::kernel) fn valid_from(&self) -> Option<rug::Rational> {
        let last = self.segments.last()?;
        let shows = matches!(last.rule, SegmentRule::Tail {} | SegmentRule::End { .. });
        shows.then(|| Some(last.from.value().ok()? + 1))?
    }

    /// The parts of the span that no segment covers.
    pub fn gaps(&self) -> &[Span] {
        &self.gaps
    }

    /// The transition, if it is proved to be the only one wherever the law is valid.
    pub fn threshold(&self) -> Option<Threshold> {
        let GameFamily { law, parameter, .. } = &self.family;
        let Span { from, to } = &self.span;
        let is_global = || law.natural_range(parameter) == Some((from.clone(), to.clone()));
        (self.only_transition()).filter(|_| *self.is_global.get_or_init(is_global))
    }

    /// The same on the span alone, which is enough for a theorem that names the span.
    pub fn only_transition(&self) -> Option<Threshold> {
        let ([transition], []) = (&self.transitions[..], &self.gaps[..]) else {
            return None;
        };
        let (span, transition) = (self.span.clone(), transition.clone());
        let name = plain(Symbol::Threshold(self.family.play), self.family.k);
        Some(Threshold {
            name,
            span,
            transition,
        })
    }

    /// A proof for each transition. It reaches to a gap, or to the segment of the next transition.
    pub fn around_transitions(&self) -> Vec<Self> {
        let is_transition = |segment: &Segment| {
            matches!(
                segment.rule,
                SegmentRule::Continuous { .. } | SegmentRule::Jump { .. }
            )
        };
        let mut runs = Vec::new();
        for mut rest in self
            .segments
            .chunk_by(|a, b| a.to.end().ok() == b.from.end().ok())
        {
            while let Some(first) = rest.iter().position(is_transition) {
                let later = rest[first + 1..].iter().position(is_transition);
                runs.extend(rest.split_off(..later.map_or(rest.len(), |later| first + 1 + later)));
            }
        }
        let part = |(run, transition): (&[Segment], &Arc<ProvedTransition>)| {
            Some(Self {
                family: self.family.clone(),
                span: Span {
                    from: run.first()?.from.value().ok()?,
                    to: run.last()?.to.end().ok()?,
                },
                starts_with_draws: transition.draws == Side::Below,
                transitions: vec![transition.clone()],
                gaps: Vec::new(),
                segments: run.to_vec(),
                is_global: OnceLock::new(),
            })
        };
        runs.into_iter()
            .zip(&self.transitions)
            .filter_map(part)
            .collect()
    }

    pub(in crate::kernel) fn proof(&self) -> Option<Proof> {
        let GameFamily {
            law,
            parameter,
            k,
            play,
        } = &self.family;
        self.gaps.is_empty().then(|| {
            Proof::Draws(DrawsProof {
                law: law.to_string(),
                parameter: parameter.to_string(),
                k: *k as u64,
                game: *play,
                from: (&self.span.from).into(),
                to: self.span.to.as_ref().into(),
                assumptions: law.assumptions(),
                segments: self.segments.clone(),
            })
        })
    }

    /// There is one if there is no gap.
    pub fn certificate(&self) -> Option<Certificate> {
        self.proof().map(Certificate::of)
    }
}

/// Proposes the solution of a segment's transition. The ledger checks that it is that (Lemma 20).
fn solution(family: &GameFamily, rule: &SegmentRule) -> Option<LocalTransition> {
    let (kind, bracket, w) = match rule {
        SegmentRule::Continuous { bracket, .. } => (Kind::Continuous, bracket, 1.into()),
        SegmentRule::Jump { bracket, touch, .. } => (Kind::Jump, bracket, touch.value().ok()?),
        _ => return None,
    };
    let bracket = Cell::new([Exact::pair(bracket).ok()?]);
    work::borrow_jets(
        family.k + family.law.terms(),
        6,
        bracket.resolution() + GUESS_BITS,
    );
    let [t, w] = [&bracket.middle()[0], &w].map(|x| Big::around(x, GUESS_BITS));
    let frame = Precision::STRICT.with_effort(|effort| Frame::at(family.games(), &t, effort));
    let x = frame.log_x(&Jet::constant(w)).base().exp();
    let mut solution = LocalTransition::near_on(family, kind, [x, t])?;
    solution.refine(bracket.resolution() + GUESS_BITS);
    Some(solution)
}
