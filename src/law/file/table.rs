//! Finds the table and its header among titles, comments, totals and footnotes.

use std::collections::BTreeMap;

use smol_str::SmolStr;

use super::at_line;
use super::names::{Kind, words};
use super::number::is_number;
use super::row::Row;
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
        let start = heading.map_or(0, |i| i + usize::from(!is_under_header(&rows, i)));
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
        table.names = table.header().unwrap_or_default();
        Ok(table)
    }

    /// Whether spaces separate the cells, so that a name of several words does not line up.
    pub fn is_printout(&self) -> bool {
        self.separator == b' '
    }

    /// Whether the first column is 1, 2, 3 and so on, as R numbers its rows.
    fn is_numbered(&self) -> bool {
        let is_number = |(n, row): (usize, &Row)| row.cell(0) == n.to_string();
        (1..).zip(&self.body).all(is_number)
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

    fn header(&self) -> Option<Vec<SmolStr>> {
        let above = || self.lined_up(self.titles.last()?);
        (self.series_header().or_else(above)).or_else(|| self.commented_header())
    }

    /// The names in `heading`, if there is one for each column.
    fn lined_up(&self, heading: &Row) -> Option<Vec<SmolStr>> {
        let count = heading.cells.len();
        if self.width == 1 && self.is_printout() {
            return Some(vec![heading.text().into()]);
        }
        if count == self.width || (count > self.width && !self.is_printout()) {
            return Some(heading.cells.clone());
        }
        // R and pandas put no name above the index. A title of one word looks alike, and so does a
        // decimal comma between commas.
        let has_index = match self.width {
            2 => self.is_printout() && (heading.is_indented || self.is_numbered()),
            _ => self.separator != b',' || self.is_numbered(),
        };
        (count + 1 == self.width && has_index).then(|| [&["".into()], &heading.cells[..]].concat())
    }

    /// pandas prints the name of a series below it, and that of its index above.
    fn series_header(&self) -> Option<Vec<SmolStr>> {
        let footer = self.footnotes.first()?.text();
        let name = footer.split_once("dtype:")?.0.trim_start_matches("Name:");
        let index = self.titles.last().map(Row::text).unwrap_or_default();
        (self.width == 2).then(|| vec![index.into(), name.trim_matches([' ', ',']).into()])
    }

    /// NumPy writes the header as a comment.
    fn commented_header(&self) -> Option<Vec<SmolStr>> {
        let start = self.body.first()?.line;
        let comment = self.comments.iter().rfind(|row| row.line < start)?;
        let mut names = comment.cells.clone();
        names[0] = names[0].trim_start_matches(['#', '%', '/', ' ']).into();
        names.retain(|name| !name.is_empty() || !self.is_printout());
        (comment.numbers == 0 && names.len() == self.width).then_some(names)
    }

    /// Takes a header that holds numbers out of the body, and checks the rows against the header.
    pub fn settle_header(&mut self) -> Result<()> {
        if self.names.is_empty() && self.body.first().is_some_and(is_numeric_header) {
            self.names = self.body.remove(0).cells;
        }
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
             correct it, and quote any cell that holds the separator"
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

/// Whether row `i` is no header but the first individual, as `Ann,two` is under `name,children`.
fn is_under_header(rows: &[Row], i: usize) -> bool {
    let Some([above, row, below, ..]) = i.checked_sub(1).map(|above| &rows[above..]) else {
        return false;
    };
    let is_name = |cell: &str| Kind::of(cell) == Kind::Children && words(cell).len() == 1;
    let is_adjacent = above.line + 1 == row.line && above.cells.len() == below.cells.len();
    let is_unknown = row.filled().all(|cell| Kind::of(cell) == Kind::Unknown);
    below.numbers == 1 && is_adjacent && is_unknown && above.filled().any(is_name)
}

/// `children,2024`, or `,0,1`, as pandas heads columns that have no names.
fn is_numeric_header(row: &Row) -> bool {
    let label = row.cell(0);
    let is_default = |(n, cell): (usize, &SmolStr)| *cell == n.to_string();
    match label.is_empty() {
        true => row.cells.iter().skip(1).enumerate().all(is_default),
        false => Kind::of(label) != Kind::Unknown && !label.contains(' '),
    }
}
