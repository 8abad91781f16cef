//! Raises the precision until a job has its digits.

use super::{Budget, Effort, Reason};
use crate::arith::{Big, Double, Enclosure, Number, Real};
use crate::{Options, Result};

/// Ends an undecidable question about one point within a few seconds.
const DEFAULT_BOXES: u64 = 30_000;
/// What the double-double tier can deliver after ordinary rounding losses.
const DOUBLE_REACH: u32 = 92;
const DOUBLE_BITS: u32 = 106;

/// A computation that can run at any precision.
pub trait Job {
    type Output;

    /// One attempt. It may build on the `previous` one, and should be no worse.
    fn attempt<T: Enclosure>(
        &self,
        bits: u32,
        effort: Effort,
        previous: Option<Self::Output>,
    ) -> Result<Self::Output>;

    fn is_done(&self, output: &Self::Output) -> bool;
}

/// The highest working precision that the options allow.
pub fn highest_bits(options: &Options) -> u32 {
    let default = 2 * Number::bits_for(options.digits) + 4096;
    options.max_bits.unwrap_or(default)
}

/// The job's best output, and why it is not done if it is not.
pub fn climb<J: Job>(job: &J, options: &Options) -> Result<(J::Output, Option<Reason>)> {
    let (needed, highest) = (Number::bits_for(options.digits), highest_bits(options));
    let budget = &Budget::from_options(options, DEFAULT_BOXES);
    let hardware = highest >= DOUBLE_BITS;
    let effort = Effort::new(budget, hardware);
    let mut previous = None;
    if hardware && needed <= DOUBLE_REACH {
        let output = job.attempt::<Double>(DOUBLE_BITS, effort, None)?;
        if job.is_done(&output) {
            return Ok((output, None));
        }
        previous = Some(output);
    }
    let mut guard = if previous.is_some() { 128 } else { 20_u32 };
    loop {
        let bits = needed
            .saturating_add(guard)
            .min(highest)
            .next_multiple_of(64)
            .min(highest);
        let output = job.attempt::<Big>(bits, effort, previous)?;
        let stop = budget
            .exhausted()
            .or((bits == highest).then_some(Reason::Precision));
        if job.is_done(&output) {
            return Ok((output, None));
        }
        if stop.is_some() {
            return Ok((output, stop));
        }
        (previous, guard) = (Some(output), guard.saturating_mul(4).max(128));
    }
}

/// The numbers that `enclosures` give, each met with what was known of it before.
pub fn numbers<T: Enclosure>(
    enclosures: impl IntoIterator<Item = T>,
    previous: Option<Vec<Number>>,
    digits: usize,
) -> Vec<Number> {
    let mut previous = previous.into_iter().flatten();
    let improve = |enclosure: T| match previous.next() {
        Some(known) if known.is_decided() => known,
        Some(known) => Number::new(enclosure.to_big().meet(&known.enclosure()), digits),
        None => Number::of(&enclosure, digits),
    };
    enclosures.into_iter().map(improve).collect()
}
