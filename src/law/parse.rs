//! The grammar of laws.

use std::collections::BTreeMap;

use super::{ARGUMENT, Family};
use crate::expr::{Expr, Reader, Token, brief, nearest};
use crate::{Result, limits};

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

pub fn family(reader: &mut Reader) -> Result<Family> {
    let start = reader.position();
    let Token::Word(word) = reader.peek().clone() else {
        return Err(reader.expected("a law, such as `poisson(2)`"));
    };
    let Some((name, example)) = LAWS.iter().find(|law| law.0.eq_ignore_ascii_case(&word)) else {
        return Err(reader.error(start, unknown_law(&word)));
    };
    reader.advance();
    if !reader.sees("(") && !reader.sees("[") {
        return Err(reader.error(start, format!("write this law as `{example}`")));
    }
    reader.bracketed(|reader| match *name {
        "pmf" => pmf(reader),
        "mix" => reader.separated(",", weighted_part).map(Family::Mix),
        "pgf" => elementary(reader).map(Family::Pgf),
        _ => Ok(match (*name, reader.separated(",", argument)?.as_slice()) {
            ("poisson", [mean]) => Family::Poisson(mean.clone()),
            ("binomial", [n, p]) => Family::Binomial(n.clone(), p.clone()),
            ("geometric", [p]) => Family::Geometric(p.clone()),
            ("negbinomial", [r, p]) => Family::NegativeBinomial(r.clone(), p.clone()),
            ("binary", [t]) => Family::Binary(t.clone()),
            _ if !reader.sees(")") && !reader.sees("]") => {
                return Err(reader.expected("`,` or `)`"));
            }
            (_, given) => {
                let wanted = if example.contains(',') {
                    "two arguments"
                } else {
                    "one argument"
                };
                let (count, advice) = (given.len(), reader.decimal_comma(start));
                let message = format!("`{example}` takes {wanted}, but has {count}{advice}");
                return Err(reader.error(start, message));
            }
        }),
    })
}

fn unknown_law(word: &str) -> String {
    let names = LAWS.map(|law| law.0);
    let fix = match nearest(word, names) {
        Some(name) => format!("did you mean `{name}`?"),
        None => format!("the laws are {}", names.join(", ")),
    };
    format!("unknown law `{}`: {fix}", brief(word))
}

fn pmf(reader: &mut Reader) -> Result<Family> {
    let mut entries = BTreeMap::new();
    reader.separated(",", |reader| {
        let start = reader.position();
        let what = "in `pmf(CHILDREN: WEIGHT, ...)`, a number of children";
        let children = reader.natural(what, limits::CHILDREN)?;
        if !reader.take(":") {
            // In `pmf(0: 0,5)` the comma comes just before this number.
            let advice = reader.decimal_comma(start.saturating_sub(2));
            let message = format!("write each entry of a `pmf` as `CHILDREN: WEIGHT`{advice}");
            return Err(reader.error(reader.position(), message));
        }
        if entries.insert(children, argument(reader)?).is_none() {
            return Ok(());
        }
        let message = format!("{children} is listed twice: give each number of children once");
        Err(reader.error(start, message))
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
        let message = "arguments have no names: write `poisson(2)`, and not `poisson(lambda=2)`";
        return Err(reader.error(start, message));
    }
    if !expr.variables().contains(ARGUMENT) {
        return Ok(expr);
    }
    let message = "`s` is the generating function's own variable: choose another name";
    Err(reader.error(start, message))
}

fn elementary(reader: &mut Reader) -> Result<Expr> {
    let start = reader.position();
    let expr = reader.expression()?;
    if expr.is_elementary() {
        return Ok(expr);
    }
    let message = "a law cannot hold `diff` or a quantity of the game: \
                   use a variable, and give it that value with `--at`";
    Err(reader.error(start, message))
}
