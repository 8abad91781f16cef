//! Proofs of where a game has draws.

mod diagram;
mod ends;
mod frame;
mod germs;
mod ledger;
mod phases;
mod region;
mod segment;
mod statement;
mod threshold;

pub use diagram::{Checked, Rectangle};
pub use frame::Frame;
pub use ledger::Ledger;
pub use phases::Phases;
pub use region::Region;
pub use segment::{Bracketed, Simple};
pub use statement::{Coverage, Critical, DrawsStatement, Findings, empty_range};
pub use threshold::{NamedPhases, ThresholdQuestion};
