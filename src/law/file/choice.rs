//! Chooses the columns to read: those that the user names, or the one plausible reading.

use std::fmt;

use super::column::Column;
use super::names::{Kind, is_cumulative};
use super::table::Table;
use super::{Hints, Layout};
use crate::expr::brief;
use crate::{Error, Result};

/// A message lists this many columns.
const LISTED: usize = 12;
const ASK_LAYOUT: &str = "give `--law-layout observations` if each row is an individual, \
                          `--law-layout counts` if each row is a number of children with its \
                          weight, or `--law-layout wide` if the table runs across";
const ASK_COLUMNS: &str = "give `--law-columns CHILDREN,WEIGHTS` for counts, or `--law-layout \
                           observations --law-columns CHILDREN`, by name or by number";

#[derive(Clone, Copy)]
pub struct Choice<'a> {
    pub children: &'a Column<'a>,
    /// Observations have none.
    pub weights: Option<&'a Column<'a>>,
}

type Pair<'a> = (&'a Column<'a>, &'a Column<'a>);

pub fn choose<'a>(table: &Table, all: &'a [Column<'a>], hints: Hints) -> Result<Choice<'a>> {
    let columns = Columns::new(table, all);
    let given = hints.columns.iter().map(|name| columns.find(name));
    let layout = (hints.layout).or(table.is_transposed.then_some(Layout::Wide));
    let (children, weights) = match (layout, &given.collect::<Result<Vec<_>>>()?[..]) {
        (Some(Layout::Observations), []) => (columns.observed()?, None),
        (Some(Layout::Observations), [children]) => (*children, None),
        (Some(Layout::Observations), _) => {
            return Err(Error::input(
                "observations have no weights: give --law-columns only the column of children",
            ));
        }
        (_, [children, weights]) if children.index != weights.index => (*children, Some(*weights)),
        (_, [_, _, ..]) => {
            return Err(Error::input(
                "--law-columns takes the column of children, and one other column of weights",
            ));
        }
        (Some(_), given) => {
            let pair = columns.counted(given.first().copied());
            let (children, weights) = pair.ok_or_else(|| columns.no_pair())?;
            (children, Some(weights))
        }
        (None, [children]) => (columns.alone(children)?, None),
        (None, []) => columns.plausible()?,
    };
    if let Some(weights) = weights {
        columns.check_not_cumulative(weights, hints)?;
    }
    Ok(Choice { children, weights })
}

struct Columns<'t, 'a> {
    table: &'t Table,
    all: &'a [Column<'a>],
    /// Those that may hold children or weights.
    candidates: Vec<&'a Column<'a>>,
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

impl<'t, 'a> Columns<'t, 'a> {
    fn new(table: &'t Table, all: &'a [Column<'a>]) -> Self {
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
            candidates,
        }
    }

    fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &'a Column<'a>> + use<'a> {
        self.all.iter().filter(move |column| column.kind == kind)
    }

    fn has(&self, kind: Kind) -> bool {
        self.of_kind(kind).next().is_some()
    }

    fn has_weights(&self) -> bool {
        self.has(Kind::Counts) || self.has(Kind::Shares) || self.has(Kind::Cumulative)
    }

    /// The column that the user means. A number is a place, unless the table has no such place.
    fn find(&self, name: &str) -> Result<&'a Column<'a>> {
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
    fn observed(&self) -> Result<&'a Column<'a>> {
        let candidates = || self.candidates.iter().copied();
        let unnumbered = candidates().filter(|c| !c.counts_from(0) && !c.counts_from(1));
        let found = match self.has(Kind::Children) {
            true => only(self.of_kind(Kind::Children)),
            false => only(candidates()).or(only(unnumbered)),
        };
        let cause = "nothing says which column holds the children";
        found.ok_or_else(|| self.refusal(cause, ASK_COLUMNS))
    }

    /// The columns of children and of weights, given that each row is a number of children.
    fn counted(&self, given: Option<&'a Column<'a>>) -> Option<Pair<'a>> {
        let unknown = || (self.candidates.iter().copied()).filter(|c| c.kind == Kind::Unknown);
        let index = self.of_kind(Kind::Index).filter(|c| c.has_zero()).last();
        let has_only_weights = unknown().next().is_none() && !self.has(Kind::Children);
        let children = match self.candidates[..] {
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
            self.candidates.iter().copied().filter(is_other)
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
    fn alone(&self, children: &'a Column<'a>) -> Result<&'a Column<'a>> {
        let mut others = self.candidates.iter().filter(|c| c.index != children.index);
        match others.any(|other| other.kind.is_weights() || !children.has_repeats()) {
            true => Err(self.refusal("another column may hold weights", ASK_LAYOUT)),
            false => Ok(children),
        }
    }

    /// The one plausible reading.
    fn plausible(&self) -> Result<(&'a Column<'a>, Option<&'a Column<'a>>)> {
        let (counted, observed) = (self.counted(None), self.observed().ok());
        if let Some((children, weights)) = counted.filter(|pair| self.are_surely_counts(*pair)) {
            return Ok((children, Some(weights)));
        }
        if let Some(children) = observed.filter(|c| self.are_surely_observations(c)) {
            return Ok((children, None));
        }
        let cause = match self.candidates[..] {
            _ if self.has(Kind::Cumulative) && counted.is_none() => return Err(self.no_pair()),
            [lone] if lone.cells.first() == Some(&"0") && self.all.len() == 1 => {
                "the numbers may be counts, or the first 0 may be the header that pandas writes"
            }
            [_] => "the numbers may be the children of individuals, or counts",
            _ if counted.is_none() && observed.is_none() && self.table.body.len() > 2 => {
                return Err(self.no_pair());
            }
            _ => "the table can be read in more than one way",
        };
        let fix = format!("{ASK_LAYOUT}; `--law-columns CHILDREN,WEIGHTS` picks the columns");
        Err(self.refusal(cause, &fix))
    }

    /// Whether no line above the table could be a header.
    fn is_bare(&self) -> bool {
        let table = self.table;
        table.names.is_empty() && (table.titles.is_empty() || !table.is_printout())
    }

    fn are_surely_counts(&self, (children, weights): Pair) -> bool {
        let is_list = children.counts_from(0) && weights.is_whole() && weights.is_small();
        let may_be_children = weights.is_whole() && weights.has_zero();
        // R prints a `table` of two values as a square under a title.
        let is_square = children.cells.len() == 2 && self.table.names.is_empty();
        match (children.kind, weights.kind) {
            (_, Kind::Children) => false,
            (Kind::Children, Kind::Counts | Kind::Shares) | (_, Kind::Shares) => true,
            // A letter, as in `k,count`, names a number and no individual.
            (_, Kind::Counts) => children.name.len() == 1 || !is_list,
            _ if self.has(Kind::Id) => false,
            (Kind::Children, _) => true,
            (Kind::Index, _) => !weights.is_whole(),
            _ => self.is_bare() || !(is_list || may_be_children || is_square),
        }
    }

    fn are_surely_observations(&self, children: &Column) -> bool {
        let is_alone = match self.candidates.len() {
            1 => true,
            _ => self.has(Kind::Id) && children.has_repeats(),
        };
        // Under `,offspring` pandas writes both observations and their `value_counts()`.
        let may_be_counts = self.of_kind(Kind::Index).any(Column::has_zero)
            && self.of_kind(Kind::Index).count() + 1 == self.all.len();
        let may_have_header = self.table.names.is_empty() && children.cells.first() == Some(&"0");
        let looks_observed = children.is_small() && children.has_repeats() && !may_have_header;
        let is_named = children.kind == Kind::Children;
        let is_lone = self.candidates.len() == 1;
        is_alone && !self.has_weights() && !may_be_counts && (is_named || is_lone && looks_observed)
    }

    fn check_not_cumulative(&self, weights: &Column, hints: Hints) -> Result<()> {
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

    fn no_pair(&self) -> Error {
        let cause = "nothing says which column holds the children, and which their weights";
        match self.of_kind(Kind::Cumulative).next() {
            Some(column) if self.candidates.len() < 2 => cumulative(column),
            _ => self.refusal(cause, ASK_COLUMNS),
        }
    }

    fn refusal(&self, cause: &str, fix: &str) -> Error {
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

impl fmt::Display for Choice<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let layout = match self.weights {
            None => "observations",
            Some(_) if self.children.is_transposed => "wide",
            Some(_) => "counts",
        };
        write!(f, "as {layout}, with children in {}", self.children)?;
        (self.weights).map_or(Ok(()), |weights| write!(f, " and weights in {weights}"))
    }
}
