//! Counts of games, and the estimates that they give.

use super::search::{Outcome, Time};
use super::tree::Abandoned;

/// A result of sampling, which is not proved.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Estimate {
    /// The mean of the sample.
    pub estimate: f64,
    /// Its standard error.
    pub stderr: f64,
}

/// Only integers, so that the order of the games does not matter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub trees: u64,
    /// Trees that were given up. They count as unfinished.
    pub abandoned: u64,
    lost: u64,
    won: u64,
    /// The sums of T and of T² over the games that ended.
    moves: u128,
    squares: u128,
}

impl Tally {
    pub fn record(&mut self, game: Result<Option<(Outcome, Time)>, Abandoned>) {
        self.trees += 1;
        self.abandoned += u64::from(game.is_err());
        if let Ok(Some((outcome, time))) = game {
            self.lost += u64::from(outcome == Outcome::Lose);
            self.won += u64::from(outcome == Outcome::Win);
            self.moves += u128::from(time);
            self.squares += u128::from(time).pow(2);
        }
    }

    pub fn plus(self, other: Self) -> Self {
        Self {
            trees: self.trees + other.trees,
            abandoned: self.abandoned + other.abandoned,
            lost: self.lost + other.lost,
            won: self.won + other.won,
            moves: self.moves + other.moves,
            squares: self.squares + other.squares,
        }
    }

    /// The shares of lost, won and unfinished games, and the mean duration of those that ended.
    pub fn estimates(&self) -> [Option<Estimate>; 4] {
        let ended = self.lost + self.won;
        let share = |count: u64| mean(self.trees, count.into(), count.into());
        [
            share(self.lost),
            share(self.won),
            share(self.trees - ended),
            mean(ended, self.moves, self.squares),
        ]
    }
}

/// The mean of `n` values with this sum and sum of squares. One value has no standard error.
fn mean(n: u64, sum: u128, squares: u128) -> Option<Estimate> {
    let (spread, count) = ((u128::from(n) * squares - sum * sum) as f64, n as f64);
    (n > 1).then(|| Estimate {
        estimate: sum as f64 / count,
        stderr: (spread / (count - 1.0)).sqrt() / count,
    })
}
