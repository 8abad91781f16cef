//! Chooses the columns to read: those that the user names, or the one plausible reading.

use super::column::Column;
use super::content::{Content, words};
use super::header;
use super::table::{Hints, LawLayout, Table};
use crate::kernel::expr::brief;
use crate::kernel::{Error, Result};

/// A message lists this many columns.
const LISTED: usize = 12;
const ASK_LAYOUT: &str = "the table can be read in more than one way: give \
                          the setting `law_layout = observations` if each row is an individual, the setting `law_layout = counts` if each row is a number of \
                          children with its weight, or the setting `law_layout = wide` if the table runs across; \
                          the setting `law_columns = CHILDREN,WEIGHTS` picks the columns";
const ASK_HEADER: &str = "the first `0` may be an individual, or the header that pandas gives a \
                          column without a name: if it is a header, write `children` in its place, and if not, give \
                          the setting `law_layout = observations`";
const ASK_COLUMNS: &str = "nothing says which columns to read: give \
                           the setting `law_columns = CHILDREN,WEIGHTS` for counts, or the setting `law_layout = observations` with \
                           the setting `law_columns = CHILDREN`, by name \
                           or by number";

#[derive(Clone, Copy)]
pub struct Choice<'a> {
    pub children: &'a Column<'a>,
    /// Observations have none.
    pub weights: Option<&'a Column<'a>>,
}

/// The columns of children and of weights.
type Pair<'a> = (&'a Column<'a>, &'a Column<'a>);

struct Columns<'a> {
    table: &'a Table,
    all: &'a [Column<'a>],
    /// Those that may hold children or weights.
    data: Vec<&'a Column<'a>>,
}

pub fn choose<'a>(table: &'a Table, all: &'a [Column<'a>], hints: Hints) -> Result<Choice<'a>> {
    let columns = Columns::new(table, all);
    let given = hints.columns.iter().map(|name| columns.find(name));
    let given: Vec<_> = given.collect::<Result<_>>()?;
    let counts = |(children, weights)| (children, Some(weights));
    let observations = |children| (children, None);
    let reading = match (hints.layout, &given[..]) {
        (Some(LawLayout::Observations), []) => columns.observed().map(observations),
        (Some(LawLayout::Observations), &[children]) => Some(observations(children)),
        (Some(LawLayout::Observations), _) => {
            return Err(Error::input("observations have no weights")
                .hint("give the setting `law_columns` only the column of children"));
        }
        (_, &[children, weights]) if children.place != weights.place => {
            Some(counts((children, weights)))
        }
        (_, [_, _, ..]) => {
            return Err(Error::input(
                "the setting `law_columns` takes the column of children, and one other column of weights",
            ));
        }
        (Some(_), &[children]) => {
            let weights = only(columns.besides(children)).filter(|c| c.kind != Content::Children);
            weights.map(|weights| counts((children, weights)))
        }
        (Some(_), []) => columns.counted().or(columns.named_first()).map(counts),
        (None, &[children]) => {
            let may_be_weights = |c: &Column| c.kind.is_weights() || !children.has_repeats();
            (!columns.besides(children).any(may_be_weights)).then_some(observations(children))
        }
        (None, []) => {
            let counted = columns.counted().filter(|pair| columns.are_counts(*pair));
            let observed = columns.observed().filter(|c| columns.are_observations(c));
            counted.map(counts).or(observed.map(observations))
        }
    };
    let (children, weights) = reading.ok_or_else(|| columns.no_reading(hints))?;
    if let Some(weights) = weights {
        columns.check_not_cumulative(weights, hints)?;
    }
    Ok(Choice { children, weights })
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

