//! Bytes to rows of cells.

use csv::StringRecord;
use smol_str::SmolStr;

use super::number::is_number;
use crate::kernel::{Error, Result};
use crate::language::narrow;

/// In the order that settles a tie.
const SEPARATORS: [u8; 6] = *b"\t;|,: ";
/// The separator is chosen on this many rows.
const SAMPLE: usize = 500;
const COMMENT_MARKS: [&str; 3] = ["#", "%", "//"];
/// How a spreadsheet's broken cells start. They are no comments.
const SPREADSHEET_ERRORS: [&str; 7] = [
    "#N/A", "#DIV/", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!",
];

#[derive(Default)]
pub struct Row {
    pub line: usize,
    /// Trimmed, and with no empty cell at the end.
    pub cells: Vec<SmolStr>,
    /// How many of them are numbers.
    pub numbers: usize,
    pub is_indented: bool,
    /// Whether it starts with a comment mark that is not in quotes.
    pub is_comment: bool,
}

impl Row {
    pub fn new(line: usize, cells: Vec<SmolStr>) -> Self {
        Self {
            line,
            numbers: cells.iter().filter(|cell| is_number(cell)).count(),
            cells,
            ..Self::default()
        }
    }

    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", SmolStr::as_str)
    }

    pub fn filled(&self) -> impl Iterator<Item = &str> {
        let cells = self.cells.iter().map(SmolStr::as_str);
        cells.filter(|cell| !cell.is_empty())
    }

    pub fn text(&self) -> String {
        Vec::from_iter(self.filled()).join(" ")
    }

    /// Whether it holds two numbers or more, and nothing else.
    pub fn is_plain(&self) -> bool {
        self.numbers >= 2 && self.numbers == self.filled().count()
    }
}

/// The separator that best brings out numbers, and the rows that it makes.
pub fn read(bytes: &[u8]) -> Result<(u8, Vec<Row>)> {
    let text = decode(bytes)?;
    let spaced = text.replace(['\t', '|', '│', '┆'], " ");
    let split = |separator| split(if separator == b' ' { &spaced } else { &text }, separator);
    let score = |&separator: &u8| -> usize {
        let sample = Vec::from_iter(split(separator).take(SAMPLE).flatten());
        // A title such as `Table 1` has no say.
        let start = sample.iter().position(Row::is_plain).unwrap_or(0);
        sample[start..]
            .iter()
            .map(|row| score(row, separator))
            .sum()
    };
    let best = SEPARATORS.into_iter().rev().max_by_key(score);
    let separator = best.unwrap_or(b',');
    let mut rows: Vec<Row> = split(separator).collect::<Result<_>>()?;
    // Between two columns, further tabs only align.
    if separator == b'\t' && rows.iter().all(|row| row.filled().count() <= 2) {
        for row in &mut rows {
            (row.cells).dedup_by(|cell, before| cell.is_empty() && !before.is_empty());
        }
    }
    Ok((separator, rows))
}

/// The text, with `\n` at the end of every line. A byte that cannot be read becomes U+FFFD.
fn decode(bytes: &[u8]) -> Result<String> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    // Old programs pad a file, and joined files keep their marks.
    let text = text.trim_end_matches(['\0', '\x1a']);
    let is_visible = |c: &char| !matches!(c, '\u{feff}' | '\u{200b}');
    let text: String = text.chars().filter(is_visible).map(narrow).collect();
    if text.contains(|c: char| c.is_ascii_control() && !c.is_whitespace()) {
        return Err(Error::input(
            "this is not a text file, or it is UTF-16 with no byte order mark",
        )
        .hint("save the table as CSV, in UTF-8"));
    }
    let line_ends = ['\r', '\u{85}', '\u{2028}', '\u{2029}'];
    Ok(text.replace("\r\n", "\n").replace(line_ends, "\n") + "\n")
}

/// How much a row speaks for its separator. Any sentence has spaces and colons, so they count less.
fn score(row: &Row, separator: u8) -> usize {
    match separator {
        _ if row.is_comment => 0,
        _ if row.is_plain() => 6,
        b' ' | b':' => row.numbers.min(2),
        _ => 2 * row.numbers.min(2),
    }
}

