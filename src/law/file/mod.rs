//! Reads a law from a table, as people and their programs save one.
//!
//! 1. Bytes become rows of cells (`rows`), among which are a table (`table`) and its header (`header`).
//! 2. Its columns are described (`column`), and a few rules choose among them (`choice`).
//! 3. Their cells (`entries`, `number`) become a law (`weights`).

mod choice;
mod column;
mod entries;
mod header;
mod number;
mod rows;
mod table;
#[cfg(test)]
mod tests;
mod weights;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use self::table::Table;
use super::Law;
use crate::expr::Expr;
use crate::{Error, ErrorKind, Result, limits};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Layout {
    /// A row for each number of children, with its count or probability
    Counts,
    /// A row for each individual, with its number of children
    Observations,
    /// As counts, with rows and columns exchanged
    Wide,
}

/// What the user says about a file.
#[derive(Clone, Copy, Default)]
pub struct Hints<'a> {
    pub layout: Option<Layout>,
    /// The column of children, and that of weights, by name or by number.
    pub columns: &'a [String],
}

/// The law in a file, with notes on how it was read.
pub fn read_file(path: &Path, hints: Hints) -> Result<(Law, Vec<String>)> {
    let law = contents(path).and_then(|bytes| read(&bytes, hints));
    law.map_err(|error| error.within(path.display()))
}

fn contents(path: &Path) -> Result<Vec<u8>> {
    let (limit, mut bytes) = (limits::LAW_FILE_BYTES, Vec::new());
    let read = File::open(path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes));
    match read {
        Ok(size) if size as u64 <= limit => Ok(bytes),
        Ok(_) => Err(Error::limit(format!(
            "the file is past the limit of {limit} bytes: give one row for each number of children"
        ))),
        Err(cause) => Err(Error::new(
            ErrorKind::Io,
            format!("cannot read the law file: {cause}"),
        )),
    }
}

pub fn read(bytes: &[u8], hints: Hints) -> Result<(Law, Vec<String>)> {
    let (separator, rows) = rows::read(bytes)?;
    let table = Table::find(rows, separator, hints)?;
    let columns = column::all(&table);
    let choice = choice::choose(&table, &columns, hints)?;
    let reading = weights::read(&table, choice, &entries::all(&table, choice)?)?;

    let layout = match choice.weights {
        None => "observations",
        Some(_) if table.is_wide => "wide",
        Some(_) => "counts",
    };
    let weights = choice.weights.map(|c| format!(" and weights in {c}"));
    let individuals = reading.individuals.map(|n| Expr::Number(n).brief());
    let summary = format!(
        "the law file is read as {layout}, with children in {}{}: {} individuals, mean {}",
        choice.children,
        weights.unwrap_or_default(),
        individuals.unwrap_or("an unknown number of".into()),
        Expr::Number(reading.mean).brief()
    );
    let footnote = (table.footnote.as_ref())
        .map(|row| format!("the text from line {} on is not read", row.line));
    let notes = [summary].into_iter().chain(footnote).chain(reading.notes);
    Ok((reading.law, notes.collect()))
}

fn at_line(line: usize, message: impl Into<String>) -> Error {
    Error::input(message).within(format_args!("line {line}"))
}
