//! The chances of a loss, a win and a draw, to the digits asked for.

use super::Setting;
use super::setting::Point;
use crate::arith::{Enclosure, Number};
use crate::solve::{Effort, Job, climb, numbers};
use crate::{Answer, Options, Play, Result};

/// With this many bits of ℓ beyond the digits, the first attempt seldom fails to round a number.
const SPARE_BITS: u32 = 14;

/// The first player's probabilities.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcomes {
    /// nl_k or ml_k: the least fixed point of H.
    pub lose: Number,
    /// nw_k or mw_k.
    pub win: Number,
    /// nd_k or md_k. It is 0 only if that is proved.
    pub draw: Number,
}

impl Setting {
    pub fn outcomes(&self, k: usize, play: Play, options: &Options) -> Result<Answer<Outcomes>> {
        let options = &self.fit(k, 3, options)?;
        let job = OutcomesJob {
            point: self.point(&[], options),
            k,
            play,
        };
        Ok(job.point.answer(climb(&job, options)?).map(|numbers| {
            let mut numbers = numbers.into_iter();
            let mut next = || numbers.next().unwrap_or_else(|| job.point.unknown());
            Outcomes {
                lose: next(),
                win: next(),
                draw: next(),
            }
        }))
    }
}

struct OutcomesJob<'a> {
    point: Point<'a>,
    k: usize,
    play: Play,
}

impl Job for OutcomesJob<'_> {
    type Output = Vec<Number>;

    fn attempt<T: Enclosure>(
        &self,
        bits: u32,
        effort: Effort,
        previous: Option<Vec<Number>>,
    ) -> Result<Vec<Number>> {
        let Some(game) = self.point.game::<T>(self.k, self.play, bits, effort)? else {
            return Ok(previous.unwrap_or_else(|| vec![self.point.unknown(); 3]));
        };
        let goal = match T::MULTIPRECISION {
            true => effort.goal,
            false => f64::from(Number::bits_for(self.point.digits) + SPARE_BITS),
        };
        let least = game.least(Effort { goal, ..effort });
        let (win, draw) = game.win_and_draw(&least.loss, least.phase);
        Ok(numbers(
            [least.loss, win, draw],
            previous,
            self.point.digits,
        ))
    }

    fn is_done(&self, numbers: &Vec<Number>) -> bool {
        self.point.is_done(numbers)
    }
}
