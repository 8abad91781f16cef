//! Finds the two columns among titles, headers, row numbers, totals and footnotes.

use super::at_line;
use super::number::is_number;
use super::rows::{Row, words};
use crate::expr::brief;
use crate::{Error, Result};

/// Beginnings of words in the names of columns.
const CHILDREN: [&str; 7] = [
    "child",
    "offspring",
    "kinder",
    "enfant",
    "hijo",
    "degree",
    "size",
];
const COUNTS: [&str; 4] = ["count", "freq", "weight", "famil"];
const SHARES: [&str; 7] = [
    "prob",
    "percent",
    "pct",
    "prozent",
    "proportion",
    "share",
    "pmf",
];
/// Whole names of a column of row numbers.
const INDEX: [&str; 8] = ["", "index", "id", "row", "unnamed", "x", "no", "nr"];

/// One row's two cells.
pub struct Entry {
    pub line: usize,
    pub children: String,
    pub weight: String,
}

#[derive(Default)]
pub struct Table {
    pub entries: Vec<Entry>,
    /// The line and the cell of each stated total.
    pub totals: Vec<(usize, String)>,
    /// Whether the header calls the weights probabilities or percentages.
    pub has_shares: bool,
    pub notes: Vec<String>,
}

impl Table {
    pub fn find(mut rows: Vec<Row>, separator: u8) -> Result<Self> {
        let is_data = |row: &Row| row.is_data(separator) && !row.is_total();
        let data = rows.iter().filter(|row| is_data(row));
        let width = data
            .map(|row| row.filled().count())
            .max()
            .ok_or_else(no_table)?;
        if width == 2 {
            // Empty cells only align the columns.
            for row in &mut rows {
                row.cells.retain(|cell| !cell.is_empty());
            }
        }
        let first = rows.iter().position(is_data).unwrap_or(0);
        let heading = rows[..first].iter().rposition(|row| row.is_prose(width));
        let start = heading.map_or(0, |i| i + 1);
        let end = rows
            .iter()
            .rposition(|row| is_data(row) || !row.is_prose(width) || row.is_total());
        let end = end.map_or(rows.len(), |i| i + 1);
        let header = heading.map(|i| &rows[i]);

        let is_header = |row: &&Row| header.is_some_and(|header| header.cells == row.cells);
        let body = rows[start..end].iter().filter(|row| !is_header(row));
        let (totals, body): (Vec<&Row>, Vec<&Row>) = body.partition(|row| row.is_total());
        let mut table = Self::default();
        let columns = Columns::new(&body, header, separator);
        table.fill(&columns, &body, &totals)?;
        let skipped = |row: &Row| format!("the text from line {} on is not read", row.line);
        table.notes.extend(rows.get(end).map(skipped));
        Ok(table)
    }

    fn fill(&mut self, columns: &Columns, body: &[&Row], totals: &[&Row]) -> Result<()> {
        let (children, weight) = columns.choose().ok_or_else(|| too_wide(body))?;
        if columns.used.len() > 2 {
            let (children, weight) = (children + 1, weight + 1);
            self.notes.push(format!(
                "children are read from column {children}, and their weights from column {weight}"
            ));
        }
        let name = columns.name(weight).unwrap_or("");
        self.has_shares = name.contains('%') || mentions(name, &SHARES);
        for row in totals {
            let cell = Some(row.cell(weight)).filter(|cell| is_number(cell));
            let cell = cell.or(row.filled().last()).unwrap_or("");
            self.totals.push((row.line, cell.to_owned()));
        }
        for (i, row) in body.iter().enumerate() {
            let (line, lone) = (row.line, row.filled().next().unwrap_or(""));
            match row.filled().count() {
                1 if i + 1 == body.len() && row.is_indented && is_number(lone) => {
                    self.totals.push((line, lone.into()))
                }
                _ if row.cells.len() > columns.end() => return Err(too_wide(&[row])),
                _ => self.entries.push(Entry {
                    line,
                    children: row.cell(children).to_owned(),
                    weight: row.cell(weight).to_owned(),
                }),
            }
        }
        Ok(())
    }
}

