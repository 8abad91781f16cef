//! How a rule is tried on a box, and how a cover of boxes is confirmed.

use rayon::prelude::*;

use super::Cell;
use super::format::Node;
use crate::arith::{Big, Enclosure, Fast};
use crate::solve::{Budget, Effort};
use crate::work::{self, Allowance, Excess};
use crate::{Error, limits};

/// Boxes for the roots that one trial needs.
const ROOT_BOXES: u64 = 1000;
/// The hardware tier is tried on cells that need fewer bits than this.
const HARDWARE_RESOLUTION: u32 = 40;

/// The leaves that are checked side by side, unless their boxes would take more than `BATCH_BYTES`.
const BATCH: u64 = 256;
const BATCH_BYTES: u64 = 100_000_000;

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

/// Why a proof was not accepted.
#[derive(Debug)]
pub enum Refusal {
    Malformed(Error),
    Invalid(String),
    /// The step at this place passed its allowance, which says nothing about the proof.
    Unfinished(String, Excess),
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::Malformed(error)
    }
}

impl Refusal {
    /// Runs `check` as one step, which has `allowance` to itself.
    pub fn step<T>(
        allowance: Allowance,
        check: impl FnOnce() -> Result<T, Self>,
    ) -> Result<T, Self> {
        let unfinished = |excess| Err(Self::Unfinished(String::new(), excess));
        allowance.step(check).unwrap_or_else(unfinished)
    }

    pub fn unless(holds: bool, fault: &str) -> Result<(), Self> {
        holds
            .then_some(())
            .ok_or_else(|| Self::Invalid(fault.into()))
    }

    pub fn within(self, place: impl std::fmt::Display) -> Self {
        match self {
            Self::Malformed(error) => Self::Malformed(error.within(place)),
            Self::Invalid(why) => Self::Invalid(format!("{place}: {why}")),
            Self::Unfinished(inner, excess) => {
                Self::Unfinished(format!("{place}: {inner}"), excess)
            }
        }
    }
}

/// The arithmetic on which rules are tried.
#[derive(Clone, Copy, Debug)]
pub struct Checker {
    pub hardware: bool,
    pub highest_bits: u32,
}

impl Checker {
    /// What `verify` uses.
    pub const STRICT: Self = Self {
        hardware: false,
        highest_bits: limits::CHECKER_BITS,
    };

    /// Tries `rule` at the lowest precision that decides the middle of `cell`, and charges `budget`.
    pub fn trial<R: Rule>(self, rule: &R, cell: &Cell, budget: &Budget) -> Trial<R::Leaf> {
        let resolution = cell.resolution();
        if self.hardware && resolution < HARDWARE_RESOLUTION {
            match self.charged(budget, 53, |effort| rule.trial::<Fast>(cell, 53, effort)) {
                Trial::Blurred(_) => {}
                trial => return trial,
            }
        }
        let least = if self.hardware { 128 } else { 64 };
        let mut bits = (resolution + 40).max(least).next_multiple_of(64);
        // Wide boxes gain nothing from a search on the hardware tier, which has just been tried.
        let alone = Self {
            hardware: false,
            ..self
        };
        loop {
            bits = bits.min(self.highest_bits);
            match alone.charged(budget, bits, |effort| rule.trial::<Big>(cell, bits, effort)) {
                Trial::Blurred(_) if bits < self.highest_bits && !crate::interrupt::requested() => {
                    bits *= 4
                }
                trial => return trial,
            }
        }
    }

    /// Runs `f`, and charges `budget` for one box that is as dear as its precision and its roots.
    pub fn charged<U>(self, budget: &Budget, bits: u32, f: impl FnOnce(Effort) -> U) -> U {
        let (result, root_boxes) =
            self.with_effort(|effort| (f(effort), ROOT_BOXES - effort.budget.remaining()));
        let words = u64::from(bits.div_ceil(128));
        let tier = if bits <= 53 {
            1
        } else {
            MPFR_COST * words * words.isqrt()
        };
        budget.spend_times(1, tier * (1 + root_boxes / 4));
        result
    }

    pub fn with_effort<U>(self, f: impl FnOnce(Effort) -> U) -> U {
        f(Effort::new(&Budget::new(ROOT_BOXES), self.hardware))
    }

    /// Whether `rule` is shown to hold on all of `cell`, which may be split within a budget.
    pub fn holds<R: Rule>(self, rule: &R, cell: &Cell) -> bool {
        let budget = Budget::new(limits::CHECKER_SPLITS);
        let mut open = vec![cell.clone()];
        while let Some(cell) = open.pop() {
            if budget.exhausted().is_some() {
                return false;
            }
            let halves = match self.trial(rule, &cell, &budget) {
                Trial::Holds(_) => continue,
                Trial::Fails => return false,
                Trial::Split(axis) => cell.halves(axis),
                // It is cheap for a forgery to be blurred, and dear for us.
                Trial::Blurred(axis) => cell.halves(axis).filter(|_| budget.spend(64, 0)),
            };
            match halves {
                Some(halves) => open.extend(halves),
                None => return false,
            }
        }
        true
    }

    /// Checks that `cover` fills `cell`, and that the rule of each leaf holds on its box.
    pub fn confirm<L: Sync, R: Rule>(
        self,
        cell: &Cell,
        cover: &[Node<L>],
        rule: impl Fn(&L) -> Result<R, Refusal> + Sync,
    ) -> Result<(), Refusal> {
        // Each leaf is a step, so the verdict does not depend on which thread takes it.
        let allowance = Allowance::current();
        let walk = || {
            let mut leaves = cell.leaves(cover);
            std::iter::from_fn(move || {
                Refusal::step(allowance, || leaves.next().transpose()).transpose()
            })
        };
        // The shape first: it costs little, and a wrong one makes every later leaf look wrong.
        walk().try_for_each(|leaf| leaf.map(|_| ()))?;
        let check = |(cell, leaf): &(Cell, &L)| match self.holds(&rule(leaf)?, cell) {
            true => Ok(()),
            false => Err(Refusal::Invalid(format!(
                "the leaf's rule is not confirmed on {cell}"
            ))),
        };
        let size = (BATCH_BYTES / (2 * cell.bytes() + 1)).clamp(1, BATCH) as usize;
        let mut leaves = walk().peekable();
        while leaves.peek().is_some() {
            let batch: Vec<_> = leaves.by_ref().take(size).collect::<Result<_, _>>()?;
            work::unmetered(|| {
                let refusal = |leaf| Refusal::step(allowance, || check(leaf)).err();
                batch.par_iter().find_map_first(refusal).map_or(Ok(()), Err)
            })?;
        }
        Ok(())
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
