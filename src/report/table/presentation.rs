//! What an author adds to a table: fixed decimals, the titles of its columns, and a caption.

use super::heading::Heading;
use super::style::Format;
use crate::kernel::{Error, Result};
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
        if heading.is_exact && self.decimals.is_some() {
            return Err(Error::input(
                "the setting `decimals` rounds values, and this table has none",
            )
            .hint("leave it out"));
        }
        let within = |n| limits::within("the setting `decimals`", n, 0, limits::DECIMALS);
        heading.places = self.decimals.map(within).transpose()?.map(|n| n as usize);
        heading.labels = Labels::new("label", &self.labels, &heading.expressions)?;
        heading.caption.clone_from(&self.caption);
        Ok(heading)
    }
}
