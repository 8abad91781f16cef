//! Bytes to lines.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::expr::narrow;
use crate::{Error, Result};

/// How a spreadsheet's broken cells start. They are no comments.
const SPREADSHEET_ERRORS: [&str; 7] = [
    "#N/A", "#DIV/", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!",
];

/// The text, with `\n` for every kind of line end.
pub fn decode(bytes: &[u8]) -> Result<String> {
    let (text, _, malformed) = unmarked_encoding(bytes).decode(bytes);
    // Old programs pad a file, and joined files keep their marks.
    let text = text.trim_end_matches(['\0', '\x1a']);
    let is_visible = |c: &char| !matches!(c, '\u{feff}' | '\u{200b}');
    let text: String = text.chars().filter(is_visible).map(narrow).collect();
    let is_binary = |c: char| c.is_ascii_control() && !c.is_whitespace();
    if malformed || text.contains(is_binary) {
        return Err(Error::input(
            "this is not a text file: save the table as CSV, in UTF-8",
        ));
    }
    let line_ends = ['\r', '\u{85}', '\u{2028}', '\u{2029}'];
    Ok(text.replace("\r\n", "\n").replace(line_ends, "\n"))
}

/// The encoding, should there be no byte order mark. In UTF-16, half of a digit's bytes are 0.
fn unmarked_encoding(bytes: &[u8]) -> &'static Encoding {
    let zeros = |side| {
        bytes
            .chunks_exact(2)
            .filter(|u| u[side] == 0 && u[1 - side] != 0)
            .count()
    };
    if zeros(1) > bytes.len() / 4 {
        UTF_16LE
    } else if zeros(0) > bytes.len() / 4 {
        UTF_16BE
    } else if str::from_utf8(bytes).is_ok() {
        UTF_8
    } else {
        WINDOWS_1252
    }
}

/// The lines that say something, numbered from 1, without their comments.
pub fn lines(text: &str) -> Vec<(usize, &str)> {
    let says_something = |line: &str| line.contains(char::is_alphanumeric);
    let numbered = (1..).zip(text.lines().map(without_comment));
    numbered.filter(|line| says_something(line.1)).collect()
}

fn without_comment(line: &str) -> &str {
    let start = line.trim_start().trim_start_matches('"');
    if SPREADSHEET_ERRORS
        .iter()
        .any(|error| start.starts_with(error))
    {
        return line;
    }
    if ["#", "%", "//"].iter().any(|mark| start.starts_with(mark)) {
        return "";
    }
    line.split_once(" #").map_or(line, |parts| parts.0)
}
