//! Flat tables: their columns, and what each format must say about them.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::heading::Heading;
use super::line::{Field, Line, Name, VALUE};
use super::remarks::Remarks;
use crate::kernel::Play;
use crate::language::Number;
use crate::language::latex::Tex;

/// A format that shows a flat table. The defaults suit plain text.
pub trait Layout: Sync {
    /// Keeps users' text from being read as markup.
    fn escape<'a>(&self, text: &'a str) -> Cow<'a, str>;

    fn formula<'a>(&self, text: &'a str) -> Cow<'a, str> {
        self.escape(text)
    }

    fn decimal<'a>(&self, text: &'a str) -> Cow<'a, str> {
        text.into()
    }

    fn play(&self, play: Play) -> &'static str {
        match play {
            Play::Normal => "normal",
            Play::Misere => "misere",
        }
    }

    fn number(&self, line: &mut Line, name: Name, number: &Number, bounds: bool) {
        match bounds && number.is_known() && !number.is_zero() {
            true => line.push(
                name,
                true,
                format_args!("[{}]", number.shown_bounds().join(", ")),
            ),
            false => line.push(name, true, number),
        }
    }

    /// The exact text of a variable that is no decimal.
    fn valued(&self, line: &mut Line, name: Name, text: &str, _value: &Number) {
        line.push(name, false, self.formula(text));
    }

    /// Whether the widths of the columns matter.
    fn has_widths(&self) -> bool {
        true
    }

    /// By default, the columns that a field takes on a terminal.
    fn width(&self, field: Field) -> usize {
        width(field.text)
    }

    fn begin(&self, out: &mut dyn Write, heading: &Heading) -> io::Result<()>;
    fn header(&self, out: &mut dyn Write, table: &Table, heading: &Heading) -> io::Result<()>;
    fn row(&self, out: &mut dyn Write, table: &Table, fields: &[Field]) -> io::Result<()>;

    fn footer(&self, _out: &mut dyn Write, _: &Table, _: &Heading) -> io::Result<()> {
        Ok(())
    }

    fn end(&self, out: &mut dyn Write, remarks: &Remarks) -> io::Result<()>;
}

pub struct Column {
    code: String,
    /// Unescaped, and without the k.
    pub title: String,
    /// What the user has put in place of that title.
    pub own_title: Option<Tex>,
    /// The mathematics that LaTeX puts there otherwise.
    pub symbol: Option<String>,
    pub has_numbers: bool,
    /// The greatest widths of a number before its decimal point, and from there on.
    pub number_widths: (usize, usize),
    /// The greatest width of anything, the title included.
    pub width: usize,
}

/// The columns of some lines.
#[derive(Default)]
pub struct Table {
    pub columns: Vec<Column>,
    /// The names of the latest line, which the next usually shares, and the column of each.
    names: String,
    places: Vec<Option<usize>>,
}

/// The columns that printable text takes on a terminal.
fn width(text: &str) -> usize {
    match text.is_ascii() {
        true => text.len(),
        false => text.width(),
    }
}

/// A number before its decimal point, and from there on.
pub fn split_at_point(number: &str) -> (&str, &str) {
    number.split_at(number.find(['.', 'e', '\\']).unwrap_or(number.len()))
}

impl Column {
    pub fn name(&self) -> Name<'_> {
        Name::decode(&self.code)
    }

    /// Whether it has the values of the variable in `other`.
    pub fn is_value_of(&self, other: &Self) -> bool {
        let (own, other) = (self.name(), other.name());
        own.group == other.group && own.key.strip_suffix(VALUE) == Some(other.key)
    }

    /// The title with the k, escaped.
    pub fn label(&self, layout: &dyn Layout) -> String {
        let title = match (&self.own_title, self.name().k) {
            (Some(own), "") => own.typed_for_k("k"),
            (Some(own), k) if own.names_k() => own.typed_for_k(k),
            (Some(own), k) => format!("{} (k={k})", own.typed_for_k(k)),
            (None, "") => self.title.clone(),
            (None, k) => format!("{} (k={k})", self.title),
        };
        layout.escape(&title).into()
    }

    fn fit(&mut self, field: Field, layout: &dyn Layout) {
        if field.is_number {
            let (whole, rest) = split_at_point(field.text);
            let (before, after) = self.number_widths;
            self.number_widths = (before.max(width(whole)), after.max(width(rest)));
            self.has_numbers = true;
        }
        let (before, after) = self.number_widths;
        self.width = self.width.max(before + after).max(layout.width(field));
    }

    /// `field` at the width of the column, if it fits.
    pub fn pad(&self, field: Field, out: &mut String) {
        let indent = match field.is_number {
            true => (self.number_widths.0).saturating_sub(width(split_at_point(field.text).0)),
            false => 0,
        };
        let spaces = |n| std::iter::repeat_n(' ', n);
        out.extend(spaces(indent));
        out.push_str(field.text);
        out.extend(spaces(
            self.width.saturating_sub(indent + width(field.text)),
        ));
    }
}

