//! Cuts a range at the transitions of a game, so that each piece has draws throughout or nowhere.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use rug::Rational;

use super::landscape::{End, Landscape};
use super::{GameKey, Problem};
use crate::arith::decimal::simplest_between;
use crate::arith::{Big, Enclosure};
use crate::expr::{Declaration, Parser};
use crate::game::{GameFamily, Kind, LocalTransition, Phase, Side};
use crate::prove::{Resolver, TransitionQuestion};
use crate::{Error, Left, Options, Result};

/// Why a search ends early.
pub enum Stop {
    Error(Error),
    /// It has to start again, knowing the transitions of this game.
    Kink(GameKey),
}

pub type Flow<T> = Result<T, Stop>;

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

/// A proved transition.
pub struct Kink {
    pub family: GameFamily,
    pub kind: Kind,
    solution: LocalTransition,
    refined: RefCell<BTreeMap<u32, [Big; 2]>>,
}

impl Kink {
    pub fn game(&self) -> GameKey {
        (self.family.play, self.family.k)
    }

    /// ℓ and the parameter at the transition, to about `bits` bits.
    pub fn point(&self, bits: u32) -> [Big; 2] {
        let refine = || {
            let mut solution = self.solution.clone();
            solution.refine(&self.family, bits + 64);
            [solution.x().clone(), solution.t().clone()]
        };
        self.refined
            .borrow_mut()
            .entry(bits)
            .or_insert_with(refine)
            .clone()
    }
}

