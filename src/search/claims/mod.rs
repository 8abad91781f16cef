//! The search for proofs of claims, and for counterexamples.

mod counterexample;
mod probe;
mod prove;
mod ranges;

pub use prove::Verdict;
pub use ranges::{NO_POINT, Ranges};
