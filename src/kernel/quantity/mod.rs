//! Gives names such as `nl_2` or `H_k'(c_k)` their enclosures, at a point or on a box.

mod centres;
mod definitions;
mod domain;
mod evaluator;
mod fixed_point;
mod formulas;
mod part;
mod residual;
mod scene;
mod terms;
mod view;
mod zero;

pub use domain::Edge;
pub use evaluator::Evaluator;
pub use formulas::{Formulas, called, extended};
pub use part::Part;
pub use scene::Scene;
pub use terms::rounds;
pub use view::{Chart, End, View};
