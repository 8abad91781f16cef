//! Rows and their cells.

use std::borrow::Cow;

use crate::api::Status;
use crate::kernel::Play;
use crate::kernel::arith::Big;
use crate::language::Number;
use crate::search::simulate::Estimate;

pub type Key = Cow<'static, str>;

/// Named cells, in order.
#[derive(Clone, Debug, Default)]
pub struct Row(pub(super) Vec<(Key, Cell)>);

#[derive(Clone, Debug)]
pub enum Cell {
    /// Not known.
    Null,
    Bool(bool),
    Integer(u64),
    Play(Play),
    Text(String),
    /// The exact text of an expression, such as `0.5` or `c_2/2`.
    Exact(String),
    Number(Number),
    Estimate(Estimate),
    List(Vec<Cell>),
    Group(Row),
}

impl Cell {
    /// A specimen of a number, for a reserved column. It may take more columns than a null.
    pub fn any_number() -> Self {
        Self::Number(Number::new(Big::unknown_at(64), 1))
    }
}

impl Row {
    pub fn new() -> Self {
        Self(Vec::with_capacity(6))
    }

    pub fn with(mut self, key: impl Into<Key>, cell: impl Into<Cell>) -> Self {
        self.push(key, cell);
        self
    }

    pub fn push(&mut self, key: impl Into<Key>, cell: impl Into<Cell>) {
        self.0.push((key.into(), cell.into()));
    }
}

impl<K: Into<Key>, C: Into<Cell>> FromIterator<(K, C)> for Row {
    fn from_iter<I: IntoIterator<Item = (K, C)>>(cells: I) -> Self {
        let convert = |(key, cell): (K, C)| (key.into(), cell.into());
        Self(cells.into_iter().map(convert).collect())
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
