//! Finds the names of a table's columns.

use smol_str::SmolStr;

use super::names::{Kind, words};
use super::row::Row;
use super::table::Table;

type Names = Vec<SmolStr>;

/// A name for each column, if a header lines up with them.
pub fn names(table: &Table) -> Option<Names> {
    of_series(table)
        .or_else(|| lined_up(table, table.titles.last()?))
        .or_else(|| above_a_subtitle(table))
        .or_else(|| in_a_comment(table))
}

/// pandas prints the name of a series below it, and that of its index above.
fn of_series(table: &Table) -> Option<Names> {
    let footer = table.footnotes.first()?.text();
    let name = footer.split_once("dtype:")?.0.trim_start_matches("Name:");
    let index = table.titles.last().map(Row::text).unwrap_or_default();
    (table.width == 2).then(|| vec![index.into(), name.trim_matches([' ', ',']).into()])
}

fn lined_up(table: &Table, heading: &Row) -> Option<Names> {
    let (count, width) = (heading.cells.len(), table.width);
    if width == 1 && table.is_printout() {
        return Some(vec![heading.text().into()]);
    }
    // An indented header stands to the right of the index, however many words it has.
    if table.is_printout() && heading.is_indented && !table.body.first()?.is_indented {
        let names = match width {
            2 => vec![heading.text().into()],
            _ => heading.cells.clone(),
        };
        return (names.len() + 1 == width).then(|| after_index(&names));
    }
    if count == width || (count > width && !table.is_printout()) {
        return Some(heading.cells.clone());
    }
    // R and pandas put no name above the index. A title of one word looks alike, and so does a
    // decimal comma between commas.
    let is_numbered = (1_usize..)
        .zip(&table.body)
        .all(|(n, row)| row.cell(0) == n.to_string());
    let has_index = match width {
        2 => table.is_printout() && (heading.is_indented || is_numbered),
        _ => table.separator != b',' || is_numbered,
    };
    (count + 1 == width && has_index).then(|| after_index(&heading.cells))
}

fn after_index(names: &[SmolStr]) -> Names {
    [&["".into()], names].concat()
}

/// Further up, a row is the header only if one of its cells is a name that says something.
/// Between spaces any title could pass for one.
fn above_a_subtitle(table: &Table) -> Option<Names> {
    let is_name = |cell: &str| Kind::of(cell) != Kind::Unknown;
    let is_header = |row: &&Row| {
        row.cells.len() == table.width && row.numbers == 0 && row.filled().any(is_name)
    };
    let header = table.titles.iter().rfind(is_header)?;
    (!table.is_printout()).then(|| header.cells.clone())
}

/// NumPy writes the header as a comment.
fn in_a_comment(table: &Table) -> Option<Names> {
    let start = table.body.first()?.line;
    let comment = table.comments.iter().rfind(|row| row.line < start)?;
    let mut names = comment.cells.clone();
    names[0] = names[0].trim_start_matches(['#', '%', '/', ' ']).into();
    names.retain(|name| !name.is_empty() || !table.is_printout());
    (comment.numbers == 0 && names.len() == table.width).then_some(names)
}

/// A header that holds numbers has passed for the first row.
pub fn take_from_body(table: &mut Table) {
    if table.names.is_empty() && table.body.first().is_some_and(is_numeric_header) {
        table.names = table.body.remove(0).cells;
    }
}

/// Whether row `i` is no header but the first individual, as `Ann,two` is under `name,children`.
pub fn is_first_individual(rows: &[Row], i: usize) -> bool {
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
