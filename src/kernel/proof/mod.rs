//! Statements, their rules, and the format in which proofs are kept.
//!
//! | Statement | What a search hands in | The verdict |
//! |---|---|---|
//! | `Goal` | where a tail starts, or a counterexample | `Proved` or `Refuted` |
//! | `Division` | the steps of solutions, or the trees of an extremum | `Findings` or `Summit`, and then `Proved` |
//! | `System` | a box for each solution | `Proved` |
//! | `Rectangle` | a tree of tiles, each with a rule | `Proved` |
//! | `DrawsStatement` | segments, which a `Ledger` checks | `Critical` |
//!
//! `verify` hands in a certificate instead, and the same functions check it on MPFR alone.
//! `docs/certificates.md` is the specification.

mod certificate;
mod checker;
pub mod claim;
mod cover;
pub mod draws;
pub mod extremum;
pub mod format;
pub mod function;
mod goal;
mod limit;
mod refusal;
mod setting;
mod solutions;
mod system;
#[cfg(test)]
mod tests;
mod verdict;
mod verify;
mod words;

pub use certificate::Certificate;
pub use checker::{Checker, Trial};
pub use format::{Exact, Segment, SegmentRule};
pub use goal::{Examined, Goal, Proved};
pub use refusal::Refusal;
pub use system::{Located, System};
pub use verdict::{AtPoint, Refuted, Unproved};
pub use verify::Verification;
pub use words::Theorem;
