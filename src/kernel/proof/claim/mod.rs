//! Proofs of claims.

mod atom;
mod bound;
mod census;
mod enclose;
mod end;
mod form;
mod germs;
mod knowledge;
mod leaf;
mod requirement;
mod signs;
mod standing;
mod statement;
mod tail;
mod unbounded;

pub use atom::{Atom, Measure};
pub use bound::Bound;
pub use census::{CENSUS_BOXES, Census, Void};
pub use germs::Fate;
pub use knowledge::Knowledge;
pub use leaf::{Named, Record};
pub use requirement::{Owner, Requirement, Test};
pub use signs::Signs;
pub use statement::Statement;
