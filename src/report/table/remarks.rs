//! What a report says before and after its rows.

use std::collections::HashMap;
use std::fmt::Display;
use std::io::Write;
use std::sync::Arc;

use super::line::printable;
use super::row::{Cell, Row};
use crate::api::{Leftover, Status};
use crate::kernel::law::Law;

/// Only JSON lists more regions that are left than this.
const LISTED_REGIONS: u64 = 20;
/// Different remarks of one kind that a report keeps from its rows.
const REMARKS: usize = 10_000;

/// Writes a line to standard error, which may be closed.
pub fn tell(message: impl Display) {
    let _ = writeln!(std::io::stderr(), "{message}");
}

/// Makes a cell with the right columns. It may be large, and most tables never need it.
type Specimen = Arc<dyn Fn() -> Cell + Send + Sync>;

/// What is known before the first row.
#[derive(Clone, Default)]
pub struct Heading {
    /// The arguments, without the program's name.
    pub command: Vec<String>,
    pub law: Option<Law>,
    /// For a column's title, the LaTeX mathematics that stands for it.
    pub symbols: HashMap<String, String>,
    reserved: Vec<(&'static str, Specimen)>,
}

impl Heading {
    pub fn new(law: Option<Law>) -> Self {
        Self {
            law,
            ..Self::default()
        }
    }

    /// Announces a cell like `specimen`, which only some rows have. A table whose header goes out
    /// before its last row is known keeps columns for it.
    pub fn reserve<C: Into<Cell>>(
        &mut self,
        key: &'static str,
        specimen: impl Fn() -> C + Send + Sync + 'static,
    ) {
        self.reserved
            .push((key, Arc::new(move || specimen().into())));
    }

    /// A row of all the specimens.
    pub(super) fn reserved_row(&self) -> Row {
        self.reserved
            .iter()
            .map(|(key, specimen)| (*key, specimen()))
            .collect()
    }

    /// The law, its generating function and its mean.
    pub fn facts(&self) -> Vec<(&'static str, String)> {
        let Some(law) = &self.law else {
            return Vec::new();
        };
        let mean = law.mean_formula();
        vec![
            ("law", law.to_string()),
            (
                "generating function",
                format!("G(s) = {}", law.generating_function()),
            ),
            ("mean", mean.map_or("G'(1)".into(), |mean| mean.to_string())),
        ]
    }

    /// The command, quoted for a POSIX shell.
    pub(super) fn command_line(&self) -> String {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_.,:=/+".contains(c);
        let quote = |word: &String| match word {
            _ if !word.is_empty() && word.chars().all(is_plain) => format!(" {word}"),
            _ if !word.contains(['"', '$', '`', '\\', '!']) => format!(" \"{word}\""),
            _ => format!(" '{}'", word.replace('\'', r"'\''")),
        };
        format!(
            "kjump{}",
            self.command.iter().map(quote).collect::<String>()
        )
    }
}

/// What is known after the last row.
#[derive(Default)]
pub struct Remarks {
    pub status: Status,
    pub has_rows: bool,
    pub left_count: u64,
    left: Vec<Leftover>,
    pub assumptions: Vec<String>,
    pub notes: Vec<String>,
}

/// Adds `text` to a list, unless it is there.
pub fn add_once(list: &mut Vec<String>, text: String) {
    if !list.contains(&text) {
        list.push(text);
    }
}

/// The same for a row's remark. There may be millions, so the last that is kept stands for the rest.
pub fn add_from_row(list: &mut Vec<String>, text: String) {
    match list.len() {
        ..REMARKS => add_once(list, text),
        REMARKS if !list.contains(&text) => {
            list.push(format!("more for later rows, past the first {REMARKS}"));
        }
        _ => {}
    }
}

impl Remarks {
    pub fn leave(&mut self, leftover: Leftover) {
        self.status = self.status.max(Status::Undecided);
        self.left_count += 1;
        if self.left_count <= LISTED_REGIONS {
            self.left.push(leftover);
        }
    }

    /// What is left and what is assumed: the limits of the result.
    pub fn caveats(&self) -> Vec<String> {
        let left = self
            .left
            .iter()
            .map(|Leftover { place, reason }| match place.to_string() {
                place if place.is_empty() => format!("left: {reason}"),
                place => format!("left: {place}: {reason}"),
            });
        let more = (self
            .left_count
            .checked_sub(LISTED_REGIONS)
            .filter(|&n| n > 0))
        .map(|n| format!("left: {n} more, which --format json lists"));
        let assumed = self
            .assumptions
            .iter()
            .map(|text| format!("assumed: {text}"));
        let lines = left.chain(more).chain(assumed);
        lines.map(|line| printable(&line).into()).collect()
    }

    pub fn note_lines(&self) -> impl Iterator<Item = String> {
        (self.notes.iter()).map(|note| format!("note: {}", printable(note)))
    }

    /// Everything, one remark a line. That all is certified goes without saying.
    pub fn lines(&self) -> Vec<String> {
        let status = match self.status {
            Status::Certified => None,
            Status::Agrees | Status::Estimate => Some(", which is not a proof"),
            _ => Some(""),
        };
        let status = status.map(|gloss| format!("status: {}{gloss}", self.status.name()));
        let lines = status.into_iter().chain(self.caveats());
        lines.chain(self.note_lines()).collect()
    }
}
