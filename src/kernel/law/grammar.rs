//! The strict grammar of the laws in certificates.

use super::description::Law;
use super::family::Family;
use crate::kernel::expr::{Expr, Grammar, expected};
use crate::kernel::{Result, limits};

impl Law {
    pub(crate) fn from_canonical(text: &str) -> Result<Self> {
        Grammar::read(text, family).map(Self::new)
    }
}

fn family(grammar: &mut Grammar) -> Result<Family> {
    let name = grammar.variable()?;
    grammar.bracketed(|grammar| match &*name {
        "pmf" => {
            let mut entries = grammar.separated(",", |grammar| {
                let children = grammar.whole_number(limits::CHILDREN)?;
                grammar.require(":")?;
                Ok((children, argument(grammar)?))
            })?;
            entries.sort_by_key(|entry| entry.0);
            match entries.is_sorted_by(|a, b| a.0 < b.0) {
                true => Ok(Family::Pmf(entries)),
                false => Err(expected("each number of children once")),
            }
        }
        "mix" => grammar.separated(",", weighted_part).map(Family::Mix),
        "pgf" => elementary(grammar).map(Family::Pgf),
        name => Family::named(name, &grammar.separated(",", argument)?)
            .ok_or_else(|| expected("a law with these arguments")),
    })
}

fn weighted_part(grammar: &mut Grammar) -> Result<(Expr, Family)> {
    let weight = argument(grammar)?;
    grammar.require(":")?;
    Ok((weight, family(grammar)?))
}

fn argument(grammar: &mut Grammar) -> Result<Expr> {
    let argument = Some(elementary(grammar)?).filter(|x| !x.uses_s());
    argument.ok_or_else(|| expected("an argument without `s`"))
}

fn elementary(grammar: &mut Grammar) -> Result<Expr> {
    let expr = Some(grammar.sum()?).filter(Expr::is_elementary);
    expr.ok_or_else(|| expected("an argument without `diff` or a quantity of the game"))
}