impl<'a> Columns<'a> {
    fn new(table: &'a Table, all: &'a [Column<'a>]) -> Self {
        let mut data: Vec<_> = all.iter().filter(|c| c.kind.is_data()).collect();
        // Row numbers that nothing marks as such.
        if let [first, second, _] = data[..]
            && first.kind == Content::Unknown
            && (first.counts_from(1) || (first.counts_from(0) && first.cells == second.cells))
        {
            data.remove(0);
        }
        // `value_counts()` puts the children in the index, beside one column or only weights.
        let is_index = |c: &&Column| c.kind == Content::Index;
        let is_series = only(all.iter().filter(|c| !is_index(c))).is_some();
        if is_series || all.iter().all(|c| is_index(&c) || c.kind.is_weights()) {
            let index = all.iter().filter(is_index).rfind(|c| c.wholes.contains(&0));
            data.splice(..0, index);
        }
        Self { table, all, data }
    }

    fn of_kind(&self, kind: Content) -> impl Iterator<Item = &'a Column<'a>> + use<'a> {
        self.all.iter().filter(move |column| column.kind == kind)
    }

    fn has(&self, kind: Content) -> bool {
        self.of_kind(kind).next().is_some()
    }

    fn besides(&self, column: &Column) -> impl Iterator<Item = &'a Column<'a>> {
        let data = self.data.iter().copied();
        data.filter(|other| other.place != column.place && other.kind != Content::Index)
    }

    /// The column that the user means. A number is a place, unless the table has no such place.
    fn find(&self, name: &str) -> Result<&'a Column<'a>> {
        let (name, lower) = (name.trim(), name.trim().to_lowercase());
        let by_place = self.all.iter().find(|c| name.parse() == Ok(c.place + 1));
        let is_named = |c: &&Column| c.name.to_lowercase() == lower && name != "0";
        let found = by_place.or_else(|| only(self.all.iter().filter(is_named)));
        let fix =
            "does not name exactly one column: give the setting `law_columns` a name or a number";
        found.ok_or_else(|| self.refusal(&format!("`{}` {fix}", brief(name))))
    }

