//! One table type, and its formats.
//!
//! A [`Style`] turns a [`Row`] into text on any thread. A [`Report`] takes those texts in order and
//! streams them to a [`Destination`].

mod csv;
mod destination;
mod files;
mod json;
mod latex;
mod line;
mod markdown;
mod paths;
mod pivot;
pub mod plot;
mod proofs;
mod remarks;
mod row;
mod status;
mod style;
mod table;
#[cfg(test)]
mod tests;
mod text;
mod writer;

pub use destination::Destination;
pub use files::Files;
pub use paths::free_partial;
pub use proofs::Proofs;
pub use remarks::{Heading, Leftover, Place, tell};
pub use row::{Cell, Estimate, Row};
pub use status::Status;
pub use style::{Format, Rendered, Style};
pub use writer::{Report, table_bytes};
