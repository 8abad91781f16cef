//! The strict grammar of certificates. It reads what `print` writes, and forgives nothing.

use std::sync::Arc;

use rug::Rational;

use super::definition::shown;
use super::names::{
    EXTREMES, FUNCTIONS, RELATIONS, SUBSCRIPTED, brief, is_built_in, meaning, yields_to_variables,
};
use super::tree::{Claim, Definition, Expr, Name, Operator, Symbol, Term, Use};
use crate::kernel::arith::decimal;
use crate::kernel::{Error, Result, limits, work};

/// The memory for the nodes that one character can make.
const CHARACTER_BYTES: u64 = 100;

/// A position in a text.
pub struct Grammar<'a> {
    rest: &'a str,
    nesting: usize,
    names: Names<'a>,
}

/// What a proof has declared and defined for a text.
#[derive(Clone, Copy)]
pub struct Names<'a> {
    pub is_variable: &'a dyn Fn(&str) -> bool,
    pub definitions: &'a [Arc<Definition>],
    /// Those of the definition whose value the text is.
    pub parameters: &'a [Name],
}

impl<'a> Names<'a> {
    pub fn of_variables(is_variable: &'a dyn Fn(&str) -> bool) -> Self {
        Self {
            is_variable,
            definitions: &[],
            parameters: &[],
        }
    }

    fn definition(self, name: &str) -> Option<Arc<Definition>> {
        let mut all = self.definitions.iter();
        all.find(|one| one.name == name).cloned()
    }
}

impl<'a> Grammar<'a> {
    /// Reads all of a `text` by `rule`. It is a law or a name, which needs no declared variables.
    pub fn read<T>(text: &'a str, rule: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        Self::read_among(Names::of_variables(&|_| true), text, rule)
    }

    /// The same for a text of a proof.
    pub fn read_among<T>(
        names: Names<'a>,
        text: &'a str,
        rule: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        work::keep(CHARACTER_BYTES * text.len() as u64);
        let (rest, nesting) = (text.trim_start_matches(' '), 0);
        let mut grammar = Self {
            rest,
            nesting,
            names,
        };
        let result = rule(&mut grammar).and_then(|result| {
            let is_whole = grammar.rest.is_empty();
            is_whole
                .then_some(result)
                .ok_or_else(|| expected("the end"))
        });
        let start = text.len() - grammar.rest.len();
        result.map_err(|error| error.at(text.into(), start))
    }

