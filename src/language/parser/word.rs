//! What starts with a name: constants, variables, calls and the quantities of the game.

use std::ops::RangeInclusive;
use std::sync::Arc;

use rug::Rational;

use crate::kernel::expr::{
    EXTREMES, Expr, FUNCTIONS, Name, SUBSCRIPTED, Symbol, Term, brief, is_built_in, meaning,
};
use crate::kernel::{Error, Result};
use crate::language::{Reader, Token, intended, unknown_function};
use crate::limits;

/// Words that have a meaning here, and none in a certificate.
pub const KEYWORDS: [&str; 3] = ["k", "ln", "frac"];
pub const INFINITY: [&str; 5] = ["inf", "infty", "infinity", "Infinity", "oo"];

impl Reader<'_> {
    pub fn word(&mut self) -> Result<Expr> {
        let start = self.position();
        let word = self.spelled()?;
        if let Some(definition) = self.defined(&word, start)? {
            return self.call(definition, start);
        }
        if let Some(extreme) = meaning(&EXTREMES, &word).filter(|_| self.sees_bracket()) {
            return self.fixed_point(extreme, start);
        }
        if let Some(function) = meaning(&FUNCTIONS, if word == "ln" { "log" } else { &word }) {
            let arguments = self.arguments(&word, function.arity(), start)?;
            return Ok(Expr::Call(function, arguments));
        }
        if let Some((stem, index)) = word.split_once('_')
            && let Some(symbol) = meaning(&SUBSCRIPTED, stem)
            && (symbol.is_reserved() || !self.is_declared(stem, index))
        {
            let index = subscript(symbol, stem, index).map_err(|e| self.point(start, e))?;
            return self.term(symbol, index, start);
        }
        match word.as_str() {
            "e" => Ok(Expr::E),
            "pi" => Ok(Expr::Pi),
            "k" => Ok(Rational::from(self.k(start)?).into()),
            "G" => self.term(Symbol::G, 0, start),
            "chi" => {
                let n = self.bracketed(|reader| reader.natural("n in chi(n)", limits::CHILDREN))?;
                self.term(Symbol::Chi, n as usize, start)
            }
            "diff" => self.bracketed(Self::derivative),
            "frac" => Ok(self.bracketed(Self::expression)? / self.bracketed(Self::expression)?),
            _ => match self.open_call(&word)? {
                Some(call) => Ok(call),
                None => self.variable(&word, start).map(Expr::Variable),
            },
        }
    }

    /// Whether a variable has this name, as it is typed or as a certificate would write it.
    fn is_declared(&self, stem: &str, index: &str) -> bool {
        let spellings =
            [index, index.trim_start_matches('0')].map(|index| format!("{stem}_{index}"));
        let is_own = |name: &Name| spellings.iter().any(|spelling| name == spelling);
        (self.parser.declared.as_ref()).is_none_or(|names| names.iter().any(is_own))
    }

    /// A name that must be a variable's.
    pub fn name(&mut self) -> Result<Name> {
        let start = self.position();
        let word = self.spelled()?;
        if self.defined(&word, start)?.is_some() {
            return Err(self.error(
                start,
                format!("`{}` is defined, and is no variable", brief(&word)),
            ));
        }
        if word == "inf" || !(is_built_in(&word) || KEYWORDS.contains(&&*word)) {
            return self.variable(&word, start);
        }
        let fix = match word.as_str() {
            "k" => "give it with the setting `k`",
            _ => "choose another name",
        };
        let message = format!("`{}` is built in, and is no variable", brief(&word));
        Err(self.point(start, Error::input(message).hint(fix)))
    }

    /// An expression whose value is a whole number from 0 to `limit`.
    pub fn natural(&mut self, what: &str, limit: u64) -> Result<u64> {
        let start = self.position();
        let value = self.expression()?.rational();
        let Some(value) = value.filter(|n| n.is_integer() && !n.is_negative()) else {
            return Err(self.error(start, format!("{what} must be a whole number, 0 or more")));
        };
        let too_large = || Error::limit(format!("{what} is past the limit of {limit}"));
        let within = value.numer().to_u64().filter(|n| *n <= limit);
        within.ok_or_else(|| self.point(start, too_large()))
    }

    /// The next word, with a subscript of `k` or in brackets worked out: `c_1` for `c_{k-1}`.
    pub(super) fn spelled(&mut self) -> Result<String> {
        let (start, Token::Word(word)) = (self.position(), self.peek().clone()) else {
            return Err(self.expected("a name"));
        };
        self.advance();
        if let Some(stem) = word.strip_suffix("_k") {
            return Ok(format!("{stem}_{}", self.k(start)?));
        }
        if !word.ends_with('_') {
            return Ok(word);
        }
        if !self.sees_bracket() {
            return Err(self.expected("a subscript such as `2`, `k` or `{k-1}`"));
        }
        let index = self.bracketed(|reader| reader.natural("a subscript", limits::K))?;
        Ok(format!("{word}{index}"))
    }

    pub(super) fn k(&self, position: usize) -> Result<usize> {
        self.parser.used_k.set(true);
        let message = "`k` is the longest jump, and has no value here";
        self.parser.k.ok_or_else(|| {
            self.error(position, message)
                .hint("use a number, or another name for a variable")
        })
    }

    fn variable(&self, word: &str, start: usize) -> Result<Name> {
        let parameter = self.parser.definitions.parameter(word);
        if let Some(local) = parameter.filter(|_| !self.sees_bracket()) {
            return Ok(local);
        }
        let error = if INFINITY.contains(&word) {
            Error::input("infinity can only end a range, as in `2..inf`")
        } else if let Some(meant) = intended(word, self.sees_bracket() || self.sees("'")) {
            let (word, meant) = (brief(word), brief(&meant));
            Error::input(format!("unknown name `{word}`")).hint(format!("did you mean `{meant}`?"))
        } else if self.sees_bracket() {
            unknown_function(word)
        } else {
            return Ok(word.into());
        };
        Err(self.point(start, error))
    }

    /// The arguments of `diff`.
    fn derivative(&mut self) -> Result<Expr> {
        let inner = self.expression()?;
        if !self.take(",") {
            return Err(self.expected("a variable, as in `diff(nl_2, lambda)`"));
        }
        Ok(Expr::Diff(Box::new(inner), self.name()?))
    }

    /// The primes after a name. With a `refusal` there may be none.
    pub(super) fn primes(&mut self, refusal: Option<&str>) -> Result<usize> {
        let (first_prime, mut primes) = (self.position(), 0);
        while self.take("'") {
            primes += 1;
        }
        if let Some(message) = refusal.filter(|_| primes > 0) {
            return Err(self
                .error(first_prime, message)
                .hint("use `diff(EXPR, lambda)`"));
        }
        if primes > limits::DERIVATIVE {
            let limit = limits::DERIVATIVE;
            let message = format!("the order of this derivative is past the limit of {limit}");
            return Err(self.point(first_prime, Error::limit(message)));
        }
        Ok(primes)
    }

    /// The primes and arguments of a quantity.
    fn term(&mut self, symbol: Symbol, index: usize, start: usize) -> Result<Expr> {
        let refusal = "only G, F_i, H_k and J_k take primes, and functions that are defined";
        let term = Term {
            symbol,
            index,
            primes: self.primes((!symbol.takes_primes()).then_some(refusal))?,
        };
        if matches!(symbol, Symbol::Threshold(_)) && self.sees_bracket() {
            return self.bracketed(|reader| reader.threshold(term));
        }
        let arguments = self.arguments(&term.to_string(), symbol.arity(index), start)?;
        Ok(Expr::Term(term, arguments))
    }

    /// The arguments of a threshold: a variable, and perhaps the two ends of its range.
    fn threshold(&mut self, term: Term) -> Result<Expr> {
        let forms =
            format!("write `{term}(t)` or `{term}(t, A, B)`, where t is a variable of the law");
        let with_forms = |error: Error| error.hint(&forms);
        let (parameter, mut ends) = (self.name().map_err(with_forms)?, Vec::new());
        if self.take(",") {
            ends.push(self.expression()?);
            self.require(",").map_err(with_forms)?;
            if !INFINITY.iter().any(|word| self.take(word)) {
                ends.push(self.expression()?);
            }
        }
        Ok(Expr::Threshold(Arc::new((term, parameter)), ends))
    }

    pub(super) fn arguments(
        &mut self,
        name: &str,
        counts: RangeInclusive<usize>,
        start: usize,
    ) -> Result<Vec<Expr>> {
        let args = match self.sees_bracket() {
            true => self.bracketed(|reader| reader.separated(",", Self::expression))?,
            false => Vec::new(),
        };
        let wanted = match (*counts.start(), *counts.end()) {
            _ if counts.contains(&args.len()) => return Ok(args),
            (0, 0) => "no argument: for a product write `*`".to_owned(),
            (0, _) => "at most one argument, a number of rounds".to_owned(),
            (1, 1) => format!("one argument, as in `{name}(x)`"),
            (least, usize::MAX) => format!("{least} arguments or more"),
            (count, _) => format!("{count} arguments, but has {}", args.len()),
        };
        Err(self.error_near_comma(start, start, format!("`{name}` takes {wanted}")))
    }
}

/// The value of a quantity's subscript.
fn subscript(symbol: Symbol, stem: &str, text: &str) -> Result<usize> {
    let subject = format!("the subscript of `{stem}`");
    if text.is_empty() || !text.bytes().all(|b| b.is_ascii_digit()) {
        return Err(Error::input(format!(
            "{subject} must be an integer, `k`, or in braces, as in `{stem}_{{k+1}}`"
        )));
    }
    let index = text.parse().unwrap_or(u64::MAX);
    Ok(limits::within(&subject, index, symbol.least_subscript(), limits::K)? as usize)
}
