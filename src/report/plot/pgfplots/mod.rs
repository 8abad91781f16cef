//! A figure for the package `pgfplots`, whose labels LaTeX sets in the manuscript's own fonts.

mod coordinates;
mod picture;
mod style;

pub use picture::write;
