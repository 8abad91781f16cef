//! The values of the variables that a claim is about.

use rug::float::Round;

use super::contents::{Claim, Jumps};
use super::crossing::Crossings;
use crate::expr::{Binding, Declaration, Expr, Name, Parser, Values, latex};
use crate::{Error, Result};

/// A claim's scope, in which each end that names a crossing is rounded into its range.
pub struct Scope {
    k: Option<Jumps>,
    /// Each variable with the text of its range or its list, as the command line would take it.
    variables: Vec<(Name, String)>,
    /// A crossing that ends a range and has no value.
    pub unknown: Option<String>,
}

impl Scope {
    pub fn new(claim: &Claim, crossings: &Crossings) -> Result<Self> {
        let (mut variables, mut unknown) = (Vec::new(), None);
        let mut rounded = |end: &str, round| match crossings.named(end) {
            None => end.to_owned(),
            Some(crossing) => crossing.rounded(round).unwrap_or_else(|| {
                unknown = Some(end.to_owned());
                end.to_owned()
            }),
        };
        for [name, text] in &claim.scope {
            let text = match text.split_once("..") {
                Some((from, to)) => [rounded(from, Round::Up), rounded(to, Round::Down)].join(".."),
                None => text.clone(),
            };
            variables.push((Parser::new(None).name(name)?, text));
        }
        Ok(Self {
            k: claim.k,
            variables,
            unknown,
        })
    }

    /// Each k, or `None` alone for a claim without one.
    pub fn ks(&self) -> Vec<Option<usize>> {
        self.k.map_or(vec![None], |k| k.all().map(Some).collect())
    }

    /// A range or one value for each variable, in every combination.
    pub fn cases(&self, parser: &Parser) -> Result<Vec<Vec<Declaration>>> {
        let mut cases = vec![Vec::new()];
        for (name, text) in &self.variables {
            let choices = choices(name, parser.values(text)?)?;
            let extended = |case: &Vec<Declaration>| {
                let with = |choice: &Declaration| case.iter().chain([choice]).cloned().collect();
                choices.iter().map(with).collect::<Vec<_>>()
            };
            cases = cases.iter().flat_map(extended).collect();
        }
        Ok(cases)
    }

    /// As in `k = 1..3`, `all lambda > 0` and `x = 0..c_2`.
    pub fn phrases(&self) -> Vec<String> {
        let k = self.k.map(|Jumps(from, to)| format!("k = {from}..{to}"));
        let phrase = |(name, text): &(Name, String)| match text.as_str() {
            ALL => format!("all {name} > 0"),
            _ => format!("{name} = {text}"),
        };
        k.into_iter()
            .chain(self.variables.iter().map(phrase))
            .collect()
    }

    /// The same as LaTeX text.
    pub fn latex(&self) -> Vec<String> {
        let k = self
            .k
            .map(|Jumps(from, to)| format!(r"${from} \le k \le {to}$"));
        let phrase = |(name, text): &(Name, String)| {
            let name = Expr::Variable(name.clone()).latex();
            match text.split_once("..") {
                _ if text == ALL => format!("all ${name} > 0$"),
                Some((from, "inf")) => format!(r"all ${name} \ge {}$", math(from)),
                Some((from, to)) => format!(r"${} \le {name} \le {}$", math(from), math(to)),
                None => {
                    let points: Vec<_> = text.split(',').map(math).collect();
                    format!("${name} = {}$", points.join(", "))
                }
            }
        };
        k.into_iter()
            .chain(self.variables.iter().map(phrase))
            .collect()
    }
}

/// The range of a Poisson mean, at whose end 0 the law is not valid.
const ALL: &str = "0..inf";

/// An expression, which may use k, as LaTeX mathematics.
pub fn math(text: &str) -> String {
    let typeset = |k| Some(Parser::new(Some(k)).expression(text).ok()?.latex());
    latex::in_k(typeset).unwrap_or_else(|| format!(r"\mbox{{{}}}", latex::escape(text)))
}

fn choices(name: &Name, values: Values) -> Result<Vec<Declaration>> {
    let name = || name.clone();
    let fixed = |(_, value)| {
        Declaration::Value(Binding {
            name: name(),
            value,
        })
    };
    match values {
        Values::List(list) => Ok(list.into_iter().map(fixed).collect()),
        Values::Range { from, to } => Ok(vec![Declaration::Range {
            name: name(),
            from,
            to,
        }]),
        Values::Grid { .. } => Err(Error::input("list the points of a grid, with commas")),
    }
}
