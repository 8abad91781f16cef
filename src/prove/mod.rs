//! The search for proofs: of where a game has draws, and of claims on ranges.
//!
//! Floats only propose. Whatever is reported as proved has passed the rules of [`crate::verify`].

mod claim;
mod counterexample;
mod critical;
mod ends;
mod jump;
mod locate;
mod question;
mod ranges;
mod search;
mod slope_route;
mod sweep;
mod thresholds;

pub use claim::{Verdict, prove};
pub use critical::{Critical, Scope, Transition};
pub use question::TransitionQuestion;
pub use ranges::{NO_POINT, Ranges};
pub use thresholds::{Resolver, setting};
