//! The one policy for precision: the tier on which work starts, and how it rises from there.
//!
//! A tier is named by its bits. The choice only steers: every tier gives true enclosures.

use super::budget::{Budget, Effort};
use super::{cancel, limits};

/// The bits of `Fast`, on which work on boxes starts, and of `Double`, on which work at a point does.
pub const FAST_BITS: u32 = 53;
const DOUBLE_BITS: u32 = 106;
/// What those two can deliver after ordinary rounding losses.
const FAST_REACH: u32 = 40;
const DOUBLE_REACH: u32 = 92;
/// Above the hardware tiers, MPFR starts here.
pub const MPFR_BITS: u32 = 128;
/// Boxes for the roots that one evaluation needs.
pub const ROOT_BOXES: u64 = 1000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Precision {
    hardware: bool,
    highest: u32,
}

impl Precision {
    /// What `verify` uses: MPFR alone.
    pub const STRICT: Self = Self::strict(limits::CHECKER_BITS);

    pub const fn strict(highest: u32) -> Self {
        let hardware = false;
        Self { hardware, highest }
    }

    pub fn up_to(highest: u32) -> Self {
        let hardware = highest >= MPFR_BITS;
        Self { hardware, highest }
    }

    pub fn at_most(self, bits: u32) -> Self {
        let highest = self.highest.min(bits.max(MPFR_BITS));
        Self { highest, ..self }
    }

    pub fn highest(self) -> u32 {
        self.highest
    }

    pub fn is_hardware(self, bits: u32) -> bool {
        self.hardware && bits < MPFR_BITS
    }

    /// The first tier for a box whose ends take `resolution` bits to tell apart.
    pub fn for_box(self, resolution: u32) -> u32 {
        match self.hardware && resolution < FAST_REACH {
            true => FAST_BITS,
            false => self.mpfr(resolution.saturating_add(40)),
        }
    }

    /// The first tier for a number that needs this many correct bits.
    pub fn for_point(self, needed: u32) -> u32 {
        match self.hardware && needed <= DOUBLE_REACH {
            true => DOUBLE_BITS,
            false => self.mpfr(needed.saturating_add(20)),
        }
    }

    /// MPFR with at least these bits, in whole words, as far as that is allowed.
    pub fn mpfr(self, bits: u32) -> u32 {
        let least = if self.hardware { MPFR_BITS } else { 64 };
        let bits = bits.max(least).min(self.highest);
        bits.next_multiple_of(64).min(self.highest)
    }

    /// The tier to try if `bits` did not give the `needed` ones. It has four times the spare bits.
    pub fn after(self, bits: u32, needed: u32) -> Option<u32> {
        let spare = match self.is_hardware(bits) {
            true => 64,
            false => bits.saturating_sub(needed).saturating_mul(4).max(128),
        };
        let next = self.mpfr(needed.saturating_add(spare));
        (bits < next && !cancel::requested()).then_some(next)
    }

    pub fn effort(self, budget: &Budget) -> Effort<'_> {
        Effort::new(budget, self.hardware)
    }

    /// Runs one evaluation on a budget of its own.
    pub fn with_effort<U>(self, f: impl FnOnce(Effort) -> U) -> U {
        f(self.effort(&Budget::new(ROOT_BOXES)))
    }
}
