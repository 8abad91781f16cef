//! The values of the variables that a claim is about.

use rug::float::Round;

use super::contents::{Assertion, Ks, Tending};
use super::crossing::Crossing;
use crate::api::Request;
use crate::kernel::expr::Expr;
use crate::language::{Parser, latex};

/// A claim's scope, in which each end that names a crossing is rounded into its range.
pub struct Scope {
    k: Option<Ks>,
    limit: Option<&'static Tending>,
    /// Each variable with the text of its range or its list, as the command line would take it.
    variables: Vec<(String, String)>,
    /// A crossing that ends a range and has no value.
    pub unknown: Option<String>,
}

impl Scope {
    pub fn new(claim: &'static Assertion, crossings: &[Crossing]) -> Self {
        let (mut variables, mut unknown) = (Vec::new(), None);
        let mut rounded =
            |end: &str, round| match crossings.iter().find(|crossing| crossing.name == end) {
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
            variables.push((name.clone(), text));
        }
        Self {
            k: claim.k,
            limit: claim.limit.as_ref(),
            variables,
            unknown,
        }
    }

    /// `request`, with this k and these variables.
    pub fn on(&self, request: &Request) -> Request {
        let request = Ks::on(self.k, request.clone());
        (self.variables.iter()).fold(request, |request, (name, text)| request.over(name, text))
    }

    /// As in `k = 1..3`, `all lambda > 0` and `x = 0..c_2`.
    pub fn phrases(&self) -> Vec<String> {
        let k = self.k.map(|Ks(from, to)| format!("k = {from}..{to}"));
        let phrase = |(name, text): &(String, String)| match text.as_str() {
            ALL => format!("all {name} > 0"),
            _ => format!("{name} = {text}"),
        };
        let limit = self
            .limit
            .map(|limit| format!("lambda -> {}{}", limit.place, from_side(limit)));
        k.into_iter()
            .chain(limit)
            .chain(self.variables.iter().map(phrase))
            .collect()
    }

    /// The same as LaTeX text.
    pub fn latex(&self) -> Vec<String> {
        let k = self
            .k
            .map(|Ks(from, to)| format!(r"${from} \le k \le {to}$"));
        let phrase = |(name, text): &(String, String)| {
            let name = Expr::variable(name).latex();
            match text.split_once("..") {
                _ if text == ALL => format!("all ${name} > 0$"),
                Some(("0", to)) if name == r"\lambda" => format!(r"$0 < {name} \le {}$", math(to)),
                Some((from, "inf")) => format!(r"all ${name} \ge {}$", math(from)),
                Some((from, to)) => format!(r"${} \le {name} \le {}$", math(from), math(to)),
                None => {
                    let points: Vec<_> = text.split(',').map(math).collect();
                    format!("${name} = {}$", points.join(", "))
                }
            }
        };
        let limit = self
            .limit
            .map(|limit| format!(r"$\lambda \to {}${}", math(&limit.place), from_side(limit)));
        k.into_iter()
            .chain(limit)
            .chain(self.variables.iter().map(phrase))
            .collect()
    }
}

fn from_side(limit: &Tending) -> String {
    limit
        .side
        .map_or(String::new(), |side| format!(" from {side}"))
}

/// The range of a Poisson mean, at whose end 0 the law is not valid.
const ALL: &str = "0..inf";

/// An expression, which may use k, as LaTeX mathematics.
pub fn math(text: &str) -> String {
    if text == "inf" {
        return r"\infty".into();
    }
    let typeset = |k| Some(Parser::new(Some(k)).expression(text).ok()?.latex());
    latex::in_k(typeset).unwrap_or_else(|| format!(r"\mbox{{{}}}", latex::escape(text)))
}
