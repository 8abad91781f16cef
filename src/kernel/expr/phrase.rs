//! Words with mathematics in them. Plain text and LaTeX are both made from one phrase, so they cannot differ.

use std::fmt;

use rug::Rational;

use super::tree::{Claim, Expr, Name};

#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    Words(String),
    /// Brackets, relations and the names of laws, as plain text has them.
    Signs(&'static str),
    Expr(Expr),
    Claim(Claim),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Phrase(pub Vec<Piece>);

/// The phrase of these parts, one after the other.
macro_rules! phrase {
    ($($part:expr),* $(,)?) => {
        Phrase::joined([$(Phrase::from($part)),*], "")
    };
}
pub(crate) use phrase;

impl Phrase {
    pub fn joined(parts: impl IntoIterator<Item = Self>, between: impl Into<Self>) -> Self {
        let (mut all, between) = (Vec::new(), between.into());
        for (n, part) in parts.into_iter().enumerate() {
            all.extend(between.0.iter().filter(|_| n > 0).cloned());
            all.extend(part.0);
        }
        Self(all)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        self.0.iter().flat_map(|piece| match piece {
            Piece::Expr(expr) => vec![expr],
            Piece::Claim(claim) => claim.sides(),
            _ => Vec::new(),
        })
    }
}

impl fmt::Display for Phrase {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|piece| match piece {
            Piece::Words(words) => f.write_str(words),
            Piece::Signs(signs) => f.write_str(signs),
            Piece::Expr(expr) => expr.fmt(f),
            Piece::Claim(claim) => claim.fmt(f),
        })
    }
}

impl From<Piece> for Phrase {
    fn from(piece: Piece) -> Self {
        Self(vec![piece])
    }
}

impl From<&str> for Phrase {
    fn from(words: &str) -> Self {
        Self(Vec::from_iter(
            (!words.is_empty()).then(|| Piece::Words(words.into())),
        ))
    }
}

impl From<&Expr> for Phrase {
    fn from(expr: &Expr) -> Self {
        Piece::Expr(expr.clone()).into()
    }
}

impl From<&Claim> for Phrase {
    fn from(claim: &Claim) -> Self {
        Piece::Claim(claim.clone()).into()
    }
}

impl From<&Name> for Phrase {
    fn from(variable: &Name) -> Self {
        Piece::Expr(Expr::Variable(variable.clone())).into()
    }
}

impl From<&Rational> for Phrase {
    fn from(number: &Rational) -> Self {
        Piece::Expr(number.clone().into()).into()
    }
}
