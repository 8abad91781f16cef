//! Every fixed point of H with its slope and its automaton, to the digits asked for.

use super::isolation::Fixed;
use super::values::Point;
use crate::kernel::arith::{Dual, Enclosure};
use crate::kernel::game::{Game, GameKey};
use crate::kernel::{Effort, Reason, Result};
use crate::language::Number;
use crate::search::{Answer, Job, Left, Question, climb, settle};

/// A fixed point of H_k or J_k.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FixedPoint {
    /// Where it is.
    pub x: Number,
    /// H'(x).
    pub slope: Number,
    /// Whether `x` holds the centre.
    pub centre: bool,
    /// Whether `x` is proved to hold exactly one fixed point, a simple one. If not, it is a cluster
    /// that may hold a multiple one or several, or, away from the centre, none.
    pub simple: bool,
    /// The law of the tree automaton, if it was asked for and there is one.
    pub automaton: Option<Automaton>,
}

/// The fixed law of the tree automaton that a fixed point x ≤ c_k of H_k gives.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Automaton {
    /// F_k(x) - x.
    pub draw: Number,
    /// Each (i, j) with p_{i,j}: the probability that the first i generations are all wins and the
    /// nearest loss is at depth j.
    pub p: Vec<((usize, usize), Number)>,
}

impl FixedPoint {
    /// How many numbers the fixed points of a game with draws have: three, of which two have a law.
    pub(crate) fn numbers_in_all(k: usize, automaton: bool) -> usize {
        6 + usize::from(automaton) * (2 + k * (k + 1))
    }

    fn numbers(&mut self) -> impl Iterator<Item = &mut Number> {
        let automaton = self.automaton.iter_mut().flat_map(|automaton| {
            [&mut automaton.draw]
                .into_iter()
                .chain(automaton.p.iter_mut().map(|(_, p)| p))
        });
        [&mut self.x, &mut self.slope].into_iter().chain(automaton)
    }
}

impl Question<'_> {
    /// Every fixed point of H on its domain, in increasing order.
    pub fn fixed_points(&self, game: GameKey, automaton: bool) -> Result<Answer<Vec<FixedPoint>>> {
        let job = FixedPointsJob {
            point: self.point_for_game(game.1, FixedPoint::numbers_in_all(game.1, automaton))?,
            game,
            automaton,
        };
        let (mut value, stop) = climb(&job, &job.point.options)?;
        let (reason, mut left) = (stop.unwrap_or(Reason::Precision), Vec::new());
        for point in &mut value {
            if !settle(point.numbers()) || !point.simple {
                left.push(Left::on([("x", point.x.bounds())], reason));
            }
        }
        left.extend(value.is_empty().then(|| Left::all(reason)));
        Ok(Answer::new(value, left))
    }
}

struct FixedPointsJob<'a> {
    point: Point<'a>,
    game: GameKey,
    automaton: bool,
}

impl FixedPointsJob<'_> {
    fn describe<T: Enclosure>(
        &self,
        game: &Game<T>,
        fixed: &Fixed<T>,
        has_law: bool,
    ) -> FixedPoint {
        let number = |value: &T| Number::new(value.to_big(), self.point.options.digits);
        let (x, simple) = (&fixed.x, fixed.unclear.is_none());
        let automaton = (self.automaton && has_law && simple).then(|| Automaton {
            draw: number(&if fixed.centre {
                x.int(0)
            } else {
                game.epsilon(&game.chain(x))
            }),
            p: game
                .automaton(x)
                .iter()
                .map(|(state, p)| (*state, number(p)))
                .collect(),
        });
        let slope = number(&game.dual().h(&Dual::variable(x)).slope);
        FixedPoint {
            x: number(x),
            slope,
            centre: fixed.centre,
            simple,
            automaton,
        }
    }
}

impl Job for FixedPointsJob<'_> {
    type Output = Vec<FixedPoint>;

    fn attempt<T: Enclosure>(
        &self,
        bits: u32,
        effort: Effort,
        previous: Option<Vec<FixedPoint>>,
    ) -> Result<Vec<FixedPoint>> {
        let Some(game) = self.point.game::<T>(self.game, bits, effort)? else {
            return Ok(previous.unwrap_or_default());
        };
        let points = game.fixed_points(effort);
        if let Some(previous) =
            previous.filter(|p| !p.is_empty() && effort.budget.exhausted().is_some())
        {
            return Ok(previous);
        }
        let centre = points.iter().position(|point| point.centre).unwrap_or(0);
        let describe = |(i, point)| self.describe(&game, point, i <= centre);
        Ok(points.iter().enumerate().map(describe).collect())
    }

    fn is_done(&self, points: &Vec<FixedPoint>) -> bool {
        let is_done =
            |point: &FixedPoint| point.simple && point.clone().numbers().all(|n| n.is_decided());
        !points.is_empty() && points.iter().all(is_done)
    }
}
