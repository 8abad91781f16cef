//! Play on random trees, by the rules alone. Nothing here knows F, g or H, and nothing is proved.

mod offspring;
mod run;
mod search;
mod tally;
#[cfg(test)]
mod tests;
mod tree;

pub use offspring::Offspring;
pub use run::Experiment;
pub use tally::{Estimate, Tally};
