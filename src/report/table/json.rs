//! JSON, one row a line. The status follows the rows, since they stream out before it is known.

use std::io::{self, Seek, Write};

use serde::ser::{Serialize, SerializeMap, Serializer};
use tempfile::SpooledTempFile;

use super::remarks::{Heading, Remarks};
use super::row::{Cell, Row};
use crate::api::Leftover;
use crate::search::simulate::Estimate;

pub fn text(value: &impl Serialize) -> String {
    // Only a key that is no string, or a writer's failure, could be an error.
    serde_json::to_string(value).unwrap_or_default()
}

impl Serialize for Row {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, cell)| (key, cell)))
    }
}

impl Serialize for Cell {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Number(number) if number.is_known() => serializer.collect_map([
                ("value", number.value()),
                ("lo", Some(number.lo())),
                ("hi", Some(number.hi())),
            ]),
            Self::Null | Self::Number(_) => serializer.serialize_none(),
            Self::Bool(value) => value.serialize(serializer),
            Self::Integer(value) => value.serialize(serializer),
            Self::Play(play) => play.serialize(serializer),
            Self::Text(text) | Self::Exact(text) => text.serialize(serializer),
            Self::Estimate(Estimate { estimate, stderr }) => {
                serializer.collect_map([("estimate", estimate), ("stderr", stderr)])
            }
            Self::List(cells) => cells.serialize(serializer),
            Self::Group(row) => row.serialize(serializer),
        }
    }
}

impl Serialize for Leftover {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let side = |(name, ends): &(String, [String; 2])| (name.clone(), ends.to_vec());
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("k", &self.place.k)?;
        map.serialize_entry("game", &self.place.play)?;
        map.serialize_entry("box", &self.place.region.iter().map(side).collect::<Row>())?;
        map.serialize_entry("reason", &self.reason)?;
        map.end()
    }
}

pub fn begin(out: &mut dyn Write, heading: &Heading) -> io::Result<()> {
    let law = heading.law.as_ref().map(ToString::to_string);
    writeln!(out, "{{\n  \"kjump\": \"{}\",", env!("CARGO_PKG_VERSION"))?;
    writeln!(out, "  \"command\": {},", text(&heading.command))?;
    write!(out, "  \"law\": {},\n  \"rows\": [", text(&law))
}

/// Writes an element of a list.
pub fn element(out: &mut dyn Write, is_first: bool, text: &str) -> io::Result<()> {
    write!(out, "{}\n    {text}", if is_first { "" } else { "," })
}

/// `left` holds the elements of that list.
pub fn end(out: &mut dyn Write, remarks: &Remarks, left: &mut SpooledTempFile) -> io::Result<()> {
    let close = |is_empty| if is_empty { "]," } else { "\n  ]," };
    writeln!(out, "{}", close(!remarks.has_rows))?;
    write!(
        out,
        "  \"status\": \"{}\",\n  \"left\": [",
        remarks.status.name()
    )?;
    left.rewind()?;
    let size = io::copy(left, out)?;
    writeln!(out, "{}", close(size == 0))?;
    writeln!(out, "  \"assumptions\": {},", text(&remarks.assumptions))?;
    writeln!(out, "  \"notes\": {}\n}}", text(&remarks.notes))
}
