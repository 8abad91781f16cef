//! How a rule is tried on a box.

use crate::kernel::arith::{Big, Enclosure, Fast};
use crate::kernel::{Budget, Cell, Effort, FAST_BITS, Precision, ROOT_BOXES};

/// How many times dearer than the hardware tier MPFR is at 128 bits.
const MPFR_COST: u64 = 10;

/// A statement that holds on a box if it holds at each of its points.
pub trait Rule: Sync {
    /// What a certificate records where the rule holds.
    type Leaf: Send;

    fn trial<T: Enclosure>(&self, cell: &Cell, bits: u32, effort: Effort) -> Trial<Self::Leaf>;
}

/// Only `Holds` is a proof. The others are advice.
#[derive(Clone, Debug)]
pub enum Trial<L> {
    Holds(L),
    /// It may hold on the halves along this axis.
    Split(usize),
    /// The precision does not even decide the middle.
    Blurred(usize),
    /// It fails in the middle.
    Fails,
}

impl<L> Trial<L> {
    pub fn map<M>(self, f: impl FnOnce(L) -> M) -> Trial<M> {
        match self {
            Self::Holds(leaf) => Trial::Holds(f(leaf)),
            Self::Split(axis) => Trial::Split(axis),
            Self::Blurred(axis) => Trial::Blurred(axis),
            Self::Fails => Trial::Fails,
        }
    }
}

/// The arithmetic on which rules are tried, and the budget that pays for it.
pub struct Checker {
    pub precision: Precision,
    pub budget: Budget,
}

impl Checker {
    pub fn new(precision: Precision, budget: Budget) -> Self {
        // A box gets no more than `verify` will have for it.
        let precision = precision.at_most(Precision::STRICT.highest());
        Self { precision, budget }
    }

    /// Tries `rule` at the lowest precision that decides the middle of `cell`.
    pub fn trial<R: Rule>(&self, rule: &R, cell: &Cell) -> Trial<R::Leaf> {
        let (precision, resolution) = (self.precision, cell.resolution());
        let mut bits = precision.for_box(resolution);
        loop {
            let trial = self.charged(bits, |effort| match precision.is_hardware(bits) {
                true => rule.trial::<Fast>(cell, bits, effort),
                // Wide boxes gain nothing from a search on the hardware tier, which has been tried.
                false => rule.trial::<Big>(cell, bits, Effort::new(effort.budget, false)),
            });
            match precision.after(bits, resolution) {
                Some(next) if matches!(trial, Trial::Blurred(_)) => bits = next,
                _ => return trial,
            }
        }
    }

    /// Runs `f`, and charges for one box that is as dear as its precision and its roots.
    pub fn charged<U>(&self, bits: u32, f: impl FnOnce(Effort) -> U) -> U {
        let counted = |effort: Effort| (f(effort), ROOT_BOXES - effort.budget.remaining());
        let (result, root_boxes) = self.precision.with_effort(counted);
        let words = u64::from(bits.div_ceil(128));
        let tier = match bits <= FAST_BITS {
            true => 1,
            false => MPFR_COST * words * words.isqrt(),
        };
        self.budget.spend_times(1, tier * (1 + root_boxes / 4));
        result
    }

    /// The halves of `cell`, unless the highest precision could hardly tell their ends apart.
    pub fn halves(&self, cell: &Cell, axis: usize) -> Option<[Cell; 2]> {
        (cell.halves(axis)).filter(|_| cell.resolution() + 8 < self.precision.highest())
    }
}

/// How a quantity that should be positive fares on a box.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Margin {
    Refuted,
    Blurred,
    Open,
    Positive,
}

impl Margin {
    /// From its range on the box alone.
    pub fn of_range<T: Enclosure>(range: &T) -> Self {
        match () {
            _ if range.is_positive() => Self::Positive,
            _ if range.is_nonpositive() => Self::Refuted,
            _ => Self::Open,
        }
    }

    /// From its range on the box and its value in the middle.
    pub fn of<T: Enclosure>(range: &T, middle: &T) -> Self {
        match Self::of_range(middle) {
            _ if range.is_positive() => Self::Positive,
            Self::Positive => Self::Open,
            Self::Refuted => Self::Refuted,
            _ => Self::Blurred,
        }
    }

    pub fn trial<L>(self, leaf: L, axis: usize) -> Trial<L> {
        match self {
            Self::Positive => Trial::Holds(leaf),
            Self::Open => Trial::Split(axis),
            Self::Blurred => Trial::Blurred(axis),
            Self::Refuted => Trial::Fails,
        }
    }
}
