//! Offspring laws: their exact description, their validity, and G.

mod algebra;
mod conditions;
mod description;
mod family;
mod formula;
mod generating;
mod grammar;
mod instance;
mod mass;
mod pgf;
mod probability;
mod range;
mod series;
#[cfg(test)]
mod tests;
mod typed;
mod validity;

pub use description::Law;
pub use family::{ARGUMENT, Family};
pub use pgf::Pgf;
pub use probability::{Probability, Sample};
