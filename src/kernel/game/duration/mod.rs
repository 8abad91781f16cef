//! T, the number of moves when the winner hurries and the loser stalls: its law and its moments.
//!
//! `docs/duration.md` proves the formulas and the bounds on the tail.

mod jet;
mod orbit;
mod stage;
mod tail;

use super::Game;
use super::least::{Least, Phase};
use crate::kernel::arith::Enclosure;
use crate::kernel::law::{Pgf, Probability};
use crate::kernel::{Effort, Play};
use orbit::{Orbit, fall};
pub use stage::Stage;
use tail::{LAST_RESORT, Series};

/// Steps of the orbit that cost one box of the budget.
const STEPS_PER_BOX: u64 = 32;
/// Steps that give the lower bounds where the mean may be infinite.
const STEPS_WITHOUT_TAIL: u64 = 1024;
/// Orders of the series. They are few, as the shape of each is kept for good.
const ORDERS: [usize; 15] = [1, 2, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256];

/// The mean and the variance of T, given that the game ends.
#[derive(Clone, Debug)]
pub struct Moments<T> {
    /// Unknown if the tail has no bound.
    pub enclosures: [T; 2],
    /// Those of min(T, N) for some N. They are no larger, and need no tail.
    pub truncated: [T; 2],
    /// Evaluations of H. A jet counts once for each coefficient.
    pub evaluations: u64,
}

/// The first M steps of the orbit, summed. T' is T in normal play and T - 1 in misère play.
struct Summation<'a, T> {
    game: &'a Game<T>,
    orbit: Orbit<'a, T>,
    loss: &'a T,
    /// F(ℓ).
    limit: Probability<T>,
    /// M, x_M and F(x_{M-1}) - F(ℓ).
    steps: u64,
    x: T,
    wins_left: T,
    /// The sums of tₙ and of (2n - 1) tₙ over 0 < n < 2M, where tₙ = P(n ≤ T' < ∞).
    sums: [T; 2],
    evaluations: u64,
}

impl<'a, T: Enclosure> Summation<'a, T> {
    fn new(game: &'a Game<T>, loss: &'a T, effort: Effort) -> Self {
        let (limit, x) = (game.chain(loss).last.value, game.floor());
        let first = loss.sub(&x).max(&x.int(0)).add(&limit.q);
        Self {
            game,
            orbit: Orbit::new(game, effort),
            loss,
            steps: 1,
            x,
            wins_left: limit.q.clone(),
            limit,
            sums: [first.clone(), first],
            evaluations: 0,
        }
    }

    /// ℓ - x_M.
    fn losses_left(&self) -> T {
        self.loss.sub(&self.x).max(&self.x.int(0))
    }

    /// a M + b.
    fn weight(&self, a: i32, b: i32) -> T {
        (self.x).float(f64::from(a) * self.steps as f64 + f64::from(b))
    }

    /// Adds t_{2M} and t_{2M+1}.
    fn step(&mut self) {
        let (next, f) = self.orbit.step(&self.x, &mut self.evaluations);
        self.wins_left = fall(&f, &self.limit).meet(&self.wins_left.hull(&next.int(0)));
        let even = self.losses_left().add(&self.wins_left);
        self.x = next.meet(&self.x.hull(self.loss));
        let odd = self.losses_left().add(&self.wins_left);
        let weighted = (even.mul(&self.weight(4, -1))).add(&odd.mul(&self.weight(4, 1)));
        self.sums = [
            self.sums[0].add(&even.add(&odd)),
            self.sums[1].add(&weighted),
        ];
        self.steps += 1;
    }

    /// Steps until `arrived`. False means that the budget ran out, or x_M cannot be told from ℓ.
    fn advance(&mut self, effort: Effort, arrived: impl Fn(&Self) -> bool) -> bool {
        while !arrived(self) {
            let due = usize::from(self.steps.is_multiple_of(STEPS_PER_BOX));
            if !self.x.is_below(self.loss) || !effort.budget.spend(due, self.game.bits()) {
                return false;
            }
            self.step();
        }
        true
    }

    /// A(x_M) and B(x_M), after as many steps as the series needs to match the accuracy of ℓ.
    fn tail(&mut self, slope: &T, effort: Effort) -> [T; 2] {
        let (game, loss, slack) = (self.game, self.loss, slope.complement());
        let accuracy = loss.accuracy().min(f64::from(game.bits()));
        let tolerance = loss.log_magnitude() - accuracy - 2.0 * slack.log_magnitude() + 4.0;
        let order = game.order(accuracy, slope);
        let mut tail = [loss.unknown(), loss.unknown()];
        let series = |order| Series::new(game, loss, &slack, order);
        // These steps are needed anyway, and leave bounds if a timeout falls within a long series.
        let first = (0.5 / slack.estimate()).min(STEPS_WITHOUT_TAIL as f64);
        self.advance(effort, |s| s.steps as f64 >= first);
        if effort.budget.exhausted().is_none()
            && let Some(series) = series(order)
        {
            self.evaluations += order as u64 + 1;
            let mut reach = series.reach(tolerance);
            loop {
                let arrived = self.advance(effort, |s| s.losses_left().log_magnitude() < reach);
                let found = series.at(&self.x, effort.hardware);
                self.evaluations += order as u64 + 2;
                let excess = (found.truncation - tolerance) / (order + 1) as f64;
                tail = found.sums;
                if excess <= 0.0 {
                    return tail;
                }
                if !arrived || !effort.budget.spend(order, game.bits()) {
                    break;
                }
                let closer = if excess.is_finite() {
                    excess + 0.25
                } else {
                    2.0
                };
                reach = self.losses_left().log_magnitude() - closer;
            }
        }
        // A long series says nothing far from ℓ, and may overflow there.
        if let Some(series) = series(LAST_RESORT) {
            self.evaluations += 2 * LAST_RESORT as u64 + 3;
            let rough = series.at(&self.x, false).sums;
            tail = [0, 1].map(|i| tail[i].meet(&rough[i]));
        }
        tail
    }

