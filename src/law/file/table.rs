//! Finds the table among titles, comments, totals and footnotes.

use std::collections::BTreeMap;

use smol_str::SmolStr;

use super::number::is_number;
use super::row::Row;
use super::{at_line, header};
use crate::expr::brief;
use crate::{Error, Result};

#[derive(Default)]
pub struct Table {
    pub separator: u8,
    /// The number of cells in most rows.
    pub width: usize,
    /// The rows above the body. The last may be the header.
    pub titles: Vec<Row>,
    /// The names of the columns, or nothing if no header lines up with them.
    pub names: Vec<SmolStr>,
    pub body: Vec<Row>,
    pub totals: Vec<Row>,
    pub footnotes: Vec<Row>,
    pub comments: Vec<Row>,
    /// Whether the file's rows and columns have been exchanged.
    pub is_transposed: bool,
}

impl Table {
    pub fn find(mut rows: Vec<Row>, separator: u8) -> Result<Self> {
        check_complete(&rows)?;
        let comments = rows.extract_if(.., |row| row.is_comment).collect();
        rows.retain(|row| !row.is_ornament());
        let usual @ (width, _) = usual_shape(&rows).ok_or_else(no_table)?;
        // Between spaces, a title too may hold two numbers.
        let has_pair = |row: &Row| row.numbers >= 2 && (separator != b' ' || row.is_numeric());
        let is_data = |row: &Row| (shape(row) == usual || has_pair(row)) && !row.is_total();
        let is_text = |row: &Row| !is_data(row) && !row.is_total() && row.is_prose(width);

        let end = rows.iter().rposition(|row| !is_text(row));
        let footnotes = rows.split_off(end.map_or(0, |last| last + 1));
        let first = rows.iter().position(is_data).ok_or_else(no_table)?;
        let heading = rows[..first].iter().rposition(|row| row.is_prose(width));
        let start = heading.map_or(0, |i| {
            i + usize::from(!header::is_first_individual(&rows, i))
        });
        let titles: Vec<Row> = rows.drain(..start).collect();
        // Joined files and printed pages repeat the header.
        rows.retain(|row| titles.last().is_none_or(|last| last.cells != row.cells));
        let mut table = Self {
            separator,
            width,
            titles,
            totals: rows.extract_if(.., |row| row.is_total()).collect(),
            body: rows,
            footnotes,
            comments,
            ..Self::default()
        };
        table.take_unlabelled_total();
        table.names = header::names(&table).unwrap_or_default();
        Ok(table)
    }

    /// Whether spaces separate the cells, so that a name of several words does not line up.
    pub fn is_printout(&self) -> bool {
        self.separator == b' '
    }

    /// A last row of numbers with a gap where its label would be.
    fn take_unlabelled_total(&mut self) {
        let [.., above, last] = &self.body[..] else {
            return;
        };
        let indent = |row: &Row| row.cells.iter().take_while(|c| c.is_empty()).count();
        let has_gap = match self.is_printout() {
            true => last.is_indented && last.cells.len() == 1 && self.width == 2,
            false => indent(last) > indent(above) && is_number(above.cell(indent(above))),
        };
        if has_gap && last.is_numeric() {
            self.totals.extend(self.body.pop());
        }
    }

    /// A cell too many or too few would shift the others.
    pub fn check_widths(&self) -> Result<()> {
        let fits = |row: &&Row| match self.is_printout() {
            true => row.cells.len() == self.width,
            false => row.cells.len() <= self.width.max(self.names.len()),
        };
        let Some(row) = self.body.iter().find(|row| !fits(row)) else {
            return Ok(());
        };
        let (cells, width) = (brief(&row.cells.join(" | ")), self.width);
        let message = format!(
            "this row (`{cells}`) does not have the {width} columns of the others: \
             correct it, quote any cell that holds the separator, or print the table without wrapping"
        );
        Err(at_line(row.line, message))
    }
}

fn no_table() -> Error {
    Error::input(
        "no row holds a number, apart from totals and comments: give rows such as `0,25`, with \
         a number of children and its count, and quote a first cell that starts with `#` or `%`",
    )
}

fn check_complete(rows: &[Row]) -> Result<()> {
    // R's data.table marks the gap with a short rule.
    let is_gap = |rows: &&[Row]| {
        rows[1].cells == ["---"] && rows[0].cell(0).ends_with(':') && rows[2].numbers > 0
    };
    let gap = || rows.windows(3).find(is_gap).map(|rows| &rows[1]);
    let Some(row) = rows.iter().find(|row| row.is_omission()).or_else(gap) else {
        return Ok(());
    };
    let message = format!(
        "`{}` shows that this printout was cut short, so rows are missing: \
         save the whole table, as `to_csv` or `write.csv` does",
        brief(&row.text())
    );
    Err(at_line(row.line, message))
}

/// The number of cells, and whether none, one or more of them are numbers.
fn shape(row: &Row) -> (usize, usize) {
    (row.cells.len(), row.numbers.min(2))
}

/// The shape of most rows that hold a number. Those that look least like titles count twice.
fn usual_shape(rows: &[Row]) -> Option<(usize, usize)> {
    let mut votes = BTreeMap::new();
    for row in rows.iter().filter(|row| row.numbers > 0 && !row.is_total()) {
        let is_plain = row.numbers >= 2 && row.is_numeric();
        *votes.entry(shape(row)).or_insert(0) += 1 + usize::from(is_plain);
    }
    let most = votes.into_iter().rev().max_by_key(|entry| entry.1);
    most.map(|entry| entry.0)
}
