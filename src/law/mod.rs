//! Offspring laws: their exact description, their validity, and G.

mod conditions;
mod description;
mod family;
mod formulas;
mod latex;
mod parse;
mod pgf;
mod range;
mod spot_check;
mod validity;

pub(crate) use conditions::Condition;
pub use description::Law;
pub(crate) use family::{ARGUMENT, Family};
pub(crate) use pgf::{Pgf, Probability, Sample};
