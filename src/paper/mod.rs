//! The claims, figures and thresholds of Bhasin and Podder's paper, and some beyond it.
//!
//! `contents.json` says what there is to reproduce. Each piece is one call of the library.

mod claim;
mod contents;
mod crossing;
#[cfg(feature = "cli")]
pub mod output;
mod pivot;
mod reproduce;
mod scope;

pub use claim::Finding;
pub use contents::{Basis, Contents, Panel};
pub use crossing::{Crossing, DIGITS};
pub use pivot::PivotThreshold;
pub use reproduce::{CriticalValue, Paper};
pub use scope::math;
