//! The points at which an inequality turns, which end the ranges of claims.
//!
//! They only choose those ranges: a claim's proof does not depend on them.

use rug::float::Round;

use super::contents::Equation;
use crate::api::Request;
use crate::kernel::Result;
use crate::kernel::arith::exact_text;
use crate::kernel::proof::Certificate;
use crate::language::Number;
use crate::search::{Answer, Left};

/// The digits to which a crossing is rounded when it ends a range.
pub const DIGITS: usize = 6;

pub struct Crossing {
    pub name: &'static str,
    pub equation: &'static Equation,
    /// `None` unless the equation was solved in full, with a solution for each name.
    pub value: Option<Number>,
    /// The proof of all the solutions of its equation. Only the first of them has it.
    pub certificate: Option<Certificate>,
}

impl Crossing {
    /// A short decimal on the side `round` of it.
    pub fn rounded(&self, round: Round) -> Option<String> {
        let bound = self.value.as_ref()?.bound(DIGITS, round)?;
        Some(exact_text(&bound.to_rational()))
    }
}

impl Request {
    pub(super) fn crossings(&self, equation: &'static Equation) -> Result<Answer<Vec<Crossing>>> {
        // Enough digits to round to DIGITS, however few are to be shown.
        let request = (self.with_at_least(2 * DIGITS)?).on(&equation.at, &equation.over);
        let found = request.solutions(&equation.to_string(), equation.names.len())?;
        let crossing = |(i, name): (usize, &'static String)| Crossing {
            name,
            equation,
            value: found.value.get(i).cloned(),
            certificate: found.certificate.clone().filter(|_| i == 0),
        };
        Ok(Answer::new(
            equation.names.iter().enumerate().map(crossing).collect(),
            found.left,
        ))
    }

    pub(super) fn with_at_least(&self, digits: usize) -> Result<Self> {
        let options = self
            .options
            .digits(self.options.digits.max(digits) as u64)?;
        Ok(self.clone().options(options))
    }

    /// The solutions of an equation, if it is proved to have exactly so many, and else none.
    pub(super) fn solutions(&self, equation: &str, wanted: usize) -> Result<Answer<Vec<Number>>> {
        let mut found = self.solve(equation)?.only_answer()?;
        if found.is_complete()
            && (found.value.len() != wanted || found.value.iter().any(|one| one.to.is_some()))
        {
            found.left.push(Left::all(format!(
                "it does not have exactly {wanted} solutions"
            )));
        }
        if !found.is_complete() {
            found.value.clear();
        }
        Ok(found.map(|all| all.into_iter().map(|one| one.at).collect()))
    }
}
