//! One table type, and its formats.
//!
//! A `Style` turns a `Row` into text on any thread. A `Report` takes those texts in order and
//! streams them to a `Destination`.

mod csv;
mod destination;
mod files;
mod flags;
mod json;
mod latex;
mod layout;
mod line;
mod markdown;
mod paths;
mod pivot;
mod proofs;
mod remarks;
mod row;
mod style;
pub mod tabulate;
#[cfg(test)]
mod tests;
mod text;
mod writer;

pub use destination::Destination;
pub use files::Files;
pub use flags::in_flags;
pub use paths::free_partial;
pub use proofs::Proofs;
pub use remarks::{Heading, add_once, tell};
pub use row::{Cell, Row};
pub use style::{Format, Style};
pub use tabulate::Tabulation;
pub use writer::{Report, check_k_column_rows, table_bytes};
