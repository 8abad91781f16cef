//! Solvers that know nothing of games. All work is bounded, and what is not decided comes back as
//! a region with a reason.

mod budget;
mod isolate;
mod krawczyk;
mod ladder;
mod newton;
mod taylor;
#[cfg(test)]
mod tests;

pub use budget::{Budget, Effort, Reason};
pub use isolate::{Zero, isolate};
pub use krawczyk::{Solution, System, eliminate};
pub use ladder::{Job, climb, highest_bits, numbers};
pub use newton::{Doubling, Function, Root, implicit};
pub use taylor::Taylor;
