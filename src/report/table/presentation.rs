//! What an author adds to a table: fixed decimals, the titles of its columns, and a caption.

use super::heading::Heading;
use super::row::{Cell, Row};
use super::style::Format;
use crate::kernel::{Error, Result};
use crate::language::Number;
use crate::language::latex::{Labels, Tex};
use crate::limits;

#[derive(Clone, Default)]
pub struct Presentation {
    pub decimals: Option<u64>,
    /// One for each expression, or none.
    pub labels: Vec<Tex>,
    pub caption: Option<Tex>,
}

impl Presentation {
    /// Refuses what a table in this `format` would not show.
    pub fn check(&self, format: Format) -> Result<()> {
        let (setting, formats) = match format {
            Format::Latex => return Ok(()),
            _ if self.caption.is_some() => ("caption", "LaTeX"),
            Format::Json if !self.labels.is_empty() => {
                ("label", "tables and figures, and JSON keeps its keys")
            }
            _ => return Ok(()),
        };
        let hint = "leave it out, or write to a file that ends in .tex";
        Err(Error::input(format!("the setting `{setting}` is for {formats}")).hint(hint))
    }

    pub fn apply(&self, mut heading: Heading) -> Result<Heading> {
        let within = |n| limits::within("the setting `decimals`", n, 0, limits::DECIMALS);
        heading.places = self.decimals.map(within).transpose()?.map(|n| n as usize);
        heading.labels = Labels::new("label", &self.labels, &heading.expressions)?;
        heading.caption.clone_from(&self.caption);
        Ok(heading)
    }
}

impl Row {
    /// Rounds its numbers to `places` decimals. It gives the digits that would be needed for one that has too few.
    pub(super) fn round_to(&mut self, places: usize) -> Option<usize> {
        let lacking = self
            .cells
            .iter_mut()
            .filter_map(|(_, cell)| cell.round_to(places));
        lacking.max()
    }
}

impl Cell {
    fn round_to(&mut self, places: usize) -> Option<usize> {
        match self {
            Self::Number(number) => Number::round_to(number, places),
            Self::List(cells) => cells
                .iter_mut()
                .filter_map(|cell| cell.round_to(places))
                .max(),
            Self::Group(row) => row.round_to(places),
            _ => None,
        }
    }
}
