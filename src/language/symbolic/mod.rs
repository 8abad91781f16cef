//! The game's formulas, exactly.

mod calculus;
mod conjecture;
mod expand;
mod export;
mod graph;
mod listing;
mod slope;
mod spell;
#[cfg(test)]
mod tests;

pub use conjecture::Checks;
pub use expand::Expanded;
pub use export::sympy;
pub use listing::Listing;
