//! A position in a list of tokens: what every grammar here is written with.

use std::cell::Cell;

use rug::Rational;

use super::definitions::Definitions;
use super::lexer::{Token, tokens};
use crate::kernel::arith::decimal;
use crate::kernel::expr::{Expr, Name, brief};
use crate::kernel::{Error, Result, work};
use crate::limits;

const BRACKETS: [(&str, &str); 3] = [("(", ")"), ("[", "]"), ("{", "}")];
/// The memory for the token and the node that one character can make.
const CHARACTER_BYTES: u64 = 100;

/// Reads text in which `k` stands for a given number.
#[derive(Clone, Debug)]
pub struct Parser {
    pub k: Option<usize>,
    pub used_k: Cell<bool>,
    /// The variables, which win over a pivot rate of the same name. In a law any name may be one.
    pub declared: Option<Vec<Name>>,
    pub definitions: Definitions,
}

pub struct Reader<'a> {
    pub parser: &'a Parser,
    text: Vec<char>,
    tokens: Vec<(Token, usize)>,
    /// The next token. It never passes `End`.
    next: usize,
    nesting: usize,
    /// The digits that numbers so far stand for, beyond those typed.
    implied_digits: u64,
    /// The same for the symbols of definitions.
    pub written_symbols: usize,
}

impl<'a> Reader<'a> {
    pub fn start(parser: &'a Parser, text: &str) -> Self {
        work::keep(CHARACTER_BYTES * text.len() as u64);
        let text: Vec<char> = text.chars().collect();
        Self {
            parser,
            tokens: tokens(&text),
            text,
            next: 0,
            nesting: 0,
            implied_digits: 0,
            written_symbols: 0,
        }
    }

    /// Reads all of `text` by `rule`.
    pub fn whole<T>(
        parser: &'a Parser,
        text: &str,
        rule: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let mut reader = Self::start(parser, text);
        let result = rule(&mut reader)?;
        match reader.peek() {
            Token::End => Ok(result),
            _ => Err(reader.expected("an operator or the end")),
        }
    }

    pub fn peek(&self) -> &Token {
        &self.tokens[self.next].0
    }

    /// The tokens that are left.
    pub fn ahead(&self) -> impl Iterator<Item = &Token> {
        self.tokens[self.next..].iter().map(|entry| &entry.0)
    }

    /// Where the next token starts.
    pub fn position(&self) -> usize {
        self.tokens[self.next].1
    }

    /// The text from `start` up to the next token, as typed.
    pub fn typed_since(&self, start: usize) -> String {
        let text = String::from_iter(&self.text[start..self.position()]);
        text.trim().to_owned()
    }

    pub fn advance(&mut self) {
        self.next = (self.next + 1).min(self.tokens.len() - 1);
    }

    /// Whether this sign or word is next.
    pub fn sees(&self, text: &str) -> bool {
        match self.peek() {
            Token::Sign(sign) => *sign == text,
            Token::Word(word) => word == text,
            _ => false,
        }
    }

    /// Passes this sign or word, if it is next.
    pub fn take(&mut self, text: &str) -> bool {
        let found = self.sees(text);
        if found {
            self.advance();
        }
        found
    }

    pub fn require(&mut self, text: &str) -> Result<()> {
        match self.take(text) {
            true => Ok(()),
            false => Err(self.expected(&format!("`{text}`"))),
        }
    }

    /// Passes a number, which is the next token.
    pub fn number(&mut self, typed: &str) -> Result<Rational> {
        let value = decimal::parse(typed).map_err(|e| self.point(self.position(), e))?;
        work::power(&value);
        let digits = work::size(&value) * 3 / 10;
        self.implied_digits += digits.saturating_sub(2 * typed.len() as u64);
        let limit = limits::IMPLIED_DIGITS;
        if self.implied_digits > limit {
            let message = format!("the exponents together are past the limit of {limit}");
            return Err(self.point(self.position(), Error::limit(message)));
        }
        self.advance();
        Ok(value)
    }

    pub fn sees_bracket(&self) -> bool {
        BRACKETS.iter().any(|pair| self.sees(pair.0))
    }

    /// Reads by `rule` between brackets of any kind.
    pub fn bracketed<T>(&mut self, rule: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let Some((_, closing)) = BRACKETS.iter().find(|pair| self.take(pair.0)) else {
            return Err(self.expected("`(`"));
        };
        let inside = self.nested(rule)?;
        self.require(closing)?;
        Ok(inside)
    }

    /// Reads by `rule` once or more, with `separator` between.
    pub fn separated<T>(
        &mut self,
        separator: &str,
        mut rule: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = vec![rule(self)?];
        while self.take(separator) {
            items.push(rule(self)?);
        }
        Ok(items)
    }

    /// Reads by `rule` one level down. All recursion passes through here, which bounds it.
    pub fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.check_depth(self.nesting + 1)?;
        self.nesting += 1;
        let result = rule(self);
        self.nesting -= 1;
        result
    }

    /// `expr`, unless its tree is too deep for the functions that walk it.
    pub fn shallow(&self, expr: Expr) -> Result<Expr> {
        self.check_depth(expr.depth()).map(|()| expr)
    }

    fn check_depth(&self, depth: usize) -> Result<()> {
        let limit = limits::NESTING;
        if depth <= limit {
            return Ok(());
        }
        let message = "this is nested too deeply";
        Err(self.point(
            self.position(),
            Error::limit(message).hint(format!("the limit is {limit} levels")),
        ))
    }

    /// `error`, pointing at `position`.
    pub fn point(&self, position: usize, error: Error) -> Error {
        error.at(String::from_iter(&self.text), position)
    }

    /// An error of input that points at `position`.
    pub fn error(&self, position: usize, message: impl Into<String>) -> Error {
        self.point(position, Error::input(message))
    }

    /// The same, with a hint if the text from `start` to the next token has a comma between digits.
    pub fn error_near_comma(
        &self,
        position: usize,
        start: usize,
        message: impl Into<String>,
    ) -> Error {
        let is_between = |c: &[char]| c[0].is_ascii_digit() && c[1] == ',' && c[2].is_ascii_digit();
        let (error, end) = (
            self.error(position, message),
            self.text.len().min(self.position() + 1),
        );
        match self.text[start..end].windows(3).any(is_between) {
            true => error.hint("a decimal has a point and no comma, as in `2.5`"),
            false => error,
        }
    }

    /// The error for a next token that is not `wanted`.
    pub fn expected(&self, wanted: &str) -> Error {
        let found = match self.peek() {
            Token::End => "the text ends".to_owned(),
            Token::Number(text) | Token::Word(text) => format!("found `{}`", brief(text)),
            Token::Sign(sign) => format!("found `{sign}`"),
            Token::Stray(c) => format!("found `{}`", c.escape_debug()),
        };
        let error = self.error(self.position(), format!("expected {wanted}, but {found}"));
        let hint = match self.peek() {
            Token::Sign("...") => "a range has two dots, as in `1..5`",
            Token::Sign(",") => "a decimal has a point, as in `2.5`",
            Token::Sign("'") => "primes follow a function's name, as in `H_2'(x)`",
            Token::Stray(';') => "a comma separates values, and a decimal has a point",
            Token::Stray('|') => "an absolute value is `abs(x)`",
            Token::Stray('%') => "write 5% as `0.05`",
            Token::Stray('!' | '≠') => "for \"not equal\" write `a < b or a > b`",
            _ => return error,
        };
        error.hint(hint)
    }
}
