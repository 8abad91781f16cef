mod answer;
mod arith;
mod cli;
mod error;
mod expr;
mod game;
mod interrupt;
mod law;
mod limits;
mod options;
mod play;
mod quantity;
mod report;
mod solve;
mod verify;

pub use answer::{Answer, Left};
pub use arith::Number;
#[doc(hidden)]
pub use cli::run_cli;
pub use error::{Error, ErrorKind, Result};
pub use game::{Kind, Side};
pub use law::Law;
pub use options::Options;
pub use play::Play;
pub use quantity::{Automaton, Duration, FixedPoint, Outcomes};
pub use verify::{Certificate, Theorem, Verification};
