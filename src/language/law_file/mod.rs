//! Reads a law from a table, as people and their programs save one.
//!
//! 1. Bytes become rows of cells (`rows`), among which are a table (`find`) and its header (`header`).
//! 2. Its columns are described (`column`), and a few rules choose among them (`choice`).
//! 3. Their cells (`entries`, `number`) become a law (`weights`).

mod choice;
mod column;
mod content;
mod entries;
mod find;
mod header;
mod number;
mod rows;
mod table;
#[cfg(test)]
mod tests;
mod weights;

pub use table::{Hints, LawLayout};

use std::fs::File;
use std::io::Read;
use std::path::Path;

use self::table::Table;
use crate::kernel::expr::Expr;
use crate::kernel::law::Law;
use crate::kernel::{Error, ErrorKind, Result};
use crate::limits;

impl Law {
    /// The law in a table of counts or observations, with notes on how it was read.
    ///
    /// Without a `layout`, it takes the one plausible reading. `columns` may give the column of
    /// children and that of weights, by name or by number.
    pub fn read_file(
        path: &Path,
        layout: Option<LawLayout>,
        columns: &[String],
    ) -> Result<(Self, Vec<String>)> {
        let law = contents(path)
            .and_then(|bytes| read_table(&bytes, "the law file", Hints { layout, columns }));
        law.map_err(|error| error.within(path.display()))
    }
}

fn contents(path: &Path) -> Result<Vec<u8>> {
    let (limit, mut bytes) = (limits::LAW_FILE_BYTES, Vec::new());
    let read = File::open(path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes));
    match read {
        Ok(_) => Ok(bytes),
        Err(cause) => Err(Error::new(
            ErrorKind::Io,
            format!("cannot read the law file: {cause}"),
        )),
    }
}

/// The law in `bytes`, with notes that call them by this `name`.
pub fn read_table(bytes: &[u8], name: &str, hints: Hints) -> Result<(Law, Vec<String>)> {
    let limit = limits::LAW_FILE_BYTES;
    if bytes.len() as u64 > limit {
        let error = Error::limit(format!("{name} is past the limit of {limit} bytes"));
        return Err(error.hint("give one row for each number of children"));
    }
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
        "{name} is read as {layout}, with children in {}{}: {} individuals, mean {}",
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
