//! Gives names such as `nl_2` or `H_k'(c_k)` their enclosures, at a point or on a box.

mod definitions;
mod domain;
mod evaluator;
mod formulas;
mod scene;
mod terms;
mod view;
mod zero;

pub use domain::Edge;
pub use evaluator::Evaluator;
pub use formulas::{Formulas, extended};
pub use scene::Scene;
pub use terms::rounds;
pub use view::{Chart, End, View};
