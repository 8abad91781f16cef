//! Raises the precision until a job has its digits.

use super::options::Options;
use crate::kernel::arith::{Big, Double, Enclosure, Real};
use crate::kernel::{Effort, Reason, Result};
use crate::language::Number;

/// Ends an undecidable question about one point within a few seconds.
const DEFAULT_BOXES: u64 = 30_000;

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

/// The job's best output, and why it is not done if it is not.
pub fn climb<J: Job>(job: &J, options: &Options) -> Result<(J::Output, Option<Reason>)> {
    let (needed, precision) = (Number::bits_for(options.digits), options.precision());
    let budget = &options.budget(DEFAULT_BOXES);
    let (effort, mut bits, mut previous) =
        (precision.effort(budget), precision.for_point(needed), None);
    loop {
        let is_hardware = precision.is_hardware(bits);
        let output = match is_hardware {
            true => job.attempt::<Double>(bits, effort, previous)?,
            false => job.attempt::<Big>(bits, effort, previous)?,
        };
        if job.is_done(&output) {
            return Ok((output, None));
        }
        let stop = budget.exhausted();
        match precision.after(bits, needed) {
            Some(next) if stop.is_none() || is_hardware => (previous, bits) = (Some(output), next),
            _ => return Ok((output, stop.or(Some(Reason::Precision)))),
        }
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

/// Gives each number at a tie one more digit, and tells whether every number then has its value.
pub fn settle<'a>(numbers: impl IntoIterator<Item = &'a mut Number>) -> bool {
    let mut settled = true;
    for number in numbers.into_iter().filter(|number| !number.is_decided()) {
        *number = number.clone().past_tie();
        settled &= number.is_decided();
    }
    settled
}
