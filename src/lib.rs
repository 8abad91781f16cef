mod answer;
mod arith;
mod error;
mod expr;
mod interrupt;
mod law;
mod limits;
mod options;
mod play;

pub use answer::{Answer, Left};
pub use arith::Number;
pub use error::{Error, ErrorKind, Result};
pub use law::Law;
pub use options::Options;
pub use play::Play;
