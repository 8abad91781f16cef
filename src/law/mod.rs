//! Offspring laws: their exact description, their validity, and G.

mod algebra;
mod conditions;
mod description;
mod family;
mod file;
mod formulas;
mod generating;
mod instance;
mod mass;
mod parse;
mod pgf;
mod probability;
mod range;
mod series;
#[cfg(test)]
mod tests;
mod validity;

pub(crate) use conditions::Condition;
pub use description::Law;
pub(crate) use family::{ARGUMENT, Family};
#[cfg(any(test, fuzzing))]
pub(crate) use file::read as read_table;
pub(crate) use file::{Hints, Layout, read_file};
pub(crate) use pgf::Pgf;
pub(crate) use probability::{Probability, Sample};
