//! The table in a law file, and what the user says about it.

use smol_str::SmolStr;

use super::content::Content;
use super::rows::Row;

/// How a law file is laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum LawLayout {
    /// A row for each number of children, with its count or probability
    Counts,
    /// A row for each individual, with its number of children
    Observations,
    /// As counts, with rows and columns exchanged
    Wide,
}

/// What the user says about a file.
#[derive(Clone, Copy, Default)]
pub struct Hints<'a> {
    pub layout: Option<LawLayout>,
    /// The column of children, and that of weights, by name or by number.
    pub columns: &'a [String],
}

#[derive(Default)]
pub struct Table {
    pub separator: u8,
    /// The number of cells in most rows.
    pub width: usize,
    /// The rows above the body. The last may be the header.
    pub titles: Vec<Row>,
    /// The names of the columns, or nothing if no header lines up with them.
    pub names: Vec<SmolStr>,
    pub body: Vec<Row>,
    pub totals: Vec<Row>,
    /// The first row of the text below.
    pub footnote: Option<Row>,
    pub comments: Vec<Row>,
    /// The lines that hold only `""`, as pandas writes a missing value in a single column.
    pub blanks: Vec<usize>,
    /// Whether the file's rows and columns have been exchanged.
    pub is_wide: bool,
}

impl Table {
    /// Whether spaces separate the cells, so that a name of several words does not line up.
    pub fn is_printout(&self) -> bool {
        self.separator == b' '
    }

    /// Whether the text around the table has a word of this kind.
    pub fn mentions(&self, kind: Content) -> bool {
        let mut rows = (self.titles.iter().chain(&self.comments)).chain(&self.footnote);
        rows.any(|row| Content::of(&row.text()) == kind)
    }
}
