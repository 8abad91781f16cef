//! Best play on one tree: the winner hurries, and the loser stalls.
//!
//! At a vertex, the *time* of an outcome is the number of moves in which the player to move meets
//! it under best play, and ∞ if that player does not. Away from the leaves the rules say
//!
//! ```text
//! time(win)  = 1 + the least time(lose) among the moves
//! time(lose) = 1 + the greatest time(win) among the moves
//! ```
//!
//! The search raises lower bounds on these step by step, so that it finds short games first.

use super::tree::{Abandoned, Descendants, ROOT, Tree, Vertex};
use crate::kernel::{Play, cancel};

pub type Time = u16;
const NEVER: Time = Time::MAX;

/// For the player to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Lose,
    Win,
}

impl Outcome {
    fn opposite(self) -> Self {
        match self {
            Self::Lose => Self::Win,
            Self::Win => Self::Lose,
        }
    }
}

/// What is known at a vertex.
#[derive(Clone, Copy, Default)]
pub struct Bounds {
    /// A lower bound on the time of each outcome.
    times: [Time; 2],
    /// Whether they are the times themselves.
    exact: bool,
}

pub struct Search<'a> {
    pub tree: Tree<'a, Bounds>,
    pub k: usize,
    pub play: Play,
}

impl Search<'_> {
    /// The first player's outcome and the duration T on the tree with this key, if T < `rounds`.
    pub fn play(&mut self, key: u64, rounds: Time) -> Result<Option<(Outcome, Time)>, Abandoned> {
        self.tree.plant(key)?;
        for horizon in 1..=rounds {
            for outcome in [Outcome::Lose, Outcome::Win] {
                let time = self.time(ROOT, outcome, horizon)?;
                if time < horizon {
                    return Ok(Some((outcome, time)));
                }
            }
        }
        Ok(None)
    }

    /// The time of `outcome` if it is below `horizon`, and otherwise a lower bound on it that is at
    /// least `horizon`. Each nested call has a smaller horizon, which bounds the recursion.
    fn time(&mut self, vertex: Vertex, outcome: Outcome, horizon: Time) -> Result<Time, Abandoned> {
        loop {
            let Bounds { times, exact } = *self.tree.label(vertex);
            let bound = times[outcome as usize];
            if exact || bound >= horizon {
                return Ok(bound);
            }
            if bound == 0 {
                *self.tree.label(vertex) = self.first_bounds(vertex);
                continue;
            }
            // A short way to the opposite outcome settles this one for every horizon.
            self.time(vertex, outcome.opposite(), bound / 2 + 1)?;
            if !self.tree.label(vertex).exact {
                self.test(vertex, outcome, bound)?;
            }
        }
    }

    /// Who cannot move loses in normal play, and wins in misère play. That fixes the parity of each
    /// outcome's time.
    fn first_bounds(&mut self, vertex: Vertex) -> Bounds {
        let at_a_leaf = match self.play {
            Play::Normal => Outcome::Lose,
            Play::Misere => Outcome::Win,
        };
        let exact = self.tree.is_leaf(vertex);
        let mut times = [if exact { NEVER } else { 1 }; 2];
        times[at_a_leaf as usize] = if exact { 0 } else { 2 };
        Bounds { times, exact }
    }

    /// Finds that the lower bound `bound` is the time of `outcome`, or raises it.
    fn test(&mut self, vertex: Vertex, outcome: Outcome, bound: Time) -> Result<(), Abandoned> {
        if cancel::requested() {
            return Err(Abandoned);
        }
        let mut moves = Descendants::of(vertex, self.k);
        let mut best = if outcome == Outcome::Win { NEVER } else { 0 };
        while let Some(target) = self.tree.next(&mut moves)? {
            let time = self.time(target, outcome.opposite(), bound)?;
            let is_enough;
            (best, is_enough) = match outcome {
                Outcome::Win => (best.min(time), time < bound),
                Outcome::Lose => (best.max(time), time >= bound),
            };
            if is_enough {
                break;
            }
        }
        let known = self.tree.label(vertex);
        known.times[outcome as usize] = best.saturating_add(1);
        if best < bound {
            known.times[outcome.opposite() as usize] = NEVER;
            known.exact = true;
        }
        Ok(())
    }
}
