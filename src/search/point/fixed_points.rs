//! Every fixed point of H with its slope and its automaton, to the digits asked for.

use super::isolation::Fixed;
use super::values::Point;
use crate::kernel::arith::{Dual, Enclosure};
use crate::kernel::game::{FixedLaw, Game, GameKey, is_interpretable};
use crate::kernel::{Effort, Reason, Result};
use crate::language::Number;
use crate::search::{Answer, Job, Left, Question, climb};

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

/// The fixed law of the tree automaton that a fixed point gives, if it is at most the centre.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Automaton {
    /// F_k(x) - x, less χ(0) in misère play.
    pub draw: Number,
    /// Each (i, j) with p_{i,j}: the probability that the first i generations are all wins and the
    /// nearest loss is at depth j. A misère leaf counts as a win with i = j = k.
    pub p: Vec<((usize, usize), Number)>,
    /// Its pivot rate.
    pub pivot: Number,
    /// Whether it is interpretable, unless the rate cannot be told from 1.
    pub interpretable: Option<bool>,
}

impl Automaton {
    /// The (i, j) with 0 ≤ i < j ≤ k, in order of j and then i.
    pub(crate) fn indices(k: usize) -> impl Iterator<Item = (usize, usize)> {
        (1..=k).flat_map(|j| (0..j).map(move |i| (i, j)))
    }
}

impl FixedPoint {
    /// How many numbers the fixed points of a game with draws have: three, of which two have a law.
    pub(crate) fn numbers_in_all(k: usize, automaton: bool) -> usize {
        6 + usize::from(automaton) * (4 + k * (k + 1))
    }

    /// Whether everything but digits is known.
    fn is_clear(&self) -> bool {
        self.simple && self.automaton.iter().all(|law| law.interpretable.is_some())
    }

    fn numbers(&mut self) -> impl Iterator<Item = &mut Number> {
        let automaton = self.automaton.iter_mut().flat_map(|automaton| {
            [&mut automaton.draw, &mut automaton.pivot]
                .into_iter()
                .chain(automaton.p.iter_mut().map(|(_, p)| p))
        });
        [&mut self.x, &mut self.slope].into_iter().chain(automaton)
    }
}

impl Question<'_> {
    /// Every fixed point of H on its domain, in increasing order.
    pub fn fixed_points(&self, game: GameKey, automaton: bool) -> Result<Answer<Vec<FixedPoint>>> {
        let numbers = FixedPoint::numbers_in_all(game.1, automaton);
        self.at_point_of_game(game.1, numbers, |point| {
            FixedPointsJob {
                point,
                game,
                automaton,
            }
            .answer()
        })
    }
}

struct FixedPointsJob<'a> {
    point: Point<'a>,
    game: GameKey,
    automaton: bool,
}

impl FixedPointsJob<'_> {
    fn answer(&self) -> Result<Answer<Vec<FixedPoint>>> {
        let (mut value, stop) = climb(self, &self.point.options)?;
        let (reason, mut left) = (stop.unwrap_or(Reason::Precision), Vec::new());
        for point in &mut value {
            if !self.point.settle(point.numbers()) || !point.is_clear() {
                left.push(Left::on([("x", point.x.bounds())], reason));
            }
        }
        left.extend(value.is_empty().then(|| Left::all(reason)));
        Ok(Answer::new(value, left))
    }

    fn describe<T: Enclosure>(
        &self,
        game: &Game<T>,
        fixed: &Fixed<T>,
        is_left: bool,
        effort: Effort,
    ) -> FixedPoint {
        let number = |value: &T| Number::new(value.to_big(), self.point.options.digits);
        let (x, simple) = (&fixed.x, fixed.unclear.is_none());
        let law = match () {
            _ if !self.automaton => None,
            // A cluster may hold other fixed points, but the centre and its law are known.
            _ if fixed.centre && !simple => Some(game.law_at_centre(&game.centre(effort))),
            _ if fixed.centre => Some(game.law_at_centre(x)),
            _ => (is_left && simple).then(|| game.law_with_draws(x)),
        };
        let automaton = law.map(|FixedLaw { draw, wins, pivot }| Automaton {
            draw: number(&draw),
            p: (Automaton::indices(game.k).map(|(i, j)| ((i, j), number(&wins[i][j - i - 1]))))
                .collect(),
            pivot: number(&pivot),
            interpretable: is_interpretable(&pivot),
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
        let describe = |(i, point)| self.describe(&game, point, i < centre, effort);
        Ok(points.iter().enumerate().map(describe).collect())
    }

    fn is_done(&self, points: &Vec<FixedPoint>) -> bool {
        let is_done = |point: &FixedPoint| {
            point.is_clear() && point.clone().numbers().all(|n| n.is_decided())
        };
        !points.is_empty() && points.iter().all(is_done)
    }
}
