//! One table type, and its formats.
//!
//! A `Style` turns a `Row` into text on any thread. A `Report` takes those texts in order and
//! streams them to a `Destination`. A `StoredReport` keeps the rows themselves.

mod csv;
mod decimals;
mod destination;
mod files;
mod flags;
mod frame;
mod heading;
mod html;
mod json;
mod latex;
mod layout;
mod line;
mod markdown;
mod paths;
mod pivot;
mod points;
mod presentation;
mod proofs;
mod remarks;
mod row;
mod stored;
mod style;
pub mod tabulate;
mod tabulation;
#[cfg(test)]
mod tests;
mod text;
mod theorems;
mod verification;
mod writer;

pub use destination::Destination;
pub use files::Files;
pub use flags::{flag, in_flags};
pub use frame::Datum;
pub use heading::Heading;
pub use paths::free_partial;
pub use presentation::Presentation;
pub use proofs::Proofs;
pub use remarks::{Remarks, add_once, tell};
pub use row::{Audience, Cell, Row};
pub use stored::{PackedRows, StoredReport};
pub use style::{Format, Style};
pub use tabulation::Tabulation;
pub use theorems::Theorems;
pub use verification::Source;
pub use writer::{Report, check_k_column_rows};
