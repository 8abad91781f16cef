//! Tables, figures and theorems, from finished results.

#[cfg(feature = "cli")]
mod command;
pub mod plot;
#[cfg(feature = "cli")]
pub mod table;
#[cfg(feature = "cli")]
pub mod theorem;
