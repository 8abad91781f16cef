//! Germs: expansions in a scale z → ∞ that carry their own error bounds. This is Lemma 23 of
//! `docs/ends.md`.
//!
//! A [`Germ`] is a number type, so every formula of the game runs on it unchanged.

mod constant;
mod functions;
mod monomial;
mod number;
mod sum;
#[cfg(test)]
mod tests;

pub use constant::Constant;
pub use monomial::{Factor, Monomial};
pub use sum::{Germ, Limit};
