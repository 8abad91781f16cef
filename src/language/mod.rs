//! What users type, and the numbers and exact formulas that they read.

mod definitions;
pub mod latex;
pub mod law_file;
mod law_mean;
mod lexer;
mod number;
pub mod parser;
mod pasted;
mod reader;
mod rounding;
pub mod settings;
mod slips;
pub mod symbolic;
#[cfg(test)]
pub(crate) mod tests;

pub use definitions::Definitions;
pub use latex::escape;
pub use lexer::Token;
pub use number::{Number, StoredNumber};
pub use pasted::narrow;
pub use reader::{Parser, Reader};
pub use rounding::fixed_point;
pub use slips::{intended, missing_value, nearest, unknown_function};
