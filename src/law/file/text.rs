//! Bytes to text.

use crate::expr::narrow;
use crate::{Error, Result};

/// The text, with `\n` at the end of every line. A byte that cannot be read becomes U+FFFD.
pub fn decode(bytes: &[u8]) -> Result<String> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    // Old programs pad a file, and joined files keep their marks.
    let text = text.trim_end_matches(['\0', '\x1a']);
    let is_visible = |c: &char| !matches!(c, '\u{feff}' | '\u{200b}');
    let text: String = text.chars().filter(is_visible).map(narrow).collect();
    if text.contains(|c: char| c.is_ascii_control() && !c.is_whitespace()) {
        return Err(Error::input(
            "this is not a text file, or it is UTF-16 with no byte order mark: \
             save the table as CSV, in UTF-8",
        ));
    }
    let line_ends = ['\r', '\u{85}', '\u{2028}', '\u{2029}'];
    Ok(text.replace("\r\n", "\n").replace(line_ends, "\n") + "\n")
}
