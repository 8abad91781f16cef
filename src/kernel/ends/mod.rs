//! The germs of expressions at an end of a range: Lemmas 24 and 25 of `docs/ends.md`.

mod branch;
mod expansion;
mod pivot;
mod root;
mod roots;
mod stretch;

pub use expansion::Expansion;
pub use stretch::{Approach, Stretch};
