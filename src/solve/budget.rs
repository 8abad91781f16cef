//! Limits on a search, and the reasons why one gives up.

use std::fmt;
use std::sync::atomic::{AtomicI64, Ordering};

use crate::{Options, interrupt};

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

    /// The user's limit, or else the work of `default` boxes at low precision.
    pub fn from_options(options: &Options, default: u64) -> Self {
        Self {
            weighted: options.max_boxes.is_none(),
            ..Self::new(options.max_boxes.unwrap_or(default))
        }
    }

    /// Pays for `boxes` boxes at a precision of `bits`. False means that the search must stop.
    pub fn spend(&self, boxes: usize, bits: u32) -> bool {
        self.spend_times(boxes, bits.div_ceil(128).min(256).into())
    }

    /// Pays for boxes that each take `weight` times as long as an ordinary one.
    pub fn spend_times(&self, boxes: usize, weight: u64) -> bool {
        let cost = boxes as i64 * if self.weighted { weight as i64 } else { 1 };
        self.left.fetch_sub(cost, Ordering::Relaxed) >= cost && !interrupt::requested()
    }

    /// The boxes that are still to be had.
    pub fn remaining(&self) -> u64 {
        self.left.load(Ordering::Relaxed).try_into().unwrap_or(0)
    }

    /// Why the search has to stop, if it does.
    pub fn exhausted(&self) -> Option<Reason> {
        match interrupt::requested() {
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

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Precision => {
                "not decided at the highest precision: this may be an exact tie, a multiple root \
                 or a transition; --max-bits may help"
            }
            Self::Boxes => "the budget of boxes ran out, as it must at an exact tie; otherwise --max-boxes may help",
            Self::Interrupted => "stopped by a timeout or Ctrl-C",
            Self::Undefined => {
                "no finite enclosure: there may be a pole, a kink or the edge of a domain"
            }
            Self::AtEnd => "a root may lie just inside or just outside the range; widen it",
        })
    }
}
