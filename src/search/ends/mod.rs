//! Limits and expansions.

mod expand;
mod limit;
mod series;

pub use limit::Tendency;
pub use series::Series;
