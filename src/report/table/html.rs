//! HTML, for a notebook.

use std::borrow::Cow;
use std::io::{self, Write};

use super::heading::Heading;
use super::layout::{Layout, Table};
use super::line::{Field, printable};
use super::remarks::Remarks;

pub struct Html;

fn write_row<T: AsRef<str>>(
    out: &mut dyn Write,
    tag: &str,
    texts: impl Iterator<Item = T>,
) -> io::Result<()> {
    let cell = |text: T| {
        format!(
            "<{tag} style=\"text-align: left\">{}</{tag}>",
            text.as_ref()
        )
    };
    writeln!(out, "<tr>{}</tr>", String::from_iter(texts.map(cell)))
}

impl Layout for Html {
    fn escape<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let text = printable(text).replace('&', "&amp;");
        text.replace('<', "&lt;").replace('>', "&gt;").into()
    }

    /// The classes keep MathJax from reading users' text as mathematics.
    fn begin(&self, out: &mut dyn Write, heading: &Heading) -> io::Result<()> {
        writeln!(out, "<div class=\"tex2jax_ignore mathjax_ignore\">")?;
        let mut facts = heading.facts.iter();
        facts.try_for_each(|(name, fact)| writeln!(out, "<div>{name}: {}</div>", self.escape(fact)))
    }

    fn header(&self, out: &mut dyn Write, table: &Table, _: &Heading) -> io::Result<()> {
        writeln!(out, "<table>\n<thead>")?;
        write_row(
            out,
            "th",
            table.columns.iter().map(|column| column.label(self)),
        )?;
        writeln!(out, "</thead>\n<tbody>")
    }

    fn row(&self, out: &mut dyn Write, _: &Table, fields: &[Field]) -> io::Result<()> {
        write_row(out, "td", fields.iter().map(|field| field.text))
    }

    fn footer(&self, out: &mut dyn Write, _: &Table, _: &Heading) -> io::Result<()> {
        writeln!(out, "</tbody>\n</table>")
    }

    fn end(&self, out: &mut dyn Write, remarks: &Remarks) -> io::Result<()> {
        for line in remarks.lines() {
            writeln!(out, "<div>{}</div>", self.escape(&line))?;
        }
        writeln!(out, "</div>")
    }
}
