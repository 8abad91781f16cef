//! JSON, one row a line. The status follows the rows, since they stream out before it is known.

use std::io::{self, Read, Write};

use serde::ser::{Serialize, Serializer};

use super::heading::Heading;
use super::remarks::Remarks;
use super::row::{Cell, Row};

/// A row or a cell as users get it, and not as it is stored.
pub struct Json<'a, T>(pub &'a T);

pub fn text(value: &impl Serialize) -> String {
    // Only a key that is no string, or a writer's failure, could be an error.
    serde_json::to_string(value).unwrap_or_default()
}

impl Serialize for Json<'_, Row> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.cells.iter().map(|(key, cell)| (key, Json(cell))))
    }
}

impl Serialize for Json<'_, Cell> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Cell::Number(number) if number.is_known() => serializer.collect_map([
                ("value", number.value()),
                ("lo", Some(number.lo())),
                ("hi", Some(number.hi())),
            ]),
            Cell::Null | Cell::Number(_) => serializer.serialize_none(),
            Cell::Bool(value) => value.serialize(serializer),
            Cell::Integer(value) => value.serialize(serializer),
            Cell::Play(play) => play.serialize(serializer),
            Cell::Text(text)
            | Cell::Exact(text)
            | Cell::Valued(text, _)
            | Cell::Formula(text, _) => text.serialize(serializer),
            Cell::Estimate(estimate) => estimate.serialize(serializer),
            Cell::List(cells) => serializer.collect_seq(cells.iter().map(Json)),
            Cell::Group(row) => Json(row).serialize(serializer),
        }
    }
}

pub fn begin(out: &mut dyn Write, heading: &Heading) -> io::Result<()> {
    writeln!(out, "{{\n  \"kjump\": \"{}\",", env!("CARGO_PKG_VERSION"))?;
    writeln!(out, "  \"command\": {},", text(&heading.command))?;
    write!(out, "  \"law\": {},\n  \"rows\": [", text(&heading.law()))
}

/// Writes an element of a list.
pub fn element(out: &mut dyn Write, is_first: bool, text: &str) -> io::Result<()> {
    write!(out, "{}\n    {text}", if is_first { "" } else { "," })
}

/// `left` holds the elements of that list.
pub fn end(out: &mut dyn Write, remarks: &Remarks, left: &mut dyn Read) -> io::Result<()> {
    let close = |is_empty| if is_empty { "]," } else { "\n  ]," };
    writeln!(out, "{}", close(!remarks.has_rows))?;
    write!(
        out,
        "  \"status\": \"{}\",\n  \"left\": [",
        remarks.status.name()
    )?;
    let size = io::copy(left, out)?;
    writeln!(out, "{}", close(size == 0))?;
    writeln!(out, "  \"assumptions\": {},", text(&remarks.assumptions))?;
    writeln!(out, "  \"notes\": {}\n}}", text(&remarks.notes))
}
