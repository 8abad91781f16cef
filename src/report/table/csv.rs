//! CSV as in RFC 4180, with nothing but the table.

use std::borrow::Cow;
use std::io::{self, Write};

use super::heading::Heading;
use super::layout::{Layout, Table};
use super::line::{Field, Line, Name, VALUE, is_decimal, printable};
use super::remarks::Remarks;
use crate::language::Number;

pub struct Csv;

impl Layout for Csv {
    /// An apostrophe keeps a spreadsheet from running text as a formula.
    fn escape<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let mut text = printable(text);
        if text.trim_start().starts_with(['=', '+', '-', '@']) && !is_decimal(&text) {
            text = format!("'{text}").into();
        }
        match text.contains([',', ';', '"']) {
            true => format!("\"{}\"", text.replace('"', "\"\"")).into(),
            false => text,
        }
    }

    /// A value that was not reached is empty, so that the column stays numeric.
    fn number(&self, line: &mut Line, name: Name, number: &Number, bounds: bool) {
        match number.has_value() {
            true => line.push(name, true, number),
            false => line.push(name, true, ""),
        }
        if bounds {
            for (suffix, bound) in ["_lo", "_hi"].into_iter().zip(number.shown_bounds()) {
                let key = &[name.key, suffix].concat();
                line.push(Name { key, ..name }, true, bound);
            }
        }
    }

    fn valued(&self, line: &mut Line, name: Name, text: &str, value: &Number) {
        line.push(name, false, self.formula(text));
        let key = &format!("{}{VALUE}", name.key);
        self.number(line, Name { key, ..name }, value, false);
    }

    fn has_widths(&self) -> bool {
        false
    }

    fn begin(&self, _: &mut dyn Write, _: &Heading) -> io::Result<()> {
        Ok(())
    }

    fn header(&self, out: &mut dyn Write, table: &Table, _: &Heading) -> io::Result<()> {
        let labels: Vec<_> = table.columns.iter().map(|c| c.label(self)).collect();
        writeln!(out, "{}", labels.join(","))
    }

    fn row(&self, out: &mut dyn Write, table: &Table, fields: &[Field]) -> io::Result<()> {
        let all = || table.columns.iter().zip(fields);
        let mut text = String::with_capacity(128);
        for (n, (column, mut field)) in all().enumerate() {
            // A decimal is its own value.
            if field.text.is_empty() && column.name().key.ends_with(VALUE) {
                let own = all().find(|(other, exact)| exact.is_number && column.is_value_of(other));
                field = own.map_or(field, |own| own.1);
            }
            if n > 0 {
                text.push(',');
            }
            text.push_str(field.text);
        }
        text.push('\n');
        out.write_all(text.as_bytes())
    }

    fn end(&self, _: &mut dyn Write, _: &Remarks) -> io::Result<()> {
        Ok(())
    }
}
