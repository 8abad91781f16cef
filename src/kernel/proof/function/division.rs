//! The pieces into which a proof cuts a range, each with the phases that its transitions give.

use std::cmp::Ordering::{Equal, Greater, Less};
use std::sync::Arc;

use rug::Rational;

use super::piece::Piece;
use super::subject::Function;
use crate::kernel::expr::{Claim, Expr, Relation};
use crate::kernel::game::{Kind, Phase, Side, Threshold};
use crate::kernel::proof::checker::Checker;
use crate::kernel::proof::claim::Owner;
use crate::kernel::proof::draws::Phases;
use crate::kernel::proof::format::{Cut, Hints, Pieces, Reduction};
use crate::kernel::proof::goal::Examined;
use crate::kernel::proof::refusal::Refusal;
use crate::kernel::quantity::End;

/// What is asked of the two sides of a goal.
#[derive(Clone, Copy, PartialEq)]
pub enum Task {
    /// Where they are equal.
    Solve(Reduction),
    /// The supremum of the left side, or with `lowest` that of its negative.
    Extremum { lowest: bool },
}

pub struct Division<'a> {
    pub(in crate::kernel) examined: &'a Examined<'a>,
    pub(in crate::kernel) task: Task,
    transitions: Vec<Arc<Phases>>,
    cuts: Vec<Cut>,
    pieces: Vec<Piece<'a>>,
}

impl<'a> Examined<'a> {
    /// The function of which the rules for `task` speak, on the whole ranges.
    pub fn whole(&'a self, task: Task, checker: &'a Checker) -> Result<Piece<'a>, Refusal> {
        let statement = self.bounded();
        let Claim::Compare(left, Relation::Equal, right) = &statement.claim else {
            return Err(Refusal::Invalid("it has no equation".into()));
        };
        let mut function = Function::on_ranges(statement, left.clone());
        match task {
            Task::Extremum { lowest: false } => {}
            Task::Extremum { lowest: true } => function.expr = -left.clone(),
            Task::Solve(reduction) => {
                Refusal::unless(function.ends.len() == 1, "it needs exactly one range")?;
                let typed = left.clone() - right.clone();
                let reduced = reduction.apply(&typed, &statement.scene);
                function.expr = reduced
                    .ok_or_else(|| Refusal::Invalid("the reduction does not apply".into()))?;
                function.guard = (reduction != Reduction::None).then_some(typed);
            }
        }
        Ok(Piece::new(function, checker))
    }

    /// Cuts the range. A cut at a transition must be one of `transitions`, or a threshold.
    pub fn divide(
        &'a self,
        task: Task,
        checker: &'a Checker,
        (transitions, cuts): (&[Arc<Phases>], &[End]),
    ) -> Result<Division<'a>, Refusal> {
        let whole = self.whole(task, checker)?;
        let known = transitions.iter().map(|phases| whole.admit(phases));
        let known: Vec<Threshold> = known.collect::<Result<_, _>>()?;
        let written = |cut: &End| {
            let is_cut =
                |one: &Threshold| whole.is_same(cut, &End::Transition(one.transition.clone()));
            let is_plain = |expr: &Expr| !expr.has_arguments() && expr.derivatives().is_empty();
            let given = || {
                whole
                    .spelled(cut)
                    .filter(is_plain)
                    .map(|expr| Cut::At(expr.to_string()))
            };
            (known
                .iter()
                .position(is_cut)
                .map(Cut::Transition)
                .or_else(given))
            .ok_or_else(|| {
                Refusal::Invalid("a cut is neither a plain number nor a transition".into())
            })
        };
        let written: Vec<Cut> = cuts.iter().map(written).collect::<Result<_, _>>()?;
        let pieces = match whole.ends[..] {
            [] => return Err(Refusal::Invalid("it has no range".into())),
            [_] => whole.cut(
                cuts,
                &Vec::from_iter(known.iter().chain(whole.own_thresholds())),
            )?,
            _ => {
                Refusal::unless(cuts.is_empty(), "only a single range has cuts")?;
                let mut unproved = self.census().unproved.iter();
                Refusal::unless(
                    unproved.all(|r| r.owner != Owner::Range),
                    "a range may be empty",
                )?;
                vec![(*whole).clone()]
            }
        };
        Ok(Division {
            pieces: pieces
                .into_iter()
                .map(|piece| Piece::new(piece, checker))
                .collect(),
            transitions: transitions.to_vec(),
            cuts: written,
            examined: self,
            task,
        })
    }
}