/// Runs `search` on the pieces of a landscape, from left to right. Whenever it meets a transition,
/// the pieces are cut there, and it starts again.
pub fn across_kinks<'a, U>(
    whole: Landscape<'a>,
    search: impl Fn(&[Landscape<'a>]) -> Flow<U>,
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
            Err(Stop::Kink(game)) => game,
        };
        for (ends, phase, kink) in whole.zones(game)? {
            pieces = cut(cut(pieces, &ends[0])?, &ends[1])?;
            for piece in &mut pieces {
                let [from, to] = &piece.ends[0];
                if piece.is_ordered(&ends[0], from)? && piece.is_ordered(to, &ends[1])? {
                    piece.adopt(&ends);
                    piece.phases.insert(game, (phase, kink.clone()));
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
fn cut<'a>(pieces: Vec<Landscape<'a>>, at: &End) -> Result<Vec<Landscape<'a>>> {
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
type Zone = ([End; 2], Phase, Rc<Kink>);

/// A place on the range, and if it is a transition, its side with draws.
type Landmark = (End, Option<(Rc<Kink>, Side)>);

impl Landscape<'_> {
    /// One end as a piece of its own, if it is a jump of `game` that this piece sees from the side
    /// without draws. A jump has draws, so it belongs to the other side.
    fn jump_at(&self, side: usize, game: GameKey) -> Option<Self> {
        let end @ End::Kink(kink) = &self.ends[0][side] else {
            return None;
        };
        let is_quiet = self.phases.get(&game)?.0 == Phase::NoDraws;
        (is_quiet && kink.game() == game && kink.kind == Kind::Jump).then(|| {
            let mut point = self.clone();
            point.ends = vec![[end.clone(), end.clone()]];
            point.phases.insert(game, (Phase::Draws, kink.clone()));
            point
        })
    }

    fn enclose(&self, end: &End) -> Result<Big> {
        let bits = self.problem.sharp_bits() + 32;
        let mut point = self.clone();
        point.ends = vec![[end.clone(), end.clone()]];
        Ok(point.position(&point.domain().face(0, 0), bits)?.remove(0))
    }

    /// Whether the two are the same number by their names.
    fn is_same(&self, a: &End, b: &End) -> Result<bool> {
        Ok(match (a, b) {
            (End::Given(a), End::Given(b)) => a == b,
            (End::Kink(a), End::Kink(b)) => Rc::ptr_eq(a, b),
            (End::Kink(kink), End::Given(end)) | (End::Given(end), End::Kink(kink)) => {
                Resolver::names(self.problem.law, &self.problem.variables, end, &kink.family)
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

    /// The question of where `game` has draws, on a little more than the range, so that a
    /// transition at its end is an ordinary one.
    fn question(&self, (play, k): GameKey) -> Option<TransitionQuestion> {
        let Problem {
            law,
            variables,
            setting,
            ..
        } = self.problem;
        let values = variables
            .iter()
            .filter(|v| matches!(v, Declaration::Value(_)));
        let ask = |variables: &[Declaration]| {
            TransitionQuestion::unexamined(law, k, play, variables, setting).ok()
        };
        let Some(mut question) = ask(&Vec::from_iter(values.cloned())) else {
            return ask(variables);
        };
        let (from, to) = self
            .position(&self.domain(), 64)
            .ok()?
            .first()?
            .rational_ends()?;
        let (room, span): (Rational, _) = (
            ((to.clone() - &from) / 64_u32).max(to.clone().abs() / 1024_u32),
            &mut question.span,
        );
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
        let is_own = self
            .problem
            .ranges()
            .all(|(name, ..)| *name == question.family.parameter);
        (is_own && span.to.as_ref() > Some(&span.from)).then_some(question)
    }

    /// The proved transitions of `game`, and the ends of the ranges that the proof covers. Without
    /// them the search can still close in on a transition, only more slowly.
    fn landmarks(&self, game: GameKey) -> Option<Vec<Landmark>> {
        let question = self.question(game)?;
        let options = Options {
            digits: 15,
            ..*self.problem.options
        };
        let answer = question.global(&options, false).ok()?;
        let left = answer.left.iter().filter(|_| answer.value.proof.is_none());
        let gaps: Vec<_> = left.map(bounds).collect::<Option<_>>()?;
        let is_covered = |solution: &LocalTransition| {
            let t = solution.t().rational_ends();
            t.is_some_and(|(lo, hi)| gaps.iter().all(|[from, to]| hi < *from || *to < lo))
        };
        let mut landmarks = Vec::new();
        for solution in answer.value.solutions.into_iter().filter(is_covered) {
            let (family, kind, draws) = (question.family.clone(), solution.kind, solution.draws);
            let kink = Rc::new(Kink {
                family,
                kind,
                solution,
                refined: RefCell::default(),
            });
            landmarks.push((End::Kink(kink.clone()), Some((kink, draws))));
        }
        let ends = [question.span.from, question.span.to?]
            .into_iter()
            .chain(gaps.into_iter().flatten());
        landmarks.extend(ends.map(|end| (End::Given(end.into()), None)));
        Some(landmarks)
    }

    /// The zones on both sides of each transition of `game` that can be proved.
    fn zones(&self, game: GameKey) -> Result<Vec<Zone>> {
        let mut placed = Vec::new();
        for landmark in self.landmarks(game).unwrap_or_default() {
            placed.push((self.enclose(&landmark.0)?.mid().rational_ends(), landmark));
        }
        placed.sort_by(|a, b| a.0.cmp(&b.0));
        let mut zones = Vec::new();
        for pair in placed.windows(2) {
            let ((from, lower), (to, upper)) = (&pair[0].1, &pair[1].1);
            let (kink, has_draws) = match (lower, upper) {
                (Some((kink, draws)), _) => (kink, *draws == Side::Above),
                (_, Some((kink, draws))) => (kink, *draws == Side::Below),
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
                kink.clone(),
            ));
        }
        Ok(zones)
    }

    /// `end`, unless it is a transition that cannot be told from an end of the range. Then it is a
    /// number just below (0) or above (1) both.
    fn apart(&self, end: &End, side: usize) -> Result<End> {
        let x = self.enclose(end)?;
        for own in self.ends[0].iter().filter(|_| matches!(end, End::Kink(_))) {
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

/// The ends of a region that a proof left out.
fn bounds(left: &Left) -> Option<[Rational; 2]> {
    let read = |text: &String| Parser::new(None).expression(text).ok()?.rational();
    let [from, to] = &left.region.first()?.1;
    Some([read(from)?, read(to)?])
}
