//! Gives names such as `nl_2` or `H_k'(c_k)` their enclosures, at a point or on a box.

mod domain;
mod duration;
mod evaluator;
mod fixed_points;
mod memory;
mod outcomes;
mod scene;
mod setting;
mod terms;
mod zero;

pub use domain::Edge;
pub use duration::Duration;
pub use evaluator::{Context, Evaluator, Thresholds};
pub use fixed_points::{Automaton, FixedPoint};
pub use memory::{Footprint, check_memory};
pub use outcomes::Outcomes;
pub use scene::Scene;
pub use setting::Setting;
