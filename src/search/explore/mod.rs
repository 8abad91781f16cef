//! All solutions of an equation, and global extrema.
//!
//! A `BoxFunction` is an expression on a box. The searches look at it one `Patch` at a time. If one
//! meets a transition, the range is cut there, and the search starts again on the pieces.

mod curve;
mod digits;
mod extremum;
mod function;
mod monotone;
mod patch;
mod peaks;
mod points;
mod propose;
mod reading;
mod reduce;
mod rewrite;
mod solutions;
mod survey;
mod transitions;
mod zeros;

pub use peaks::{Extremum, Peak};
pub use solutions::Solution;
