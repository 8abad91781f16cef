//! Streams a report to its destination.

use std::io;

use tempfile::SpooledTempFile;

use super::destination::Destination;
use super::flags::in_flags;
use super::layout::Table;
use super::line::Line;
use super::remarks::{Heading, Remarks, add_from_row, add_once, tell};
use super::row::Row;
use super::style::{Format, Rendered, Style};
use super::{json, pivot};
use crate::api::{Leftover, Status};
use crate::kernel::{Error, Result};
use crate::limits;

/// The first rows are held back, up to this many or this many bytes. They settle the widths of the
/// columns, and a command that fails among them prints nothing but its message.
const HELD_ROWS: usize = 4096;
const HELD_BYTES: usize = 8 << 20;

/// A report that is being written. Dropping it unfinished leaves no file.
pub struct Report {
    style: Style,
    heading: Heading,
    out: Destination,
    held: Vec<Line>,
    held_bytes: usize,
    /// There is one once the heading is written.
    table: Option<Table>,
    remarks: Remarks,
    /// JSON's `left`, which may be as long as `rows`.
    left: SpooledTempFile,
}

/// A table that is short enough to hold in memory, and has no remarks. JSON is no table.
pub fn table_bytes(style: Style, heading: &Heading, rows: &[Row]) -> io::Result<Vec<u8>> {
    let layout = style.format.layout().ok_or(io::ErrorKind::Unsupported)?;
    let lines: Vec<_> = rows.iter().map(|row| style.render(row).0).collect();
    let (mut table, mut out) = (Table::new(&lines, &Line::default(), layout), Vec::new());
    layout.begin(&mut out, heading)?;
    layout.header(&mut out, &table, heading)?;
    for line in &lines {
        let fields = table.arrange(line).unwrap_or_default();
        layout.row(&mut out, &table, &fields)?;
    }
    layout.footer(&mut out)?;
    Ok(out)
}

pub fn check_k_column_rows(rows: u64) -> Result<()> {
    match limits::K_COLUMN_ROWS {
        limit if rows > limit => Err(Error::limit(format!(
            "the table is past the limit of {limit} rows for --k-columns"
        ))
        .hint("leave that option out")),
        _ => Ok(()),
    }
}

impl Report {
    pub fn new(style: Style, heading: Heading, out: Destination) -> Self {
        let mut remarks = Remarks::default();
        remarks.assumptions = (heading.law.iter().flat_map(|law| law.assumptions())).collect();
        Self {
            style,
            heading,
            out,
            held: Vec::new(),
            held_bytes: 0,
            table: None,
            remarks,
            left: SpooledTempFile::new(HELD_BYTES),
        }
    }

    pub fn destination(&mut self) -> &mut Destination {
        &mut self.out
    }

    /// Whether rows are appearing on a terminal.
    pub fn is_showing(&self) -> bool {
        self.table.is_some() && self.out.is_terminal()
    }

    /// The status so far.
    pub fn status(&self) -> Status {
        self.remarks.status
    }

    /// Counts `status` towards that of the whole report.
    pub fn conclude(&mut self, status: Status) {
        self.remarks.status = self.remarks.status.max(status);
    }

    pub fn note(&mut self, note: String) {
        add_once(&mut self.remarks.notes, in_flags(&note));
    }

    pub fn note_on_row(&mut self, note: String) {
        add_from_row(&mut self.remarks.notes, in_flags(&note));
    }

    pub fn assume(&mut self, assumption: String) {
        add_from_row(&mut self.remarks.assumptions, assumption);
    }

    /// Records what is left, which makes the report undecided unless something is refuted.
    pub fn leave(&mut self, mut leftover: Leftover) -> Result<()> {
        leftover.reason = in_flags(&leftover.reason);
        if self.style.format == Format::Json {
            let is_first = self.remarks.left_count == 0;
            json::element(&mut self.left, is_first, &json::text(&leftover))
                .map_err(|error| self.out.error(error))?;
        }
        self.remarks.leave(leftover);
        Ok(())
    }

    pub fn row(&mut self, row: &Row) -> Result<()> {
        self.push(self.style.render(row))
    }

    /// Adds a row that was rendered in this report's style.
    pub fn push(&mut self, Rendered(line): Rendered) -> Result<()> {
        if self.table.is_some() {
            return self.write(&line).map_err(|error| self.out.error(error));
        }
        self.held_bytes += line.names.len() + line.text.len();
        self.held.push(line);
        if self.style.k_columns {
            check_k_column_rows(self.held.len() as u64)?;
        }
        if self.style.k_columns || (self.held.len() < HELD_ROWS && self.held_bytes < HELD_BYTES) {
            return Ok(());
        }
        self.release(true).map_err(|error| self.out.error(error))
    }

    /// Writes the heading and the rows that were held back.
    fn release(&mut self, more_may_come: bool) -> io::Result<()> {
        let mut lines = std::mem::take(&mut self.held);
        self.table = Some(Table::default());
        match self.style.format.layout() {
            None => json::begin(&mut self.out, &self.heading)?,
            Some(layout) => {
                if self.style.k_columns {
                    lines = pivot::by_k(&lines);
                }
                layout.begin(&mut self.out, &self.heading)?;
                if !lines.is_empty() {
                    let reserved = more_may_come.then(|| self.heading.reserved_row());
                    let reserved = self.style.render(&reserved.unwrap_or_default()).0;
                    let table = self.table.insert(Table::new(&lines, &reserved, layout));
                    layout.header(&mut self.out, table, &self.heading)?;
                }
            }
        }
        lines.iter().try_for_each(|line| self.write(line))
    }

    fn write(&mut self, line: &Line) -> io::Result<()> {
        let is_first = !std::mem::replace(&mut self.remarks.has_rows, true);
        let Some(layout) = self.style.format.layout() else {
            return json::element(&mut self.out, is_first, &line.text);
        };
        let table = self.table.get_or_insert_default();
        let fields = table.arrange(line).ok_or_else(|| {
            io::Error::other("a row has a column that the header lacks, which is a bug in kjump")
        })?;
        layout.row(&mut self.out, table, &fields)
    }

    fn end(&mut self) -> io::Result<()> {
        if self.table.is_none() {
            self.release(false)?;
        }
        let Some(layout) = self.style.format.layout() else {
            return json::end(&mut self.out, &self.remarks, &mut self.left);
        };
        if self.remarks.has_rows {
            layout.footer(&mut self.out)?;
        }
        layout.end(&mut self.out, &self.remarks)
    }

    /// Completes the output. Notes go to standard error, and so do caveats that are not in sight.
    pub fn finish(mut self) -> Result<Status> {
        let format = self.style.format;
        let mut messages = match self.out.is_file() || matches!(format, Format::Csv | Format::Latex)
        {
            true => self.remarks.caveats(),
            false => Vec::new(),
        };
        messages.extend(self.remarks.note_lines());
        if format == Format::Text && !self.out.is_file() {
            self.remarks.notes.clear(); // a terminal would show them twice
        }
        self.end().map_err(|error| self.out.error(error))?;
        let is_closed = self.out.is_closed();
        self.out.finish()?;
        if !is_closed {
            messages.iter().for_each(tell);
        }
        Ok(self.remarks.status)
    }
}
