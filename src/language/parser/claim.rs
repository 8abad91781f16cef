//! Claims. `and` binds tighter than `or`, and `implies` is loosest and groups to the right.

use crate::kernel::Result;
use crate::kernel::expr::{Claim, RELATIONS, Relation, meaning};
use crate::language::{Reader, Token};

impl Reader<'_> {
    pub fn claim(&mut self) -> Result<Claim> {
        let given = Claim::joined(self.separated("or", Self::conjunction)?, Claim::Or);
        if !self.take("implies") {
            return Ok(given);
        }
        let then = self.nested(Self::claim)?;
        Ok(Claim::Implies(Box::new(given), Box::new(then)))
    }

    fn conjunction(&mut self) -> Result<Claim> {
        let chains = self.separated("and", Self::chain)?;
        Ok(Claim::joined(
            chains.into_iter().flatten().collect(),
            Claim::And,
        ))
    }

    /// The links of `a < b <= c`, or one claim in brackets.
    fn chain(&mut self) -> Result<Vec<Claim>> {
        if self.sees_bracketed_claim() {
            return Ok(vec![self.bracketed(Self::claim)?]);
        }
        let (mut left, mut links) = (self.expression()?, Vec::new());
        while let Some(relation) = self.relation() {
            self.advance();
            let right = self.expression()?;
            links.push(Claim::Compare(left, relation, right.clone()));
            left = right;
        }
        match links.is_empty() {
            true => Err(self.expected("a comparison (`<`, `<=`, `=`, `>=` or `>`)")),
            false => Ok(links),
        }
    }

    /// The relation that is next, if any.
    pub fn relation(&self) -> Option<Relation> {
        match self.peek() {
            Token::Sign(sign) => meaning(&RELATIONS, sign),
            _ => None,
        }
    }

    /// Brackets hold a claim if they hold a relation, since no expression does.
    fn sees_bracketed_claim(&self) -> bool {
        let mut open = 0;
        for token in self.ahead() {
            match token {
                Token::Sign("(" | "[" | "{") => open += 1,
                Token::Sign(")" | "]" | "}") => open -= 1,
                Token::Sign(sign) if open > 0 && meaning(&RELATIONS, sign).is_some() => {
                    return true;
                }
                _ => {}
            }
            if open <= 0 {
                break;
            }
        }
        false
    }
}