fn no_table() -> Error {
    Error::input(
        "no row holds two numbers: each needs a number of children, and then a count or a \
         probability, as in `0,25`",
    )
}

fn too_wide(rows: &[&Row]) -> Error {
    let widest = rows.iter().rev().max_by_key(|row| row.filled().count());
    widest.map_or_else(no_table, |row| {
        let cells = brief(&row.filled().collect::<Vec<_>>().join(" | "));
        let message = format!(
            "there are more than two columns (`{cells}`): keep only the number of children and its \
             count or probability, and quote any number that holds the separator"
        );
        at_line(row.line, message)
    })
}

fn mentions(name: &str, beginnings: &[&str]) -> bool {
    let begins = |word: &String| beginnings.iter().any(|start| word.starts_with(start));
    words(name).iter().any(begins)
}

/// The columns that hold something.
struct Columns<'a> {
    used: Vec<usize>,
    data: Vec<&'a Row>,
    header: Option<&'a Row>,
    separator: u8,
}

impl<'a> Columns<'a> {
    fn new(body: &[&'a Row], header: Option<&'a Row>, separator: u8) -> Self {
        let mut data = body.to_vec();
        data.retain(|row| row.is_data(separator));
        let cells = data.iter().flat_map(|row| row.cells.iter().enumerate());
        let mut used: Vec<usize> = cells.filter(|c| !c.1.is_empty()).map(|c| c.0).collect();
        used.sort_unstable();
        used.dedup();
        Self {
            used,
            data,
            header,
            separator,
        }
    }

    fn end(&self) -> usize {
        self.used.last().map_or(0, |last| last + 1)
    }

    /// A column's name, if the header lines up with the data.
    fn name(&self, column: usize) -> Option<&str> {
        let header = self.header?;
        let fits = match self.separator {
            b' ' => header.cells.len() == self.end(),
            _ => header.cells.len() >= self.end(),
        };
        fits.then(|| header.cell(column))
    }

    /// The columns of the children and of the weights.
    fn choose(&self) -> Option<(usize, usize)> {
        self.by_name().or_else(|| match self.used[..] {
            [children, weight] => Some((children, weight)),
            [index, children, weight] if self.is_index(index, children) => Some((children, weight)),
            _ => None,
        })
    }

    /// The two columns, if the header names exactly one of each kind.
    fn by_name(&self) -> Option<(usize, usize)> {
        let only = |kind: (bool, bool)| {
            let mut found = self.used.iter().filter(|column| {
                let name = self.name(**column).unwrap_or("");
                let is_weight = mentions(name, &COUNTS) || mentions(name, &SHARES);
                (mentions(name, &CHILDREN), is_weight) == kind
            });
            found.next().copied().filter(|_| found.next().is_none())
        };
        // `offspring count` could be either, and so is neither.
        only((true, false)).zip(only((false, true)))
    }

    /// Whether a column surely holds row numbers, and not the children.
    fn is_index(&self, column: usize, next: usize) -> bool {
        let is_copy = self
            .data
            .iter()
            .all(|row| row.cell(column) == row.cell(next));
        if let Some(name) = self.name(column) {
            let name = words(name).concat();
            // An `x` that has a 0 may well be the children.
            let has_zero = self.data.iter().any(|row| row.cell(column) == "0");
            return is_copy || (INDEX.contains(&name.as_str()) && !(name == "x" && has_zero));
        }
        // R and pandas print no name above the index. Between commas, a decimal comma looks alike.
        let is_unnamed = self.header.is_some_and(|header| header.cells.len() == 2);
        let counts_from_one = (1..)
            .zip(&self.data)
            .all(|(n, row): (usize, _)| row.cell(column) == n.to_string());
        is_copy || counts_from_one || (is_unnamed && self.separator != b',')
    }
}
