//! Solvers that know nothing of games. All work is bounded, and what is not decided comes back as
//! a region with a reason.

mod first;
mod floats;
mod isolate;
mod krawczyk;
mod linear;
mod newton;
mod taylor;
#[cfg(test)]
mod tests;

pub use first::{First, Problem, first_zero};
pub use floats::solve_roughly;
pub use isolate::{Zero, bisect, isolate};
pub use krawczyk::{System, SystemRoot};
pub use linear::{Linear, eliminate};
pub use newton::{Doubling, Function, Root, implicit};
pub use taylor::Taylor;
