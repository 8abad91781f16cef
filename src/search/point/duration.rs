//! How long a game lasts, to the digits asked for.

use std::cmp::Ordering;

use super::values::Point;
use crate::kernel::arith::{Big, Enclosure, Signed};
use crate::kernel::game::GameKey;
use crate::kernel::{Effort, Result};
use crate::language::Number;
use crate::limits;
use crate::search::{Answer, Job, Question, climb, numbers};

/// The law of T, the number of moves when the winner hurries and the loser stalls.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Duration {
    /// P(T < ∞).
    pub ends: Number,
    /// The mean, given that the game ends. It may be infinite, or have a lower bound alone.
    pub mean: Number,
    /// The variance, given that the game ends. It may be infinite, or have a lower bound alone.
    pub variance: Number,
    /// Whether H'(ℓ) < 1 is proved, which is when the mean and the variance are finite.
    pub finite: bool,
    /// H'(ℓ), the slope at the least fixed point.
    pub slope: Number,
    /// F'(c), the slope at the centre. Without draws, H'(ℓ) ≤ F'(c)².
    pub centre_slope: Number,
    /// P(T = 0), P(T = 1), ..., not conditioned.
    pub distribution: Vec<Number>,
    /// The evaluations of H that the sums took, at all precisions together.
    pub evaluations: u64,
}

/// The numbers that come before the distribution: `ends`, the two slopes and the two moments.
const SUMMARY: usize = 5;
const MOMENTS: std::ops::Range<usize> = 3..SUMMARY;

struct DurationJob<'a> {
    point: Point<'a>,
    game: GameKey,
    rounds: usize,
}

/// What the attempts so far have shown.
struct Known {
    numbers: Vec<Number>,
    /// Lower bounds on the moments.
    floors: [Big; 2],
    finite: bool,
    evaluations: u64,
}

fn is_decided(numbers: &[Number]) -> bool {
    numbers.iter().all(Number::is_decided)
}

impl Job for DurationJob<'_> {
    type Output = Known;

    fn attempt<T: Enclosure>(
        &self,
        bits: u32,
        effort: Effort,
        previous: Option<Known>,
    ) -> Result<Known> {
        let mut known = previous.unwrap_or_else(|| Known {
            numbers: vec![self.point.unknown(); SUMMARY + self.rounds],
            floors: [(); 2].map(|()| Big::around(0, 64)),
            finite: false,
            evaluations: 0,
        });
        let transition = self.point.transition(self.game);
        if transition.is_some() {
            known.numbers[1] = Number::exact(1.into(), self.point.options.digits);
            known.numbers[MOMENTS].fill(Number::infinite(Ordering::Greater));
        }
        let Some(game) = self.point.game::<T>(self.game, bits, effort)? else {
            return Ok(known);
        };
        let mut found = vec![game.shift.unknown(); SUMMARY + self.rounds];
        if !is_decided(&known.numbers[SUMMARY..]) {
            found.splice(SUMMARY.., game.distribution(self.rounds, effort));
        }
        if !is_decided(&known.numbers[..SUMMARY]) {
            let least = transition.map_or_else(|| game.least(effort), |here| here.least(bits));
            found[0] = game.ends(&least);
            found[1] = game.h_slope(&least.loss);
            found[2] = game.descent(&game.chain(&game.centre(effort))).neg();
            known.finite |= found[1].complement().is_positive();
            // Without a bound on the tail, more precision would only repeat the lower bounds.
            let may_gain = known.finite || !known.floors[0].is_positive();
            if may_gain && !is_decided(&known.numbers[MOMENTS]) {
                let moments = game.moments(&least, effort);
                found.splice(MOMENTS, moments.enclosures);
                for (floor, truncated) in known.floors.iter_mut().zip(moments.truncated) {
                    if floor.is_below(&truncated.to_big()) {
                        *floor = truncated.to_big().lower();
                    }
                }
                known.evaluations += moments.evaluations;
            }
        }
        known.numbers = numbers(found, Some(known.numbers), self.point.options.digits);
        Ok(known)
    }

    fn is_done(&self, known: &Known) -> bool {
        is_decided(&known.numbers)
    }
}

impl Question<'_> {
    /// The moments of T, and its law on the first `rounds` values.
    pub fn duration(&self, game: GameKey, rounds: u64) -> Result<Answer<Duration>> {
        let rounds = limits::within("the setting `rounds`", rounds, 0, limits::ROUNDS)? as usize;
        self.at_point_of_game(game.1, SUMMARY + rounds, |point| {
            DurationJob {
                point,
                game,
                rounds,
            }
            .answer()
        })
    }
}

impl DurationJob<'_> {
    fn answer(&self) -> Result<Answer<Duration>> {
        let (mut known, stop) = climb(self, &self.point.options)?;
        for (moment, floor) in known.numbers[MOMENTS].iter_mut().zip(known.floors) {
            if !moment.is_known() {
                *moment = Number::at_least(floor, self.point.options.digits);
            }
        }
        Ok(self.point.answer((known.numbers, stop)).map(|numbers| {
            let mut numbers = numbers.into_iter();
            let [ends, slope, centre_slope, mean, variance] =
                [(); SUMMARY].map(|()| numbers.next().unwrap_or_else(|| self.point.unknown()));
            Duration {
                ends,
                mean,
                variance,
                finite: known.finite,
                slope,
                centre_slope,
                distribution: numbers.collect(),
                evaluations: known.evaluations,
            }
        }))
    }
}
