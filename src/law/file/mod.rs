//! Reads a law from a table, as people and their programs save one.
//!
//! Bytes become lines (`text`), lines become cells (`rows`), two columns are picked out (`table`),
//! and their numbers (`number`) become a law (`weights`).

mod number;
mod rows;
mod table;
#[cfg(test)]
mod tests;
mod text;
mod weights;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::Law;
use crate::{Error, ErrorKind, Result, limits};

/// The law in a file, with notes on whatever was not read at face value.
pub fn read_file(path: &Path) -> Result<(Law, Vec<String>)> {
    let law = contents(path).and_then(|bytes| read(&bytes));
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

pub fn read(bytes: &[u8]) -> Result<(Law, Vec<String>)> {
    let text = text::decode(bytes)?;
    let (separator, rows) = rows::split(&text::lines(&text));
    let table = table::Table::find(rows, separator)?;
    let (law, notes) = weights::law(&table, separator)?;
    Ok((law, [table.notes, notes].concat()))
}

fn at_line(line: usize, message: impl Into<String>) -> Error {
    Error::input(message).within(format_args!("line {line}"))
}
