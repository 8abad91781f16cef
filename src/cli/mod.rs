//! The command line: flags in, one call of the library, a report out.

mod arguments;
mod assignments;
mod commands;
mod ends;
mod formula;
mod options;
mod output;
mod paper;
mod picture;
mod progress;
mod run;
mod stop;
mod verify;

use std::process::ExitCode;

use self::arguments::BAD_INPUT;
use self::commands::Command;
use crate::api::bug;
use crate::report::table::{in_flags, tell};
use crate::search::{STACK_BYTES, cannot_start_threads};

/// Runs the `kjump` command on the arguments of this process.
#[doc(hidden)]
pub fn run_cli() -> ExitCode {
    let command: Command = match arguments::parse() {
        Ok(command) => command,
        Err(code) => return code,
    };
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
    let thread = thread.spawn(|| command.run()).map_err(cannot_start_threads);
    match thread.and_then(|thread| thread.join().unwrap_or_else(|_| Err(bug()))) {
        Ok(status) => status.exit_code().into(),
        Err(error) => {
            tell(format_args!("error: {}", in_flags(&error.to_string())));
            BAD_INPUT.into()
        }
    }
}
