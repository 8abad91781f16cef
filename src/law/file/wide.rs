//! Tables that run across.

use super::names::Kind;
use super::number::{is_number, whole};
use super::row::Row;
use super::table::Table;
use super::{Hints, Layout, at_line};
use crate::Result;

/// Whether the user says that the table runs across, or it can be read in no other way.
pub fn is_meant(table: &Table, hints: Hints) -> bool {
    let is_unlabelled = || hints.columns.is_empty() && starts_with_children(&table.body);
    match hints.layout {
        Some(layout) => layout == Layout::Wide,
        None if table.width < 3 || !table.names.is_empty() => false,
        None => has_labels(&table.body) || is_unlabelled(),
    }
}

/// Whether the first column holds the names that a header would.
fn has_labels(rows: &[Row]) -> bool {
    let is_name = |row: &Row| match Kind::of(row.cell(0)) {
        Kind::Children => !row.cell(0).is_empty() && row.filled().any(|cell| cell == "0"),
        kind => kind.is_weights(),
    };
    rows.iter()
        .all(|row| !is_number(row.cell(0)) && row.numbers >= 2)
        && rows.iter().any(is_name)
}

/// Whether there are two rows, and the first rises from 0 as R prints a `table`. A first step of
/// more than 2 is as likely to be a count, in a table with three columns.
fn starts_with_children(rows: &[Row]) -> bool {
    let [first, _] = rows else {
        return false;
    };
    let numbers = first.filled().filter(|cell| is_number(cell));
    let children: Option<Vec<u64>> = numbers.map(whole).collect();
    children.is_some_and(|n| matches!(n[..], [0, 1 | 2, _, ..]) && n.is_sorted_by(|a, b| a < b))
}

/// Exchanges the rows and the columns.
pub fn transpose(table: &mut Table) -> Result<()> {
    let rows = std::mem::take(&mut table.body);
    let length = rows.first().map_or(0, |row| row.cells.len());
    let line = rows.last().map_or(0, |row| row.line);
    if let Some(row) = rows.iter().find(|row| row.cells.len() != length) {
        let message = "the rows of a wide table must have the same length: complete this one, \
                       and join the pieces of a printout that wraps";
        return Err(at_line(row.line, message));
    }
    let column = |i: usize| Row::new(line, rows.iter().map(|r| r.cells[i].clone()).collect());
    let mut columns: Vec<Row> = (0..length).map(column).collect();
    columns.retain(|column| column.filled().next().is_some());
    // R and pandas number the one row of a table that has its children as its header.
    let is_index = |labels: &Row| labels.cells == ["", "0"] || labels.cells == ["", "1"];
    if columns.first().is_some_and(is_index) {
        columns.remove(0);
    }
    table.names = match columns.first() {
        Some(labels) if labels.numbers == 0 => columns.remove(0).cells,
        _ => Vec::new(),
    };
    table.totals = columns.extract_if(.., |row| row.is_total()).collect();
    (table.body, table.width) = (columns, rows.len());
    table.comments.clear();
    table.is_transposed = true;
    Ok(())
}
