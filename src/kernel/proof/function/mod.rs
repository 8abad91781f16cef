//! The facts about a function from which the rules of version 2 argue: Lemmas 14 and 17 to 20.
//!
//! A `Function` is an expression on a box of ranges, and a `Survey` is one look at it on a `Patch`.
//! A `Piece` is a function that remembers its surveys, and draws its facts from them. A `Division`
//! holds the pieces into which a range is cut.

mod branches;
mod curve;
mod division;
mod facts;
mod germs;
mod look;
mod parts;
mod patch;
mod piece;
mod position;
mod product;
mod reading;
mod subject;
mod survey;
#[cfg(test)]
mod tests;

pub use division::{Division, Task};
pub use patch::Patch;
pub use piece::Piece;
pub use position::with_room;
pub use reading::Rewriting;
pub use subject::Function;
pub use survey::Survey;
