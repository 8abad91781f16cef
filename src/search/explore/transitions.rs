//! Cuts a range at the transitions of a game, so that each piece has draws throughout or nowhere.

use std::sync::Arc;

use rug::Rational;

use super::function::BoxFunction;
use crate::kernel::arith::{Big, Enclosure, Signed, simplest_between};
use crate::kernel::game::{GameFamily, GameKey, Kind, Phase, ProvedTransition, Side, Span};
use crate::kernel::proof::draws::DrawsStatement;
use crate::kernel::quantity::End;
use crate::kernel::{Error, Result};
use crate::search::draws::find_phases;

/// Why a search ends early.
pub enum Stop {
    Error(Error),
    /// It has to start again, knowing the transitions of this game.
    Transition(GameKey),
}

pub type Flow<T> = Result<T, Stop>;

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

/// Runs `search` on the pieces of a function, from left to right. Whenever it meets a transition,
/// the pieces are cut there, and it starts again.
pub fn across_transitions<'a, U>(
    whole: BoxFunction<'a>,
    search: impl Fn(&[BoxFunction<'a>]) -> Flow<U>,
) -> Result<U> {
    let mut pieces = vec![whole.clone()];
    if whole.ends.len() == 1 && whole.domain().side(0)[0] == 0 {
        // In a coordinate of its own, 0 would never be met exactly.
        pieces = cut(pieces, &End::Given(0.into()))?;
    }
    loop {
        let game = match search(&pieces) {
            Ok(found) => return Ok(found),
            Err(Stop::Error(error)) => return Err(error),
            Err(Stop::Transition(game)) => game,
        };
        for (ends, phase, transition) in whole.zones(game)? {
            pieces = cut(cut(pieces, &ends[0])?, &ends[1])?;
            for piece in &mut pieces {
                let [from, to] = &piece.ends[0];
                if piece.is_ordered(&ends[0], from)? && piece.is_ordered(to, &ends[1])? {
                    piece.adopt(&ends);
                    piece.phases.insert(game, (phase, transition.clone()));
                }
            }
        }
        for piece in &mut pieces {
            piece.unexplored.remove(&game);
        }
        let first = pieces.first().and_then(|piece| piece.jump_at(0, game));
        let last = pieces.last().and_then(|piece| piece.jump_at(1, game));
        pieces = first.into_iter().chain(pieces).chain(last).collect();
    }
}

/// Cuts the piece that is proved to have `at` inside it.
fn cut<'a>(pieces: Vec<BoxFunction<'a>>, at: &End) -> Result<Vec<BoxFunction<'a>>> {
    let mut all = Vec::new();
    for mut piece in pieces {
        let ([from, to], x) = (&piece.ends[0], piece.enclose(at)?);
        if piece.enclose(from)?.is_below(&x) && x.is_below(&piece.enclose(to)?) {
            let mut lower = piece.clone();
            (lower.ends[0][1], piece.ends[0][0]) = (at.clone(), at.clone());
            all.push(lower);
        }
        all.push(piece);
    }
    Ok(all)
}

/// A range on whose inside a game has one phase, and a transition that bounds it.
type Zone = ([End; 2], Phase, Arc<ProvedTransition>);

