//! Questions about one point: a law, and a value for each variable.

mod check;
mod duration;
mod fixed_points;
mod outcomes;
mod values;

pub use check::Check;
pub use duration::Duration;
pub use fixed_points::{Automaton, FixedPoint};
pub use outcomes::Outcomes;
