//! The outcomes within n moves, from the orbit x_m = H^m(0).

use super::orbit::Orbit;
use crate::kernel::arith::{Enclosure, Real, Signed};
use crate::kernel::game::Game;
use crate::kernel::game::triangle::Chain;
use crate::kernel::law::Probability;
use crate::kernel::{Effort, Play, cancel};

/// Where ε is below x by this many bits, it is carried as a product.
const CANCELLED_BITS: f64 = 8.0;

/// The orbit after m steps.
pub struct Stage<R> {
    m: usize,
    /// x_m and x_{m+1}.
    losses: [R; 2],
    /// F(x_m) - s.
    rest: Probability<R>,
    /// `rest` less each of the `losses`. The first is ε(x_m).
    open: [R; 2],
    /// ε(x_{m+1}), if it is known without a subtraction.
    ahead: Option<R>,
}

impl<R: Real> Stage<R> {
    pub fn start(game: &Game<R>) -> Self {
        let zero = game.shift.int(0);
        let rest = Probability::one(&zero).minus(&game.shift);
        Self::new(0, [zero, game.floor()], rest)
    }

    fn new(m: usize, losses: [R; 2], rest: Probability<R>) -> Self {
        Self {
            open: losses.each_ref().map(|loss| rest.p.sub(loss)),
            ahead: None,
            m,
            losses,
            rest,
        }
    }

    /// P(loss, T < n), P(win, T < n) and P(T ≥ n). It goes on from here if it is not past n.
    /// `tighten` gets each new state, with the chain at its x_m and the old state's `ahead`.
    pub fn outcomes(
        &mut self,
        (game, n): (&Game<R>, usize),
        tighten: impl Fn(&mut Self, &Chain<R>, Option<R>),
    ) -> [R; 3] {
        let zero = game.shift.int(0);
        let Some(moves) = n.checked_sub(usize::from(game.play == Play::Misere)) else {
            return [zero.clone(), zero.clone(), zero.int(1)];
        };
        if self.m > moves / 2 {
            *self = Self::start(game);
        }
        while self.m < moves / 2 {
            let x = &self.losses[1];
            if cancel::requested() {
                return [(); 3].map(|()| x.rough(x.base().unknown()));
            }
            let chain = game.chain(x);
            let losses = [x.clone(), game.excess(&game.apex(&chain))];
            let mut next = Self::new(self.m + 1, losses, game.shifted_down(&chain.last));
            tighten(&mut next, &chain, self.ahead.take());
            *self = next;
        }
        [&self.losses[moves % 2], &self.rest.q, &self.open[moves % 2]].map(R::clone)
    }
}

impl<R: Real<Base: Enclosure>> Stage<R> {
    /// [`Self::outcomes`], with the digits that a long orbit and a small ε would cost.
    pub fn sharp_outcomes(&mut self, game: &Game<R>, n: usize, effort: Effort) -> [R; 3] {
        let base = game.base();
        let orbit = Orbit::new(&base, effort);
        self.outcomes((game, n), |next, chain, epsilon| {
            let loss = next.losses[1]
                .base()
                .meet(&orbit.step(chain.x.base(), &mut 0).0);
            next.losses[1] = next.losses[1].clone().with_base(loss);
            next.open[1] = next.rest.p.sub(&next.losses[1]);
            next.carry(game, chain, epsilon);
        })
    }

    /// As x_{m+1} - x_m = εQ (Lemma 3), what is open later is ε times a factor of ordinary size.
    fn carry(&mut self, game: &Game<R>, chain: &Chain<R>, epsilon: Option<R>) {
        let [plain, odd] = &self.open;
        let epsilon = epsilon.map_or_else(|| plain.clone(), |known| known.meet(plain));
        if epsilon.base().log_magnitude() < chain.x.base().log_magnitude() - CANCELLED_BITS {
            let q = game.divided_triangle(chain, &epsilon);
            let fall = &game.chain_secants(chain, &epsilon.mul(&q).negated())[game.k];
            let slack = q.complement();
            self.ahead = Some(epsilon.mul(&slack.sub(&q.mul(fall))));
            self.open = [epsilon.clone(), odd.meet(&epsilon.mul(&slack))];
        }
    }
}
