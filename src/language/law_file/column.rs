//! A column of the table: what its name says, and what its cells allow.

use std::collections::BTreeSet;
use std::fmt;

use super::content::Content;
use super::number::{is_number, whole};
use super::table::Table;
use crate::kernel::expr::brief;

pub struct Column<'a> {
    pub place: usize,
    pub name: &'a str,
    pub kind: Content,
    /// Whether it is a row of the file.
    is_wide: bool,
    /// Those that are not empty.
    pub cells: Vec<&'a str>,
    /// Those that are whole numbers.
    pub wholes: Vec<u64>,
}

/// The columns that have a name or a cell.
pub fn all(table: &Table) -> Vec<Column<'_>> {
    let mut cells = vec![Vec::new(); table.width.max(table.names.len())];
    for row in &table.body {
        let filled = (cells.iter_mut().zip(&row.cells)).filter(|pair| !pair.1.is_empty());
        filled.for_each(|(column, cell)| column.push(cell.as_str()));
    }
    let has_children = (table.names.iter()).any(|name| Content::of(name) == Content::Children);
    let unnamed = table
        .names
        .iter()
        .take_while(|name| name.is_empty())
        .count();
    let (mut columns, mut follows_numbers) = (Vec::new(), false);
    for (place, cells) in cells.into_iter().enumerate() {
        let name = table.names.get(place).map_or("", |name| name);
        // Cells such as `5+` count, so that they are reported.
        let is_numeric = |c: &&&str| c.starts_with(|c: char| c.is_ascii_digit()) || is_number(c);
        let numeric = cells.iter().filter(is_numeric).count();
        let kind = match Content::of(name) {
            _ if name.is_empty() && cells.is_empty() => continue,
            _ if place < unnamed => Content::Index,
            Content::Unknown if numeric == 0 || 2 * numeric < cells.len() => Content::Text,
            Content::Either if has_children => Content::Counts,
            Content::Either => Content::Children,
            // Labels stand at the left, so the `No.` of `children,No.` is none.
            Content::Index if follows_numbers => Content::Unknown,
            // In `n,p` the `n` is the children, and in `k,n` their count.
            _ if follows_numbers && ["n", "N", "f", "p"].contains(&name) => Content::Counts,
            kind => kind,
        };
        follows_numbers |= kind.is_data();
        columns.push(Column {
            place,
            name,
            kind,
            is_wide: table.is_wide,
            wholes: cells.iter().filter_map(|cell| whole(cell)).collect(),
            cells,
        });
    }
    columns
}

impl Column<'_> {
    pub fn is_whole(&self) -> bool {
        self.wholes.len() == self.cells.len()
    }

    /// A table of counts lists no number of children twice.
    pub fn has_repeats(&self) -> bool {
        BTreeSet::from_iter(&self.wholes).len() < self.wholes.len()
    }

    /// Whether its numbers are less than the number of rows, as is rare for counts.
    pub fn is_small(&self) -> bool {
        self.wholes.iter().all(|n| *n < self.cells.len() as u64)
    }

    /// Whether it numbers the rows from `first` on.
    pub fn counts_from(&self, first: u64) -> bool {
        self.is_whole() && (first..).zip(&self.wholes).all(|(n, cell)| n == *cell)
    }

    pub fn numbers_rows(&self) -> bool {
        self.counts_from(0) || self.counts_from(1)
    }
}

impl fmt::Display for Column<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let noun = if self.is_wide { "row" } else { "column" };
        write!(f, "{noun} {}", self.place + 1)?;
        match self.name {
            "" => Ok(()),
            name => write!(f, " (`{}`)", brief(name).replace(char::is_control, " ")),
        }
    }
}
