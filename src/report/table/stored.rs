//! A report that is held in memory, and can be written in any style.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};

use super::heading::Heading;
use super::json::{self, Json};
use super::layout::Table;
use super::line::Line;
use super::pivot;
use super::remarks::Remarks;
use super::row::Row;
use super::style::{Format, Style};
use crate::api::bug;
use crate::kernel::{Error, Result};
use crate::search::check_memory;

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// The rows and the notes that a notebook shows.
const SHOWN: usize = 60;
const BLOCK_BYTES: usize = 1 << 18;

#[derive(Serialize, Deserialize)]
pub struct StoredReport {
    pub heading: Heading,
    /// The rows, in parts that threads can share out.
    pub(super) blocks: Vec<PackedRows>,
    pub remarks: Remarks,
}

/// Rows as bytes, in which they take a tenth of the room.
#[derive(Serialize, Deserialize)]
pub struct PackedRows(Vec<u8>);

impl PackedRows {
    pub fn new(rows: &[Row]) -> Result<Self> {
        let pack = |bytes, row| postcard::to_extend(row, bytes);
        rows.iter()
            .try_fold(Vec::new(), pack)
            .map(Self)
            .map_err(|_| bug())
    }

    /// Those that `format` shows.
    pub(super) fn rows(&self, format: Format) -> impl Iterator<Item = Row> {
        let mut rest = &self.0[..];
        let next = move || {
            let row: Row;
            (row, rest) = postcard::take_from_bytes(rest).ok()?;
            Some(row)
        };
        std::iter::from_fn(next).filter(move |row| format.shows(row))
    }
}

impl StoredReport {
    pub fn new(heading: Heading) -> Self {
        Self {
            remarks: Remarks::new(&heading),
            heading,
            blocks: Vec::new(),
        }
    }

    pub fn push(&mut self, rows: PackedRows) -> Result<()> {
        self.remarks.has_rows |= !rows.0.is_empty();
        if let Some(last) = self
            .blocks
            .last_mut()
            .filter(|last| last.0.len() < BLOCK_BYTES)
        {
            last.0.extend(rows.0);
            return Ok(());
        }
        self.blocks
            .last_mut()
            .into_iter()
            .for_each(|full| full.0.shrink_to_fit());
        self.blocks.push(rows);
        check_memory(self.blocks.iter().map(|block| block.0.len() as u64).sum())
    }

    /// The rows that `format` shows.
    pub fn rows(&self, format: Format) -> impl Iterator<Item = Row> {
        self.blocks.iter().flat_map(move |block| block.rows(format))
    }

    /// The same report with a screenful of notes and of rows, or with no rows.
    pub fn head(&self, format: Format, has_rows: bool) -> Result<Self> {
        let mut rows = Vec::from_iter(self.rows(format).take(if has_rows { SHOWN + 1 } else { 0 }));
        let mut remarks = self.remarks.clone();
        if rows.len().max(remarks.notes.len()) > SHOWN {
            rows.truncate(SHOWN);
            remarks.notes.truncate(SHOWN);
            remarks.note(format!("only the first {SHOWN} rows and notes are shown"));
        }
        Ok(Self {
            heading: self.heading.clone(),
            blocks: vec![PackedRows::new(&rows)?],
            remarks,
        })
    }

    pub fn text(&self, style: Style) -> Result<String> {
        let mut bytes = Vec::new();
        self.write(&mut bytes, style).map_err(|_| bug())?;
        String::from_utf8(bytes).map_err(|_| bug())
    }

    fn write(&self, out: &mut dyn Write, style: Style) -> io::Result<()> {
        let lines = self
            .rows(style.format)
            .flat_map(|row| style.render(&[row]).0);
        let Some(layout) = style.format.layout() else {
            return self.write_json(out, lines);
        };
        let mut lines = Vec::from_iter(lines);
        if style.k_columns {
            lines = pivot::by_k(&lines);
        }
        layout.begin(out, &self.heading)?;
        if !lines.is_empty() {
            let mut table = Table::new(&lines, &Line::default(), &self.heading, layout);
            layout.header(out, &table, &self.heading)?;
            for line in &lines {
                let fields = table.arrange(line).unwrap_or_default();
                layout.row(out, &table, &fields)?;
            }
            layout.footer(out, &table, &self.heading)?;
        }
        layout.end(out, &self.remarks)
    }

    fn write_json(&self, out: &mut dyn Write, lines: impl Iterator<Item = Line>) -> io::Result<()> {
        json::begin(out, &self.heading)?;
        for (n, line) in lines.enumerate() {
            json::element(out, n == 0, &line.text)?;
        }
        let mut left = Vec::new();
        for (n, leftover) in self.remarks.left.iter().enumerate() {
            json::element(&mut left, n == 0, &json::text(&Json(&Row::from(leftover))))?;
        }
        json::end(out, &self.remarks, &mut &left[..])
    }

    /// What [`from_bytes`](Self::from_bytes) reads, in this version of kjump.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        postcard::to_allocvec(&(VERSION, self)).map_err(|_| bug())
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        match postcard::from_bytes::<(&str, Self)>(bytes) {
            Ok((VERSION, report)) => Ok(report),
            _ => Err(Error::input(
                "this result is damaged, or comes from another version of kjump",
            )
            .hint("compute it again")),
        }
    }
}
