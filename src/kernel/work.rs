//! A meter on the work of one thread, which bounds what a certificate can make `verify` do.
//!
//! The arithmetic reports its own cost, so no loop above it can be overlooked. Work that passes its
//! allowance is abandoned by unwinding: it has no result, and so no wrong one. Metered code must
//! therefore hold no lock, and hand work to other threads only through [`join`] or [`unmetered`].

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use rug::{Integer, Rational};

/// An exponential or a logarithm takes about as long as this many products.
const FUNCTION: u64 = 32;
/// So does a greatest common divisor, or a number's decimal digits.
const DIVISOR: u64 = 16;
/// The floats that a link of a chain keeps for each coefficient, and a float's size without digits.
pub const FLOATS: u64 = 16;
pub const FLOAT_BYTES: u64 = 48;
/// Shorter numbers are no larger than the nodes that hold them.
const SMALL_BITS: u64 = 1024;

/// What one step may use.
#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    /// An operation is about one product of two intervals at low precision.
    pub operations: u64,
    /// The memory that it may ask for.
    pub bytes: u64,
}

/// The part of an allowance that ran out, with its size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Excess {
    Operations(u64),
    Bytes(u64),
}

thread_local! {
    static GRANTED: Cell<Allowance> = const { Cell::new(Allowance::UNLIMITED) };
    static OPERATIONS: Cell<u64> = const { Cell::new(u64::MAX) };
    static BYTES: Cell<u64> = const { Cell::new(u64::MAX) };
}

impl Allowance {
    const UNLIMITED: Self = Self {
        operations: u64::MAX,
        bytes: u64::MAX,
    };

    /// What the running step started with.
    pub fn current() -> Self {
        GRANTED.get()
    }

    /// Runs `f` on all of this allowance. A step around it pays nothing.
    pub fn step<T>(self, f: impl FnOnce() -> T) -> Result<T, Excess> {
        let outer = (
            GRANTED.replace(self),
            OPERATIONS.replace(self.operations),
            BYTES.replace(self.bytes),
        );
        let result = catch_unwind(AssertUnwindSafe(f));
        GRANTED.set(outer.0);
        OPERATIONS.set(outer.1);
        BYTES.set(outer.2);
        result.map_err(|cause| match cause.downcast() {
            Ok(excess) => *excess,
            Err(panic) => resume_unwind(panic),
        })
    }
}

/// Runs `f` unless it takes more than so many `operations`. The step around it pays either way.
pub fn within<T>(operations: u64, f: impl FnOnce() -> T) -> Option<T> {
    let bytes = BYTES.get();
    let result = Allowance { operations, bytes }.step(|| (f(), OPERATIONS.get()));
    spend(operations - result.as_ref().map_or(0, |(_, left)| *left));
    result.ok().map(|(value, _)| value)
}

/// Runs `f` for free, on work that is paid for or that starts steps of its own. Waiting for other
/// threads needs this: meanwhile this one may be given work that is none of the step's.
pub fn unmetered<T>(f: impl FnOnce() -> T) -> T {
    Allowance::UNLIMITED.step(f).unwrap_or_else(pass_on)
}

/// Runs two parts of a step side by side. Each gets the whole allowance, whichever thread takes it.
pub fn join<A: Send, B: Send>(
    a: impl FnOnce() -> A + Send,
    b: impl FnOnce() -> B + Send,
) -> (A, B) {
    let allowance = Allowance::current();
    let (a, b) = unmetered(|| rayon::join(|| allowance.step(a), || allowance.step(b)));
    (a.unwrap_or_else(pass_on), b.unwrap_or_else(pass_on))
}

fn pass_on<T>(excess: Excess) -> T {
    resume_unwind(Box::new(excess))
}

/// A program that is built without unwinding can only go on.
#[cold]
fn abandon(excess: fn(Allowance) -> Excess) {
    let granted = GRANTED.get();
    if cfg!(panic = "unwind") && granted.operations < u64::MAX {
        pass_on(excess(granted))
    }
}

#[inline]
pub fn spend(operations: u64) {
    // Unlike `get` and `set`, this is inlined across the whole crate.
    let paid = OPERATIONS.try_with(|left| {
        left.get()
            .checked_sub(operations)
            .map(|rest| left.set(rest))
    });
    if paid == Ok(None) {
        abandon(|granted| Excess::Operations(granted.operations));
    }
}

