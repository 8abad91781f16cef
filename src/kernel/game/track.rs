//! ℓ on a whole range of the parameter, from which it takes one step of Newton's method at a point.

use super::Game;
use super::equation::Equation;
use super::family::GameFamily;
use super::least::{Located, win_and_draw};
use crate::kernel::Effort;
use crate::kernel::arith::{Double, Dual, Enclosure, Fast, Jet, Real, Shape, Signed};
use crate::kernel::law::Probability;
use crate::kernel::roots::{Root, implicit};

/// The order of the series that guesses ℓ.
const ORDER: usize = 6;
/// A track is of use only if the last term of that series is below 2^-this.
const GUESS_BITS: f64 = 26.0;
/// The most steps of Newton's method on one tier, and the bits at which doubles hand over.
const STEPS: usize = 4;
const FAST_GOAL: f64 = 42.0;

/// A range of t on which the law is valid and ℓ is a simple root of one equation.
pub struct Track {
    family: GameFamily,
    range: Fast,
    equation: Equation,
    root: Root<Fast>,
    /// The Taylor series of log ℓ in the middle of the range. It only steers.
    series: [f64; ORDER + 1],
    /// About the correct bits of that guess, at most points.
    guess_bits: f64,
}

impl Track {
    pub fn new(family: &GameFamily, range: Fast, effort: Effort) -> Option<Self> {
        let located = family
            .is_valid(&range)
            .then(|| family.at(&range).locate_least(effort));
        let Located::Simple(equation, root) = located? else {
            return None;
        };
        let (middle, shape) = (range.mid(), Shape::scalar().extend(1, ORDER));
        let game = family.at(&middle);
        let in_middle = root.clone().contract(&(equation, &game))?;
        let game = family.at(&Jet::constant(middle).perturbed(shape, 0));
        let log = implicit(&in_middle, shape, |x| equation.residual(&game, x)).ln();
        let series: [f64; ORDER + 1] = std::array::from_fn(|n| log.coefficient(n).estimate());
        let last_term = series[ORDER].abs().log2() + ORDER as f64 * (range.log_width() - 1.0);
        (last_term < -GUESS_BITS).then(|| Self {
            guess_bits: 6.0 - last_term,
            family: family.clone(),
            series,
            range,
            equation,
            root,
        })
    }

    /// The chances of a loss, a win and a draw at `t`, where ℓ gets about `goal` correct bits.
    /// `None` unless `t` is proved to lie in the range.
    pub fn outcomes<T: Enclosure>(&self, t: &T, goal: f64) -> Option<[T; 3]> {
        let rough_t = Some(t.convert::<Fast>(53)).filter(|t| t.is_inside(&self.range))?;
        let offset = rough_t.estimate() - self.range.estimate();
        let log = self.series.iter().rfold(0.0, |sum, c| sum * offset + c);
        let game = self.family.at(&t.convert::<Double>(53));
        let mut guess = Fast::point(log.exp());
        if T::MULTIPRECISION && self.guess_bits < FAST_GOAL {
            (guess, _) = self.newton::<Fast, Fast>(&game.convert(53), guess, FAST_GOAL)?;
        }
        let first_goal = if T::MULTIPRECISION {
            2.0 * FAST_GOAL
        } else {
            goal
        };
        let (loss, rest) = self.newton::<Double, Fast>(&game, guess.convert(53), first_goal)?;
        let own = |x: Double| x.convert(t.bits());
        let (loss, rest) = match T::MULTIPRECISION {
            true => self.newton::<T, Double>(&self.family.at(t), own(loss), goal)?,
            false => (
                own(loss),
                Probability {
                    p: own(rest.p),
                    q: own(rest.q),
                },
            ),
        };
        let (win, draw) = win_and_draw(&loss, rest, self.equation.phase());
        Some([loss, win, draw])
    }

    /// ℓ and F(ℓ) - s, by interval Newton from a guess. The slopes are on the cheaper tier `S`.
    fn newton<T: Enclosure, S: Enclosure>(
        &self,
        game: &Game<T>,
        mut loss: T,
        goal: f64,
    ) -> Option<(T, Probability<T>)> {
        let (bits, dual) = (game.bits(), game.convert::<S>(53).dual());
        for steps_left in (0..STEPS).rev() {
            let chain = game.chain(&loss.mid());
            let x = Some(chain.x.convert::<S>(53))
                .filter(|x| x.convert::<Fast>(53).is_inside(&self.root.range))?;
            let residual = self.equation.residual_on(game, &chain).convert::<S>(53);
            // The track's slope bounds the way to ℓ, on which the slopes are then far sharper.
            let way = residual
                .convert::<Fast>(53)
                .div(&self.root.slope)
                .symmetric();
            let across = dual.chain(&Dual::variable(&x.add(&way.convert(53))));
            let offset = residual.div(&self.equation.residual_on(&dual, &across).slope);
            loss = chain.x.sub(&offset.convert(bits));
            if steps_left == 0 || loss.accuracy() > goal {
                let rise = across.last.value.p.slope.mul(&offset).convert(bits);
                return Some((loss, game.shifted_down(&chain.last).minus(&rise)));
            }
        }
        None
    }
}
