//! The mean duration with its derivatives in the law's parameters, on a box of them.
//!
//! The distances u_m = ℓ - x_m are carried as products, so they are as narrow in proportion as ℓ is.

use super::STEPS_PER_BOX;
use crate::kernel::arith::{Enclosure, Jet, Real, Shape};
use crate::kernel::game::Game;
use crate::kernel::game::triangle::Chain;
use crate::kernel::{Effort, Play};

/// The orbit as seen from ℓ. All its jets lie within `shape`.
struct FromLoss<'a, T> {
    game: &'a Game<Jet<T>>,
    at_loss: Chain<Jet<T>>,
    shape: &'static Shape,
}

impl<T: Enclosure> FromLoss<'_, T> {
    /// H'(ℓ - u) and -F'(ℓ - u).
    fn slopes(&self, u: &Jet<T>) -> [Jet<T>; 2] {
        let (game, shape) = (self.game, self.shape.extend(1, 1));
        let chain = game.chain(&self.at_loss.x.sub(u).perturbed(shape, 0));
        let h = game.excess(&game.apex(&chain));
        [h, chain.last.value.q].map(|f| f.derivative(shape, 1))
    }

    /// The next u, and φ = u + F(ℓ - u) - F(ℓ), by the mean value form about the middle of u.
    fn step(&self, u: &Jet<T>) -> [Jet<T>; 2] {
        let middle = u.map(&T::mid);
        let (secants, slopes) = (self.game.secants(&self.at_loss, &middle), self.slopes(u));
        let [next, fall] =
            [0, 1].map(|i| secants[i].mul(&middle).add(&slopes[i].mul(&u.sub(&middle))));
        [next, u.add(&fall)]
    }

    /// Σ φ from `u` on, if a set that holds u and 0 is mapped into itself (Lemma 36).
    fn rest(&self, u: &Jet<T>) -> Option<Jet<T>> {
        let mut set = u.map(&|c| c.hull(&c.int(0)));
        for _ in 0..4 * self.shape.order() {
            let [ratio, fall] = self.slopes(&set);
            let slack = ratio.complement();
            if !slack.base().is_positive() {
                return None;
            }
            // Its values lie between 0 and u, since the ratio is in [0, 1).
            let image = set.mul(&ratio).map(&|c| c.abs().upper());
            let room = set.map(&|c| c.upper().min(&c.lower().neg())).sub(&image);
            if room.with_base(u.base().int(0)).all(&T::is_nonnegative) {
                return Some(u.mul(&fall.add(&u.int(1)).div(&slack)));
            }
            // What the lower orders feed into a coefficient adds up to a geometric series.
            let feed = set.mul(&ratio.with_base(u.base().int(0))).map(&T::abs);
            let size = feed.map(&|c| c.div(slack.base())).add(&u.map(&T::abs));
            let wider = size.add(&size).map(&|c| c.upper().symmetric());
            set = wider.with_base(set.base().clone());
        }
        None
    }
}

impl<T: Enclosure> Game<Jet<T>> {
    /// The mean of T given that the game ends, from ℓ and the parameters as jets of `shape`.
    pub fn mean_jet(&self, loss: &Jet<T>, shape: &'static Shape, effort: Effort) -> Option<Jet<T>> {
        let orbit = FromLoss {
            game: self,
            at_loss: self.chain(loss),
            shape,
        };
        let mut u = loss.sub(&self.floor()).padded(shape);
        let (mut sum, mut whole) = (u.int(0), None);
        let goes_on = |u: &Jet<T>| u.base().is_positive() && effort.budget.spend(1, self.bits());
        let [slope, _] = orbit.slopes(&sum);
        if !slope.base().complement().is_positive() {
            return None;
        }
        loop {
            let rest = orbit.rest(&u);
            // Further steps would add more width than they take from the rest.
            let is_sharp = |rest: &Jet<T>| {
                let enough = sum.base().log_magnitude() - effort.goal;
                rest.base().log_width() < sum.base().log_width().max(enough)
            };
            let is_done = rest.as_ref().is_some_and(is_sharp);
            whole = rest.map(|rest| sum.add(&rest)).or(whole);
            if is_done || !goes_on(&u) {
                break;
            }
            for _ in 0..STEPS_PER_BOX {
                let [next, phi] = orbit.step(&u);
                (u, sum) = (next, sum.add(&phi));
            }
        }
        // E[T'] on the event that the game ends, and P(T' < ∞).
        let (whole, first_win) = (whole?, &orbit.at_loss.last.value.q);
        let (total, ends) = (whole.add(&whole).add(first_win), loss.add(first_win));
        Some(match self.play {
            Play::Normal => total.div(&ends),
            Play::Misere => total.add(&ends).div(&ends.add(&self.shift)),
        })
    }
}
