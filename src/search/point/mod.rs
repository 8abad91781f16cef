//! Questions about one point: a law, and a value for each variable.

mod check;
mod duration;
mod fixed_points;
mod isolation;
mod outcomes;
mod tracks;
mod values;

pub use check::Check;
pub use duration::Duration;
pub use fixed_points::{Automaton, FixedPoint};
#[cfg(test)]
pub use isolation::Fixed;
pub use outcomes::Outcomes;
pub use tracks::Tracks;
