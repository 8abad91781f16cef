//! Solvers that know nothing of games. All work is bounded, and what is not decided comes back as
//! a region with a reason.

mod first;
mod isolate;
mod krawczyk;
mod newton;
mod taylor;
#[cfg(test)]
mod tests;

pub use first::{First, Problem, first_zero};
pub use isolate::{Zero, isolate};
pub use krawczyk::{System, SystemRoot, eliminate};
pub use newton::{Doubling, Function, Root, implicit};
pub use taylor::Taylor;
