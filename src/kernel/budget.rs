//! Limits on a search, and the reasons why one gives up.

use std::sync::atomic::{AtomicI64, Ordering};

use super::cancel;

/// The boxes that a search may still examine.
#[derive(Debug)]
pub struct Budget {
    left: AtomicI64,
    /// Whether a box counts for more at high precision, so that the budget stands for time.
    weighted: bool,
}

impl Budget {
    pub fn new(boxes: u64) -> Self {
        Self {
            left: AtomicI64::new(boxes.try_into().unwrap_or(i64::MAX)),
            weighted: false,
        }
    }

    /// The work of this many boxes at low precision.
    pub fn weighted(boxes: u64) -> Self {
        let weighted = true;
        Self {
            weighted,
            ..Self::new(boxes)
        }
    }

    /// Pays for `boxes` boxes at a precision of `bits`. False means that the search must stop.
    pub fn spend(&self, boxes: usize, bits: u32) -> bool {
        self.spend_times(boxes, bits.div_ceil(128).min(256).into())
    }

    /// Pays for boxes that each take `weight` times as long as an ordinary one.
    pub fn spend_times(&self, boxes: usize, weight: u64) -> bool {
        let cost = boxes as i64 * if self.weighted { weight as i64 } else { 1 };
        self.left.fetch_sub(cost, Ordering::Relaxed) >= cost && !cancel::requested()
    }

    /// The boxes that are still to be had.
    pub fn remaining(&self) -> u64 {
        self.left.load(Ordering::Relaxed).try_into().unwrap_or(0)
    }

    /// Why the search has to stop, if it does.
    pub fn exhausted(&self) -> Option<Reason> {
        match cancel::requested() {
            true => Some(Reason::Interrupted),
            false => (self.left.load(Ordering::Relaxed) < 0).then_some(Reason::Boxes),
        }
    }
}

/// The means that a computation may use.
#[derive(Clone, Copy, Debug)]
pub struct Effort<'a> {
    pub budget: &'a Budget,
    /// Whether a computation on a higher tier may search on the hardware tier. `verify` forbids it.
    pub hardware: bool,
    /// The correct bits at which work on a root may stop short of the working precision.
    pub goal: f64,
}

impl<'a> Effort<'a> {
    pub fn new(budget: &'a Budget, hardware: bool) -> Self {
        Self {
            budget,
            hardware,
            goal: f64::INFINITY,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Precision,
    Boxes,
    Interrupted,
    Undefined,
    AtEnd,
}