/// The rows that are not empty, and those that are `""`.
fn split(text: &str, separator: u8) -> impl Iterator<Item = Result<Row>> {
    let mut format = csv::ReaderBuilder::new();
    let format = format.has_headers(false).flexible(true);
    let mut reader = format.delimiter(separator).from_reader(text.as_bytes());
    let mut record = StringRecord::new();
    let next = move || {
        let start = reader.position().clone();
        // Valid text in memory, with rows of any length, leaves the reader no way to fail.
        reader.read_record(&mut record).ok()?.then_some(())?;
        let passed = &text[start.byte() as usize..reader.position().byte() as usize];
        let typed = passed.trim_start_matches('\n');
        let line = start.line() as usize + passed.len() - typed.len();
        let row = row(line, typed, &record, separator);
        let is_empty = row.as_ref().is_ok_and(|row| row.cells.is_empty());
        Some((!is_empty || typed.trim() == "\"\"").then_some(row))
    };
    std::iter::from_fn(next).flatten()
}

fn row(line: usize, typed: &str, record: &StringRecord, separator: u8) -> Result<Row> {
    let is_comment = starts_comment(typed.trim_start());
    let spans_lines = record.as_slice().contains('\n');
    // After a space, a quote is plain text to the reader, which would split the cell.
    let is_padded = !is_comment && record.iter().any(|field| field.starts_with(" \""));
    let is_unpaired = typed.matches('"').count() % 2 == 1;
    if (spans_lines && (is_unpaired || is_comment)) || (is_padded && is_unpaired) {
        let message = "a quote opens here and does not close";
        return Err(at_line(line, message).hint("close it, or remove it"));
    }
    // The reader does not tell which cells were in quotes, so a row with any has no remark.
    let mut cells = cells(
        record,
        separator,
        typed.contains(" #") && !typed.contains('"'),
    );
    if separator == b'|' && typed.trim_start().starts_with('|') {
        cells.remove(0); // the border of a Markdown table
    }
    while cells.pop_if(|cell| cell.is_empty()).is_some() {}
    Ok(Row {
        is_comment,
        is_indented: typed.starts_with(' '),
        ..Row::new(line, cells)
    })
}

fn starts_comment(text: &str) -> bool {
    let starts = |start: &&str| text.starts_with(start);
    COMMENT_MARKS.iter().any(starts) && !SPREADSHEET_ERRORS.iter().any(starts)
}

/// The cells up to a remark, which is ` #` after a number. Between spaces, `25 %` is one cell.
fn cells(record: &StringRecord, separator: u8, has_remark: bool) -> Vec<SmolStr> {
    let mut cells: Vec<SmolStr> = Vec::new();
    for field in record.iter().filter(|f| separator != b' ' || !f.is_empty()) {
        let before = field.split_once(" #").map(|parts| bare(parts.0));
        if let Some(number) = before.filter(|cell| has_remark && is_number(cell)) {
            cells.push(number);
            break;
        }
        match (cells.last_mut()).filter(|last| separator == b' ' && is_number(last)) {
            Some(last) if field == "%" => *last = format!("{last}%").into(),
            Some(_) if has_remark && starts_comment(field) => break,
            _ => cells.push(bare(field)),
        }
    }
    cells
}

/// A field without its padding, or the marks that keep it text in a spreadsheet: `'12`, `="12"`.
fn bare(field: &str) -> SmolStr {
    let field = field.trim();
    let wrappers = [("=\"", "\""), ("\"", "\""), ("'", "'"), ("'", "")];
    let unwrap = |(open, close)| field.strip_prefix(open)?.strip_suffix(close);
    let inside = wrappers.into_iter().find_map(unwrap);
    inside.unwrap_or(field).trim().into()
}

pub fn at_line(line: usize, message: impl Into<String>) -> Error {
    Error::input(message).within(format_args!("line {line}"))
}
