//! The cells of the chosen columns.

use std::collections::HashMap;

use smol_str::{SmolStr, ToSmolStr};

use super::at_line;
use super::choice::Choice;
use super::column::{is_among, words};
use super::number::{is_number, whole};
use super::rows::Row;
use super::table::Table;
use crate::Result;
use crate::expr::brief;

const STATISTICS: &str = "mean average avg median minimum maximum sd std count \
                          min max mittelwert moyenne media";

/// A number of children with its weight.
pub struct Entry<'a> {
    pub line: usize,
    pub children: &'a str,
    pub weight: SmolStr,
}

/// An entry for each row of counts, or for each different cell of observations.
pub fn all<'a>(table: &'a Table, choice: Choice) -> Result<Vec<Entry<'a>>> {
    let children = choice.children.place;
    check_comments(table, children)?;
    let entry = |row: &'a Row, weight| Entry {
        line: row.line,
        children: row.cell(children),
        weight,
    };
    if let Some(weights) = choice.weights {
        let rows = table.body.iter();
        return Ok(rows
            .map(|row| entry(row, row.cell(weights.place).into()))
            .collect());
    }
    check_gaps(table)?;
    check_last_row(&table.body, children)?;
    let mut counts: HashMap<&str, usize> = HashMap::new();
    for row in &table.body {
        *counts.entry(row.cell(children)).or_default() += 1;
    }
    let first = |row: &'a Row| Some(entry(row, counts.remove(row.cell(children))?.to_smolstr()));
    Ok(table.body.iter().filter_map(first).collect())
}

/// In a single column, an empty line is an empty cell, unless all the rows are spaced alike.
fn check_gaps(table: &Table) -> Result<()> {
    let start = table.titles.last().map_or(0, |header| header.line);
    let rows = table.body.iter().chain(&table.comments);
    let mut lines: Vec<usize> = rows.map(|row| row.line).filter(|n| *n > start).collect();
    lines.sort_unstable();
    let step = |pair: &[usize]| pair[1] - pair[0];
    let least = lines.windows(2).map(step).min().unwrap_or(1);
    match lines.windows(2).find(|pair| step(pair) > least) {
        Some(pair) if table.width == 1 => {
            let message = "a number of children is missing: write it, or remove the line";
            Err(at_line(pair[0] + least, message))
        }
        _ => Ok(()),
    }
}

/// A sum or a mean at the foot of a spreadsheet would pass for an individual.
fn check_last_row(rows: &[Row], children: usize) -> Result<()> {
    let Some((last, others)) = rows.split_last() else {
        return Ok(());
    };
    let value = |row: &Row| whole(row.cell(children)).map(u128::from);
    let parts = || others.iter().filter_map(value).filter(|n| *n > 0);
    // A few small numbers often add up to the next by chance.
    let is_sum = parts().count() > 3 && value(last) == Some(parts().sum());
    let has_id = children > 0 && is_number(last.cell(0));
    let label = words(last.filled().next().unwrap_or(""));
    if (is_sum && !has_id) || matches!(&label[..], [word] if is_among(word, STATISTICS)) {
        let message = "this row looks like a total or another statistic of those above: \
                       remove it, or move it up if it is an individual";
        return Err(at_line(last.line, message));
    }
    Ok(())
}

/// `#2,1,10` may be a row that was put aside, or one whose label is `#2`.
fn check_comments(table: &Table, children: usize) -> Result<()> {
    let start = table.titles.last().map_or(0, |header| header.line);
    let is_remark = |first: &str| first.starts_with("# ") || (first == "#" && table.is_printout());
    let may_be_data =
        |row: &&Row| row.line > start && !is_remark(row.cell(0)) && is_number(row.cell(children));
    let Some(row) = table.comments.iter().find(may_be_data) else {
        return Ok(());
    };
    let message = format!(
        "`{}` may start a comment or be a label: put it in double quotes if the row is data, \
         or put `# ` before it if not",
        brief(row.cell(0))
    );
    Err(at_line(row.line, message))
}
