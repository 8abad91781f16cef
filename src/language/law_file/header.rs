//! Finds the names of a table's columns.

use smol_str::SmolStr;

use super::content::{Content, words};
use super::rows::Row;
use super::table::Table;

type Names = Vec<SmolStr>;

/// The names in the last line above the body that has a cell for each column.
pub fn names(table: &Table) -> Option<Names> {
    // pandas prints the name of a series below it, and that of its index above.
    let footer = table.footnote.as_ref().map(Row::text).unwrap_or_default();
    if let Some((name, _)) = footer.split_once("dtype:").filter(|_| table.width == 2) {
        let index = table.titles.last().map(Row::text).unwrap_or_default();
        let name = name.trim_start_matches("Name:").trim_matches([' ', ',']);
        return Some(vec![index.into(), name.into()]);
    }
    if let Some(names) = table.titles.last().and_then(|row| lined_up(table, row)) {
        return Some(names);
    }
    // Further up, and not between spaces, a title may be the header if it has a known name.
    let has_name = |row: &&Row| {
        row.filled()
            .any(|cell| Content::of(cell) != Content::Unknown)
    };
    let titles = table.titles.iter().rev().filter(|_| !table.is_printout());
    let start = table.body.first()?.line;
    let comment = table.comments.iter().rfind(|row| row.line < start);
    let rows = (titles.filter(has_name).chain(comment)).filter(|row| row.numbers == 0);
    let unmarked = |row: &Row| {
        let mut names = row.cells.clone();
        names[0] = names[0].trim_start_matches(['#', '%', '/', ' ']).into();
        names.retain(|name| !name.is_empty() || !table.is_printout());
        names
    };
    rows.map(unmarked).find(|names| names.len() == table.width)
}

/// The line just above the body may lack a name for the index, as R and pandas write it.
fn lined_up(table: &Table, heading: &Row) -> Option<Names> {
    let (width, is_printout) = (table.width, table.is_printout());
    // An indented header stands to the right of the index, however many words it has.
    let is_shifted = is_printout && heading.is_indented && !table.body.first()?.is_indented;
    let names = match is_printout && width == 1 + usize::from(is_shifted) {
        true => vec![heading.text().into()],
        false => heading.cells.clone(),
    };
    // A title of one word is a name short too, and so is a header over decimal commas.
    let mut rows = (1_usize..).zip(&table.body);
    let is_numbered = rows.all(|(n, row)| row.cell(0) == n.to_string());
    let may_have_index = match width {
        2 => is_printout && (heading.is_indented || is_numbered),
        _ => table.separator != b',' || is_numbered,
    };
    if names.len() + 1 == width && may_have_index {
        return Some([vec!["".into()], names].concat());
    }
    let fits = names.len() == width || (names.len() > width && !is_printout);
    (fits && !is_shifted).then_some(names)
}

/// Whether a table without names has no title that could be a header which does not line up.
pub fn is_absent(table: &Table) -> bool {
    let may_be_header = |row: &Row| table.is_printout() || is_children(&row.text());
    table.names.is_empty() && !table.titles.last().is_some_and(may_be_header)
}

/// Where the body starts, if row `i` is the last prose. `Ann,two` under `name,children` is data.
pub fn end(rows: &[Row], i: usize) -> usize {
    let Some([above, row, below, ..]) = i.checked_sub(1).map(|above| &rows[above..]) else {
        return i + 1;
    };
    let is_adjacent = above.line + 1 == row.line && above.cells.len() == below.cells.len();
    let is_unknown = row
        .filled()
        .all(|cell| Content::of(cell) == Content::Unknown);
    let is_data =
        below.numbers == 1 && is_adjacent && is_unknown && above.filled().any(is_children);
    if is_data { i } else { i + 1 }
}

fn is_children(text: &str) -> bool {
    words(text).len() == 1 && Content::of(text) == Content::Children
}

/// Whether a first row is a header such as `children,2024`, or the `,0,1` and `,children,0` of pandas.
pub fn holds_numbers(row: &Row) -> bool {
    let is_default = |(n, cell): (usize, &str)| cell == n.to_string();
    match row.cell(0) {
        "" => (row
            .filled()
            .skip_while(|cell| is_children(cell))
            .enumerate())
        .all(is_default),
        label => Content::of(label) != Content::Unknown && !label.contains(' '),
    }
}
