//! The schema of `contents.json`. All mathematics in it is in the expression language.

use std::fmt::{self, Display, Formatter};
use std::sync::LazyLock;

use serde::Deserialize;

use crate::api::{Request, Status};
use crate::kernel::game::Side;
use crate::kernel::{Error, Result};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Contents {
    /// The tables of thresholds run from k = 1 to this.
    pub last_threshold: usize,
    /// The least digits of the thresholds of interpretability, which must part from those of draws.
    pub pivot_digits: usize,
    pub crossings: Vec<Equation>,
    pub claims: Vec<Assertion>,
    pub figures: Vec<Panel>,
}

/// An equation whose solutions are ends of the claims' ranges.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Equation {
    /// A name for each solution, in increasing order.
    pub names: Vec<String>,
    pub sides: [String; 2],
    /// Variables with values, as a name and an expression.
    #[serde(default)]
    pub at: Vec<[String; 2]>,
    /// The unknown, and the ends of the range to search.
    pub over: [String; 3],
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Assertion {
    /// Names the claim in the output, and its certificate's file.
    pub id: String,
    /// Its place in the paper.
    pub place: String,
    pub source: Origin,
    /// What it means, in words.
    pub says: String,
    #[serde(default)]
    pub basis: Basis,
    /// Which definition or lemma it rests on, unless it is computed.
    pub because: Option<String>,
    /// With a `limit`, it is the expression that has one.
    pub claim: String,
    pub limit: Option<Tending>,
    pub k: Option<Ks>,
    /// Each variable's name, with a range or a list of values.
    #[serde(default)]
    pub scope: Vec<[String; 2]>,
    #[serde(default)]
    pub expect: Expectation,
}

/// The limit of a claim, as λ tends to a `place`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tending {
    pub place: String,
    pub side: Option<Side>,
    /// `inf`, or a rational number that may depend on k. Without it, the limit is only to be found.
    pub is: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Panel {
    pub number: String,
    pub caption: String,
    pub curves: Vec<String>,
    pub k: Option<Ks>,
    #[serde(default)]
    pub at: Vec<[String; 2]>,
    pub over: [String; 3],
}

/// The first and the last k.
#[derive(Clone, Copy, Deserialize)]
pub struct Ks(pub u64, pub u64);

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    /// The paper's introduction says it in words.
    Prose,
    /// Our reading of a statement that we did not see.
    Inferred,
    Ours,
}

/// What makes a claim hold. Only a computation is an independent test of it.
#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Basis {
    #[default]
    Computation,
    /// It restates how kjump defines its terms.
    Definition,
    /// It restates a lemma of the docs, which the checker takes on trust.
    Lemma,
    /// A lemma gives one part of it, and the rest is computed.
    Mixed,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Expectation {
    #[default]
    Proved,
    Refuted,
    /// An equation that no rule proves. It is checked at points.
    Agrees,
}

impl Contents {
    pub fn read() -> Result<&'static Self> {
        static PARSED: LazyLock<serde_json::Result<Contents>> =
            LazyLock::new(|| serde_json::from_str(include_str!("contents.json")));
        (PARSED.as_ref())
            .map_err(|error| Error::input(format!("the list of claims is malformed: {error}")))
    }

    /// The number of pieces of work.
    pub fn steps(&self) -> usize {
        4 * self.last_threshold + self.crossings.len() + self.claims.len() + self.figures.len()
    }
}

impl Request {
    /// The request with the variables that are fixed, and then the one with a range.
    pub(super) fn on(&self, at: &[[String; 2]], [name, from, to]: &[String; 3]) -> Self {
        let fixed = (at.iter()).fold(self.clone(), |request, [name, value]| {
            request.at(name, value)
        });
        fixed.over(name, &format!("{from}..{to}"))
    }
}

impl Ks {
    pub fn on(ks: Option<Self>, request: Request) -> Request {
        (ks.into_iter()).fold(request, |request, Self(first, last)| {
            request.k(first..=last)
        })
    }
}

impl Origin {
    pub fn name(self) -> &'static str {
        match self {
            Self::Prose => "prose",
            Self::Inferred => "inferred",
            Self::Ours => "ours",
        }
    }
}

impl Basis {
    pub fn name(self) -> &'static str {
        match self {
            Self::Computation => "computation",
            Self::Definition => "definition",
            Self::Lemma => "lemma",
            Self::Mixed => "lemma and computation",
        }
    }
}

impl From<Expectation> for Status {
    fn from(expectation: Expectation) -> Self {
        match expectation {
            Expectation::Proved => Self::Proved,
            Expectation::Refuted => Self::Refuted,
            Expectation::Agrees => Self::Agrees,
        }
    }
}

impl Display for Equation {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(&self.sides.join(" = "))
    }
}

impl Display for Assertion {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "claim {}", self.id)
    }
}

impl Display for Panel {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "Figure {}", self.number)
    }
}
