//! Finds the table among titles, comments, totals and footnotes.

use std::collections::BTreeMap;

use super::content::{Content, is_among, words};
use super::header;
use super::number::{is_number, whole};
use super::rows::{Row, at_line};
use super::table::{Hints, LawLayout, Table};
use crate::kernel::expr::brief;
use crate::kernel::{Error, Result};

const TOTALS: &str = "total totals totale totaal subtotal sum summe somme suma gesamt insgesamt \
                      gesamtergebnis all σ";
/// What programs write for a missing value.
const MISSING: [&str; 9] = ["NA", "N/A", "#N/A", "<NA>", "NaN", "NULL", "None", ".", "?"];
/// What programs and people write where they leave rows out.
const ELLIPSES: [&str; 7] = ["..", "...", "....", ". . .", ": :", "…", "⋮"];
const OMISSIONS: [&str; 3] = [" more row", "max.print", "only showing top"];

impl Table {
    /// The body runs from the last prose above the first row of data to the last row that is no prose.
    pub fn find(mut rows: Vec<Row>, separator: u8, hints: Hints) -> Result<Self> {
        check_complete(&rows)?;
        let comments = rows.extract_if(.., |row| row.is_comment).collect();
        let usual @ (width, _) = usual_shape(&rows).ok_or_else(no_table)?;
        let blanks = Vec::from_iter(
            rows.iter()
                .filter(|row| row.cells.is_empty())
                .map(|row| row.line),
        );
        rows.retain(|row| !is_rule(row));
        // Between spaces, a title too may hold two numbers.
        let has_pair = |row: &Row| row.is_plain() || (row.numbers >= 2 && separator != b' ');
        let is_data = |row: &Row| (shape(row) == usual || has_pair(row)) && !is_total(row);
        let is_text = |row: &Row| !is_data(row) && !is_total(row) && is_prose(row, width);

        let end = rows.iter().rposition(|row| !is_text(row));
        let footnote = rows.drain(end.map_or(0, |last| last + 1)..).next();
        let first = rows.iter().position(is_data).ok_or_else(no_table)?;
        let heading = rows[..first].iter().rposition(|row| is_prose(row, width));
        let start = heading.map_or(0, |i| header::end(&rows, i));
        let titles: Vec<Row> = rows.drain(..start).collect();
        // Joined files and printed pages repeat the header.
        rows.retain(|row| titles.last().is_none_or(|last| last.cells != row.cells));
        let mut table = Self {
            separator,
            width,
            titles,
            totals: take_totals(&mut rows),
            body: rows,
            footnote,
            comments,
            blanks,
            ..Self::default()
        };
        table.names = header::names(&table).unwrap_or_default();
        let is_wide = hints.layout.map(|layout| layout == LawLayout::Wide);
        if is_wide.unwrap_or_else(|| table.looks_wide(hints)) {
            table.transpose()?;
        }
        if table.names.is_empty() && table.body.first().is_some_and(header::holds_numbers) {
            table.names = table.body.remove(0).cells;
        }
        table.check_widths()?;
        Ok(table)
    }

    /// Whether it has no header, and either labelled rows or two that start as R prints a `table`.
    fn looks_wide(&self, hints: Hints) -> bool {
        let has_label = |row: &Row| !is_number(row.cell(0)) && row.numbers >= 2;
        let has_name = |row: &Row| match Content::of(row.cell(0)) {
            Content::Children => row.filled().any(|cell| cell == "0"),
            kind => kind.is_weights(),
        };
        // A first step of more than 2 is as likely to be a count, in a table with three columns.
        let rises_from_zero = |row: &Row| {
            let numbers: Option<Vec<_>> =
                row.filled().filter(|c| is_number(c)).map(whole).collect();
            numbers.is_some_and(|n| matches!(n[..], [0, 1 | 2, _, ..]) && n.is_sorted_by(u64::lt))
        };
        let rows = &self.body;
        let is_labelled = rows.iter().all(has_label) && rows.iter().any(has_name);
        let is_printed = hints.columns.is_empty() && rows.len() == 2 && rises_from_zero(&rows[0]);
        self.names.is_empty() && (is_labelled || is_printed)
    }

    fn transpose(&mut self) -> Result<()> {
        let rows = std::mem::take(&mut self.body);
        let length = rows.first().map_or(0, |row| row.cells.len());
        let line = rows.last().map_or(0, |row| row.line);
        if let Some(row) = rows.iter().find(|row| row.cells.len() != length) {
            let message = "the rows of a wide table must have the same length";
            return Err(at_line(row.line, message)
                .hint("complete this one, and join the pieces of a printout that wraps"));
        }
        let column = |i| Row::new(line, rows.iter().map(|row| row.cell(i).into()).collect());
        self.body = (0..length).map(column).collect();
        self.body.retain(|row| row.filled().next().is_some());
        self.names = match self.body.first() {
            Some(labels) if labels.numbers == 0 => self.body.remove(0).cells,
            _ => Vec::new(),
        };
        self.totals = self.body.extract_if(.., |row| is_total(row)).collect();
        self.comments.clear();
        (self.width, self.is_wide) = (rows.len(), true);
        Ok(())
    }

