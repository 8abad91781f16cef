//! A row as a flat list of texts, with few allocations.

use std::borrow::Cow;
use std::fmt::{Display, Write};

use smallvec::SmallVec;

/// Ends a column's name in [`Line::names`].
const END: char = '\u{1f}';
/// Separates the parts of a name.
const PART: char = '\u{1e}';

/// Ends the key of the column that has the value of a variable whose text is no decimal.
pub const VALUE: char = '\u{1d}';

/// What tells one column from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Name<'a> {
    /// The key of the group or list that holds the cell, if any.
    pub group: &'a str,
    pub key: &'a str,
    /// The k of the column, if each k has its own.
    pub k: &'a str,
}

/// A cell's text, already escaped for its format.
#[derive(Clone, Copy, Debug, Default)]
pub struct Field<'a> {
    pub text: &'a str,
    /// Numbers are aligned on their decimal points.
    pub is_number: bool,
}

#[derive(Default)]
pub struct Line {
    /// All the names in one text, so that one comparison tells if two lines have the same columns.
    pub names: String,
    pub text: String,
    ends: SmallVec<[(usize, bool); 8]>,
}

impl<'a> Name<'a> {
    pub fn new(group: &'a str, key: &'a str) -> Self {
        Self { group, key, k: "" }
    }

    pub fn decode(code: &'a str) -> Self {
        let mut parts = code.split(PART);
        let [group, key, k] = std::array::from_fn(|_| parts.next().unwrap_or_default());
        Self { group, key, k }
    }

    /// `group_key`. The groups that hold variables and expressions go without saying.
    pub fn title(&self, in_full: bool) -> String {
        let key = self.key.replace(VALUE, "_value");
        match self.group {
            "" => key,
            "vars" | "values" | "at" if !in_full => key,
            group => format!("{group}_{key}"),
        }
    }
}

impl Line {
    /// A line without fields.
    pub fn whole(text: String) -> Self {
        let (names, ends) = Default::default();
        Self { names, text, ends }
    }

    /// An empty line with room for a usual row.
    pub fn with_room() -> Self {
        Self {
            names: String::with_capacity(96),
            ..Self::whole(String::with_capacity(128))
        }
    }

    pub fn push(&mut self, name: Name, is_number: bool, text: impl Display) {
        for (part, end) in [(name.group, PART), (name.key, PART), (name.k, END)] {
            self.names.push_str(part);
            self.names.push(end);
        }
        // Writing to a `String` cannot fail.
        let _ = write!(self.text, "{text}");
        self.ends.push((self.text.len(), is_number));
    }

    /// The name of each field, for [`Name::decode`].
    pub fn codes(&self) -> impl Iterator<Item = &str> {
        self.names.split_terminator(END)
    }

    pub fn fields(&self) -> impl Iterator<Item = Field<'_>> {
        self.ends.iter().scan(0, |start, &(end, is_number)| {
            let text = &self.text[std::mem::replace(start, end)..end];
            Some(Field { text, is_number })
        })
    }
}

/// Whether `text` is a plain number such as `-2.5` or `1e-9`.
pub fn is_decimal(text: &str) -> bool {
    fn past_digits(text: &str) -> Option<&str> {
        let count = text.bytes().take_while(u8::is_ascii_digit).count();
        (count > 0).then(|| &text[count..])
    }
    let past_integer = |text| past_digits(str::strip_prefix(text, '-').unwrap_or(text));
    let rest = past_integer(text)
        .and_then(|rest| rest.strip_prefix('.').map_or(Some(rest), past_digits))
        .and_then(|rest| rest.strip_prefix('e').map_or(Some(rest), past_integer));
    rest == Some("")
}

/// Text on one line, without the characters that would steer a terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    match text.contains(char::is_control) {
        true => text.replace(char::is_control, " ").into(),
        false => text.into(),
    }
}
