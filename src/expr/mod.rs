//! The expression language: one tree and one parser for laws, expressions, claims and ranges.

mod build;
mod eval;
mod exact;
mod identities;
pub mod latex;
mod lexer;
mod names;
mod normal_form;
mod parser;
mod pasted;
mod polynomial;
mod print;
mod reader;
mod roots;
#[cfg(test)]
pub(crate) mod tests;
mod tree;
mod walk;

pub use eval::{Elementary, Scope, evaluate};
pub use identities::{applied, as_plain, plain, resolved, simplified};
pub use lexer::Token;
pub use names::{nearest, no_value};
pub use parser::{Parser, Values};
pub use pasted::narrow;
pub use polynomial::Polynomial;
pub use print::brief;
pub use reader::Reader;
pub use roots::Roots;
pub use tree::*;
