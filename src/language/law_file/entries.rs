//! The cells of the chosen columns.

use std::collections::HashMap;

use smol_str::{SmolStr, ToSmolStr};

use super::choice::Choice;
use super::content::{is_among, words};
use super::number::{is_number, whole};
use super::rows::{Row, at_line};
use super::table::Table;
use crate::kernel::expr::brief;
use crate::kernel::{Error, Result};

const STATISTICS: &str = "mean average avg median minimum maximum sd std count \
                          min max n number mittelwert moyenne media";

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
    check_ends(table, children)?;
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
    let gap = lines.windows(2).find(|pair| step(pair) > least);
    let blank = table.blanks.iter().copied().find(|line| *line > start);
    match gap.map(|pair| pair[0] + least).or(blank) {
        Some(line) if table.width == 1 => Err(missing(line)),
        _ => Ok(()),
    }
}

fn missing(line: usize) -> Error {
    at_line(line, "a number of children is missing").hint("write it, or remove the line")
}

/// A header, a sum or a mean would pass for an individual, and a name alone for a footnote.
fn check_ends(table: &Table, children: usize) -> Result<()> {
    let rows = &table.body;
    let (Some(first), Some((last, others))) = (rows.first(), rows.split_last()) else {
        return Ok(());
    };
    let value = |row: &Row| whole(row.cell(children)).map(u128::from);
    let parts = || others.iter().filter_map(value).filter(|n| *n > 0);
    let has_id = |row: &Row| children > 0 && row.cell(0).starts_with(|c: char| c.is_ascii_digit());
    let are_numbered = 2 * rows.iter().filter(|row| has_id(row)).count() > rows.len();
    let is_odd = |row: &&Row| are_numbered && !has_id(row) && value(row).is_some();
    let label = |row: &Row| words(row.filled().next().unwrap_or("")).into_iter().next();
    // Labels such as `N7` and `N8` are those of individuals.
    let is_statistic =
        label(last).is_some_and(|word| is_among(&word, STATISTICS)) && label(last) != label(first);
    // A few small numbers often add up to the next by chance.
    let is_sum = parts().count() > 3 && value(last) == Some(parts().sum()) && !has_id(last);
    if is_sum || is_statistic || is_odd(&last) {
        let message = "this row looks like a total or another statistic of those above";
        return Err(
            at_line(last.line, message).hint("remove it, or move it up if it is an individual")
        );
    }
    if table.names.is_empty() && is_odd(&first) {
        let message = "this row may be a header";
        return Err(at_line(first.line, message)
            .hint("name its columns in words, or move it down if it is an individual"));
    }
    let is_name = |row: &&Row| row.line == last.line + 1 && !row.text().contains(':');
    match table.footnote.as_ref().filter(is_name) {
        Some(row) if children > 0 && !are_numbered => Err(missing(row.line)),
        _ => Ok(()),
    }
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
    let message = format!("`{}` may start a comment or be a label", brief(row.cell(0)));
    Err(at_line(row.line, message)
        .hint("put it in double quotes if the row is data, or put `# ` before it if not"))
}
