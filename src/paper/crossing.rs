//! The points at which an inequality turns, which end the ranges of claims.
//!
//! They only choose those ranges: a claim's proof does not depend on them.

use rug::float::Round;

use super::contents::Equation;
use super::{Bench, borrowed, open};
use crate::arith::decimal::exact_text;
use crate::explore::Problem;
use crate::expr::{Declaration, Parser};
use crate::report::plot::declarations;
use crate::{Answer, Number, Result, prove};

/// The digits to which a crossing is rounded when it ends a range.
pub const DIGITS: usize = 6;

pub struct Crossing<'a> {
    pub name: &'a str,
    pub equation: &'a Equation,
    /// `None` unless the equation was solved in full, with a solution for each name.
    pub value: Option<Number>,
}

pub struct Crossings<'a>(pub Vec<Crossing<'a>>);

impl Crossings<'_> {
    pub fn named(&self, name: &str) -> Option<&Crossing<'_>> {
        self.0.iter().find(|crossing| crossing.name == name)
    }
}

impl Crossing<'_> {
    /// A short decimal on the side `round` of it.
    pub fn rounded(&self, round: Round) -> Option<String> {
        let bound = self.value.as_ref()?.bound(DIGITS, round)?;
        Some(exact_text(&bound.to_rational()))
    }
}

impl Bench<'_> {
    /// The law with these variables, for `check` and `solve`.
    pub(super) fn problem(&self, variables: Vec<Declaration>) -> Problem<'_> {
        let bindings = variables
            .iter()
            .filter_map(Declaration::binding)
            .cloned()
            .collect();
        Problem {
            law: self.law,
            setting: prove::setting(self.law, bindings, self.options),
            variables,
            options: self.options,
        }
    }

    pub(super) fn crossing<'a>(&self, equation: &'a Equation) -> Result<Answer<Vec<Crossing<'a>>>> {
        let parser = Parser::new(None);
        let [a, b] = borrowed(&equation.sides).map(|side| parser.expression(side));
        let values: Vec<_> = equation.at.iter().map(borrowed).collect();
        let variables = declarations(&parser, &values, borrowed(&equation.over))?;
        // Enough digits to round to DIGITS, however few are to be shown.
        let digits = self.options.digits.max(2 * DIGITS);
        let options = &self.options.digits(digits as u64)?;
        let found = Bench { options, ..*self }
            .problem(variables)
            .solve(&a?, &b?)?;
        let points = found.value.iter().filter(|solution| solution.to.is_none());
        let points: Vec<_> = points.map(|solution| solution.at.clone()).collect();
        let wanted = equation.names.len();
        let answer = match found.left {
            left if !left.is_empty() => Answer {
                value: Vec::new(),
                left,
            },
            left if [points.len(), found.value.len()] == [wanted; 2] => Answer {
                value: points,
                left,
            },
            _ => open(
                Vec::new(),
                format!("it does not have exactly {wanted} solutions"),
            ),
        };
        Ok(answer.map(|points| {
            let crossing = |(i, name): (usize, &'a String)| Crossing {
                name,
                equation,
                value: points.get(i).cloned(),
            };
            equation.names.iter().enumerate().map(crossing).collect()
        }))
    }
}
