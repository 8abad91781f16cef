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
//! [`Request`] has every command of `kjump` as a method, with grids, threads and cancellation.
//! [`Game`], [`evaluate`], [`prove()`] and [`Certificate::verify`] are short ways to one answer.
//!
//! | Feature | What it adds; all are on by default |
//! |---|---|
//! | `plot` | figures as SVG, PDF, PNG and pgfplots, and [`Request::paper`] |
//! | `cli` | the `kjump` command |
//! | `mimalloc` | that command's allocator |

#![forbid(unsafe_code)]
#![warn(missing_docs)]
// Some parts of the crate serve only the command line, or only Python.
#![cfg_attr(not(feature = "binding"), allow(dead_code, unused_imports))]

mod api;
#[cfg(feature = "binding")]
#[doc(hidden)]
pub mod binding;
#[cfg(feature = "cli")]
mod cli;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod kernel;
mod language;
mod limits;
#[cfg(feature = "plot")]
mod paper;
#[cfg(feature = "plot")]
#[allow(missing_docs)] // for the parts that only `binding` exports
mod report;
mod search;

pub use api::{
    Axes, Case, Ending, Formula, Game, Leftover, Naming, Place, Plan, Plot, Reach, Request,
    Sampled, Status, Table, evaluate, prove,
};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::run_cli;
pub use kernel::cancel::Cancel;
pub use kernel::game::{Kind, Side};
pub use kernel::law::Law;
pub use kernel::proof::draws::Coverage;
pub use kernel::proof::{Certificate, Theorem, Verification};
pub use kernel::{Error, ErrorKind, Play, Result, TextSpan};
pub use language::Number;
pub use language::latex::Tex;
pub use language::law_file::LawLayout;
pub use language::symbolic::Checks;
#[cfg(feature = "plot")]
pub use paper::{CriticalValue, Finding, Paper, PivotThreshold};
#[cfg(feature = "plot")]
pub use report::plot::{Design, Figure, Image, Size};
pub use search::claims::Verdict;
pub use search::curves::Sample;
pub use search::draws::Tile;
pub use search::ends::Series;
pub use search::explore::{Extremum, Peak, Solution};
pub use search::point::{Automaton, Check, Duration, FixedPoint, Outcomes};
pub use search::simulate::{Estimate, Sampling, Simulation};
pub use search::{Answer, Left, Options, Transition, Transitions};
