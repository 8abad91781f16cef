//! Statements, their rules, and the format in which proofs are kept.
//!
//! | Statement | What a search hands in | The verdict |
//! |---|---|---|
//! | `Goal` | where a tail starts, or a counterexample | `Proved` or `Refuted` |
//! | `DrawsStatement` | segments, which a `Ledger` checks | `Critical` |
//!
//! `verify` hands in a certificate instead, and the same functions check it on MPFR alone.
//! `docs/certificates.md` is the specification.

mod certificate;
mod checker;
pub mod claim;
mod cover;
pub mod draws;
pub mod format;
mod goal;
mod refusal;
#[cfg(test)]
mod tests;
mod verify;
mod words;

pub use certificate::Certificate;
pub use checker::{Checker, Trial};
pub use format::{Exact, Segment, SegmentRule};
pub use goal::{AtPoint, Goal, Proved, Refuted, Unproved};
pub use verify::Verification;
pub use words::Theorem;