impl<'a> Piece<'a> {
    /// The one transition of `phases`, if they are those of the statement's law along its range.
    fn admit(&self, phases: &Phases) -> Result<Threshold, Refusal> {
        let names = self.scene().ranges().map(|range| range.0);
        Refusal::unless(
            names.eq([&phases.family.parameter]) && self.scene().has_family(&phases.family),
            "a transition is proved for another law, or another parameter",
        )?;
        let threshold = phases.only_transition();
        threshold.ok_or_else(|| Refusal::Invalid("a proof has not exactly one transition".into()))
    }

    fn cut(&self, cuts: &[End], known: &[&Threshold]) -> Result<Vec<Function<'a>>, Refusal> {
        let [from, to] = &self.ends[0];
        let ends = [from].into_iter().chain(cuts).chain([to]);
        let (ends, mut pieces) = (
            Vec::from_iter(ends.map(|end| self.plainest(end))),
            Vec::new(),
        );
        for pair in ends.windows(2) {
            let ends = [pair[0].clone(), pair[1].clone()];
            Refusal::unless(
                self.is_at_most(&ends[0], &ends[1]),
                "the cuts are not proved to be in order",
            )?;
            let mut piece = (**self).clone();
            for threshold @ Threshold { transition, .. } in known {
                if let Some(phase) = self.phase(&ends, threshold) {
                    piece
                        .phases
                        .insert(transition.family.game(), (phase, transition.clone()));
                }
            }
            piece.ends = vec![ends];
            pieces.push(piece);
        }
        let is_limit = |piece: &Function, end| piece.is_limit(&piece.domain().face(0, end));
        let is_point =
            |piece: Option<&Function>, end| piece.is_some_and(|piece| !is_limit(piece, end));
        let is_whole = |i: usize| {
            is_point(i.checked_sub(1).map(|i| &pieces[i]), 1) || is_point(pieces.get(i), 0)
        };
        Refusal::unless(
            (0..=pieces.len()).all(is_whole),
            "a jump is a point of no piece",
        )?;
        Ok(pieces)
    }

    fn is_at_most(&self, a: &End, b: &End) -> bool {
        matches!(self.compare(a, b), Some(Less | Equal))
    }

    /// The phase that a proof gives to the piece between two ends.
    fn phase(
        &self,
        [from, to]: &[End; 2],
        Threshold {
            span, transition, ..
        }: &Threshold,
    ) -> Option<Phase> {
        let (at, number) = (&End::Transition(transition.clone()), |x: &Rational| {
            End::Given(x.clone().into())
        });
        let has_draws = match (self.compare(from, at), self.compare(to, at)) {
            (Some(Equal), Some(Equal)) => transition.kind == Kind::Jump,
            (Some(Equal | Greater), _) => transition.draws == Side::Above,
            (_, Some(Less | Equal)) => transition.draws == Side::Below,
            _ => return None,
        };
        let is_within = self.is_at_most(&number(&span.from), from)
            && span.to.iter().all(|end| self.is_at_most(to, &number(end)));
        is_within.then_some(if has_draws {
            Phase::Draws
        } else {
            Phase::NoDraws
        })
    }
}

impl<'a> Division<'a> {
    /// From left to right. There is at least one.
    pub fn pieces(&self) -> &[Piece<'a>] {
        &self.pieces
    }

    /// The highest precision that was used.
    pub fn bits(&self) -> u32 {
        (self.pieces.iter()).fold(0, |most, piece| most.max(piece.highest_bits()))
    }

    /// The keys that a certificate has for it, with these `covers` of its pieces.
    pub(in crate::kernel) fn written<N: Clone>(&self, covers: &[Vec<N>]) -> Pieces<N> {
        Pieces {
            transitions: self
                .transitions
                .iter()
                .filter_map(|phases| phases.proof())
                .collect(),
            cuts: self.cuts.clone(),
            hints: Hints {
                bits: self.bits().into(),
            },
            covers: covers.to_vec(),
        }
    }
}
