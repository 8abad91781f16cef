//! Streams a report to its destination.

use std::io::{self, Seek};

use tempfile::SpooledTempFile;

use super::destination::Destination;
use super::flags::in_flags;
use super::heading::Heading;
use super::json::{self, Json};
use super::layout::Table;
use super::line::Line;
use super::pivot;
use super::remarks::{LISTED_REGIONS, Remarks, tell};
use super::row::Row;
use super::style::{Format, Rendered, Style};
use crate::api::Status;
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
    pub remarks: Remarks,
    /// JSON's `left`, which may be as long as `rows`.
    left: SpooledTempFile,
    /// How many of the regions in the remarks it has seen.
    spooled: usize,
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
        Self {
            remarks: Remarks::new(&heading),
            style,
            heading,
            out,
            held: Vec::new(),
            held_bytes: 0,
            table: None,
            spooled: 0,
            left: SpooledTempFile::new(HELD_BYTES),
        }
    }

    pub fn heading(&self) -> &Heading {
        &self.heading
    }

    pub fn destination(&mut self) -> &mut Destination {
        &mut self.out
    }

    /// Whether rows are appearing on a terminal.
    pub fn is_showing(&self) -> bool {
        self.table.is_some() && self.out.is_terminal()
    }

    /// Takes the new regions that are left, so that the remarks need keep only the first.
    fn spool(&mut self) -> io::Result<()> {
        for (n, leftover) in self.remarks.left.iter_mut().enumerate().skip(self.spooled) {
            leftover.reason = in_flags(&leftover.reason);
            if self.style.format == Format::Json {
                let text = json::text(&Json(&Row::from(&*leftover)));
                json::element(&mut self.left, n == 0, &text)?;
            }
        }
        self.remarks.left.truncate(LISTED_REGIONS);
        self.spooled = self.remarks.left.len();
        Ok(())
    }

    pub fn rows(&mut self, rows: &[Row]) -> Result<()> {
        self.push(self.style.render(rows))
    }

    /// Adds rows that were rendered in this report's style.
    pub fn push(&mut self, Rendered(lines): Rendered) -> Result<()> {
        self.spool().map_err(|error| self.out.error(error))?;
        lines.into_iter().try_for_each(|line| self.hold(line))
    }

    fn hold(&mut self, line: Line) -> Result<()> {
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
                    let reserved = if more_may_come {
                        self.reserved()
                    } else {
                        Line::default()
                    };
                    let table =
                        self.table
                            .insert(Table::new(&lines, &reserved, &self.heading, layout));
                    layout.header(&mut self.out, table, &self.heading)?;
                }
            }
        }
        lines.iter().try_for_each(|line| self.write(line))
    }

    /// A line with all the columns that the heading reserves.
    fn reserved(&self) -> Line {
        let specimens = self.heading.reserved.iter().map(|specimen| specimen());
        let shown = specimens.filter(|row| self.style.format.shows(row));
        let row = Row::from_iter(shown.flat_map(|row| row.cells));
        self.style.render(&[row]).0.pop().unwrap_or_default()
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
            self.left.rewind()?;
            return json::end(&mut self.out, &self.remarks, &mut self.left);
        };
        if let Some(table) = self.table.as_ref().filter(|_| self.remarks.has_rows) {
            layout.footer(&mut self.out, table, &self.heading)?;
        }
        layout.end(&mut self.out, &self.remarks)
    }

    /// Completes the output. Notes go to standard error, and so do caveats that are not in sight.
    pub fn finish(mut self) -> Result<Status> {
        self.spool().map_err(|error| self.out.error(error))?;
        self.remarks
            .notes
            .iter_mut()
            .for_each(|note| *note = in_flags(note));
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
