//! The expression language: one tree and one parser for laws, expressions, claims and ranges.

mod tree;

pub use tree::*;