impl BoxFunction<'_> {
    /// One end as a piece of its own, if it is a jump of `game` that this piece sees from the side
    /// without draws. A jump has draws, so it belongs to the other side.
    fn jump_at(&self, side: usize, game: GameKey) -> Option<Self> {
        let end @ End::Transition(transition) = &self.ends[0][side] else {
            return None;
        };
        let has_no_draws = self.phases.get(&game)?.0 == Phase::NoDraws;
        (has_no_draws && transition.family.game() == game && transition.kind == Kind::Jump).then(
            || {
                let mut point = self.clone();
                point.ends = vec![[end.clone(), end.clone()]];
                point
                    .phases
                    .insert(game, (Phase::Draws, transition.clone()));
                point
            },
        )
    }

    fn enclose(&self, end: &End) -> Result<Big> {
        let bits = self.question.sharp_bits() + 32;
        let mut point = self.clone();
        point.ends = vec![[end.clone(), end.clone()]];
        Ok(point.position(&point.domain().face(0, 0), bits)?.remove(0))
    }

    /// Whether the two are the same number by their names.
    fn is_same(&self, a: &End, b: &End) -> Result<bool> {
        Ok(match (a, b) {
            (End::Given(a), End::Given(b)) => a == b,
            (End::Transition(a), End::Transition(b)) => Arc::ptr_eq(a, b),
            (End::Transition(transition), End::Given(end))
            | (End::Given(end), End::Transition(transition)) => {
                self.chart().scene.names_threshold(end, &transition.family)
                    && self.enclose(a)?.is_known()
                    && self.enclose(b)?.is_known()
            }
        })
    }

    /// Whether a ≤ b is proved.
    fn is_ordered(&self, a: &End, b: &End) -> Result<bool> {
        Ok(self.is_same(a, b)? || self.enclose(a)?.is_below(&self.enclose(b)?))
    }

    /// Takes a zone's transition for an end that is only its name.
    fn adopt(&mut self, zone: &[End; 2]) {
        for (side, end) in zone.iter().enumerate() {
            if self.is_same(end, &self.ends[0][side]).unwrap_or(false) {
                self.ends[0][side] = end.clone();
            }
        }
    }

    /// The family of `game`, and a little more than the range, so that a transition at its end is an
    /// ordinary one.
    fn widened(&self, game: GameKey) -> Option<(GameFamily, Span)> {
        let scene = self.chart().scene;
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
        let (from, to) = self
            .position(&self.domain(), 64)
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

    /// The proved transitions of `game`, and the ends of the ranges that the proof covers. Without
    /// them the search can still close in on a transition, only more slowly.
    fn landmarks(&self, game: GameKey) -> Option<Vec<End>> {
        let (family, span) = self.widened(game)?;
        let options = self.question.options.digits(15).ok()?;
        let phases = find_phases(&family, &span, &options, false).ok()?.value;
        let spans = phases.gaps().iter().chain([&span]);
        let ends = spans.flat_map(|span| [&span.from].into_iter().chain(&span.to));
        let ends = ends.map(|end| End::Given(end.clone().into()));
        Some(
            phases
                .transitions()
                .iter()
                .cloned()
                .map(End::Transition)
                .chain(ends)
                .collect(),
        )
    }

    /// The zones on both sides of each transition of `game` that can be proved.
    fn zones(&self, game: GameKey) -> Result<Vec<Zone>> {
        let mut placed = Vec::new();
        for landmark in self.landmarks(game).unwrap_or_default() {
            placed.push((self.enclose(&landmark)?.mid().rational_ends(), landmark));
        }
        placed.sort_by(|a, b| a.0.cmp(&b.0));
        let mut zones = Vec::new();
        for pair in placed.windows(2) {
            let (from, to) = (&pair[0].1, &pair[1].1);
            let (transition, has_draws) = match (from, to) {
                (End::Transition(transition), _) => (transition, transition.draws == Side::Above),
                (_, End::Transition(transition)) => (transition, transition.draws == Side::Below),
                _ => continue,
            };
            let phase = if has_draws {
                Phase::Draws
            } else {
                Phase::NoDraws
            };
            zones.push((
                [self.apart(from, 1)?, self.apart(to, 0)?],
                phase,
                transition.clone(),
            ));
        }
        Ok(zones)
    }

    /// `end`, unless it is a transition that cannot be told from an end of the range. Then it is a
    /// number just below (0) or above (1) both.
    fn apart(&self, end: &End, side: usize) -> Result<End> {
        let x = self.enclose(end)?;
        for own in self.ends[0]
            .iter()
            .filter(|_| matches!(end, End::Transition(_)))
        {
            let y = self.enclose(own)?;
            if x.intersect(&y).is_some()
                && !self.is_same(end, own)?
                && let Some((lo, hi)) = x.hull(&y).rational_ends()
            {
                let room = (hi.clone() - &lo) * 16_u32;
                return Ok(End::Given(
                    if side == 0 { lo - room } else { hi + room }.into(),
                ));
            }
        }
        Ok(end.clone())
    }
}
