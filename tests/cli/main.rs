//! Tests of the `kjump` command: one module a topic, in one binary to save link time.

mod bad_input;
mod certificates;
mod counting;
mod critical;
mod decide;
mod definitions;
mod docs;
mod domains;
mod duration;
mod ends;
mod explore;
mod files;
mod formats;
mod formula;
mod grids;
mod growth;
mod law_files;
mod library;
mod limits;
mod manuscript;
mod maps;
mod outcomes;
mod paper;
mod phases;
mod pivot;
mod plot;
mod prove;
mod reference;
mod setup;
mod simulate;
mod stopping;
mod structure;
mod systems;
mod thresholds;
mod ties;
mod validity;

use std::time::Duration;

use serde_json::Value;

pub const KJUMP: &str = env!("CARGO_BIN_EXE_kjump");

/// What a command printed, and how it ended.
#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// The words of a command line. Double quotes keep spaces.
pub fn words(line: &str) -> Vec<&str> {
    let parts = line.split('"').zip([false, true].into_iter().cycle());
    let split = parts.flat_map(|(part, is_quoted)| match is_quoted {
        true => vec![part],
        false => part.split_whitespace().collect(),
    });
    split.collect()
}

/// Runs `kjump` on the words of `line`.
pub fn kjump(line: &str) -> Run {
    let mut command = assert_cmd::Command::new(KJUMP);
    let command = command.args(words(line)).timeout(Duration::from_secs(300));
    command.output().unwrap().into()
}

/// Runs the Python that `scripts/setup --tests` installs.
pub fn python(arguments: &[&str]) -> Run {
    let python = std::env::var("KJUMP_PYTHON").unwrap_or(".venv/bin/python".into());
    let output = std::process::Command::new(python).args(arguments).output();
    output.expect("run the tests with scripts/test").into()
}

impl From<std::process::Output> for Run {
    fn from(output: std::process::Output) -> Self {
        Self {
            code: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

impl Run {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

/// The JSON report of a command that exits with `code`.
#[track_caller]
pub fn json(line: &str, code: i32) -> Value {
    kjump(&format!("{line} --format json")).exits(code).json()
}

/// The JSON rows of a command that succeeds.
#[track_caller]
pub fn rows(line: &str) -> Vec<Value> {
    json(line, 0)["rows"].as_array().unwrap().clone()
}

/// Asserts that a command is refused with one message, which holds `cause`.
#[track_caller]
pub fn refuses(line: &str, cause: &str) {
    let run = kjump(line);
    assert_eq!((run.code, run.stdout.as_str()), (Some(2), ""), "{line}");
    assert_eq!(run.stderr.matches("error:").count(), 1, "{}", run.stderr);
    assert!(run.stderr.contains(cause), "{line}: {}", run.stderr);
}

/// The value of a certified number, as a float.
#[track_caller]
pub fn float(number: &Value) -> f64 {
    number["value"].as_str().unwrap().parse().unwrap()
}
