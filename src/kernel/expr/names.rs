//! The names of the language, and the arguments that they take.

use std::ops::RangeInclusive;

use super::tree::{Extreme, Function, Relation, Symbol};
use crate::kernel::Error;
use crate::kernel::Play::{Misere, Normal};

pub const FUNCTIONS: [(&str, Function); 6] = [
    ("exp", Function::Exp),
    ("log", Function::Log),
    ("sqrt", Function::Sqrt),
    ("abs", Function::Abs),
    ("min", Function::Min),
    ("max", Function::Max),
];

/// They have this meaning only before a bracket, so a variable may have such a name.
pub const EXTREMES: [(&str, Extreme); 2] = [("lfp", Extreme::Least), ("gfp", Extreme::Greatest)];

/// The stems that take a subscript.
pub const SUBSCRIPTED: [(&str, Symbol); 19] = [
    ("nl", Symbol::Lose(Normal)),
    ("nw", Symbol::Win(Normal)),
    ("nd", Symbol::Draw(Normal)),
    ("ml", Symbol::Lose(Misere)),
    ("mw", Symbol::Win(Misere)),
    ("md", Symbol::Draw(Misere)),
    ("c", Symbol::Centre(Normal)),
    ("cm", Symbol::Centre(Misere)),
    ("ncrit", Symbol::Threshold(Normal)),
    ("mcrit", Symbol::Threshold(Misere)),
    ("nT", Symbol::Duration(Normal)),
    ("mT", Symbol::Duration(Misere)),
    ("npivot", Symbol::Pivot(Normal)),
    ("mpivot", Symbol::Pivot(Misere)),
    ("H", Symbol::H(Normal)),
    ("J", Symbol::H(Misere)),
    ("F", Symbol::F),
    ("g", Symbol::Gap(Normal)),
    ("gamma", Symbol::Gap(Misere)),
];

/// A relation comes before those that it starts with.
pub const RELATIONS: [(&str, Relation); 5] = [
    ("<=", Relation::AtMost),
    (">=", Relation::AtLeast),
    ("<", Relation::Less),
    (">", Relation::Greater),
    ("=", Relation::Equal),
];

pub const CONNECTIVES: [&str; 3] = ["and", "or", "implies"];

pub fn meaning<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    let entry = table.iter().find(|entry| entry.0 == name);
    entry.map(|entry| entry.1)
}

pub fn spelling<T: PartialEq>(table: &[(&'static str, T)], meaning: T) -> &'static str {
    let entry = table.iter().find(|entry| entry.1 == meaning);
    entry.map_or("?", |entry| entry.0)
}

/// The error for a variable that is needed and has no value.
pub fn no_value(name: &str) -> Error {
    Error::input(format!("`{}` has no value", brief(name)))
}

/// The start of `text`, short enough for a message.
pub fn brief(text: &str) -> String {
    match text.char_indices().nth(72) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}

impl Function {
    /// How many arguments it takes.
    pub fn arity(self) -> RangeInclusive<usize> {
        match self {
            Self::Min | Self::Max => 2..=usize::MAX,
            _ => 1..=1,
        }
    }
}

impl Symbol {
    /// How many arguments it takes, with this subscript.
    pub fn arity(self, index: usize) -> RangeInclusive<usize> {
        match self {
            Self::Lose(_) | Self::Win(_) | Self::Draw(_) => 0..=1,
            Self::Centre(_) | Self::Threshold(_) | Self::Duration(_) | Self::Chi => 0..=0,
            Self::Pivot(_) => 0..=0,
            Self::G | Self::F | Self::H(_) => 1..=1,
            Self::Gap(_) => index + 1..=index + 1,
        }
    }

    pub fn least_subscript(self) -> u64 {
        u64::from(!matches!(self, Self::F | Self::Centre(Normal)))
    }

    /// Whether no variable may have its stem. A declared variable wins over a pivot rate.
    pub fn is_reserved(self) -> bool {
        !matches!(self, Self::Pivot(_))
    }

    pub fn takes_primes(self) -> bool {
        matches!(self, Self::G | Self::F | Self::H(_))
    }
}

fn symbol_of(word: &str) -> Option<Symbol> {
    meaning(&SUBSCRIPTED, word.split_once('_')?.0)
}

/// Whether `word` is a quantity only where no variable of that name is declared.
pub fn yields_to_variables(word: &str) -> bool {
    symbol_of(word).is_some_and(|symbol| !symbol.is_reserved())
}

/// Whether a definition or a parameter may be called `word`.
pub fn may_be_defined(word: &str) -> bool {
    !is_built_in(word) && !yields_to_variables(word)
}

/// Whether `word` has a meaning of its own, and so is no variable.
pub fn is_built_in(word: &str) -> bool {
    ["e", "pi", "G", "chi", "diff", "inf"].contains(&word)
        || CONNECTIVES.contains(&word)
        || meaning(&FUNCTIONS, word).is_some()
        || symbol_of(word).is_some_and(Symbol::is_reserved)
}
