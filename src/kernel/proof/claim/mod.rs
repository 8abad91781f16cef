//! Proofs of claims.

mod atom;
mod bound;
mod census;
mod enclose;
mod form;
mod knowledge;
mod requirement;
mod signs;
mod standing;
mod statement;
mod tail;

pub use atom::{Atom, Measure};
pub use bound::Bound;
pub use census::{CENSUS_BOXES, Census, Void};
pub use enclose::{Enclose, Record};
pub use knowledge::Knowledge;
pub use requirement::{Owner, Requirement, Test};
pub use signs::Signs;
pub use statement::Statement;
