//! The grammar of laws.

use std::collections::BTreeMap;

use crate::kernel::expr::{Expr, brief};
use crate::kernel::law::{ARGUMENT, Family, Law};
use crate::kernel::{Error, Result};
use crate::language::{Parser, Reader, Token, nearest};
use crate::limits;

/// Each law's name, with an example.
const LAWS: [(&str, &str); 8] = [
    ("poisson", "poisson(lambda)"),
    ("binomial", "binomial(n, p)"),
    ("geometric", "geometric(p)"),
    ("negbinomial", "negbinomial(r, p)"),
    ("binary", "binary(t)"),
    ("pmf", "pmf(0: 1-t, 2: t)"),
    ("mix", "mix(0.3: poisson(1), 0.7: poisson(lambda))"),
    ("pgf", "pgf((1 + s^2)/2)"),
];

impl Law {
    /// Reads a law such as `poisson(2.41)`. Whether its arguments are valid is checked on use.
    pub fn parse(text: &str) -> Result<Self> {
        Parser::new(None).law(text)
    }
}

impl Parser {
    /// A law, which may use the definitions that are elementary.
    pub fn law(&self, text: &str) -> Result<Law> {
        let parser = Self {
            k: None,
            declared: None,
            ..self.clone()
        };
        Reader::whole(&parser, text, family).map(Law::new)
    }
}

impl std::str::FromStr for Law {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text)
    }
}

fn family(reader: &mut Reader) -> Result<Family> {
    let start = reader.position();
    let Token::Word(word) = reader.peek().clone() else {
        return Err(reader.expected("a law, such as `poisson(2)`"));
    };
    let Some((name, example)) = LAWS.iter().find(|law| law.0.eq_ignore_ascii_case(&word)) else {
        return Err(reader.point(start, unknown_law(&word)));
    };
    reader.advance();
    if !reader.sees("(") && !reader.sees("[") {
        return Err(reader.error(start, format!("write this law as `{example}`")));
    }
    reader.bracketed(|reader| match *name {
        "pmf" => pmf(reader),
        "mix" => reader.separated(",", weighted_part).map(Family::Mix),
        "pgf" => elementary(reader).map(Family::Pgf),
        _ => {
            let given = reader.separated(",", argument)?;
            if !reader.sees(")") && !reader.sees("]") {
                return Err(reader.expected("`,` or `)`"));
            }
            Family::named(name, &given).ok_or_else(|| {
                let wanted = match example.contains(',') {
                    true => "two arguments",
                    false => "one argument",
                };
                let message = format!("`{example}` takes {wanted}, but has {}", given.len());
                reader.error_near_comma(start, start, message)
            })
        }
    })
}

fn unknown_law(word: &str) -> Error {
    let names = LAWS.map(|law| law.0);
    let fix = match nearest(word, names) {
        Some(name) => format!("did you mean `{name}`?"),
        None => format!("the laws are {}", names.join(", ")),
    };
    Error::input(format!("unknown law `{}`", brief(word))).hint(fix)
}

fn pmf(reader: &mut Reader) -> Result<Family> {
    let mut entries = BTreeMap::new();
    reader.separated(",", |reader| {
        let start = reader.position();
        let what = "in `pmf(CHILDREN: WEIGHT, ...)`, a number of children";
        let children = reader.natural(what, limits::CHILDREN)?;
        if !reader.take(":") {
            // In `pmf(0: 0,5)` the comma comes just before this number.
            let message = "write each entry of a `pmf` as `CHILDREN: WEIGHT`";
            return Err(reader.error_near_comma(
                reader.position(),
                start.saturating_sub(2),
                message,
            ));
        }
        if entries.insert(children, argument(reader)?).is_none() {
            return Ok(());
        }
        let message = format!("{children} is listed twice");
        Err(reader
            .error(start, message)
            .hint("give each number of children once"))
    })?;
    Ok(Family::Pmf(entries.into_iter().collect()))
}

fn weighted_part(reader: &mut Reader) -> Result<(Expr, Family)> {
    if LAWS.iter().any(|law| reader.sees(law.0)) {
        return Err(reader.expected("a weight, as in `mix(0.3: poisson(1), 0.7: poisson(2))`"));
    }
    let weight = argument(reader)?;
    reader.require(":")?;
    Ok((weight, family(reader)?))
}

fn argument(reader: &mut Reader) -> Result<Expr> {
    let start = reader.position();
    let expr = elementary(reader)?;
    if reader.sees("=") {
        let message = "arguments have no names";
        return Err(reader
            .error(start, message)
            .hint("write `poisson(2)`, and not `poisson(lambda=2)`"));
    }
    if !expr.variables().contains(ARGUMENT) {
        return Ok(expr);
    }
    let message = "`s` is the generating function's own variable";
    Err(reader.error(start, message).hint("choose another name"))
}

fn elementary(reader: &mut Reader) -> Result<Expr> {
    let start = reader.position();
    let expr = reader.expression()?;
    if expr.is_elementary() {
        return Ok(expr);
    }
    let message = "a law cannot hold a derivative, a fixed point or a quantity of the game";
    Err(reader
        .error(start, message)
        .hint("use a variable, and give it that value with the setting `at`"))
}
