//! The search for proofs of where a game has draws.

mod diagram;
mod ends;
mod jump;
mod locate;
mod scan;
mod slope_route;
mod sweep;
mod witness;

pub use diagram::Tile;
pub use scan::HORIZON;
pub use sweep::find_phases;
