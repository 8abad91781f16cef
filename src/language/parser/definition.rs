//! The user's definitions: reading one, and its uses in later texts.

use std::sync::Arc;

use super::word::{INFINITY, KEYWORDS};
use crate::kernel::expr::{
    Definition, EXTREMES, Expr, Extreme, Name, Symbol, Use, brief, may_be_defined, meaning, plain,
    shown,
};
use crate::kernel::law::ARGUMENT;
use crate::kernel::{Error, Play, Result, size};
use crate::language::definitions::Definitions;
use crate::language::{Parser, Reader, Token};
use crate::limits;

const FORMS: &str = "write a definition as `NAME(x) = EXPR` or `NAME = EXPR`";
/// A number counts as one more symbol for so many of its bits.
const SYMBOL_BITS: u64 = 4096;

impl Parser {
    /// For a text that is only to be typeset, and whose definitions are not at hand.
    pub fn for_display(k: Option<usize>) -> Self {
        let mut parser = Self::new(k);
        parser.definitions.is_open = true;
        parser
    }

    /// The same, with the definitions in `texts`. `of_law` are the variables of the law.
    pub fn defining(mut self, texts: &[String], of_law: &[Name]) -> Result<Self> {
        let most = limits::DEFINITIONS as u64;
        limits::within("the number of definitions", texts.len() as u64, 0, most)?;
        for text in texts {
            let name = Reader::start(&self, text).new_name()?;
            self.definitions.pending.push(name);
        }
        for text in texts {
            self.definitions.parameters = Reader::start(&self, text).head()?.1;
            let definition = Reader::whole(&self, text, |reader| reader.definition(of_law))?;
            let Definitions {
                known,
                pending,
                parameters,
                ..
            } = &mut self.definitions;
            known.push((Arc::new(definition), self.used_k.take()));
            pending.remove(0);
            parameters.clear();
        }
        Ok(self)
    }
}

