//! Tables and figures, from finished results.

pub mod plot;
#[cfg(feature = "cli")]
pub mod table;
