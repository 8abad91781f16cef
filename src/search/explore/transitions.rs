//! Cuts a range at the transitions of a game, so that each piece has draws throughout or nowhere.

use std::cmp::Ordering::{Equal, Greater, Less};
use std::collections::BTreeSet;
use std::sync::Arc;

use rug::Rational;

use super::terrain::{Flow, Stop, Terrain};
use crate::kernel::Result;
use crate::kernel::arith::simplest_between;
use crate::kernel::game::{GameFamily, GameKey, Kind, Side, Span, Threshold};
use crate::kernel::proof::draws::{DrawsStatement, Phases};
use crate::kernel::proof::function::{Piece, Task, with_room};
use crate::kernel::proof::{Examined, Refusal};
use crate::kernel::quantity::End;
use crate::search::Question;
use crate::search::draws::find_phases;

/// The cuts of a single range so far, and the proofs of its transitions.
struct Landmarks<'a> {
    question: &'a Question<'a>,
    whole: Piece<'a>,
    cuts: Vec<End>,
    transitions: Vec<Arc<Phases>>,
}

impl Question<'_> {
    /// Runs `search` on the pieces of the ranges. Whenever it meets a transition, they are cut there,
    /// and it starts again. `exact` are values that it is to meet exactly.
    pub(super) fn across_transitions<U>(
        &self,
        (examined, task): (&Examined, Task),
        exact: &[Rational],
        search: impl Fn(&Terrain) -> Flow<U>,
    ) -> Result<Result<U, Refusal>> {
        let (checker, mut explored) = (&self.checker(), BTreeSet::new());
        let mut landmarks = match examined.whole(task, checker) {
            Ok(whole) => Landmarks {
                question: self,
                whole,
                cuts: Vec::new(),
                transitions: Vec::new(),
            },
            Err(refusal) => return Ok(Err(refusal)),
        };
        if landmarks.whole.ends().len() == 1 && !landmarks.whole.is_own_coordinate(0) {
            for value in exact.iter().chain([&Rational::new()]) {
                landmarks.add(End::Given(value.clone().into()));
            }
        }
        // A range that reaches to infinity almost always holds the transitions.
        for &game in examined
            .bounded()
            .games
            .keys()
            .filter(|_| examined.is_cut() && landmarks.whole.ends().len() == 1)
            .collect::<Vec<_>>()
        {
            explored.insert(game);
            landmarks.explore(game);
        }
        loop {
            let division = match examined.divide(
                task,
                checker,
                (&landmarks.transitions, &landmarks.all_cuts()),
            ) {
                Ok(division) => division,
                Err(refusal) => return Ok(Err(refusal)),
            };
            let game = match search(&Terrain {
                question: self,
                division,
                explored: &explored,
            }) {
                Ok(found) => return Ok(Ok(found)),
                Err(Stop::Error(error)) => return Err(error),
                Err(Stop::Transition(game)) => game,
            };
            explored.insert(game);
            landmarks.explore(game);
        }
    }
}

