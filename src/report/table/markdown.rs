//! Markdown, with GitHub's tables.

use std::borrow::Cow;
use std::io::{self, Write};

use super::heading::Heading;
use super::layout::{Layout, Table};
use super::line::{Field, printable};
use super::remarks::Remarks;

pub struct Markdown;

impl Layout for Markdown {
    fn escape<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let chars: Vec<char> = printable(text).chars().collect();
        let is_word = |n: usize| chars.get(n).is_some_and(|c| c.is_alphanumeric());
        let mut escaped = String::with_capacity(text.len());
        for (n, &c) in chars.iter().enumerate() {
            // An underscore inside a word, as in `nl_2`, is no markup.
            let is_inside = c == '_' && n > 0 && is_word(n - 1) && is_word(n + 1);
            if r"\`*_[]<>|&~$".contains(c) && !is_inside {
                escaped.push('\\');
            }
            escaped.push(c);
        }
        escaped.into()
    }

    fn begin(&self, out: &mut dyn Write, heading: &Heading) -> io::Result<()> {
        for (name, fact) in &heading.facts {
            writeln!(out, "- {name}: {}", self.escape(fact))?;
        }
        Ok(())
    }

    fn header(&self, out: &mut dyn Write, table: &Table, heading: &Heading) -> io::Result<()> {
        if heading.law().is_some() {
            writeln!(out)?;
        }
        writeln!(out, "| {} |", table.padded_labels(self, " | "))?;
        for column in &table.columns {
            write!(out, "|:{}", "-".repeat(column.width + 1))?;
        }
        writeln!(out, "|")
    }

    fn row(&self, out: &mut dyn Write, table: &Table, fields: &[Field]) -> io::Result<()> {
        writeln!(out, "| {} |", table.padded(fields.iter().copied(), " | "))
    }

    fn end(&self, out: &mut dyn Write, remarks: &Remarks) -> io::Result<()> {
        let lines = remarks.lines();
        (lines.iter()).try_for_each(|line| writeln!(out, "\n{}", self.escape(line)))
    }
}