    /// The columns of a table of counts: those that are named so, or else the children come first.
    fn counted(&self) -> Option<Pair<'a>> {
        // Counts are exact, where shares may be rounded.
        let weights = match self.has(Content::Counts) {
            true => only(self.of_kind(Content::Counts)),
            false => only(self.of_kind(Content::Shares)),
        };
        let named = only(self.of_kind(Content::Children)).zip(weights);
        let (&first, others) = self.data.split_first()?;
        named.or(match others {
            [second] if second.kind == Content::Children && first.kind != Content::Index => None,
            [second] if second.kind == Content::Unknown && first.kind.is_weights() => None,
            [second] => Some((first, *second)),
            _ if first.kind.is_weights() || !others.iter().all(|c| c.kind.is_weights()) => None,
            _ => Some(first).zip(weights),
        })
    }

    /// Two columns, of which the first is named as children.
    fn named_first(&self) -> Option<Pair<'a>> {
        match self.all {
            [first, second] if first.kind == Content::Children => Some((first, second)),
            _ => None,
        }
    }

    /// Whether a column of unknown name stands just before `weights`, where the children or their
    /// own counts would, as in `k,families,kids` or `kids,observed,Poisson frequency`.
    fn has_rival(&self, (children, weights): Pair) -> bool {
        let before = self.data.iter().rfind(|c| c.place < weights.place);
        before.is_some_and(|c| {
            let varies = c.cells.iter().any(|cell| *cell != c.cells[0]);
            let may_fit = c.place > children.place || c.wholes.contains(&0);
            c.place != children.place && c.kind == Content::Unknown && varies && may_fit
        })
    }

    /// The column of observations: the one that is named so, or the only one but for row numbers.
    fn observed(&self) -> Option<&'a Column<'a>> {
        let data = || {
            self.data
                .iter()
                .copied()
                .filter(|c| c.kind != Content::Index)
        };
        match self.has(Content::Children) {
            true => only(self.of_kind(Content::Children)),
            false => only(data()).or(only(data().filter(|c| !c.numbers_rows()))),
        }
    }

    /// The less the names say, the less the cells may look like anything but counts.
    fn are_counts(&self, (children, weights): Pair) -> bool {
        let table = self.table;
        let has_id =
            self.has(Content::Id) || (table.names.is_empty() && table.mentions(Content::Id));
        // Every law has a 0 among its children.
        let has_zero = weights.is_whole() && weights.wholes.contains(&0);
        // Row numbers beside small numbers look like a list of individuals.
        let is_list = children.counts_from(0) && weights.is_whole() && weights.is_small();
        // R prints a `table` of two values as a square under a title.
        let is_square = table.body.len() == 2 && table.names.is_empty();
        // `plant,count` may hold what was counted on each plant, but `k,count` does not.
        let is_symbol = children.name.len() == 1 && children.name != "i";
        let counts_things = children.counts_from(0) && words(weights.name).len() > 1;
        let has_title = !table.titles.is_empty() || !table.comments.is_empty();
        match (children.kind, weights.kind) {
            _ if self.has_rival((children, weights)) => false,
            (Content::Children, Content::Counts) | (_, Content::Shares) => true,
            (Content::Index, Content::Counts) => !is_list,
            (_, Content::Counts) => is_symbol || !(has_zero && (is_list || counts_things)),
            _ if has_id || (is_square && self.has(Content::Text)) => false,
            (Content::Children, Content::Unknown) => {
                table.body.len() <= 2 || !weights.numbers_rows()
            }
            (Content::Index, Content::Unknown) => !weights.is_whole(),
            (Content::Unknown, Content::Unknown) if table.is_wide => !(is_list && has_zero),
            (Content::Unknown, Content::Unknown) if header::is_absent(table) => {
                !(has_title && is_list && has_zero)
            }
            (Content::Unknown, Content::Unknown) => {
                let may_be_swapped = has_zero && !(is_symbol && children.counts_from(0));
                !(is_list || may_be_swapped || is_square)
            }
            _ => false,
        }
    }

    /// Numbers that never repeat may be those of a table of counts, whose weights are lost or unnamed.
    fn are_observations(&self, children: &Column) -> bool {
        let weights = [Content::Counts, Content::Shares, Content::Cumulative];
        let (is_lone, has_id) = (self.data.len() == 1, self.has(Content::Id));
        let repeats = children.has_repeats();
        // Grouped by the children, an `id` holds their counts, and stands to the right.
        let follows_id = self
            .of_kind(Content::Id)
            .any(|id| id.place < children.place);
        match children.kind {
            _ if weights.into_iter().any(|kind| self.has(kind)) => false,
            Content::Children if is_lone => repeats || follows_id,
            Content::Children => repeats && has_id,
            _ => is_lone && repeats && children.is_small() && !self.may_hold_header(),
        }
    }

    /// pandas heads a single column that has no name with `0`.
    fn may_hold_header(&self) -> bool {
        matches!(self.all, [column] if column.name.is_empty() && column.cells.first() == Some(&"0"))
    }

    fn check_not_cumulative(&self, weights: &Column, hints: Hints) -> Result<()> {
        if weights.kind == Content::Cumulative {
            return Err(cumulative(weights));
        }
        let is_open = hints.columns.is_empty() && !self.has(Content::Cumulative);
        let wholes = &weights.wholes;
        let is_monotone =
            weights.is_whole() && (wholes.is_sorted() || wholes.iter().rev().is_sorted());
        if is_open && is_monotone && self.table.mentions(Content::Cumulative) {
            return Err(self.refusal(
                "the text around the table suggests that its counts are cumulative: give their \
                 differences, or confirm them with the setting `law_columns = CHILDREN,WEIGHTS`",
            ));
        }
        Ok(())
    }

    fn no_reading(&self, hints: Hints) -> Error {
        match self.of_kind(Content::Cumulative).next() {
            Some(column) if self.data.len() < 2 => cumulative(column),
            _ if hints.layout.is_some() => self.refusal(ASK_COLUMNS),
            _ if self.may_hold_header() => self.refusal(ASK_HEADER),
            _ => self.refusal(ASK_LAYOUT),
        }
    }

    fn refusal(&self, message: &str) -> Error {
        let listed = Vec::from_iter(self.all.iter().take(LISTED).map(Column::to_string));
        let more = if self.all.len() > LISTED { ", ..." } else { "" };
        let listed = listed.join(", ");
        Error::input(format!("{message}\nThe table has {listed}{more}."))
    }
}

fn cumulative(column: &Column) -> Error {
    Error::input(format!("{column} is cumulative")).hint(
        "give the count for each number of children, which is the difference of two \
         neighbours, under a name such as `count`",
    )
}
