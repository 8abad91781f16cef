//! What a certificate proves, typeset for a manuscript and for its referee.

mod document;
mod method;
mod notation;

pub use document::{Document, Origin, checksum};
