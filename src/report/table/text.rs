//! Plain text, for a terminal.

use std::borrow::Cow;
use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::heading::Heading;
use super::layout::{Layout, Table};
use super::line::{Field, printable};
use super::remarks::Remarks;

const GAP: &str = "  ";
/// Past this width of a number, rows are laid out as `name = value` lines.
const LONG_NUMBER: usize = 64;

pub struct Text;

/// A distribution, with a column for each round, is too wide as well.
fn is_too_wide(table: &Table) -> bool {
    table.columns.iter().any(|column| {
        let (before, after) = column.number_widths;
        before + after > LONG_NUMBER || column.name().group == "distribution"
    })
}

impl Layout for Text {
    fn escape<'a>(&self, text: &'a str) -> Cow<'a, str> {
        printable(text)
    }

    fn begin(&self, out: &mut dyn Write, heading: &Heading) -> io::Result<()> {
        for (name, fact) in &heading.facts {
            writeln!(out, "{name}: {fact}")?;
        }
        if heading.facts.is_empty() {
            Ok(())
        } else {
            writeln!(out)
        }
    }

    fn header(&self, out: &mut dyn Write, table: &Table, _: &Heading) -> io::Result<()> {
        match is_too_wide(table) {
            true => Ok(()),
            false => writeln!(out, "{}", table.padded_labels(self, GAP).trim_end()),
        }
    }

    fn row(&self, out: &mut dyn Write, table: &Table, fields: &[Field]) -> io::Result<()> {
        if !is_too_wide(table) {
            let shown = fields.iter().map(|&field| match field.text {
                "" => Field { text: "-", ..field },
                _ => field,
            });
            return writeln!(out, "{}", table.padded(shown, GAP).trim_end());
        }
        let labels: Vec<_> = table.columns.iter().map(|c| c.label(self)).collect();
        let width = labels.iter().map(|label| label.width()).max().unwrap_or(0);
        for (label, field) in labels.iter().zip(fields) {
            if !field.text.is_empty() {
                let padding = " ".repeat(width - label.width());
                writeln!(out, "{label}{padding} = {}", field.text)?;
            }
        }
        writeln!(out)
    }

    fn end(&self, out: &mut dyn Write, remarks: &Remarks) -> io::Result<()> {
        let lines = remarks.lines();
        if !lines.is_empty() && remarks.has_rows {
            writeln!(out)?;
        }
        lines.iter().try_for_each(|line| writeln!(out, "{line}"))
    }
}