    /// Passes a token of this length.
    fn pass(&mut self, length: usize) -> &'a str {
        let (token, rest) = self.rest.split_at(length);
        self.rest = rest.trim_start_matches(' ');
        token
    }

    /// Passes this sign or word, if it is next.
    pub fn take(&mut self, token: &str) -> bool {
        let is_next = self.rest.starts_with(token) && name_length(self.rest) <= token.len();
        is_next.then(|| self.pass(token.len())).is_some()
    }

    pub fn require(&mut self, token: &str) -> Result<()> {
        let missing = || expected(&format!("`{token}`"));
        self.take(token).then_some(()).ok_or_else(missing)
    }

    pub fn whole_number(&mut self, limit: u64) -> Result<u64> {
        let digits = self.pass(digits_length(self.rest));
        let n = digits.parse().map_err(|_| expected("a whole number"))?;
        limits::within(digits, n, 0, limit)
    }

    pub fn variable(&mut self) -> Result<Name> {
        let name = &self.rest[..name_length(self.rest)];
        if name.is_empty() || is_built_in(name) || self.names.definition(name).is_some() {
            return Err(expected("a variable"));
        }
        self.pass(name.len());
        let parameter = self.names.parameters.iter().find(|own| shown(own) == name);
        Ok(parameter.cloned().unwrap_or_else(|| name.into()))
    }

    /// Reads by `rule` once or more, with `separator` between.
    pub fn separated<T>(
        &mut self,
        separator: &str,
        rule: impl Fn(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = vec![rule(self)?];
        while self.take(separator) {
            items.push(rule(self)?);
        }
        Ok(items)
    }

    pub fn bracketed<T>(&mut self, rule: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.require("(")?;
        let inside = self.nested(rule)?;
        self.require(")").map(|()| inside)
    }

    /// All recursion passes through here, which bounds it.
    fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.nesting += 1;
        check_depth(self.nesting)?;
        rule(self).inspect(|_| self.nesting -= 1)
    }

    pub fn claim(&mut self) -> Result<Claim> {
        let both = |g: &mut Self| Ok(Claim::joined(g.separated("and", Self::fact)?, Claim::And));
        let either = |g: &mut Self| g.separated("or", both).map(|x| Claim::joined(x, Claim::Or));
        let given = either(self)?;
        Ok(match self.take("implies") {
            true => Claim::Implies(Box::new(given), Box::new(either(self)?)),
            false => given,
        })
    }

    fn fact(&mut self) -> Result<Claim> {
        // Brackets hold a claim if they hold a relation, since no expression does.
        let mut open = 0;
        let mut inside = self.rest.chars().take_while(|&c| {
            work::spend(1);
            open += i32::from(c == '(') - i32::from(c == ')');
            open > 0
        });
        if inside.any(|c| "<=>".contains(c)) {
            return self.bracketed(Self::claim);
        }
        let left = self.sum()?;
        let relation = RELATIONS.iter().find(|(sign, _)| self.take(sign));
        let (_, relation) = relation.ok_or_else(|| expected("a comparison"))?;
        Ok(Claim::Compare(left, *relation, self.sum()?))
    }

    pub fn sum(&mut self) -> Result<Expr> {
        self.chain([("+", Operator::Add), ("-", Operator::Sub)], |g| {
            g.chain([("*", Operator::Mul), ("/", Operator::Div)], Self::signed)
        })
    }

    fn chain(
        &mut self,
        operators: [(&str, Operator); 2],
        operand: fn(&mut Self) -> Result<Expr>,
    ) -> Result<Expr> {
        let mut chain = operand(self)?;
        loop {
            check_depth(chain.depth())?;
            match operators.iter().find(|(sign, _)| self.take(sign)) {
                Some((_, operator)) => chain = Expr::binary(*operator, chain, operand(self)?),
                None => return Ok(chain),
            }
        }
    }

    fn signed(&mut self) -> Result<Expr> {
        if self.take("-") {
            return Ok(-self.nested(Self::signed)?);
        }
        let base = match (decimal_length(self.rest), name_length(self.rest)) {
            (0, 0) => self.bracketed(Self::sum)?,
            (0, length) if !self.is_variable(length) => self.named(length)?,
            (0, _) => Expr::Variable(self.variable()?),
            (length, _) => decimal::parse(self.pass(length))
                .inspect(work::power)?
                .into(),
        };
        match self.take("^") {
            true => Ok(base.pow(self.nested(Self::signed)?)),
            false => Ok(base),
        }
    }

    /// Whether the next name, which has this length, is that of a variable.
    fn is_variable(&self, length: usize) -> bool {
        let (name, rest) = self.rest.split_at(length);
        let is_called = rest.trim_start_matches(' ').starts_with('(');
        let is_function = self.names.definition(name).is_some()
            || is_called && meaning(&EXTREMES, name).is_some();
        let is_rate = yields_to_variables(name) && !(self.names.is_variable)(name);
        !(is_built_in(name) || is_function || is_rate)
    }

    fn named(&mut self, length: usize) -> Result<Expr> {
        let name = self.pass(length);
        if let Some(extreme) = meaning(&EXTREMES, name) {
            let map = self.bracketed(Self::map)?;
            return Ok(Expr::Use(Use::FixedPoint(extreme), map, Vec::new()));
        }
        if let Some(definition) = self.names.definition(name) {
            let count = definition.parameters.len();
            let primes = self.primes(count == 1);
            let arguments = self.arguments(count..=count)?;
            return Ok(Expr::Use(Use::Call { primes }, definition, arguments));
        }
        if let Some(function) = meaning(&FUNCTIONS, name) {
            return Ok(Expr::Call(function, self.arguments(function.arity())?));
        }
        let (symbol, index) = match name {
            "e" => return Ok(Expr::E),
            "pi" => return Ok(Expr::Pi),
            "diff" => return self.bracketed(Self::derivative),
            "G" => (Symbol::G, 0),
            "chi" => (
                Symbol::Chi,
                self.bracketed(|g| g.whole_number(limits::CHILDREN))? as usize,
            ),
            _ => subscripted(name)?,
        };
        let term = Term {
            symbol,
            index,
            primes: self.primes(symbol.takes_primes()),
        };
        Ok(Expr::Term(term, self.arguments(symbol.arity(index))?))
    }

    fn primes(&mut self, takes_primes: bool) -> usize {
        let most = if takes_primes { limits::DERIVATIVE } else { 0 };
        (0..most).take_while(|_| self.take("'")).count()
    }

    /// The name of a function of one argument.
    fn map(&mut self) -> Result<Arc<Definition>> {
        let name = self.pass(name_length(self.rest));
        let defined = self.names.definition(name);
        let map = defined.or_else(|| Definition::of_built_in(name).map(Arc::new));
        map.filter(|map| map.parameters.len() == 1)
            .ok_or_else(|| expected("a function of one argument"))
    }

    fn derivative(&mut self) -> Result<Expr> {
        let inner = Box::new(self.sum()?);
        self.require(",")?;
        Ok(Expr::Diff(inner, self.variable()?))
    }

    fn arguments(&mut self, arity: std::ops::RangeInclusive<usize>) -> Result<Vec<Expr>> {
        let arguments = match self.rest.starts_with('(') {
            true => self.bracketed(|g| g.separated(",", Self::sum))?,
            false => Vec::new(),
        };
        let fits = arity.contains(&arguments.len());
        fits.then_some(arguments)
            .ok_or_else(|| expected("another number of arguments"))
    }
}

