//! Hands the arguments to clap, so that `-1` and `-c_2` are values and not flags.

use std::ffi::OsString;
use std::process::ExitCode;

use crate::kernel::arith::decimal;
use crate::kernel::{Error, Result};
use crate::report::table::tell;

pub const BAD_INPUT: u8 = 2;

/// Whether `word` starts with a minus sign and is none of our short options.
fn is_negative(word: &str) -> bool {
    match word.as_bytes() {
        [b'-', b'k', next, ..] => !next.is_ascii_digit() && *next != b'=',
        [b'-', b'-' | b'k' | b'o', ..] | [b'-', b'h' | b'V'] => false,
        [b'-', _, ..] => true,
        _ => false,
    }
}

/// The command, or the exit code once help or an error has been printed.
///
/// A space hides a minus sign from clap, whose own setting for such values would make a list of
/// expressions swallow the options after it. [`typed`] removes the space.
pub fn parse<C: clap::Parser>() -> Result<C, ExitCode> {
    let shield = |word: OsString| match word.to_str() {
        Some(text) if is_negative(text) => format!(" {text}").into(),
        _ => word,
    };
    C::try_parse_from(std::env::args_os().map(shield)).map_err(|error| {
        if error.use_stderr() {
            tell(error.to_string().replace("' -", "'-").trim_end());
            return BAD_INPUT.into();
        }
        let _ = error.print();
        ExitCode::SUCCESS
    })
}

/// The value parser for an expression or a path: the argument as it was typed.
pub fn typed(word: &str) -> Result<String> {
    let bare = word.strip_prefix(' ').filter(|bare| is_negative(bare));
    Ok(bare.unwrap_or(word).into())
}

/// The value parser for a whole number such as `50` or `1e6`. One that is too large for `u64`
/// becomes the greatest, for its own limit to refuse.
pub fn count(word: &str) -> Result<u64> {
    let word = word.trim();
    match decimal::parse(word)? {
        value if !value.is_integer() || value.is_negative() => Err(Error::input(format!(
            "`{word}` is not a positive whole number"
        ))),
        value => Ok(value.numer().to_u64().unwrap_or(u64::MAX)),
    }
}
