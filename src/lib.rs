//! Certified numerics for k-jump games on Galton-Watson trees (Bhasin and Podder, arXiv:2205.02124).
//!
//! Every [`Number`] has proved bounds. What could not be decided is listed in an [`Answer`] with
//! its reason, and an [`Error`] always means bad input.
//!
//! ```
//! use kjump::{Game, Law, Options, Play};
//!
//! let game = Game::new(Law::parse("poisson(lambda)")?, 2, Play::Normal)?;
//! let answer = game.transitions(None, &Options::default().digits(20)?)?;
//! assert!(answer.is_complete());
//! assert_eq!(answer.value.list[0].at.to_string(), "2.4101911669250461627");
//! # Ok::<(), kjump::Error>(())
//! ```
//!
//! Start at [`Game`], [`evaluate`], [`prove()`] or [`Certificate::verify`].

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod answer;
mod api;
mod arith;
mod cli;
mod error;
mod explore;
mod expr;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod game;
mod interrupt;
mod law;
mod limits;
mod options;
mod paper;
mod play;
mod prove;
mod quantity;
mod report;
mod simulate;
mod solve;
mod symbolic;
mod verify;
mod work;

pub use answer::{Answer, Left};
pub use api::{Game, Transitions, Verdict, evaluate, prove};
pub use arith::Number;
#[doc(hidden)]
pub use cli::run_cli;
pub use error::{Error, ErrorKind, Result};
pub use game::{Kind, Side};
pub use law::Law;
pub use options::Options;
pub use play::Play;
pub use prove::Transition;
pub use quantity::{Automaton, Duration, FixedPoint, Outcomes};
pub use verify::{Certificate, Theorem, Verification};
