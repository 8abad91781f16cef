//! Enclosures of real numbers, and jets of them.
//!
//! Every formula in kjump is written once, over [`Real`]. It then runs on three tiers of
//! [`Enclosure`], and yields derivatives when it runs on a [`Dual`] or a [`Jet`].
//!
//! | Tier | Holds | Used for |
//! |---|---|---|
//! | [`Fast`] | two doubles and a shared exponent | searching, and tests on boxes |
//! | [`Double`] | a double-double and a radius | results of up to 26 digits |
//! | [`Big`] | two MPFR floats | everything else, and all of `verify` |
//!
//! `docs/arithmetic.md` derives the error bounds.

mod big;
mod bounds;
pub mod decimal;
mod double;
mod double_functions;
mod dual;
mod ends;
mod fast;
mod fast_functions;
mod jet;
mod long_exp;
mod moments;
mod real;
mod shape;
mod short_exp;
#[cfg(test)]
mod tests;
mod tiers;

pub use bounds::Bounds;
pub use decimal::{
    Decimal, exact_text, leading_exponent, plainest_fraction, power_of_ten, simplest_between,
    ten_to,
};
pub use dual::Dual;
pub use jet::Jet;
pub(in crate::kernel) use real::Sealed;
pub use real::{Enclosure, Real, Signed};
pub use shape::Shape;
pub use tiers::{Big, Double, Fast};

#[cfg(all(target_arch = "x86", not(target_feature = "sse2")))]
compile_error!("the error bounds need SSE2: the x87 unit rounds twice");
#[cfg(all(windows, target_env = "gnu", not(target_feature = "fma")))]
compile_error!("the error bounds need a correctly rounded fma: enable the target feature `fma`");