/// The codes of all the columns of `lines`, in an order that agrees with each line's, and then the
/// others of `reserved`. Within a group, those keep their order too.
fn all_codes<'a>(lines: &'a [Line], reserved: &'a Line) -> Vec<&'a str> {
    let (mut all, mut known, mut kinds) = (Vec::new(), HashSet::new(), HashSet::new());
    for line in lines.iter().filter(|line| kinds.insert(&line.names)) {
        let mut old = std::mem::take(&mut all).into_iter();
        for code in line.codes() {
            if known.insert(code) {
                all.push(code);
                continue;
            }
            for other in old.by_ref() {
                all.push(other);
                if other == code {
                    break;
                }
            }
        }
        all.extend(old);
    }
    let mut waiting = Vec::new();
    for code in reserved.codes() {
        let group = Name::decode(code).group;
        let is_before = |other: &&str| !group.is_empty() && Name::decode(other).group == group;
        if known.insert(code) {
            waiting.push(code);
        } else if let Some(first) = waiting.iter().position(is_before) {
            let place = all.iter().position(|own| *own == code).unwrap_or(all.len());
            all.splice(place..place, waiting.drain(first..));
        }
    }
    all.extend(waiting);
    // A null in place of a group needs no column of its own.
    let groups: HashSet<_> = all.iter().map(|code| Name::decode(code).group).collect();
    all.retain(|code| {
        let name = Name::decode(code);
        !name.group.is_empty() || !groups.contains(name.key)
    });
    all.sort_by_key(|code| code.contains(VALUE));
    all
}

impl Table {
    /// A table wide enough for `lines`, which also has the columns of `reserved`.
    pub fn new(lines: &[Line], reserved: &Line, heading: &Heading, layout: &dyn Layout) -> Self {
        let (mut table, codes) = (Self::default(), all_codes(lines, reserved));
        // The command's own keys keep their titles, and a variable of the same name gives way.
        let own = codes.iter().map(|code| Name::decode(code));
        let own = own.filter(|name| name.title(false) == name.title(true));
        let mut titles: HashSet<_> = own.map(|name| (name.title(false), name.k)).collect();
        for code in codes {
            let name = Name::decode(code);
            let is_taken = !titles.insert((name.title(false), name.k));
            let mut column = Column {
                code: code.into(),
                title: name.title(is_taken),
                own_title: heading
                    .labels
                    .of(name.key)
                    .filter(|_| name.group == "values")
                    .cloned(),
                symbol: heading.symbols.get(&name.title(false)).cloned(),
                has_numbers: false,
                number_widths: (0, 0),
                width: 0,
            };
            column.width = column.label(layout).width().max(1);
            table.columns.push(column);
        }
        for line in lines.iter().filter(|_| layout.has_widths()) {
            let fields = table.arrange(line).unwrap_or_default();
            (table.columns.iter_mut().zip(fields))
                .for_each(|(column, field)| column.fit(field, layout));
        }
        table
    }

    /// The column of each field of `line`, if it has one.
    pub fn places(&mut self, line: &Line) -> &[Option<usize>] {
        if self.names != line.names {
            let codes = self.columns.iter().map(|column| column.code.as_str());
            let index: HashMap<_, _> = codes.zip(0..).collect();
            self.places = line.codes().map(|code| index.get(code).copied()).collect();
            self.names.clone_from(&line.names);
        }
        &self.places
    }

    /// The field of `line` in each column, unless it has something that no column is for.
    pub fn arrange<'a>(&mut self, line: &'a Line) -> Option<Vec<Field<'a>>> {
        let mut fields = vec![Field::default(); self.columns.len()];
        for (place, field) in self.places(line).iter().zip(line.fields()) {
            match place {
                Some(place) => fields[*place] = field,
                None if field.text.is_empty() => {}
                None => return None,
            }
        }
        Some(fields)
    }

    /// The fields, padded to their columns, with `gap` between them.
    pub fn padded<'a>(&self, fields: impl IntoIterator<Item = Field<'a>>, gap: &str) -> String {
        let mut text = String::with_capacity(128);
        for (n, (column, field)) in self.columns.iter().zip(fields).enumerate() {
            text.push_str(if n > 0 { gap } else { "" });
            column.pad(field, &mut text);
        }
        text
    }

    /// The labels, padded like the fields.
    pub fn padded_labels(&self, layout: &dyn Layout, gap: &str) -> String {
        let labels: Vec<_> = self.columns.iter().map(|c| c.label(layout)).collect();
        let is_number = false;
        self.padded(labels.iter().map(|text| Field { text, is_number }), gap)
    }
}
