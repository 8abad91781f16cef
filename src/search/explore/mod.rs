//! The search for all solutions of an equation or a system, and for global extrema.
//!
//! It looks at the pieces of a `Terrain` one `Patch` at a time, and hands the steps or the trees that
//! it finds to the kernel. If it meets a transition, the range is cut there, and it starts again.

mod clusters;
mod digits;
mod extremum;
mod marks;
mod monotone;
mod moves;
mod patch;
mod peaks;
mod propose;
mod runs;
mod solve;
mod supremum;
mod system;
mod terrain;
mod transitions;
mod zeros;

pub use peaks::{Extremum, Peak};
pub use solve::Solution;
