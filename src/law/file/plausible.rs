//! The one plausible reading of a table about which the user says nothing.

use super::candidates::{ASK_LAYOUT, Candidates, Pair};
use super::column::Column;
use super::names::{Kind, words};
use super::table::Table;
use crate::{Error, Result};

/// The column of children, and that of weights unless they are observations.
pub fn reading<'a>(
    candidates: &Candidates<'_, 'a>,
) -> Result<(&'a Column<'a>, Option<&'a Column<'a>>)> {
    let (counted, observed) = (candidates.counted(None), candidates.observed().ok());
    if let Some((children, weights)) = counted.filter(|pair| are_counts(candidates, *pair)) {
        return Ok((children, Some(weights)));
    }
    if let Some(children) = observed.filter(|column| are_observations(candidates, column)) {
        return Ok((children, None));
    }
    let has_no_reading = observed.is_none() && candidates.table.body.len() > 2;
    match counted.is_none() && (has_no_reading || candidates.has(Kind::Cumulative)) {
        true => Err(candidates.no_pair()),
        false => Err(doubt(candidates)),
    }
}

fn doubt(candidates: &Candidates) -> Error {
    let cause = match candidates.list[..] {
        [lone] if may_hold_header(candidates.table, lone) => {
            "the numbers may be counts, or the first 0 may be the header that pandas writes"
        }
        [_] => "the numbers may be the children of individuals, or counts",
        _ => "the table can be read in more than one way",
    };
    let fix = format!("{ASK_LAYOUT}; `--law-columns CHILDREN,WEIGHTS` picks the columns");
    candidates.refusal(cause, &fix)
}

fn are_counts(candidates: &Candidates, (children, weights): Pair) -> bool {
    let table = candidates.table;
    // Row numbers beside small numbers look like a list of individuals.
    let is_list = children.counts_from(0) && weights.is_whole() && weights.is_small();
    let may_be_children = weights.is_whole() && weights.has_zero();
    let may_be_ids = weights.cells.len() > 2 && (weights.counts_from(0) || weights.counts_from(1));
    // R prints a `table` of two values as a square under a title.
    let is_square = children.cells.len() == 2 && table.names.is_empty();
    // `plant,count` may hold what was counted on each plant, but `k,count` and `Var1,Freq` do not.
    let is_tally = children.name.len() == 1 || weights.name.to_lowercase().starts_with("freq");
    match (children.kind, weights.kind) {
        (_, Kind::Children) => false,
        (Kind::Children, Kind::Counts) | (_, Kind::Shares) => true,
        (Kind::Index, Kind::Counts) => is_tally || !is_list,
        (_, Kind::Counts) => is_tally || !(is_list && may_be_children),
        _ if candidates.has(Kind::Id) => false,
        (Kind::Children, _) => !may_be_ids,
        (Kind::Index, _) => !weights.is_whole(),
        _ if table.is_transposed => !(is_list && may_be_children),
        _ if table.names.is_empty() && mentions_id(table) => false,
        _ => is_bare(table) || !(is_list || may_be_children || is_square),
    }
}

/// Whether the last title or the first comment may be a header that names an id.
fn mentions_id(table: &Table) -> bool {
    let mut rows = table
        .titles
        .last()
        .into_iter()
        .chain(table.comments.first());
    rows.any(|row| Kind::of(&row.text()) == Kind::Id)
}

/// Whether there is no header, and no title that could be one which does not line up.
fn is_bare(table: &Table) -> bool {
    let is_name = |title: &str| words(title).len() == 1 && Kind::of(title) == Kind::Children;
    let may_be_header = |title: String| table.is_printout() || is_name(&title);
    table.names.is_empty() && !(table.titles.last()).is_some_and(|row| may_be_header(row.text()))
}

fn are_observations(candidates: &Candidates, children: &Column) -> bool {
    let (is_lone, has_id) = (candidates.list.len() == 1, candidates.has(Kind::Id));
    // Under `,offspring` pandas writes both observations and their `value_counts()`.
    let indexes = || candidates.of_kind(Kind::Index);
    let may_be_tally =
        indexes().any(Column::has_zero) && indexes().count() + 1 == candidates.all.len();
    if candidates.has_weights() || may_be_tally {
        return false;
    }
    // Numbers that never repeat may be those of a table of counts, whose weights are lost or unnamed.
    let repeats = children.has_repeats();
    match children.kind {
        Kind::Children if is_lone => repeats || has_id,
        Kind::Children => repeats && has_id,
        _ => {
            is_lone
                && repeats
                && children.is_small()
                && !may_hold_header(candidates.table, children)
        }
    }
}

/// pandas heads a single column that has no name with `0`.
fn may_hold_header(table: &Table, column: &Column) -> bool {
    table.names.is_empty() && column.cells.first() == Some(&"0")
}