    /// A cell too many or too few would shift the others.
    fn check_widths(&self) -> Result<()> {
        let fits = |row: &&Row| match self.is_printout() {
            true => row.cells.len() == self.width,
            false => row.cells.len() <= self.width.max(self.names.len()),
        };
        let Some(row) = self.body.iter().find(|row| !fits(row)) else {
            return Ok(());
        };
        let (cells, width) = (brief(&row.cells.join(" | ")), self.width);
        let message =
            format!("this row (`{cells}`) does not have the {width} columns of the others");
        Err(at_line(row.line, message)
            .hint("correct it, quote any cell that holds the separator, or save the table as CSV"))
    }
}

fn no_table() -> Error {
    Error::input("no row holds a number, apart from totals and comments").hint(
        "give rows such as `0,25`, with a number of children and its count, and quote a \
         first cell that starts with `#` or `%`",
    )
}

fn check_complete(rows: &[Row]) -> Result<()> {
    // Where R numbers the rows as `1:`, it marks the gap with a short rule.
    let has_colons = rows.iter().any(|row| row.cell(0) == "1:");
    let is_omission = |row: &&Row| {
        let says_so = || OMISSIONS.iter().any(|phrase| row.text().contains(phrase));
        let is_gap = has_colons && row.cells == ["---"];
        is_gap
            || (row.filled().next().is_some() && row.filled().all(|cell| ELLIPSES.contains(&cell)))
            || (row.numbers == 0 && ELLIPSES.contains(&&*row.text()))
            || (!row.is_plain() && says_so())
    };
    let Some(row) = rows.iter().find(is_omission) else {
        return Ok(());
    };
    let message = format!(
        "`{}` shows that this printout was cut short, so rows are missing",
        brief(&row.text())
    );
    Err(at_line(row.line, message).hint("save the whole table, as `to_csv` or `write.csv` does"))
}

/// The number of cells, and whether none, one or more of them are numbers.
fn shape(row: &Row) -> (usize, usize) {
    (row.cells.len(), row.numbers.min(2))
}

/// The shape of most rows that hold a number. Those that look least like titles count twice.
fn usual_shape(rows: &[Row]) -> Option<(usize, usize)> {
    let mut votes = BTreeMap::new();
    for row in rows.iter().filter(|row| row.numbers > 0 && !is_total(row)) {
        *votes.entry(shape(row)).or_insert(0) += 1 + usize::from(row.is_plain());
    }
    let most = votes.into_iter().rev().max_by_key(|entry| entry.1);
    most.map(|entry| entry.0)
}

fn has_missing_value(row: &Row) -> bool {
    let is_missing = |cell: &str| MISSING.iter().any(|mark| mark.eq_ignore_ascii_case(cell));
    row.filled().any(is_missing)
}

fn is_rule(row: &Row) -> bool {
    !row.filled()
        .any(|cell| cell.contains(char::is_alphanumeric))
        && !has_missing_value(row)
}

/// Whether this is surely no damaged row of a table with `width` columns, as `5+,3` would be.
fn is_prose(row: &Row, width: usize) -> bool {
    let is_numeric = |c: char| c.is_ascii_digit() || "<>≤≥".contains(c);
    let first = row.filled().next().unwrap_or("");
    let is_long = row.filled().count() > width + 2 && !row.filled().any(|c| c == "more");
    let is_label = first.ends_with(':') || first.starts_with('[') || is_long;
    let is_wordy = row.numbers == 0 && !has_missing_value(row);
    !first.starts_with(is_numeric) && (is_label || is_wordy)
}

fn is_total(row: &Row) -> bool {
    let Some(label) = row.filled().position(|cell| !is_number(cell)) else {
        return false;
    };
    let texts = row.filled().skip(label).take_while(|c| !is_number(c));
    let mut words: Vec<_> = texts.flat_map(words).collect();
    words.retain(|word| word != "grand");
    // `0,all died,2` is data with a remark, and `Total children,count` is a header.
    let is_labelled = (label == 0 || words.len() == 1)
        && words.first().is_some_and(|word| is_among(word, TOTALS));
    is_labelled && row.filled().last().is_some_and(is_number)
}

/// The rows that are labelled as totals, and a last row of numbers with a gap for its label.
fn take_totals(rows: &mut Vec<Row>) -> Vec<Row> {
    let mut totals: Vec<Row> = rows.extract_if(.., |row| is_total(row)).collect();
    let indent = |row: &Row| row.cells.iter().take_while(|c| c.is_empty()).count();
    if let [.., above, last] = &rows[..]
        && indent(last) > indent(above)
        && is_number(above.cell(indent(above)))
        && last.filled().all(is_number)
    {
        totals.extend(rows.pop());
    }
    totals
}
