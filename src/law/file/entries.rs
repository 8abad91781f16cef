//! The cells of the chosen columns.

use std::collections::HashMap;

use smol_str::{SmolStr, ToSmolStr};

use super::at_line;
use super::choice::Choice;
use super::names::Kind;
use super::number::{is_number, whole};
use super::row::Row;
use super::table::Table;
use crate::Result;
use crate::expr::brief;

/// A number of children with its weight.
pub struct Entry {
    pub line: usize,
    pub children: SmolStr,
    pub weight: SmolStr,
}

pub struct Entries {
    pub list: Vec<Entry>,
    /// The line and the cell of each stated total.
    pub totals: Vec<(usize, SmolStr)>,
    /// Whether the header calls the weights probabilities or percentages.
    pub has_shares: bool,
    /// Whether the list is a tally of observations, in which `2` and `2.0` are two entries.
    pub is_tally: bool,
}

impl Entries {
    pub fn new(table: &Table, choice: Choice) -> Result<Self> {
        let children = choice.children.index;
        check_comments(table, children)?;
        check_gaps(table)?;
        let list = match choice.weights {
            Some(weights) => pairs(&table.body, children, weights.index),
            None => tally(&table.body, children)?,
        };
        let summed = choice.weights.unwrap_or(choice.children).index;
        let total = |row: &Row| {
            let cell = Some(row.cell(summed)).filter(|cell| is_number(cell));
            (row.line, cell.or(row.filled().last()).unwrap_or("").into())
        };
        Ok(Self {
            list,
            totals: table.totals.iter().map(total).collect(),
            has_shares: choice.weights.is_some_and(|c| c.kind == Kind::Shares),
            is_tally: choice.weights.is_none(),
        })
    }
}

fn pairs(rows: &[Row], children: usize, weights: usize) -> Vec<Entry> {
    let entry = |row: &Row| Entry {
        line: row.line,
        children: row.cell(children).into(),
        weight: row.cell(weights).into(),
    };
    rows.iter().map(entry).collect()
}

/// Each different cell, with its first line and the number of rows that have it.
fn tally(rows: &[Row], children: usize) -> Result<Vec<Entry>> {
    check_last_row(rows, children)?;
    let mut seen = HashMap::new();
    for row in rows {
        seen.entry(row.cell(children)).or_insert((row.line, 0)).1 += 1;
    }
    let entry = |(cell, (line, count)): (&str, (usize, usize))| Entry {
        line,
        children: cell.into(),
        weight: count.to_smolstr(),
    };
    let mut list: Vec<Entry> = seen.into_iter().map(entry).collect();
    list.sort_by_key(|entry| entry.line);
    Ok(list)
}

/// In a single column, an empty line is an empty cell, unless all the rows are spaced alike.
fn check_gaps(table: &Table) -> Result<()> {
    if table.width > 1 || table.is_transposed {
        return Ok(());
    }
    let start = table.titles.last().map_or(0, |header| header.line);
    let rows = table.body.iter().chain(&table.comments);
    let mut lines: Vec<usize> = rows.map(|row| row.line).filter(|n| *n > start).collect();
    lines.sort_unstable();
    let step = |pair: &[usize]| pair[1] - pair[0];
    let least = lines.windows(2).map(step).min().unwrap_or(1);
    let Some(pair) = lines.windows(2).find(|pair| step(pair) > least) else {
        return Ok(());
    };
    let message = "a number of children is missing: write it, or remove the line";
    Err(at_line(pair[0] + least, message))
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
    if (is_sum && !has_id) || last.is_statistic() {
        let message = "this row looks like a total or another statistic of those above: \
                       remove it, or move it up if it is an individual";
        return Err(at_line(last.line, message));
    }
    Ok(())
}

/// `#2,1,10` may be a row that was put aside, or one whose label is `#2`.
fn check_comments(table: &Table, children: usize) -> Result<()> {
    let start = table.titles.last().map_or(0, |header| header.line);
    let may_be_data = |row: &&Row| {
        let is_label =
            !row.cell(0).starts_with("# ") && (row.cell(0) != "#" || !table.is_printout());
        row.line > start && is_label && is_number(row.cell(children))
    };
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