    /// The sums over all n, given A(x_M) and B(x_M).
    fn completed(&self, [a, b]: &[T; 2]) -> [T; 2] {
        let u = self.losses_left();
        let rest = [
            a.add(a).sub(&u),
            (a.mul(&self.weight(8, -8)).add(b)).sub(&u.mul(&self.weight(4, -3))),
        ];
        [0, 1].map(|i| self.sums[i].add(&rest[i].max(&u.int(0))))
    }

    /// The mean and the variance of T given that it is finite, from E[T'] and E[T'²] on that event.
    fn conditioned(&self, [first, second]: &[T; 2], ends: &T) -> [T; 2] {
        let (first, second) = match self.game.play {
            Play::Normal => (first.clone(), second.clone()),
            Play::Misere => {
                let shifted = first.add(&self.loss.add(&self.limit.q));
                (shifted.clone(), second.add(first).add(&shifted))
            }
        };
        let mean = first.div(ends);
        let variance = second.div(ends).sub(&mean.sqr());
        [mean, variance].map(|moment| moment.max(&ends.int(0)))
    }
}

impl<T: Enclosure> Game<T> {
    /// P(T < ∞).
    pub fn ends(&self, least: &Least<T>) -> T {
        match least.phase {
            Phase::NoDraws => self.shift.int(1),
            phase => {
                let ends = least.loss.add(&self.win_and_draw(&least.loss, phase).0);
                ends.meet(&self.floor().hull(&ends.int(1)))
            }
        }
    }

    /// H'(x).
    pub fn h_slope(&self, x: &T) -> T {
        let [slope, _] = self.dual().slopes(x);
        slope
    }

    /// P(T = 0), ..., P(T = rounds - 1).
    pub fn distribution(&self, rounds: usize, effort: Effort) -> Vec<T> {
        Orbit::new(self, effort).distribution(rounds)
    }

    /// Both moments are finite if and only if H'(ℓ) < 1. Unless that is proved, they are unknown.
    pub fn moments(&self, least: &Least<T>, effort: Effort) -> Moments<T> {
        let (slope, ends) = (self.h_slope(&least.loss), self.ends(least));
        let mut summation = Summation::new(self, &least.loss, effort);
        let tail = if slope.complement().is_positive() {
            summation.tail(&slope, effort)
        } else {
            summation.advance(effort, |s| s.steps >= STEPS_WITHOUT_TAIL);
            [slope.unknown(), slope.unknown()]
        };
        let truncated = summation.conditioned(&summation.sums, &ends);
        let whole = summation.conditioned(&summation.completed(&tail), &ends);
        Moments {
            enclosures: [0, 1].map(|i| whole[i].max(&truncated[i].lower())),
            truncated,
            evaluations: summation.evaluations,
        }
    }

    /// The mean alone, with no work for lower bounds where it may be infinite.
    pub fn mean_duration(&self, least: &Least<T>, effort: Effort) -> T {
        match self.h_slope(&least.loss).complement().is_positive() {
            true => self.moments(least, effort).enclosures[0].clone(),
            false => self.shift.unknown(),
        }
    }

    /// The order of the series for which the estimated number of multiplications is least.
    fn order(&self, accuracy: f64, slope: &T) -> usize {
        let rate = (-slope.log_magnitude()).max(slope.complement().estimate());
        let (plain_steps, calls) = (accuracy / rate, (self.k * (self.k + 3) / 2) as f64);
        // The jet of a logarithm costs n³, where that of an exponential or a power costs n².
        let quadratic = matches!(
            self.law,
            Pgf::Poisson { .. } | Pgf::Binomial { .. } | Pgf::Polynomial(_)
        );
        let cost = |order: usize| {
            let n = order as f64;
            let jet = n * n * if quadratic { 3.0 } else { 3.0 + n };
            n.powi(3) / 4.0 + calls * (jet + 40.0 * plain_steps / (n + 1.0))
        };
        let highest = accuracy / if quadratic { 2.0 } else { 4.0 };
        let useful = ORDERS.into_iter().filter(|&n| n as f64 <= highest);
        (useful.min_by(|&a, &b| cost(a).total_cmp(&cost(b)))).unwrap_or(1)
    }
}
