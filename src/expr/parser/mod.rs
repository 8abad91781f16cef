//! The grammar, by recursive descent.

mod arithmetic;
mod claim;
mod word;

use std::cell::Cell;

use super::names::INFINITY;
use super::{Claim, Expr, Name, Reader};
use crate::Result;

/// Reads text in which `k` stands for a given number.
#[derive(Debug)]
pub struct Parser {
    k: Option<usize>,
    used_k: Cell<bool>,
}

/// What an option says that a variable runs through.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Values {
    /// `A` or `A,B`, each with its text as typed.
    List(Vec<(String, Expr)>),
    /// `A..B`. A `to` of `None` is ∞.
    Range { from: Expr, to: Option<Expr> },
    /// `A..B:STEP`, or `A..B:*RATIO` if `geometric`.
    Grid {
        from: Expr,
        to: Expr,
        step: Expr,
        geometric: bool,
    },
}

impl Parser {
    /// With no `k`, text that uses it is an error.
    pub fn new(k: Option<usize>) -> Self {
        let used_k = Cell::new(false);
        Self { k, used_k }
    }

    /// Whether any text so far has used `k`.
    pub fn used_k(&self) -> bool {
        self.used_k.get()
    }

    pub fn expression(&self, text: &str) -> Result<Expr> {
        Reader::whole(self, text, |reader| {
            let expr = reader.expression()?;
            if reader.relation().is_none() {
                return Ok(expr);
            }
            let message = "expected an expression, but this is a claim: \
                           claims go to `check`, `prove` or `solve`";
            Err(reader.error(reader.position(), message))
        })
    }

    pub fn claim(&self, text: &str) -> Result<Claim> {
        Reader::whole(self, text, Reader::claim)
    }

    pub fn values(&self, text: &str) -> Result<Values> {
        Reader::whole(self, text, Reader::values)
    }

    /// A variable's name, in its plain spelling.
    pub fn name(&self, text: &str) -> Result<Name> {
        Reader::whole(self, text, Reader::name)
    }
}

impl Reader<'_> {
    fn values(&mut self) -> Result<Values> {
        let mut list = self.separated(",", |reader| {
            let start = reader.position();
            let value = reader.expression()?;
            Ok((reader.typed_since(start), value))
        })?;
        let dots = self.position();
        if !self.take("..") {
            return Ok(Values::List(list));
        }
        match list.pop() {
            Some((_, from)) if list.is_empty() => self.range(from),
            _ => Err(self.error(dots, "give either a list `A,B` or a range `A..B`, not both")),
        }
    }

    /// What follows the dots.
    fn range(&mut self, from: Expr) -> Result<Values> {
        let end = self.position();
        self.take("+");
        let to = match INFINITY.iter().any(|word| self.take(word)) {
            true => None,
            false => Some(self.expression()?),
        };
        if !self.take(":") {
            return Ok(Values::Range { from, to });
        }
        let to = to.ok_or_else(|| self.error(end, "a grid needs a finite end, as in `1..9:2`"))?;
        let geometric = self.take("*");
        let step = self.expression()?;
        Ok(Values::Grid {
            from,
            to,
            step,
            geometric,
        })
    }
}
