//! Sums, products, signs and powers.

use crate::kernel::Result;
use crate::kernel::expr::{CHAIN, CONNECTIVES, Expr, Operator, brief};
use crate::language::{Reader, Token};

impl Reader<'_> {
    pub fn expression(&mut self) -> Result<Expr> {
        let first = self.product()?;
        let mut rest = Vec::new();
        while let Some(operator) = self.operator([("+", Operator::Add), ("-", Operator::Sub)]) {
            rest.push((operator, self.product()?));
        }
        let sum = if rest.len() < CHAIN {
            let join = |sum, (operator, term)| Expr::binary(operator, sum, term);
            rest.into_iter().fold(first, join)
        } else {
            let signed = |(operator, term): (_, Expr)| match operator {
                Operator::Sub => -term,
                _ => term,
            };
            Expr::sum([first].into_iter().chain(rest.into_iter().map(signed)))
        };
        self.shallow(sum)
    }

    fn operator(&mut self, choices: [(&str, Operator); 2]) -> Option<Operator> {
        let found = choices.into_iter().find(|choice| self.take(choice.0));
        found.map(|choice| choice.1)
    }

    fn product(&mut self) -> Result<Expr> {
        let mut product = self.signed()?;
        while let Some(operator) = self.operator([("*", Operator::Mul), ("/", Operator::Div)]) {
            let factor = self.signed()?;
            product = self.shallow(Expr::binary(operator, product, factor))?;
        }
        // Juxtaposition is refused, since people disagree on what `1/2x` means.
        let next = match self.peek() {
            Token::Word(word) if !CONNECTIVES.contains(&word.as_str()) => brief(word),
            Token::Number(digits) => brief(digits),
            _ if self.sees_bracket() => "(...)".to_owned(),
            _ => return Ok(product),
        };
        let factor = product.brief();
        let written = match product {
            Expr::Binary(Operator::Add | Operator::Sub, ..) => format!("({factor})*{next}"),
            _ => format!("{factor}*{next}"),
        };
        let message = "an operator is missing";
        Err(self
            .error(self.position(), message)
            .hint(format!("for a product write `{written}`")))
    }

    /// `^` groups to the right, and binds tighter than a sign before it: -2^2 is -4.
    fn signed(&mut self) -> Result<Expr> {
        if self.take("-") {
            return Ok(-self.nested(Self::signed)?);
        }
        if self.take("+") {
            return self.nested(Self::signed);
        }
        let base = self.atom()?;
        match self.take("^") {
            true => Ok(base.pow(self.nested(Self::signed)?)),
            false => Ok(base),
        }
    }

    fn atom(&mut self) -> Result<Expr> {
        match self.peek() {
            Token::Number(digits) => self.number(&digits.clone()).map(Expr::from),
            Token::Word(word) if !CONNECTIVES.contains(&word.as_str()) => self.word(),
            _ if self.sees_bracket() => self.bracketed(Self::expression),
            _ => Err(self.expected("a number, a name or `(`")),
        }
    }
}
