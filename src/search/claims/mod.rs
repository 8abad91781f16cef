//! The search for proofs of claims, and for counterexamples.

mod counterexample;
mod left;
mod probe;
mod prove;
mod ranges;

pub use left::{Region, regions};
pub use probe::Probe;
pub use prove::Verdict;
pub use ranges::{NO_POINT, Ranges};
