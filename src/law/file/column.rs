//! A column of the table: what its name says, and what its cells allow.

use std::collections::BTreeSet;
use std::fmt;

use super::names::Kind;
use super::number::{is_number, whole};
use super::table::Table;
use crate::expr::brief;

pub struct Column<'a> {
    pub index: usize,
    pub name: &'a str,
    pub kind: Kind,
    /// Whether it is a row of the file.
    pub is_transposed: bool,
    /// Those that are not empty.
    pub cells: Vec<&'a str>,
    /// Those that are whole numbers.
    wholes: Vec<u64>,
}

impl<'a> Column<'a> {
    /// The columns that have a name or a cell.
    pub fn all(table: &'a Table) -> Vec<Self> {
        let mut cells = vec![Vec::new(); table.width.max(table.names.len())];
        for row in &table.body {
            let filled = (cells.iter_mut().zip(&row.cells)).filter(|pair| !pair.1.is_empty());
            filled.for_each(|(column, cell)| column.push(cell.as_str()));
        }
        let column = |(index, cells): (usize, Vec<&'a str>)| {
            let name = table.names.get(index).map_or("", |name| name);
            Self {
                index,
                name,
                kind: Kind::of(name),
                is_transposed: table.is_transposed,
                wholes: cells.iter().filter_map(|cell| whole(cell)).collect(),
                cells,
            }
        };
        let mut columns: Vec<Self> = cells.into_iter().enumerate().map(column).collect();
        columns.retain(|column| !column.cells.is_empty() || !column.name.is_empty());
        if !table.names.is_empty() {
            let unnamed = columns.iter_mut().take_while(|c| c.name.is_empty());
            unnamed.for_each(|column| column.kind = Kind::Index);
        }
        settle_kinds(&mut columns);
        columns
    }

    /// Whether it may hold children or weights. Cells such as `5+` count, so that they are reported.
    pub fn is_candidate(&self) -> bool {
        let is_numeric = |c: &&&str| c.starts_with(|c: char| c.is_ascii_digit()) || is_number(c);
        match self.kind {
            Kind::Id | Kind::Index | Kind::Cumulative => false,
            Kind::Unknown => {
                let numeric = self.cells.iter().filter(is_numeric).count();
                numeric > 0 && 2 * numeric >= self.cells.len()
            }
            _ => true,
        }
    }

    pub fn is_whole(&self) -> bool {
        self.wholes.len() == self.cells.len()
    }

    /// Every law has individuals with no children.
    pub fn has_zero(&self) -> bool {
        self.wholes.contains(&0)
    }

    /// A table of counts lists no number of children twice.
    pub fn has_repeats(&self) -> bool {
        BTreeSet::from_iter(&self.wholes).len() < self.wholes.len()
    }

    /// Whether all its numbers are less than the number of rows: usual for observations, and rare
    /// for counts.
    pub fn is_small(&self) -> bool {
        self.wholes.iter().all(|n| *n < self.cells.len() as u64)
    }

    /// Whether it numbers the rows from `first` on.
    pub fn counts_from(&self, first: u64) -> bool {
        self.is_whole() && (first..).zip(&self.wholes).all(|(n, cell)| n == *cell)
    }

    /// Whether it rises as cumulative counts do.
    pub fn rises(&self) -> bool {
        self.is_whole() && self.wholes.is_sorted()
    }
}

/// Settles the names whose meaning depends on the other columns.
fn settle_kinds(columns: &mut [Column]) {
    let has_children = columns.iter().any(|c| c.kind == Kind::Children);
    let candidates = columns.iter_mut().filter(|column| column.is_candidate());
    for (place, column) in candidates.enumerate() {
        column.kind = match column.kind {
            Kind::Either if has_children => Kind::Counts,
            Kind::Either => Kind::Children,
            // In `n,p` the `n` is the children, and in `k,n` their count.
            _ if place > 0 && ["n", "N", "f", "p"].contains(&column.name) => Kind::Counts,
            kind => kind,
        };
    }
}

impl fmt::Display for Column<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let noun = if self.is_transposed { "row" } else { "column" };
        write!(f, "{noun} {}", self.index + 1)?;
        match self.name {
            "" => Ok(()),
            name => write!(f, " (`{}`)", brief(name).replace(char::is_control, " ")),
        }
    }
}
