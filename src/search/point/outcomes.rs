//! The chances of a loss, a win and a draw, to the digits asked for.

use super::values::Point;
use crate::kernel::arith::Enclosure;
use crate::kernel::game::GameKey;
use crate::kernel::{Effort, Result};
use crate::language::Number;
use crate::search::{Answer, Job, Question, climb, numbers};

/// With this many bits of ℓ beyond the digits, the first attempt seldom fails to round a number.
pub(super) const SPARE_BITS: u32 = 14;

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

impl Question<'_> {
    pub fn outcomes(&self, game: GameKey) -> Result<Answer<Outcomes>> {
        let answer = self.at_point_of_game(game.1, 3, |point| {
            let job = OutcomesJob { point, game };
            Ok(job.point.answer(climb(&job, &job.point.options)?))
        })?;
        Ok(answer.map(|numbers| {
            let mut numbers = numbers.into_iter();
            let mut next = || {
                numbers
                    .next()
                    .unwrap_or_else(|| Number::unknown(self.options.digits))
            };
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
    game: GameKey,
}

impl Job for OutcomesJob<'_> {
    type Output = Vec<Number>;

    fn attempt<T: Enclosure>(
        &self,
        bits: u32,
        effort: Effort,
        previous: Option<Vec<Number>>,
    ) -> Result<Vec<Number>> {
        let Some(game) = self.point.game::<T>(self.game, bits, effort)? else {
            return Ok(previous.unwrap_or_else(|| vec![self.point.unknown(); 3]));
        };
        let goal = match T::MULTIPRECISION {
            true => effort.goal,
            false => f64::from(Number::bits_for(self.point.options.digits) + SPARE_BITS),
        };
        let least = game.least(Effort { goal, ..effort });
        let (win, draw) = game.win_and_draw(&least.loss, least.phase);
        Ok(numbers(
            [least.loss, win, draw],
            previous,
            self.point.options.digits,
        ))
    }

    fn is_done(&self, numbers: &Vec<Number>) -> bool {
        self.point.is_done(numbers)
    }
}
