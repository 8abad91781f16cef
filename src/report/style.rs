//! The choice of format, and the part of formatting that runs in parallel.

use std::path::Path;

use super::line::Line;
use super::table::Layout;
use super::{Row, csv::Csv, json, latex::Latex, markdown::Markdown, text::Text};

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

impl Style {
    pub fn render(self, row: &Row) -> Rendered {
        Rendered(match self.format.layout() {
            Some(layout) => Line::new(row, layout, self.bounds),
            None => Line::whole(json::text(row)),
        })
    }
}