impl Definition {
    /// `G`, `F_i`, `H_k` or `J_k`, by its name.
    pub fn of_built_in(name: &str) -> Option<Self> {
        let (symbol, index) = match name {
            "G" => (Symbol::G, 0),
            _ => subscripted(name).ok()?,
        };
        let term = Term {
            symbol,
            index,
            primes: 0,
        };
        symbol.takes_primes().then(|| Self::of_term(term))
    }
}

/// The symbol and the subscript of a name such as `nl_2`.
pub fn subscripted(name: &str) -> Result<(Symbol, usize)> {
    let read = |(stem, digits): (&str, &str)| {
        let index: u64 = digits.parse().ok()?;
        let symbol = meaning(&SUBSCRIPTED, stem).filter(|s| !matches!(s, Symbol::Duration(_)))?;
        let fits = (symbol.least_subscript()..=limits::K).contains(&index);
        (fits && index.to_string() == digits).then_some((symbol, index as usize))
    };
    let unknown = || Error::input(format!("`{}` is no name of the format", brief(name)));
    name.split_once('_').and_then(read).ok_or_else(unknown)
}

/// The value of a number such as `-3.5e-7` or `1/3`.
pub fn number(text: &str) -> Result<Rational> {
    let (top, bottom) = text.split_once('/').unwrap_or((text, "1"));
    let size = top.strip_prefix('-').unwrap_or(top);
    if decimal_length(size) < size.len() || digits_length(bottom) < bottom.len() {
        return Err(Error::input(format!("`{}` is not a number", brief(text))));
    }
    let (top, bottom) = (decimal::parse(top)?, decimal::parse(bottom)?);
    work::power(&top);
    work::combine(&top, &bottom);
    match bottom.is_zero() {
        true => Err(Error::input("a fraction has a denominator of 0")),
        false => Ok(top / bottom),
    }
}

pub fn expected(what: &str) -> Error {
    Error::input(format!("expected {what}"))
}

fn check_depth(depth: usize) -> Result<u64> {
    limits::within(
        "the nesting",
        depth as u64,
        0,
        limits::CERTIFICATE_NESTING as u64,
    )
}

fn digits_length(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

fn decimal_length(text: &str) -> usize {
    // Each further part is a mark and some digits.
    let past = |end: usize, marks: &[&str]| {
        let part = |mark: &&str| match digits_length(text[end..].strip_prefix(mark)?) {
            0 => None,
            digits => Some(end + mark.len() + digits),
        };
        marks.iter().find_map(part).unwrap_or(end)
    };
    match digits_length(text) {
        0 => 0,
        whole => past(past(whole, &["."]), &["e", "e-", "e+", "E", "E-", "E+"]),
    }
}

fn name_length(text: &str) -> usize {
    let fits = |&(i, b): &(usize, u8)| {
        b.is_ascii_alphabetic() || i > 0 && (b.is_ascii_digit() || b == b'_')
    };
    text.bytes().enumerate().take_while(fits).count()
}
