//! The command line. Each command has one file: it makes a [`Plan`](plan::Plan) from its options,
//! and gives it the function that answers one [`Job`](job::Job).

mod arguments;
mod axis;
mod certificate;
mod check;
mod completions;
mod conjecture;
mod critical;
mod duration;
mod eval;
mod extremum;
mod fixed_points;
mod formula;
mod gaps;
mod job;
mod options;
mod outcomes;
mod output;
mod paper;
mod picture;
mod plan;
mod plot;
mod points;
mod progress;
mod prove;
mod runner;
mod simulate;
mod solve;
mod stop;
mod variables;
mod verify;

use std::process::ExitCode;

use crate::report::{Status, tell};
use crate::{Error, ErrorKind, Result};

const BAD_INPUT: u8 = 2;
/// The stack of every thread that reads or evaluates expressions: 80 kB for each level of nesting.
const STACK_BYTES: usize = 16 << 20;

/// A certified workbench for k-jump games on Galton-Watson trees.
///
/// Every number that kjump prints is proved, or is labelled as an estimate.
#[derive(clap::Parser)]
#[command(name = "kjump", version, after_help = EXIT_CODES)]
enum Command {
    Critical(critical::Critical),
    Outcomes(outcomes::Outcomes),
    FixedPoints(fixed_points::FixedPoints),
    #[command(visible_alias = "table")]
    Eval(eval::Eval),
    Plot(plot::Plot),
    Solve(solve::Solve),
    /// The global maximum of an expression on a range or a box
    #[command(after_help = "Example: kjump maximize \"nd_2 - nd_1\" --lambda 2..10")]
    Maximize(extremum::Extremum),
    /// The global minimum of an expression on a range or a box
    #[command(after_help = "Example: kjump minimize \"H_2(x) - x\" --lambda 3 --over x=0..c_2")]
    Minimize(extremum::Extremum),
    Check(check::Check),
    Prove(prove::Prove),
    Verify(verify::Verify),
    Duration(duration::Duration),
    Formula(formula::Formula),
    Conjecture(conjecture::Conjecture),
    Simulate(simulate::Simulate),
    Paper(paper::Paper),
    Completions(completions::Completions),
}

const EXIT_CODES: &str = "Exit codes: 0 done, 1 refuted, 2 bad input, 3 undecided.";

impl Command {
    fn run(self) -> Result<Status> {
        match self {
            Self::Critical(command) => command.run(),
            Self::Outcomes(command) => command.run(),
            Self::FixedPoints(command) => command.run(),
            Self::Eval(command) => command.run(),
            Self::Plot(command) => command.run(),
            Self::Solve(command) => command.run(),
            Self::Maximize(command) => command.run(false),
            Self::Minimize(command) => command.run(true),
            Self::Check(command) => command.run(),
            Self::Prove(command) => command.run(),
            Self::Verify(command) => command.run(),
            Self::Duration(command) => command.run(),
            Self::Formula(command) => command.run(),
            Self::Conjecture(command) => command.run(),
            Self::Simulate(command) => command.run(),
            Self::Paper(command) => command.run(),
            Self::Completions(command) => command.run(),
        }
    }
}

fn cannot_start_threads(error: impl std::fmt::Display) -> Error {
    let message = format!("cannot start a thread: {error}; try a lower --threads");
    Error::new(ErrorKind::Io, message)
}

/// Runs the `kjump` command on the arguments of this process.
#[doc(hidden)]
pub fn run_cli() -> ExitCode {
    let command: Command = match arguments::parse() {
        Ok(command) => command,
        Err(code) => return code,
    };
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
    let thread = thread.spawn(|| command.run()).map_err(cannot_start_threads);
    match thread.and_then(|thread| thread.join().unwrap_or_else(|_| Err(runner::bug()))) {
        Ok(status) => status.exit_code().into(),
        Err(error) => {
            tell(format_args!("error: {error}"));
            BAD_INPUT.into()
        }
    }
}
