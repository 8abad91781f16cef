//! Chooses the columns to read: those that the user names, or the one plausible reading.

use std::fmt;

use super::candidates::Candidates;
use super::column::Column;
use super::table::Table;
use super::{Hints, Layout, plausible};
use crate::{Error, Result};

#[derive(Clone, Copy)]
pub struct Choice<'a> {
    pub children: &'a Column<'a>,
    /// Observations have none.
    pub weights: Option<&'a Column<'a>>,
}

pub fn choose<'a>(table: &Table, all: &'a [Column<'a>], hints: Hints) -> Result<Choice<'a>> {
    let candidates = Candidates::new(table, all);
    let given = hints.columns.iter().map(|name| candidates.find(name));
    let (children, weights) = match (hints.layout, &given.collect::<Result<Vec<_>>>()?[..]) {
        (Some(Layout::Observations), []) => (candidates.observed()?, None),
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
            let pair = candidates.counted(given.first().copied());
            let (children, weights) = pair.ok_or_else(|| candidates.no_pair())?;
            (children, Some(weights))
        }
        (None, [children]) => (candidates.alone(children)?, None),
        (None, []) => plausible::reading(&candidates)?,
    };
    if let Some(weights) = weights {
        candidates.check_not_cumulative(weights, hints)?;
    }
    Ok(Choice { children, weights })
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
