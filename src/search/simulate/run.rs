//! Many trees, on many threads.

use std::panic::resume_unwind;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread::{self, ScopedJoinHandle};

use super::offspring::Offspring;
use super::search::{Bounds, Search, Time};
use super::tally::Tally;
use super::tree::{Tree, hash};
use crate::kernel::{Cancel, Play, cancel};
use crate::limits;

/// Trees that a thread takes at a time.
const BATCH: u64 = 16;
/// The default horizon is chosen on this many trees, to cost at most this many nodes a tree.
const PILOT_TREES: u64 = 2000;
const PILOT_NODES: usize = 1000;
const LONGEST_DEFAULT: Time = 100;

/// A game, and the trees that it is played on.
#[derive(Clone, Copy)]
pub struct Experiment<'a> {
    pub offspring: &'a Offspring,
    pub k: usize,
    pub play: Play,
    /// The nodes that one tree may grow: at most [`limits::NODES`].
    pub max_nodes: usize,
}

impl<'a> Experiment<'a> {
    pub fn search(&self) -> Search<'a> {
        Search {
            tree: Tree::new(self.offspring, self.max_nodes),
            k: self.k,
            play: self.play,
        }
    }

    /// Plays on the first `trees` trees of `seed`, or until an interruption, looking for games of
    /// fewer than `rounds` moves.
    pub fn run(&self, seed: u64, trees: u64, rounds: u16) -> Tally {
        let (taken, cancel) = (AtomicU64::new(0), Cancel::current());
        let work = || {
            let (mut search, mut tally) = (self.search(), Tally::default());
            let firsts = std::iter::repeat_with(|| taken.fetch_add(BATCH, Ordering::Relaxed));
            let mine = firsts.flat_map(|first| first..first + BATCH);
            for tree in mine.take_while(|&tree| tree < trees && !cancel::requested()) {
                tally.record(search.play(hash(seed, tree), rounds));
            }
            tally
        };
        // Not rayon: while it waited here it would start another experiment, which waits for its turn.
        thread::scope(|scope| {
            let spawn =
                |_| (thread::Builder::new().spawn_scoped(scope, || cancel.govern(work))).ok();
            let others: Vec<_> = (1..self.workers()).map_while(spawn).collect();
            let join =
                |other: ScopedJoinHandle<_>| other.join().unwrap_or_else(|e| resume_unwind(e));
            others.into_iter().map(join).fold(work(), Tally::plus)
        })
    }

    /// As many threads as can each hold a full tree.
    fn workers(&self) -> usize {
        let room = limits::FOREST_BYTES / (self.max_nodes.max(1) * Tree::<Bounds>::NODE_BYTES);
        room.clamp(1, rayon::current_num_threads())
    }

    /// A long horizon that is still cheap. Where there are draws, the cost is exponential in it.
    ///
    /// It is found on trees that no run counts, so that the choice biases nothing.
    pub fn affordable_rounds(&self) -> u16 {
        let (mut search, mut rounds) = (self.search(), 1);
        while rounds < LONGEST_DEFAULT {
            let longer = LONGEST_DEFAULT.min(rounds + 1 + rounds / 4);
            rounds = match pilot(&mut search, longer) {
                None => break,
                Some(true) => LONGEST_DEFAULT,
                Some(false) => longer,
            };
        }
        rounds
    }
}

/// Whether all the pilot games end within `rounds`, or `None` if they cost too much.
fn pilot(search: &mut Search, rounds: Time) -> Option<bool> {
    let (mut allowance, mut all_end) = (PILOT_NODES * PILOT_TREES as usize, true);
    for tree in 0..PILOT_TREES {
        all_end &= search.play(hash(0, !tree), rounds).ok()?.is_some();
        allowance = allowance.checked_sub(search.tree.size())?;
    }
    Some(all_end)
}
