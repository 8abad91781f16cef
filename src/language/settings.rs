//! The settings that are typed as text, in a flag or in Python: counts, jumps, times and the law.

use std::collections::HashSet;
use std::path::Path;
use std::time::Duration;

use super::law_file::{Hints, read_table};
use super::reader::Parser;
use crate::kernel::arith::decimal;
use crate::kernel::expr::brief;
use crate::kernel::law::Law;
use crate::kernel::{Error, ErrorKind, Result};
use crate::limits;

/// A whole number such as `50` or `1e6`. One that is too large for `u64` becomes the greatest, for its
/// own limit to refuse.
pub fn count(word: &str) -> Result<u64> {
    let word = word.trim();
    match decimal::parse(word)? {
        value if !value.is_integer() || value.is_negative() => Err(Error::input(format!(
            "`{word}` is not a positive whole number"
        ))),
        value => Ok(value.numer().to_u64().unwrap_or(u64::MAX)),
    }
}

/// The time that a call may take.
pub fn seconds(word: &str) -> Result<Duration> {
    match decimal::parse(word.trim())? {
        value if !value.is_positive() => Err(Error::input("a timeout must be positive")),
        value => Ok(Duration::try_from_secs_f64(value.to_f64()).unwrap_or(Duration::MAX)),
    }
}

/// The values of k in a text such as `2`, `1..5` or `1,2,10`.
pub fn jumps(text: &str) -> Result<Vec<u64>> {
    let bad = |cause: &str| Error::input(format!("the setting `k = {}`: {cause}", brief(text)));
    let malformed = |_| bad("k is a whole number, at least 1, as in 2, 1..5 or 1,2,10");
    let read = |text| limits::jump_length(count(text).map_err(malformed)?).map(|k| k as u64);
    let (mut all, mut seen) = (Vec::new(), HashSet::new());
    for part in text.split(',') {
        let (from, to) = part.split_once("..").unwrap_or((part, part));
        let (from, to) = (read(from)?, read(to)?);
        if from > to {
            return Err(bad(&format!("the range is empty; write {to}..{from}")));
        }
        if let Some(k) = (from..=to).find(|&k| !seen.insert(k)) {
            return Err(bad(&format!("{k} is given twice")));
        }
        all.extend(from..=to);
    }
    Ok(all)
}

/// The variable and its place, in a text such as `lambda=inf`.
pub fn place(text: &str) -> Result<(&str, &str)> {
    text.split_once('=').ok_or_else(|| {
        let message = format!("`{}` names no variable and place", brief(text));
        Error::input(message).hint("write the setting `to = lambda=inf`")
    })
}

/// Where a law comes from.
#[derive(Clone, Copy)]
pub enum LawSource<'a> {
    Formula(&'a str),
    File(&'a Path),
    /// What a file would hold.
    Table(&'a str),
}

/// The law, if there is a source, with notes on how its table was read.
pub fn law(
    source: Option<LawSource>,
    hints: Hints,
    assume_valid: bool,
    parser: &Parser,
) -> Result<Option<(Law, Vec<String>)>> {
    let law = match source {
        Some(LawSource::File(path)) => {
            let law = Law::read_file(path, hints.layout, hints.columns);
            return law.map(Some).map_err(|error| law_for_file(path, error));
        }
        Some(LawSource::Table(text)) => {
            return read_table(text.as_bytes(), "the law's table", hints).map(Some);
        }
        Some(LawSource::Formula(text)) => Some(
            parser
                .law(text)
                .map_err(|error| file_for_law(text, error))?,
        ),
        None => None,
    };
    if hints.layout.is_some() || !hints.columns.is_empty() {
        return Err(Error::input(
            "the setting `law_layout` and the setting `law_columns` describe a file: \
             give one with the setting `law_file`",
        ));
    }
    let trusted = |law: Law| {
        if assume_valid {
            law.assume_valid()
        } else {
            law
        }
    };
    Ok(law.map(|law| (trusted(law), Vec::new())))
}

/// The error for `data.csv` as a formula, if that is the slip.
fn file_for_law(text: &str, error: Error) -> Error {
    let path = Path::new(text);
    let extension = path.extension().and_then(|extension| extension.to_str());
    let is_word = |text: &str| !text.is_empty() && text.chars().all(|c| c.is_ascii_alphabetic());
    let has_extension = extension.is_some_and(is_word);
    let is_path = text.contains(['/', '\\']) && !text.contains(['(', '[', '{', ' ']);
    if !(path.is_file() || has_extension || is_path) {
        return error;
    }
    let text = brief(text);
    Error::input(format!(
        "the setting `law` takes a formula such as `poisson(2)`, and `{text}` looks like a file: \
         write the setting `law_file = {text}`"
    ))
}

/// The error for `poisson(2)` as a file, if that is the slip.
fn law_for_file(path: &Path, error: Error) -> Error {
    match Law::parse(&path.to_string_lossy()) {
        Ok(law) if error.kind() == ErrorKind::Io => Error::input(format!(
            "the setting `law_file` takes a file, and this is a formula: \
             write the setting `law = \"{law}\"`"
        )),
        _ => error,
    }
}
