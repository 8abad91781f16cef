//! The command line: flags in, one call of the library, a report out.

mod arguments;
mod assignments;
mod commands;
mod ends;
mod figure;
mod formula;
mod options;
mod output;
mod paper;
mod picture;
mod progress;
mod run;
mod stop;
mod verify;

use std::ffi::OsString;

use self::arguments::BAD_INPUT;
use self::commands::Command;
use crate::api::bug;
use crate::report::table::{in_flags, tell};
use crate::search::{cannot_start_threads, spawn};

/// Runs the `kjump` command on `words`, which do not include its name, and gives its exit code.
#[doc(hidden)]
pub fn run_cli(words: Vec<OsString>) -> u8 {
    let command: Command = match arguments::parse(&words) {
        Ok(command) => command,
        Err(code) => return code,
    };
    let _ = run::WORDS.set(words);
    let thread = spawn(|| command.run()).map_err(cannot_start_threads);
    match thread.and_then(|thread| thread.join().unwrap_or_else(|_| Err(bug()))) {
        Ok(status) => status.exit_code(),
        Err(error) => {
            tell(format_args!("error: {}", in_flags(&error.to_string())));
            BAD_INPUT
        }
    }
}
