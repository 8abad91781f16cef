//! The search for proofs of where a game has draws.

mod ends;
mod jump;
mod locate;
mod scan;
mod slope_route;
mod sweep;

pub use scan::HORIZON;
pub use sweep::find_phases;
