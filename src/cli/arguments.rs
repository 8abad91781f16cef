//! Hands the arguments to clap, so that `-1` and `-c_2` are values and not flags.

use std::ffi::OsString;

use crate::kernel::Result;
use crate::language::latex::Tex;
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
pub fn parse<C: clap::Parser>(words: &[OsString]) -> Result<C, u8> {
    let shield = |word: &OsString| match word.to_str() {
        Some(text) if is_negative(text) => format!(" {text}").into(),
        _ => word.clone(),
    };
    let program = [OsString::from("kjump")].into_iter();
    C::try_parse_from(program.chain(words.iter().map(shield))).map_err(|error| {
        if error.use_stderr() {
            tell(error.to_string().replace("' -", "'-").trim_end());
            return BAD_INPUT;
        }
        let _ = error.print();
        0
    })
}

pub fn label(word: &str) -> Result<Tex> {
    Tex::label(&typed(word)?)
}

/// The value parser for an expression or a path: the argument as it was typed.
pub fn typed(word: &str) -> Result<String> {
    let bare = word.strip_prefix(' ').filter(|bare| is_negative(bare));
    Ok(bare.unwrap_or(word).into())
}
