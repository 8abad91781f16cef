//! Branch and bound: grows a cover of a box on which a rule holds.

use std::collections::VecDeque;

use rayon::prelude::*;

use crate::solve::{Budget, highest_bits};
use crate::verify::format::{Cover, Leaf, Node};
use crate::verify::{Cell, Checker, Region, Rule, Trial};
use crate::{Options, limits};

/// Boxes that are tried in parallel. The order of work does not depend on the number of threads.
const BATCH: usize = 128;

pub struct Search {
    pub checker: Checker,
    pub budget: Budget,
}

enum Slot<L> {
    Open,
    Leaf(L),
    /// The axis, and the slot of the lower half. The upper half follows it.
    Split(usize, usize),
}

impl Search {
    pub fn new(options: &Options, default_boxes: u64) -> Self {
        let highest_bits = highest_bits(options).min(limits::CHECKER_BITS);
        Self {
            checker: Checker {
                hardware: highest_bits >= 53,
                highest_bits,
            },
            budget: Budget::from_options(options, default_boxes),
        }
    }

    pub fn trial<R: Rule>(&self, rule: &R, cell: &Cell) -> Trial<R::Leaf> {
        self.checker.trial(rule, cell, &self.budget)
    }

    /// A cover of `cell` from at most about `limit` trials, or else the boxes that are left.
    ///
    /// It works breadth first, so what is left is where the trouble is. `stop` is told of each box
    /// in whose middle the rule fails.
    pub fn cover<R: Rule>(
        &self,
        rule: &R,
        cell: &Cell,
        limit: usize,
        mut stop: impl FnMut(&Cell) -> bool,
    ) -> Result<Cover<R::Leaf>, Vec<Cell>> {
        let mut slots = vec![Slot::Open];
        let mut queue = VecDeque::from([(0, cell.clone())]);
        let mut left = Vec::new();
        while !queue.is_empty() && slots.len() <= limit && self.budget.exhausted().is_none() {
            let batch: Vec<_> = queue.drain(..queue.len().min(BATCH)).collect();
            let trials: Vec<_> = batch
                .par_iter()
                .map(|(_, cell)| self.trial(rule, cell))
                .collect();
            for ((slot, cell), trial) in batch.into_iter().zip(trials) {
                let axis = match trial {
                    Trial::Holds(leaf) => {
                        slots[slot] = Slot::Leaf(leaf);
                        continue;
                    }
                    Trial::Fails if stop(&cell) => return Err(vec![cell]),
                    Trial::Fails => cell.depth % cell.sides.len().max(1),
                    Trial::Split(axis) | Trial::Blurred(axis) => axis,
                };
                match cell
                    .halves(axis)
                    .filter(|_| cell.resolution() + 8 < self.checker.highest_bits)
                {
                    Some(halves) => {
                        slots[slot] = Slot::Split(axis, slots.len());
                        queue.extend((slots.len()..).zip(halves));
                        slots.extend([Slot::Open, Slot::Open]);
                    }
                    None => left.push(cell),
                }
            }
        }
        left.extend(queue.into_iter().map(|(_, cell)| cell));
        if left.is_empty() {
            Ok(preorder(slots))
        } else {
            Err(left)
        }
    }

    /// A cover of a region of a `draws` proof, unless its leaves fail or need more than `limit` trials.
    pub fn region(&self, region: &Region, limit: usize) -> Option<Cover<Leaf>> {
        self.cover(region, &region.cell, limit, |_| true).ok()
    }
}

fn preorder<L>(mut slots: Vec<Slot<L>>) -> Cover<L> {
    let (mut cover, mut stack) = (Vec::new(), vec![0]);
    while let Some(slot) = stack.pop() {
        match std::mem::replace(&mut slots[slot], Slot::Open) {
            Slot::Leaf(leaf) => cover.push(Node::Leaf(leaf)),
            Slot::Split(axis, lower) => {
                cover.push(Node::Split(axis));
                stack.extend([lower + 1, lower]);
            }
            Slot::Open => {}
        }
    }
    cover
}
