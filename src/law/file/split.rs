//! Text to rows of cells.

use csv::StringRecord;
use smol_str::SmolStr;

use super::at_line;
use super::number::is_number;
use super::row::Row;
use crate::Result;

/// In the order that settles a tie.
const SEPARATORS: [u8; 6] = *b"\t;|,: ";
/// What stands between the columns of a printout, besides spaces.
const GAPS: [char; 4] = ['\t', '|', '│', '┆'];
/// The separator is chosen on this many rows.
const SAMPLE: usize = 500;
const COMMENT_MARKS: [&str; 3] = ["#", "%", "//"];
/// How a spreadsheet's broken cells start. They are no comments.
const SPREADSHEET_ERRORS: [&str; 7] = [
    "#N/A", "#DIV/", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!",
];

/// The separator that best brings out numbers, and the rows that it makes.
pub fn rows(text: &str) -> Result<(u8, Vec<Row>)> {
    let spaced = text.replace(GAPS, " ");
    let records = |separator| records(if separator == b' ' { &spaced } else { text }, separator);
    let score = |&separator: &u8| -> usize {
        let sample = records(separator).take(SAMPLE).flatten();
        sample.map(|row| score(&row, separator)).sum()
    };
    let best = SEPARATORS.into_iter().rev().max_by_key(score);
    let separator = best.unwrap_or(b',');
    let mut rows: Vec<Row> = records(separator).collect::<Result<_>>()?;
    if separator == b'\t' && rows.iter().all(|row| row.filled().count() <= 2) {
        rows.iter_mut().for_each(Row::close_gaps); // the tabs only align two columns
    }
    Ok((separator, rows))
}

/// How much a row speaks for its separator. Any sentence has spaces and colons, so they count less.
fn score(row: &Row, separator: u8) -> usize {
    match row.numbers {
        _ if row.is_comment => 0,
        2.. if row.is_numeric() => 6,
        numbers if b": ".contains(&separator) => numbers.min(2),
        numbers => 2 * numbers.min(2),
    }
}

/// The records that are not empty.
fn records(text: &str, separator: u8) -> impl Iterator<Item = Result<Row>> {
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
        Some(row(line, typed, &record, separator))
    };
    std::iter::from_fn(next).filter(|row| !row.as_ref().is_ok_and(|row| row.cells.is_empty()))
}

fn row(line: usize, typed: &str, record: &StringRecord, separator: u8) -> Result<Row> {
    let is_comment = starts_comment(typed.trim_start());
    let spans_lines = record.as_slice().contains('\n');
    // After a space, a quote is plain text to the reader, which would split the cell.
    let is_padded = !is_comment && record.iter().any(|field| field.starts_with(" \""));
    let is_unpaired = typed.matches('"').count() % 2 == 1;
    if (spans_lines && (is_unpaired || is_comment)) || (is_padded && is_unpaired) {
        let message = "a quote opens here and does not close: close it, or remove it";
        return Err(at_line(line, message));
    }
    // The reader does not tell which cells were in quotes, so a row with any has no remark.
    let has_remark = typed.contains(" #") && !typed.contains('"');
    let mut cells = match separator {
        b' ' => spaced_cells(record, has_remark),
        _ => separated_cells(record, has_remark),
    };
    if separator == b'|' && typed.trim_start().starts_with('|') {
        cells.remove(0); // the border of a Markdown table
    }
    while cells.pop_if(|cell| cell.is_empty()).is_some() {}
    let is_indented = match separator {
        b' ' => typed.starts_with(' '),
        _ => cells.first().is_some_and(SmolStr::is_empty),
    };
    Ok(Row {
        is_comment,
        is_indented,
        ..Row::new(line, cells)
    })
}

fn starts_comment(text: &str) -> bool {
    let starts = |start: &&str| text.starts_with(start);
    COMMENT_MARKS.iter().any(starts) && !SPREADSHEET_ERRORS.iter().any(starts)
}

/// The cells up to a remark, which is ` #` after a number.
fn separated_cells(record: &StringRecord, has_remark: bool) -> Vec<SmolStr> {
    let mut cells = Vec::with_capacity(record.len());
    for field in record {
        let before = field.split_once(" #").map(|parts| bare(parts.0));
        if let Some(number) = before.filter(|cell| has_remark && is_number(cell)) {
            cells.push(number);
            break;
        }
        cells.push(bare(field));
    }
    cells
}

/// The same between runs of spaces, where `25 %` is one cell.
fn spaced_cells(record: &StringRecord, has_remark: bool) -> Vec<SmolStr> {
    let mut cells: Vec<SmolStr> = Vec::with_capacity(record.len());
    for field in record.iter().filter(|field| !field.is_empty()) {
        match cells.last_mut().filter(|last| is_number(last)) {
            Some(_) if has_remark && field.starts_with('#') && starts_comment(field) => break,
            Some(last) if field == "%" => *last = format!("{last}%").into(),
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
