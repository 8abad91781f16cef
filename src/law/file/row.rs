//! A row of cells, and what it is: data, a total, prose or a rule.

use smol_str::SmolStr;

use super::names::{is_among, words};
use super::number::is_number;

const TOTALS: &str = "total totals totale totaal subtotal sum summe somme suma gesamt insgesamt \
                      gesamtergebnis all σ";
const STATISTICS: &str = "mean average avg median minimum maximum sd std count \
                          min max mittelwert moyenne media";
/// What programs write for a missing value.
const MISSING: [&str; 9] = ["NA", "N/A", "#N/A", "<NA>", "NaN", "NULL", "None", ".", "?"];
/// What pandas, R and Spark print where they leave rows out.
const ELLIPSES: [&str; 4] = ["..", "...", "…", "⋮"];
const OMISSIONS: [&str; 3] = [" more row", "max.print", "only showing top"];

#[derive(Default)]
pub struct Row {
    pub line: usize,
    /// Trimmed, and with no empty cell at the end.
    pub cells: Vec<SmolStr>,
    /// How many of them are numbers.
    pub numbers: usize,
    /// Whether it starts with an empty cell or, in a printout, with a space.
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

    /// Drops the empty cells that follow a filled one.
    pub fn close_gaps(&mut self) {
        let mut has_started = false;
        self.cells.retain(|cell| {
            has_started |= !cell.is_empty();
            !has_started || !cell.is_empty()
        });
    }

    /// Whether it holds nothing but numbers.
    pub fn is_numeric(&self) -> bool {
        self.numbers == self.filled().count()
    }

    fn has_missing_value(&self) -> bool {
        let is_missing = |cell: &str| MISSING.iter().any(|mark| mark.eq_ignore_ascii_case(cell));
        self.filled().any(is_missing)
    }

    /// Whether it only adorns the table: a rule, or the types under the names of a tibble.
    pub fn is_ornament(&self) -> bool {
        let is_type = |cell: &str| cell.starts_with('<') && cell.ends_with('>');
        let is_ornament = |cell: &str| is_type(cell) || !cell.contains(char::is_alphanumeric);
        self.filled().all(is_ornament) && !self.has_missing_value()
    }

    /// Whether it stands for rows that a printout leaves out.
    pub fn is_omission(&self) -> bool {
        let says_so = || OMISSIONS.iter().any(|phrase| self.text().contains(phrase));
        let is_ellipsis = |cell| ELLIPSES.contains(&cell);
        !self.is_numeric() && (self.filled().all(is_ellipsis) || says_so())
    }

    pub fn is_total(&self) -> bool {
        let Some(label) = self.filled().position(|cell| !is_number(cell)) else {
            return false;
        };
        let texts = self.filled().skip(label).take_while(|c| !is_number(c));
        let mut words: Vec<_> = texts.flat_map(words).collect();
        words.retain(|word| word != "grand");
        // `0,all died,2` is data with a remark, and `Total children,count` is a header.
        let is_labelled = (label == 0 || words.len() == 1)
            && words.first().is_some_and(|word| is_among(word, TOTALS));
        is_labelled && self.filled().last().is_some_and(is_number)
    }

    /// Whether its label is that of a statistic, as in `Mean,2`.
    pub fn is_statistic(&self) -> bool {
        let label = words(self.filled().next().unwrap_or(""));
        matches!(&label[..], [word] if is_among(word, STATISTICS))
    }

    /// Whether this is surely no damaged row of a table with `width` columns, as `5+,3` would be.
    pub fn is_prose(&self, width: usize) -> bool {
        let is_numeric = |c: char| c.is_ascii_digit() || "<>≤≥".contains(c);
        let first = self.filled().next().unwrap_or("");
        let is_long = self.filled().count() > width + 2 && !self.filled().any(|c| c == "more");
        let is_label = first.ends_with(':') || first.starts_with('[') || is_long;
        let is_wordy = self.numbers == 0 && !self.has_missing_value();
        !first.starts_with(is_numeric) && (is_label || is_wordy)
    }
}
