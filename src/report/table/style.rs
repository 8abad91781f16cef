//! The choice of format, and the part of formatting that runs in parallel.

use std::path::Path;

use super::csv::Csv;
use super::html::Html;
use super::json::{self, Json};
use super::latex::Latex;
use super::layout::Layout;
use super::line::{Line, Name, is_decimal};
use super::markdown::Markdown;
use super::row::{Audience, Cell, Row};
use super::text::Text;
use crate::kernel::{Error, Result};
use crate::report::plot::Image;
use crate::search::simulate::Estimate;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
    Csv,
    #[value(alias = "tex")]
    Latex,
    #[value(alias = "md")]
    Markdown,
    #[value(skip)]
    Html,
}

impl Format {
    /// The format that a file's extension implies.
    pub fn of_file(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_lowercase().as_str() {
            "txt" => Some(Self::Text),
            "json" => Some(Self::Json),
            "csv" => Some(Self::Csv),
            "tex" => Some(Self::Latex),
            "md" | "markdown" => Some(Self::Markdown),
            _ => None,
        }
    }

    /// JSON is the one format that is not a flat table.
    pub(super) fn layout(self) -> Option<&'static dyn Layout> {
        match self {
            Self::Text => Some(&Text),
            Self::Json => None,
            Self::Csv => Some(&Csv),
            Self::Latex => Some(&Latex),
            Self::Markdown => Some(&Markdown),
            Self::Html => Some(&Html),
        }
    }

    pub(super) fn shows(self, row: &Row) -> bool {
        let is_for_programs = matches!(self, Self::Json | Self::Csv);
        match row.audience {
            Audience::All => true,
            Audience::Json => self == Self::Json,
            Audience::Tables => self != Self::Json,
            Audience::Programs => is_for_programs,
            Audience::Readers => !is_for_programs,
        }
    }

    /// The image that a command that draws writes to `path`. A `.tex` file holds a table, unless it `may_draw`
    /// and no `format` is given.
    pub fn image(format: Option<Self>, path: &Path, may_draw: bool) -> Option<Image> {
        Image::of_file(path).filter(|image| *image != Image::Tex || (may_draw && format.is_none()))
    }

    /// Refuses a file such as `draws.jpg` or `table.xlsx`, which would get a table of text.
    pub fn check_extension(format: Option<Self>, path: &Path) -> Result<()> {
        let is_known = Image::of_file(path).is_some() || format.or(Self::of_file(path)).is_some();
        match is_known || path.extension().is_none() {
            true => Ok(()),
            false => Err(Error::input(format!(
                "cannot tell the format of `{}`: end it in .svg, .pdf, .png or .tex for a figure, or in \
                 .csv, .json, .md or .txt for a table, or give the setting `format`",
                path.display()
            ))),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Style {
    pub format: Format,
    /// Whether to show bounds in place of rounded values.
    pub bounds: bool,
    /// Whether each k gets its own columns in place of its own rows.
    pub k_columns: bool,
}

/// Rows whose numbers are already text.
pub struct Rendered(pub(super) Vec<Line>);

impl Line {
    fn new(row: &Row, layout: &dyn Layout, bounds: bool) -> Self {
        let mut line = Self::with_room();
        row.leaves(&mut |name, cell| line.add(name, cell, layout, bounds));
        line
    }

    fn add(&mut self, name: Name, cell: &Cell, layout: &dyn Layout, bounds: bool) {
        match cell {
            Cell::Estimate(estimate) => {
                let row = Row::from_iter(Estimate::KEYS.into_iter().zip(rounded(estimate)));
                Cell::Group(row)
                    .leaves(name, &mut |name, cell| self.add(name, cell, layout, bounds));
            }
            Cell::Null | Cell::Group(_) | Cell::List(_) => self.push(name, false, ""),
            Cell::Bool(value) => self.push(name, false, value),
            Cell::Integer(value) => self.push(name, true, value),
            Cell::Play(play) => self.push(name, false, layout.play(*play)),
            Cell::Text(text) => self.push(name, false, layout.escape(text)),
            Cell::Exact(text) | Cell::Formula(text, _) => match is_decimal(text) {
                true => self.push(name, true, layout.decimal(text)),
                false => self.push(name, false, layout.formula(text)),
            },
            Cell::Valued(text, number) => layout.valued(self, name, text, number),
            Cell::Number(number) => layout.number(self, name, number, bounds),
        }
    }
}

/// An estimate and its standard error, both cut at the error's second digit.
fn rounded(&Estimate { estimate, stderr }: &Estimate) -> [Cell; 2] {
    let places = (stderr > 0.0).then(|| (1.0 - stderr.log10().floor()).clamp(0.0, 17.0) as usize);
    [estimate, stderr].map(|x| match places {
        _ if !x.is_finite() => Cell::Null,
        Some(places) => Cell::Exact(format!("{x:.places$}")),
        None => Cell::Exact(x.to_string()),
    })
}

impl From<Format> for Style {
    fn from(format: Format) -> Self {
        Self {
            format,
            bounds: false,
            k_columns: false,
        }
    }
}

impl Style {
    /// In the `format` asked for, or else in the one that the file implies.
    pub fn new(
        format: Option<Format>,
        path: Option<&Path>,
        bounds: bool,
        k_columns: bool,
    ) -> Result<Self> {
        let format = format.or(path.and_then(Format::of_file));
        if format.is_none() && path.and_then(Image::of_file).is_some() {
            return Err(Error::input(
                "this command writes a table, not a figure: use `plot`, or a file such as table.tex",
            ));
        }
        let format = format.unwrap_or(Format::Text);
        if k_columns && format == Format::Json {
            return Err(Error::input(
                "the setting `k_columns` lays out a table, and JSON is none: leave it out, or use another format",
            ));
        }
        Ok(Self {
            format,
            bounds,
            k_columns,
        })
    }

    /// Those of `rows` that the format shows.
    pub fn render(self, rows: &[Row]) -> Rendered {
        let line = |row: &Row| match self.format.layout() {
            Some(layout) => Line::new(row, layout, self.bounds),
            None => Line::whole(json::text(&Json(row))),
        };
        Rendered(
            rows.iter()
                .filter(|row| self.format.shows(row))
                .map(line)
                .collect(),
        )
    }
}
