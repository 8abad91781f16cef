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

struct Progress {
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
    type Output = Progress;

    fn attempt<T: Enclosure>(
        &self,
        bits: u32,
        effort: Effort,
        previous: Option<Progress>,
    ) -> Result<Progress> {
        let mut progress = previous.unwrap_or_else(|| Progress {
            numbers: vec![self.point.unknown(); SUMMARY + self.rounds],
            floors: [(); 2].map(|()| Big::around(0, 64)),
            finite: false,
            evaluations: 0,
        });
        let transition = self.point.transition(self.game);
        if transition.is_some() {
            progress.numbers[1] = Number::exact(1.into(), self.point.options.digits);
            progress.numbers[MOMENTS].fill(Number::infinite(Ordering::Greater));
        }
        let Some(game) = self.point.game::<T>(self.game, bits, effort)? else {
            return Ok(progress);
        };
        let mut found = vec![game.shift.unknown(); SUMMARY + self.rounds];
        if !is_decided(&progress.numbers[SUMMARY..]) {
            found.splice(SUMMARY.., game.distribution(self.rounds, effort));
        }
        if !is_decided(&progress.numbers[..SUMMARY]) {
            let least = transition.map_or_else(|| game.least(effort), |here| here.least(bits));
            found[0] = game.ends(&least);
            found[1] = game.h_slope(&least.loss);
            found[2] = game.descent(&game.chain(&game.centre(effort))).neg();
            progress.finite |= found[1].complement().is_positive();
            // Without a bound on the tail, more precision would only repeat the lower bounds.
            let may_gain = progress.finite || !progress.floors[0].is_positive();
            if may_gain && !is_decided(&progress.numbers[MOMENTS]) {
                let moments = game.moments(&least, effort);
                found.splice(MOMENTS, moments.enclosures);
                for (floor, truncated) in progress.floors.iter_mut().zip(moments.truncated) {
                    if floor.is_below(&truncated.to_big()) {
                        *floor = truncated.to_big().lower();
                    }
                }
                progress.evaluations += moments.evaluations;
            }
        }
        progress.numbers = numbers(found, Some(progress.numbers), self.point.options.digits);
        Ok(progress)
    }

    fn is_done(&self, progress: &Progress) -> bool {
        is_decided(&progress.numbers)
    }
}

impl Question<'_> {
    /// The moments of T, and its law on the first `rounds` values.
    pub fn duration(&self, game: GameKey, rounds: u64) -> Result<Answer<Duration>> {
        let rounds = limits::within("the setting `rounds`", rounds, 0, limits::ROUNDS)? as usize;
        let job = DurationJob {
            point: self.point_for_game(game.1, SUMMARY + rounds)?,
            game,
            rounds,
        };
        let (mut progress, stop) = climb(&job, &job.point.options)?;
        for (moment, floor) in progress.numbers[MOMENTS].iter_mut().zip(progress.floors) {
            if !moment.is_known() {
                *moment = Number::at_least(floor, self.options.digits);
            }
        }
        Ok(job.point.answer((progress.numbers, stop)).map(|numbers| {
            let mut numbers = numbers.into_iter();
            let [ends, slope, centre_slope, mean, variance] =
                [(); SUMMARY].map(|()| numbers.next().unwrap_or_else(|| job.point.unknown()));
            Duration {
                ends,
                mean,
                variance,
                finite: progress.finite,
                slope,
                centre_slope,
                distribution: numbers.collect(),
                evaluations: progress.evaluations,
            }
        }))
    }
}
