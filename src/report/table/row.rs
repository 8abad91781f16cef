//! Rows and their cells.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::line::Name;
use crate::api::{Leftover, Status};
use crate::kernel::Play;
use crate::language::{Number, StoredNumber};
use crate::search::simulate::Estimate;

pub type Key = Cow<'static, str>;

/// Named cells, in order.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Row {
    pub cells: Vec<(Key, Cell)>,
    pub(super) audience: Audience,
}

/// The formats that show a row. A command may give the same answer in two shapes.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub enum Audience {
    #[default]
    All,
    Json,
    /// All but JSON.
    Tables,
    /// JSON and CSV.
    Programs,
    /// All but those two.
    Readers,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Cell {
    /// Not known.
    Null,
    Bool(bool),
    Integer(u64),
    Play(Play),
    Text(String),
    /// The exact text of an expression, such as `0.5` or `c_2/2`.
    Exact(String),
    /// The same, with its value.
    Valued(String, #[serde(with = "StoredNumber")] Number),
    /// The exact text of a formula, and its text for SymPy.
    Formula(String, String),
    Number(#[serde(with = "StoredNumber")] Number),
    Estimate(Estimate),
    List(Vec<Cell>),
    Group(Row),
}

impl Cell {
    /// A specimen of a number, for a reserved column. It may take more columns than a null.
    pub fn any_number() -> Self {
        Self::Number(Number::unknown(1))
    }

    fn numbers_mut(&mut self) -> Vec<&mut Number> {
        match self {
            Self::Number(number) => vec![number],
            Self::List(cells) => cells.iter_mut().flat_map(Self::numbers_mut).collect(),
            Self::Group(row) => row.numbers_mut(),
            _ => Vec::new(),
        }
    }

    /// Visits this cell, or those within it if it is a group or a list.
    pub(super) fn leaves(&self, name: Name, visit: &mut dyn FnMut(Name, &Self)) {
        let mut inner = |key: &str, cell: &Self| match name.group {
            "" => cell.leaves(Name::new(name.key, key), visit),
            _ => cell.leaves(Name::new(&name.title(false), key), visit),
        };
        match self {
            Self::Group(row) => row.cells.iter().for_each(|(key, cell)| inner(key, cell)),
            Self::List(cells) => (0..).zip(cells).for_each(|(n, c)| inner(&n.to_string(), c)),
            _ => visit(name, self),
        }
    }
}

impl Estimate {
    /// The keys of its two columns.
    pub(super) const KEYS: [&str; 2] = ["estimate", "stderr"];
}

impl Row {
    pub fn new() -> Self {
        Self {
            cells: Vec::with_capacity(6),
            audience: Audience::All,
        }
    }

    pub fn only_for(self, audience: Audience) -> Self {
        Self { audience, ..self }
    }

    pub fn with(mut self, key: impl Into<Key>, cell: impl Into<Cell>) -> Self {
        self.push(key, cell);
        self
    }

    pub fn push(&mut self, key: impl Into<Key>, cell: impl Into<Cell>) {
        self.cells.push((key.into(), cell.into()));
    }

    pub(super) fn numbers_mut(&mut self) -> Vec<&mut Number> {
        self.cells
            .iter_mut()
            .flat_map(|(_, cell)| cell.numbers_mut())
            .collect()
    }

    /// Visits the cell of each column of a flat table.
    pub(super) fn leaves(&self, visit: &mut dyn FnMut(Name, &Cell)) {
        (self.cells.iter()).for_each(|(key, cell)| cell.leaves(Name::new("", key), visit));
    }
}

impl<K: Into<Key>, C: Into<Cell>> FromIterator<(K, C)> for Row {
    fn from_iter<I: IntoIterator<Item = (K, C)>>(cells: I) -> Self {
        let convert = |(key, cell): (K, C)| (key.into(), cell.into());
        Self {
            cells: cells.into_iter().map(convert).collect(),
            audience: Audience::All,
        }
    }
}

/// An entry of JSON's `left`.
impl From<&Leftover> for Row {
    fn from(Leftover { place, reason }: &Leftover) -> Self {
        let side = |(name, ends): &(String, [String; 2])| (name.clone(), ends.to_vec());
        let row = Self::new().with("k", place.k).with("game", place.play);
        row.with("box", Self::from_iter(place.region.iter().map(side)))
            .with("reason", reason.as_str())
    }
}

macro_rules! cell_from {
    ($($value:ident: $source:ty => $cell:expr,)*) => {$(
        impl From<$source> for Cell {
            fn from($value: $source) -> Self {
                $cell
            }
        }
    )*};
}

cell_from! {
    value: bool => Self::Bool(value),
    value: u64 => Self::Integer(value),
    value: usize => Self::Integer(value as u64),
    value: Play => Self::Play(value),
    value: String => Self::Text(value),
    value: &str => Self::Text(value.into()),
    value: Status => value.name().into(),
    value: Number => Self::Number(value),
    value: Estimate => Self::Estimate(value),
    value: Row => Self::Group(value),
}

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, T::into)
    }
}

impl<T: Into<Cell>> From<Vec<T>> for Cell {
    fn from(values: Vec<T>) -> Self {
        Self::List(values.into_iter().map(T::into).collect())
    }
}
