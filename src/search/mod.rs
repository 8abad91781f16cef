//! The searches. They propose, and the kernel decides.

mod answer;
mod call;
pub mod claims;
mod critical;
pub mod curves;
mod cuts;
pub mod draws;
pub mod ends;
pub mod explore;
mod goal;
mod ladder;
mod memory;
mod obstacle;
mod options;
pub mod point;
mod question;
pub mod simulate;
mod thresholds;

pub use answer::{Answer, Left};
pub use call::{Call, cannot_start_threads, spawn};
pub use critical::{Transition, Transitions};
pub use ladder::{Job, climb, numbers, settle};
pub use memory::{Footprint, check_memory};
pub use obstacle::Obstacle;
pub use options::Options;
pub use question::Question;