/// Checks that there is room for something that will be freed again.
pub fn borrow(bytes: u64) {
    if bytes > BYTES.get() {
        abandon(|granted| Excess::Bytes(granted.bytes));
    }
}

/// Checks that there is room for as many jets as `terms` links of a chain or terms of a law keep.
pub fn borrow_jets(terms: usize, coefficients: usize, bits: u32) {
    borrow(FLOATS * (terms * coefficients) as u64 * (FLOAT_BYTES + u64::from(bits) / 8));
}

/// Pays for memory that may stay in use.
pub fn keep(bytes: u64) {
    borrow(bytes);
    BYTES.set(BYTES.get().saturating_sub(bytes));
}

/// The operations that one product takes. The formula follows GMP's times within a factor of 2.
#[inline]
fn product(bits: u64) -> u64 {
    let words = (bits / 64).max(1);
    1 + words * u64::from(words.ilog2()).pow(2) / 64
}

/// Pays for one arithmetic operation on intervals.
#[inline]
pub fn operation(bits: u32) {
    spend(product(bits.into()));
}

/// Pays for an exponential or a logarithm.
#[inline]
pub fn function(bits: u32) {
    spend(FUNCTION * product(bits.into()));
}

/// The bits that a number takes to write.
pub fn size(x: &Rational) -> u64 {
    u64::from(x.numer().significant_bits()) + u64::from(x.denom().significant_bits())
}

/// The same in whole words, which is quicker to tell.
#[inline]
fn stored_size(x: &Rational) -> u64 {
    let words = |n: &Integer| size_of_val(n.as_limbs()).div_ceil(8) as u64;
    64 * (words(x.numer()) + words(x.denom()))
}

/// Pays for one pass over an exact number, such as rounding it.
#[inline]
pub fn read(x: &Rational) {
    spend(1 + stored_size(x) / 512);
}

/// Pays for a copy of an exact number.
pub fn copy(x: &Rational) {
    read(x);
    if stored_size(x) > SMALL_BITS {
        keep(stored_size(x) / 8);
    }
}

/// Pays for an exact number that was raised to a power, as `1e9999999` is.
pub fn power(x: &Rational) {
    spend(product(size(x)));
    copy(x);
}

/// Pays for the sum, product or quotient of two exact numbers.
pub fn combine(x: &Rational, y: &Rational) {
    let (x, y) = (size(x), size(y));
    spend(DIVISOR * product(x.min(y)) + product(x.min(y)) * x.max(y) / x.min(y).max(512));
}

/// Pays for the digits of an exact number.
pub fn print(x: &Rational) {
    spend(DIVISOR / 4 * product(size(x)));
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEN: Allowance = Allowance {
        operations: 10,
        bytes: 10,
    };

    #[test]
    fn a_step_ends_exactly_past_its_allowance() {
        assert_eq!(TEN.step(|| (0..10).for_each(|_| spend(1))), Ok(()));
        let endless = TEN.step(|| (0..u64::MAX).for_each(|_| spend(1)));
        assert_eq!(endless, Err(Excess::Operations(10)));
        assert_eq!(TEN.step(|| [9, 9].map(borrow).len()), Ok(2));
        assert_eq!(TEN.step(|| [9, 9].map(keep).len()), Err(Excess::Bytes(10)));
    }

    #[test]
    fn an_inner_step_leaves_the_outer_one_as_it_was() {
        let outer = |rest| {
            TEN.step(|| {
                spend(6);
                let inner = Allowance::current().step(|| spend(11));
                spend(rest);
                inner
            })
        };
        assert_eq!(outer(4), Ok(Err(Excess::Operations(10))));
        assert_eq!(outer(5), Err(Excess::Operations(10)));
    }

    #[test]
    fn each_side_of_a_join_has_the_allowance() {
        let both = |a, b| TEN.step(|| join(|| spend(a), || spend(b)));
        assert_eq!(both(10, 10), Ok(((), ())));
        assert_eq!(both(0, 11), Err(Excess::Operations(10)));
        assert_eq!(TEN.step(|| unmetered(|| spend(11))), Ok(()));
    }

    #[test]
    #[should_panic = "a bug"]
    fn a_panic_is_not_taken_for_an_excess() {
        let _ = TEN.step(|| panic!("a bug"));
    }
}
