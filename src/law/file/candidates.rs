//! The columns that can serve in each layout.

use super::Hints;
use super::column::Column;
use super::names::{Kind, is_cumulative};
use super::table::Table;
use crate::expr::brief;
use crate::{Error, Result};

/// A message lists this many columns.
const LISTED: usize = 12;
pub const ASK_LAYOUT: &str = "give `--law-layout observations` if each row is an individual, \
                          `--law-layout counts` if each row is a number of children with its \
                          weight, or `--law-layout wide` if the table runs across";
const ASK_COLUMNS: &str = "give `--law-columns CHILDREN,WEIGHTS` for counts, or `--law-layout \
                           observations --law-columns CHILDREN`, by name or by number";

/// The columns of children and of weights.
pub type Pair<'a> = (&'a Column<'a>, &'a Column<'a>);

pub struct Candidates<'t, 'a> {
    pub table: &'t Table,
    pub all: &'a [Column<'a>],
    /// Those that may hold children or weights.
    pub list: Vec<&'a Column<'a>>,
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

impl<'t, 'a> Candidates<'t, 'a> {
    pub fn new(table: &'t Table, all: &'a [Column<'a>]) -> Self {
        let mut candidates: Vec<_> = all.iter().filter(|c| c.is_candidate()).collect();
        // Row numbers that nothing marks as such.
        if let [first, second, _] = candidates[..]
            && first.kind == Kind::Unknown
            && (first.counts_from(1) || (first.counts_from(0) && first.cells == second.cells))
        {
            candidates.remove(0);
        }
        Self {
            table,
            all,
            list: candidates,
        }
    }

    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &'a Column<'a>> + use<'a> {
        self.all.iter().filter(move |column| column.kind == kind)
    }

    pub fn has(&self, kind: Kind) -> bool {
        self.of_kind(kind).next().is_some()
    }

    pub fn has_weights(&self) -> bool {
        self.has(Kind::Counts) || self.has(Kind::Shares) || self.has(Kind::Cumulative)
    }

    /// The column that the user means. A number is a place, unless the table has no such place.
    pub fn find(&self, name: &str) -> Result<&'a Column<'a>> {
        let (name, lower) = (name.trim(), name.trim().to_lowercase());
        let by_place = only(self.all.iter().filter(|c| name.parse() == Ok(c.index + 1)));
        let is_named = |c: &&Column| c.name.to_lowercase() == lower && name != "0";
        let found = by_place.or_else(|| only(self.all.iter().filter(is_named)));
        found.ok_or_else(|| {
            let cause = format!("`{}` does not name exactly one column", brief(name));
            self.refusal(&cause, "give --law-columns one of these names or numbers")
        })
    }

    /// The column of children, given that each row is an individual.
    pub fn observed(&self) -> Result<&'a Column<'a>> {
        let candidates = || self.list.iter().copied();
        let unnumbered = candidates().filter(|c| !c.counts_from(0) && !c.counts_from(1));
        let found = match self.has(Kind::Children) {
            true => only(self.of_kind(Kind::Children)),
            false => only(candidates()).or(only(unnumbered)),
        };
        let cause = "nothing says which column holds the children";
        found.ok_or_else(|| self.refusal(cause, ASK_COLUMNS))
    }

    /// The columns of children and of weights, given that each row is a number of children.
    pub fn counted(&self, given: Option<&'a Column<'a>>) -> Option<Pair<'a>> {
        let unknown = || (self.list.iter().copied()).filter(|c| c.kind == Kind::Unknown);
        let index = self.of_kind(Kind::Index).filter(|c| c.has_zero()).last();
        let has_only_weights = unknown().next().is_none() && !self.has(Kind::Children);
        let children = match self.list[..] {
            _ if given.is_some() => given?,
            [_] if self.has(Kind::Cumulative) => return None,
            [values] => return index.map(|index| (index, values)),
            _ if self.has(Kind::Children) => only(self.of_kind(Kind::Children))?,
            _ if has_only_weights && index.is_some() => index?,
            [first, _] => first,
            _ => only(unknown())?,
        };
        let others = |kind| {
            let is_other = move |c: &&Column| c.kind == kind && c.index != children.index;
            self.list.iter().copied().filter(is_other)
        };
        // Counts are exact, where shares may be rounded.
        let kinds = [Kind::Counts, Kind::Shares, Kind::Unknown];
        let kind = kinds.into_iter().find(|k| others(*k).next().is_some())?;
        let weights = only(others(kind))?;
        // Only names can put the weights first.
        let are_named = children.kind == Kind::Children && weights.kind.is_weights();
        let is_swapped = children.kind.is_weights() && weights.kind == Kind::Unknown;
        let is_in_order = children.index < weights.index && !is_swapped;
        (are_named || is_in_order || given.is_some()).then_some((children, weights))
    }

    /// The user names only the children. They are observations if no other column can be weights.
    pub fn alone(&self, children: &'a Column<'a>) -> Result<&'a Column<'a>> {
        let mut others = self.list.iter().filter(|c| c.index != children.index);
        match others.any(|other| other.kind.is_weights() || !children.has_repeats()) {
            true => Err(self.refusal("another column may hold weights", ASK_LAYOUT)),
            false => Ok(children),
        }
    }

    pub fn check_not_cumulative(&self, weights: &Column, hints: Hints) -> Result<()> {
        if weights.kind == Kind::Cumulative {
            return Err(cumulative(weights));
        }
        let mut remarks = self.table.titles.iter().chain(&self.table.comments);
        let is_open = hints.columns.is_empty() && !self.has(Kind::Cumulative) && weights.rises();
        match is_open && remarks.any(|row| is_cumulative(&row.text())) {
            true => Err(self.refusal(
                "the text around the table suggests that its counts are cumulative",
                "give their differences, or confirm them with `--law-columns CHILDREN,WEIGHTS`",
            )),
            false => Ok(()),
        }
    }

    pub fn no_pair(&self) -> Error {
        let cause = "nothing says which column holds the children, and which their weights";
        match self.of_kind(Kind::Cumulative).next() {
            Some(column) if self.list.len() < 2 => cumulative(column),
            _ => self.refusal(cause, ASK_COLUMNS),
        }
    }

    pub fn refusal(&self, cause: &str, fix: &str) -> Error {
        let listed = Vec::from_iter(self.all.iter().take(LISTED).map(Column::to_string));
        let more = if self.all.len() > LISTED { ", ..." } else { "" };
        let listed = listed.join(", ");
        Error::input(format!("{cause}: {fix}\nThe table has {listed}{more}."))
    }
}

fn cumulative(column: &Column) -> Error {
    Error::input(format!(
        "{column} is cumulative: give the count for each number of children, which is the \
         difference of two neighbours, under a name such as `count`"
    ))
}
