//! The grammar, by recursive descent.

mod arithmetic;
mod claim;
mod definition;
mod law;
mod word;

use std::cell::Cell;

use self::word::INFINITY;
use super::lexer::Token;
use super::reader::{Parser, Reader};
use crate::kernel::Result;
use crate::kernel::expr::{Claim, Expr, Name};

const RANGE_FORMS: &str = "write a range as `0..1`, a grid as `0..1:0.1` and a list as `0,1`, \
                           with no brackets around them";
/// How other languages write a range.
const RANGE_FUNCTIONS: [&str; 4] = ["seq", "range", "arange", "linspace"];
const RANGE_WORDS: [&str; 3] = ["to", "by", "step"];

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
        Self {
            k,
            used_k: Cell::new(false),
            declared: Some(Vec::new()),
            definitions: Default::default(),
        }
    }

    /// The same, for texts whose variables have these `names`. It skips those that are no names.
    pub fn declaring<'a>(self, names: impl IntoIterator<Item = &'a str>) -> Self {
        let names = names.into_iter().filter_map(|name| self.name(name).ok());
        let declared = Some(names.collect());
        Self { declared, ..self }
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
            let message = "expected an expression, but this is a claim";
            Err(reader
                .error(reader.position(), message)
                .hint("claims go to `check`, `prove` or `solve`"))
        })
    }

    pub fn claim(&self, text: &str) -> Result<Claim> {
        Reader::whole(self, text, Reader::claim)
    }

    pub fn values(&self, text: &str) -> Result<Values> {
        Reader::whole(self, text, Reader::values)
    }

    /// The place that a variable tends to, as the range that ends there: `0..inf`, `-inf..0` or `A..A`.
    pub fn place(&self, text: &str) -> Result<Values> {
        Reader::whole(self, text, |reader| {
            let (from, to) = match () {
                _ if reader.take_infinity("-") => (Expr::minus_infinity(), Some(0.into())),
                _ if reader.take_infinity("+") || reader.take_infinity("") => (0.into(), None),
                _ => reader
                    .expression()
                    .map(|point| (point.clone(), Some(point)))?,
            };
            Ok(Values::Range { from, to })
        })
    }

    /// A variable's name, in its plain spelling.
    pub fn name(&self, text: &str) -> Result<Name> {
        Reader::whole(self, text, Reader::name)
    }
}

impl Reader<'_> {
    fn values(&mut self) -> Result<Values> {
        if self.sees_foreign_range() {
            return Err(self.error(self.position(), RANGE_FORMS));
        }
        let start = self.position();
        if self.take_infinity("-") {
            self.require("..")?;
            return self.range(Expr::minus_infinity());
        }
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
            _ => {
                let message = "give either a list `A,B` or a range `A..B`, not both";
                Err(self.error_near_comma(dots, start, message))
            }
        }
    }

    /// Whether a range is written as elsewhere: `0:1`, `0 to 1`, `[0, 1]`, `seq(0, 1)` or
    /// `0..1 by 0.1`. None of these could be read.
    fn sees_foreign_range(&self) -> bool {
        // For each open bracket, whether a name comes before it.
        let (mut calls, mut has_dots, mut before) = (Vec::new(), false, &Token::End);
        for token in self.ahead() {
            let follows_value = matches!(before, Token::Number(_) | Token::Sign(")"));
            match token {
                Token::Sign("(" | "[" | "{") => {
                    let name = if let Token::Word(name) = before {
                        name
                    } else {
                        ""
                    };
                    if RANGE_FUNCTIONS.contains(&name) {
                        return true;
                    }
                    calls.push(!name.is_empty());
                }
                Token::Sign(")" | "]" | "}") => drop(calls.pop()),
                Token::Sign(",") if calls == [false] && self.sees_bracket() => return true,
                Token::Sign("..") if has_dots || !calls.is_empty() => return true,
                Token::Sign("..") => has_dots = true,
                Token::Sign(":") if !has_dots => return true,
                Token::Word(word) if follows_value && RANGE_WORDS.contains(&&**word) => {
                    return true;
                }
                _ => {}
            }
            before = token;
        }
        false
    }

    /// Takes a word for infinity, with this `sign` or none before it.
    fn take_infinity(&mut self, sign: &str) -> bool {
        let next = self.ahead().nth(usize::from(!sign.is_empty()));
        matches!(next, Some(Token::Word(word)) if INFINITY.contains(&&**word))
            && (sign.is_empty() || self.take(sign))
            && INFINITY.iter().any(|word| self.take(word))
    }

    /// What follows the dots.
    fn range(&mut self, from: Expr) -> Result<Values> {
        let end = self.position();
        self.take("+");
        let to = match self.take_infinity("") {
            true => None,
            false => Some(self.expression()?),
        };
        if !self.take(":") {
            return Ok(Values::Range { from, to });
        }
        let to = to.filter(|_| !from.is_minus_infinity());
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