impl Reader<'_> {
    /// The next word, if it has no meaning yet.
    fn free_word(&mut self) -> Result<Name> {
        let start = self.position();
        if !matches!(self.peek(), Token::Word(_)) {
            return Err(self.expected("a name").hint(FORMS));
        }
        let word = self.spelled()?;
        let is_kept = KEYWORDS.iter().chain(&INFINITY).any(|kept| *kept == word);
        if is_kept || !may_be_defined(&word) || meaning(&EXTREMES, &word).is_some() {
            let message = format!("`{}` is built in", brief(&word));
            return Err(self.error(start, message).hint("choose another name"));
        }
        Ok(word.into())
    }

    fn new_name(&mut self) -> Result<Name> {
        let (start, name) = (self.position(), self.free_word()?);
        let fault = match () {
            _ if self.parser.definitions.pending.contains(&name) => "is defined twice",
            _ if name == ARGUMENT => "is the generating function's own variable",
            _ if self
                .parser
                .declared
                .iter()
                .flatten()
                .any(|own| *own == name) =>
            {
                "is defined, and is also given a value"
            }
            _ => return Ok(name),
        };
        Err(self.error(start, format!("`{}` {fault}", brief(&name))))
    }

    /// The name and the parameters of a definition, each with its position, up to the `=`.
    fn head(&mut self) -> Result<(Name, Vec<Name>, Vec<usize>)> {
        let (name, mut parameters, mut positions) = (self.free_word()?, Vec::new(), Vec::new());
        let Definitions { known, pending, .. } = &self.parser.definitions;
        let parameter = |reader: &mut Self| {
            let (start, word) = (reader.position(), reader.free_word()?);
            let local = Definition::local(&name, &word);
            let is_defined =
                pending.contains(&word) || known.iter().any(|(own, _)| own.name == word);
            let fault = match () {
                _ if is_defined => "is the name of a definition".into(),
                _ if parameters.contains(&local) => "is a parameter twice".into(),
                _ if parameters.len() == limits::PARAMETERS => {
                    format!("is past the limit of {} parameters", limits::PARAMETERS)
                }
                _ => String::new(),
            };
            if !fault.is_empty() {
                return Err(reader.error(start, format!("`{}` {fault}", brief(&word))));
            }
            parameters.push(local);
            positions.push(start);
            Ok(())
        };
        if self.sees_bracket() {
            self.bracketed(|reader| reader.separated(",", parameter))?;
        }
        self.require("=").map_err(|error| error.hint(FORMS))?;
        Ok((name, parameters, positions))
    }

    fn definition(&mut self, of_law: &[Name]) -> Result<Definition> {
        let (name, parameters, positions) = self.head()?;
        let value = self.expression()?;
        // In `f(lambda) = nl_2`, a reader would expect the parameter to reach the law.
        let (mut hidden, uses_law) = (value.variables(), !value.terms().is_empty());
        hidden.extend(of_law.iter().filter(|_| uses_law).cloned());
        let mut all = parameters.iter().map(|own| shown(own)).zip(positions);
        if let Some((word, start)) = all.find(|(word, _)| hidden.contains(*word)) {
            let message = format!(
                "`{word}` is also a variable of the law or of an earlier definition, which a parameter does not reach"
            );
            return Err(self.error(start, message).hint(
                "rename the parameter, or define a constant and give that variable a value",
            ));
        }
        Ok(Definition::new(name, parameters, value))
    }

    /// What `word` is defined as, if anything.
    pub(super) fn defined(&self, word: &str, start: usize) -> Result<Option<Arc<Definition>>> {
        let Definitions { known, pending, .. } = &self.parser.definitions;
        let (name, is_own) = (brief(word), pending.first().is_some_and(|own| own == word));
        match known.iter().find(|(own, _)| own.name == word) {
            Some((_, true)) if self.k(start).is_err() => {
                Err(self.error(start, format!("`{name}` uses k, which has no value here")))
            }
            Some((definition, _)) => Ok(Some(definition.clone())),
            None if is_own => Err(self
                .error(start, format!("`{name}` is defined by itself"))
                .hint("there is no recursion; `lfp` and `gfp` give fixed points")),
            None if pending.iter().any(|own| own == word) => Err(self
                .error(start, format!("`{name}` is defined only later"))
                .hint("put its definition first")),
            None => Ok(None),
        }
    }

    /// The call of an unknown `word`, in a text that is only typeset.
    pub(super) fn open_call(&mut self, word: &str) -> Result<Option<Expr>> {
        if !self.parser.definitions.is_open || !(self.sees("(") || self.sees("'")) {
            return Ok(None);
        }
        let primes = self.primes(None)?;
        let arguments = self.bracketed(|reader| reader.separated(",", Self::expression))?;
        Ok(Some(Expr::Use(
            Use::Call { primes },
            placeholder(word),
            arguments,
        )))
    }

    /// The primes and the arguments after a defined name. A call is written out if it can be.
    pub(super) fn call(&mut self, definition: Arc<Definition>, start: usize) -> Result<Expr> {
        let (name, count) = (&definition.name, definition.parameters.len());
        let primes =
            self.primes((count != 1).then_some("only a function of one argument takes primes"))?;
        let arguments = self.arguments(name, count..=count, start)?;
        let given: usize = arguments.iter().map(symbols).sum();
        let written = match (primes, count) {
            (_, 0) => Some(definition.value.clone()),
            (0, _) => written_out(&definition, &arguments),
            _ => None,
        };
        let call =
            written.unwrap_or_else(|| Expr::Use(Use::Call { primes }, definition, arguments));
        self.admit(call, given, start)
    }

    /// The bracket after `lfp` or `gfp`.
    pub(super) fn fixed_point(&mut self, extreme: Extreme, start: usize) -> Result<Expr> {
        let map = self.bracketed(Self::map)?;
        // These have names of their own, and rules that go with them.
        match (map.built_in.map(|term| (term.symbol, term.index)), extreme) {
            (Some((Symbol::H(play), k)), Extreme::Least) => Ok(plain(Symbol::Lose(play), k)),
            (Some((Symbol::F, k @ 1..)), _) => Ok(plain(Symbol::Centre(Play::Normal), k)),
            _ => self.admit(
                Expr::Use(Use::FixedPoint(extreme), map, Vec::new()),
                0,
                start,
            ),
        }
    }

    fn map(&mut self) -> Result<Arc<Definition>> {
        let (start, hint) = (
            self.position(),
            "name G, F_i, H_k, J_k or a function that is defined, as in the setting `let = \"E(x) = 1 - G(1 - x)\"`",
        );
        let word = self.spelled().map_err(|error| error.hint(hint))?;
        let known = self.defined(&word, start)?;
        let map = known
            .or_else(|| Definition::of_built_in(&word).map(Arc::new))
            .or_else(|| self.parser.definitions.is_open.then(|| placeholder(&word)));
        let is_alone =
            [")", "]", "}"].iter().any(|sign| self.sees(sign)) || *self.peek() == Token::End;
        map.filter(|map| map.parameters.len() == 1 && is_alone)
            .ok_or_else(|| {
                let message = "a fixed point needs the bare name of a function of one argument";
                self.error(start, message).hint(hint)
            })
    }

    /// `expr`, unless definitions make the text too long. `given` of its symbols are counted already.
    fn admit(&mut self, expr: Expr, given: usize, start: usize) -> Result<Expr> {
        self.written_symbols += symbols(&expr).saturating_sub(given);
        let limit = limits::WRITTEN_SYMBOLS;
        if self.written_symbols > limit {
            let message =
                format!("written out, the definitions are past the limit of {limit} symbols");
            return Err(self.point(start, Error::limit(message)));
        }
        self.shallow(expr)
    }
}

/// The value of a call. An argument that it does not use still has to have a value.
fn written_out(definition: &Definition, arguments: &[Expr]) -> Option<Expr> {
    let mut unused = Vec::from_iter(definition.parameters.iter().zip(arguments));
    let mut length = 0_usize;
    definition.value.visit(&mut |node| {
        if let Expr::Variable(name) = node {
            let index = definition.parameters.iter().position(|own| own == name);
            length += index
                .filter(|_| length <= limits::WRITTEN_SYMBOLS)
                .map_or(0, |i| symbols(&arguments[i]));
            unused.retain(|(own, _)| *own != name);
        }
    });
    let value =
        (length <= limits::WRITTEN_SYMBOLS).then(|| definition.written_out(arguments))??;
    let kept = unused.into_iter().filter(|(_, x)| x.rational().is_none());
    Some(kept.fold(value, |value, (_, x)| value + Expr::from(0) * x.clone()))
}

fn symbols(expr: &Expr) -> usize {
    let mut bits = 0;
    expr.visit(&mut |node| {
        if let Expr::Number(value) = node {
            bits += size(value);
        }
    });
    expr.nodes().saturating_add((bits / SYMBOL_BITS) as usize)
}

fn placeholder(name: &str) -> Arc<Definition> {
    Arc::new(Definition::new(name.into(), vec!["x".into()], 0.into()))
}
