//! The choice of format, and the part of formatting that runs in parallel.

use std::path::Path;

use super::csv::Csv;
use super::json;
use super::latex::Latex;
use super::layout::Layout;
use super::line::{Line, Name, is_decimal};
use super::markdown::Markdown;
use super::row::{Cell, Row};
use super::text::Text;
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

/// A row whose numbers are already text.
pub struct Rendered(pub(super) Line);

impl Line {
    fn new(row: &Row, layout: &dyn Layout, bounds: bool) -> Self {
        let mut line = Self::whole(String::with_capacity(128));
        line.names.reserve(96);
        for (key, cell) in &row.0 {
            line.flatten(Name::new("", key), cell, layout, bounds);
        }
        line
    }

    fn flatten(&mut self, name: Name, cell: &Cell, layout: &dyn Layout, bounds: bool) {
        let mut inner = |key: &str, cell: &Cell| match name.group {
            "" => self.flatten(Name::new(name.key, key), cell, layout, bounds),
            _ => self.flatten(Name::new(&name.title(false), key), cell, layout, bounds),
        };
        match cell {
            Cell::Group(row) => row.0.iter().for_each(|(key, cell)| inner(key, cell)),
            Cell::List(cells) => (0..).zip(cells).for_each(|(n, c)| inner(&n.to_string(), c)),
            Cell::Estimate(estimate) => {
                let [estimate, stderr] = rounded(estimate);
                inner("estimate", &estimate);
                inner("stderr", &stderr);
            }
            Cell::Null => self.push(name, false, ""),
            Cell::Bool(value) => self.push(name, false, value),
            Cell::Integer(value) => self.push(name, true, value),
            Cell::Play(play) => self.push(name, false, layout.play(*play)),
            Cell::Text(text) => self.push(name, false, layout.escape(text)),
            Cell::Exact(text) if is_decimal(text) => self.push(name, true, layout.decimal(text)),
            Cell::Exact(text) => self.push(name, false, layout.formula(text)),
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

impl Style {
    pub fn render(self, row: &Row) -> Rendered {
        Rendered(match self.format.layout() {
            Some(layout) => Line::new(row, layout, self.bounds),
            None => Line::whole(json::text(row)),
        })
    }
}
