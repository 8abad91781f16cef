//! Lines to cells.

use super::number::is_number;

/// In the order that settles a tie. A space stands for any run of spaces and tabs.
const SEPARATORS: [u8; 6] = *b"\t;|,: ";
/// The separator is chosen on this many lines.
const SAMPLE: usize = 500;
const TOTALS: [&str; 14] = [
    "total",
    "totals",
    "totale",
    "totaal",
    "subtotal",
    "grand",
    "sum",
    "summe",
    "somme",
    "suma",
    "gesamt",
    "insgesamt",
    "all",
    "σ",
];

pub struct Row {
    pub line: usize,
    /// Trimmed, and with no empty cell at the end.
    pub cells: Vec<String>,
    /// Whether the line's first cell is empty.
    pub is_indented: bool,
}

/// The separator that makes the most rows of data, and the rows that it makes.
pub fn split(lines: &[(usize, &str)]) -> (u8, Vec<Row>) {
    let rows = |separator| lines.iter().map(move |line| Row::new(*line, separator));
    let score = |&separator: &u8| {
        let sample = rows(separator).take(SAMPLE);
        sample.filter(|row| row.is_data(separator)).count()
    };
    let best = SEPARATORS.into_iter().rev().max_by_key(score);
    let separator = best.unwrap_or(b',');
    (separator, rows(separator).collect())
}

impl Row {
    fn new((line, text): (usize, &str), separator: u8) -> Self {
        let mut cells = match separator {
            b' ' => fields(&text.replace('\t', " ").replace(" %", "%"), separator),
            _ => fields(text, separator),
        };
        let is_indented = cells.first().is_some_and(String::is_empty);
        cells.retain(|cell| separator != b' ' || !cell.is_empty());
        while cells.pop_if(|cell| cell.is_empty()).is_some() {}
        Self {
            line,
            cells,
            is_indented,
        }
    }

    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    pub fn filled(&self) -> impl Iterator<Item = &str> {
        let cells = self.cells.iter().map(String::as_str);
        cells.filter(|cell| !cell.is_empty())
    }

    /// Whether it holds two numbers. Between spaces it may hold nothing else, as a title could.
    pub fn is_data(&self, separator: u8) -> bool {
        let numbers = self.filled().filter(|cell| is_number(cell)).count();
        numbers >= 2 && (separator != b' ' || numbers == self.cells.len())
    }

    pub fn is_total(&self) -> bool {
        let label = self.filled().find(|cell| !is_number(cell));
        let label = words(label.unwrap_or(""));
        let is_first = self.filled().next().is_some_and(|cell| !is_number(cell));
        // `0,all died,2` is data with a remark, and `Total children,count` is a header.
        let is_labelled = (is_first || label.len() == 1)
            && label
                .first()
                .is_some_and(|word| TOTALS.contains(&word.as_str()));
        is_labelled && self.filled().last().is_some_and(is_number)
    }

    /// Whether this is surely no damaged row of a table with `width` columns, as `5+,3` would be.
    pub fn is_prose(&self, width: usize) -> bool {
        let is_numeric = |c: char| c.is_ascii_digit() || "<>≤≥".contains(c);
        let first = self.filled().next().unwrap_or("");
        let is_label =
            first.ends_with(':') || first.starts_with('[') || self.filled().count() > width + 2;
        !first.starts_with(is_numeric) && (is_label || !self.filled().any(is_number))
    }
}

/// The words of a label, in lower case.
pub fn words(label: &str) -> Vec<String> {
    let words = label.split(|c: char| !c.is_alphabetic());
    let words = words.filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect()
}

/// A line's fields. An unpaired quote stays in its field, which is then no number.
fn fields(text: &str, separator: u8) -> Vec<String> {
    let quotes = text.matches('"').count();
    if quotes == 0 || quotes % 2 == 1 {
        return text.split(char::from(separator)).map(bare).collect();
    }
    let mut format = csv::ReaderBuilder::new();
    let format = format.has_headers(false).delimiter(separator);
    let record = format.from_reader(text.as_bytes()).into_records().next();
    let record = record.and_then(Result::ok).unwrap_or_default();
    record.iter().map(bare).collect()
}

/// A field without its padding, or the marks that keep it text in a spreadsheet: `'12`, `="12"`.
fn bare(field: &str) -> String {
    let field = field.trim();
    let wrappers = [("=\"", "\""), ("\"", "\""), ("'", "'"), ("'", "")];
    let unwrap = |(open, close)| field.strip_prefix(open)?.strip_suffix(close);
    let inside = wrappers.into_iter().find_map(unwrap);
    inside.unwrap_or(field).trim().to_owned()
}
