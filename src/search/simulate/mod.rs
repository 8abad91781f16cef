//! Play on random trees, by the rules alone. Nothing here knows F, g or H, and nothing is proved.

mod offspring;
mod run;
mod search;
mod simulation;
mod tally;
#[cfg(test)]
mod tests;
mod tree;

pub use simulation::{Sampling, Simulation};
pub use tally::Estimate;