impl Landmarks<'_> {
    /// Cuts at `at`, if it is proved to lie strictly inside a piece. False if it cannot be told from an end.
    fn add(&mut self, at: End) -> bool {
        let [from, to] = &self.whole.ends()[0];
        let ends = [from].into_iter().chain(&self.cuts).chain([to]);
        let sides = Vec::from_iter(ends.map(|end| self.whole.compare(end, &at)));
        if let Some(i) = sides
            .windows(2)
            .position(|pair| pair == [Some(Less), Some(Greater)])
        {
            self.cuts.insert(i, at);
        }
        !sides.contains(&None)
    }

    /// A jump at an end of the range is a piece of its own, if the rest sees it from the side without draws.
    fn all_cuts(&self) -> Vec<End> {
        let [[from, to]] = self.whole.ends() else {
            return Vec::new();
        };
        let jump = |end: &End, draws: Side| {
            let is_limit =
                matches!(end, End::Transition(at) if at.kind == Kind::Jump && at.draws == draws);
            (is_limit && self.whole.compare(from, to) != Some(Equal)).then(|| end.clone())
        };
        let cuts = jump(from, Side::Below)
            .into_iter()
            .chain(self.cuts.iter().cloned());
        cuts.chain(jump(to, Side::Above)).collect()
    }

    /// Cuts at the transitions of `game` that can be proved, and at the ends of what their proofs cover.
    /// Without them the search can still close in on a transition, only more slowly.
    fn explore(&mut self, game: GameKey) {
        let is_own = |threshold: &&Threshold| threshold.transition().family.game() == game;
        let mut thresholds = Vec::from_iter(self.whole.own_thresholds().filter(is_own).cloned());
        for phases in thresholds
            .is_empty()
            .then(|| self.prove(game))
            .flatten()
            .unwrap_or_default()
        {
            thresholds.extend(phases.only_transition());
            self.transitions.push(Arc::new(phases));
        }
        for threshold in thresholds {
            let (Span { from, to }, at) = (
                threshold.span(),
                End::Transition(threshold.transition().clone()),
            );
            let beside = if self.add(at.clone()) {
                None
            } else {
                self.beside(&at)
            };
            for end in [from].into_iter().chain(to).chain(beside.iter().flatten()) {
                self.add(End::Given(end.clone().into()));
            }
        }
    }

    /// Numbers just below and just above a transition.
    fn beside(&self, at: &End) -> Option<[Rational; 2]> {
        let (lo, hi) = self
            .whole
            .enclose(at, self.question.sharp_bits() + 32)
            .ok()?
            .rational_ends()?;
        let room = (hi.clone() - &lo) * 16_u32;
        Some(with_room([lo - &room, hi + room]))
    }

    fn prove(&self, game: GameKey) -> Option<Vec<Phases>> {
        let (family, span) = self.widened(game)?;
        let options = self.question.options.digits(15).ok()?;
        Some(
            find_phases(&family, &span, &options, false)
                .ok()?
                .value
                .around_transitions(),
        )
    }

    /// The family of `game`, and a little more than the range, so that a transition at its end is an
    /// ordinary one.
    fn widened(&self, game: GameKey) -> Option<(GameFamily, Span)> {
        let scene = self.whole.scene();
        let values = Vec::from_iter(
            scene
                .variables
                .iter()
                .filter(|v| v.binding().is_some())
                .cloned(),
        );
        let Ok(natural) = DrawsStatement::new(&scene.law, &values, Vec::new(), game) else {
            let thresholds = scene.thresholds.clone();
            let statement =
                DrawsStatement::new(&scene.law, &scene.variables, thresholds, game).ok()?;
            return Some((statement.family().clone(), statement.span().clone()));
        };
        let (family, mut span) = (natural.family().clone(), natural.span().clone());
        let (from, to) = (self.whole)
            .position(&self.whole.domain(), 64)
            .ok()?
            .first()?
            .rational_ends()?;
        let room: Rational = ((to.clone() - &from) / 64_u32).max(to.clone().abs() / 1024_u32);
        // Short of the ends of the valid range, where laws degenerate.
        let below: Rational = room
            .clone()
            .min((from.clone() - &span.from) / 2_u32)
            .max(0.into());
        let above: Rational = span
            .to
            .as_ref()
            .map_or(room.clone(), |end| room.min((end.clone() - &to) / 2_u32))
            .max(0.into());
        span.from = simplest_between(&(from.clone() - &below), &(from - below / 2_u32))
            .max(span.from.clone());
        let to = simplest_between(&(to.clone() + above.clone() / 2_u32), &(to + above));
        span.to = Some(span.to.take().map_or(to.clone(), |end| end.min(to)));
        let is_own = scene.ranges().all(|(name, ..)| *name == family.parameter);
        (is_own && span.to.as_ref() > Some(&span.from)).then_some((family, span))
    }
}
