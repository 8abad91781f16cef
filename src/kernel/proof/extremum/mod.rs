//! Proofs of a global maximum, and of its places: Lemma 22. A minimum is that of the negative.

mod peak;
mod places;
mod rules;

pub use peak::{is_concave, newton_lands};
pub use places::is_unbroken;
pub use rules::Leaf;
