//! All that a verdict rests on, and nothing else. It uses no other part of kjump.
//!
//! A search proposes segments, cuts and points. The kernel tries its rules on them, and only it can
//! make a verdict: see [`proof`]. `docs/lemmas.md` proves each rule, and names its function.

pub mod arith;
mod branch;
mod budget;
pub mod cancel;
mod cell;
pub mod ends;
mod error;
pub mod expr;
pub mod game;
pub mod germ;
pub mod law;
pub mod limits;
mod memo;
mod play;
mod precision;
pub mod proof;
pub mod quantity;
pub mod roots;
pub mod work;

pub use branch::{Part, Parts, Step, branch};
pub use budget::{Budget, Effort, Reason};
pub use cancel::Cancel;
pub use cell::{Cell, enclose};
pub use error::{Error, ErrorKind, Result, TextSpan};
pub use memo::Memo;
pub use play::Play;
pub use precision::{FAST_BITS, MPFR_BITS, Precision, ROOT_BOXES};
pub use work::{Allowance, Excess, FLOAT_BYTES, FLOATS, size};
