//! A law as the user wrote it.

use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::sync::Arc;

use rug::Rational;

use super::family::{ARGUMENT, Family};
use crate::kernel::expr::Piece::Signs;
use crate::kernel::expr::{Binding, Declaration, Expr, Name, Phrase, phrase};
use crate::kernel::limits;

/// An offspring law, whose arguments are exact expressions and may hold variables.
///
/// ```
/// let law = kjump::Law::parse("pmf(2: t, 0: 1−t)")?;
/// assert_eq!(law.to_string(), "pmf(0: 1 - t, 2: t)");
/// # Ok::<(), kjump::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Law {
    family: Arc<Family>,
    is_assumed: bool,
}

impl Law {
    /// Takes on trust a `pgf`, or a sum of weights, that kjump can neither prove nor refute.
    /// Every result then rests on the [`assumptions`](Self::assumptions).
    pub fn assume_valid(self) -> Self {
        let is_assumed = true;
        Self { is_assumed, ..self }
    }

    pub(crate) fn new(family: Family) -> Self {
        let (family, is_assumed) = (Arc::new(family), false);
        Self { family, is_assumed }
    }

    pub(crate) fn is_assumed(&self) -> bool {
        self.is_assumed
    }

    pub(crate) fn family(&self) -> &Family {
        &self.family
    }

    pub(crate) fn variables(&self) -> BTreeSet<Name> {
        let mut names = BTreeSet::new();
        for part in self.family.parts() {
            (part.arguments().iter()).for_each(|argument| argument.add_variables(&mut names));
        }
        names.remove(ARGUMENT);
        names
    }

    /// The number of its arguments and weights.
    pub(crate) fn terms(&self) -> usize {
        self.family
            .parts()
            .into_iter()
            .flat_map(Family::arguments)
            .count()
    }

    /// Replaces variables by elementary expressions without [`ARGUMENT`], and folds constants.
    pub(crate) fn substitute(&self, values: &impl Fn(&str) -> Option<Expr>) -> Self {
        let values = |name: &str| (name != ARGUMENT).then(|| values(name)).flatten();
        let family = Arc::new(self.family.map(&|arg| arg.substitute(&values).folded()));
        Self { family, ..*self }
    }

    /// The law with the elementary values among `variables` put in.
    pub(crate) fn with_values(&self, variables: &[Declaration]) -> Self {
        let is_plain = |b: &&Binding| b.value.is_elementary() && !b.value.uses_s();
        let bindings = variables.iter().filter_map(Declaration::binding);
        bindings
            .rev()
            .filter(is_plain)
            .fold(self.clone(), |law, Binding { name, value }| {
                match law.variables().contains(name) {
                    true => law.substitute(&|other| (other == name).then(|| value.clone())),
                    false => law,
                }
            })
    }

    /// The law of which `ncrit_k` is the transition. If there are several variables, those whose
    /// values are constants are not its parameter.
    pub(crate) fn of_thresholds(&self, variables: &[Declaration]) -> Self {
        let has_values = variables.iter().any(|one| one.binding().is_some());
        match has_values && self.variables().len() > 1 {
            true => self.at_constants(variables, None),
            false => self.clone(),
        }
    }

    /// The law with the values that are constants put in, but for that of `kept`.
    pub(crate) fn at_constants(&self, variables: &[Declaration], kept: Option<&str>) -> Self {
        let bindings = variables.iter().filter_map(Declaration::binding);
        let mut plain: HashMap<&str, Expr> = HashMap::new();
        for Binding { name, value } in bindings.filter(|b| b.value.is_elementary()) {
            let value = value.substitute(&|name| plain.get(name).cloned()).folded();
            if value.variables().is_empty() && value.depth() < limits::NESTING / 10 {
                plain.insert(name, value);
            }
        }
        self.substitute(&|name| plain.get(name).filter(|_| kept != Some(name)).cloned())
    }

    /// Whether the two are written alike.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        self.to_string() == other.to_string()
    }
}

/// Canonical text, which parses back to the same law.
impl fmt::Display for Law {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.family.fmt(f)
    }
}

impl Family {
    /// This law and, for a mixture, all the laws inside it.
    pub(super) fn parts(&self) -> Vec<&Self> {
        let mut parts = vec![self];
        if let Self::Mix(inner) = self {
            parts.extend(inner.iter().flat_map(|(_, part)| part.parts()));
        }
        parts
    }

    /// The expressions of this law itself. Those of a `pmf` or a `mix` are its weights.
    pub(super) fn arguments(&self) -> Vec<&Expr> {
        match self {
            Self::Poisson(x) | Self::Geometric(x) | Self::Binary(x) | Self::Pgf(x) => vec![x],
            Self::Binomial(x, y) | Self::NegativeBinomial(x, y) => vec![x, y],
            Self::Pmf(entries) => entries.iter().map(|entry| &entry.1).collect(),
            Self::Mix(parts) => parts.iter().map(|part| &part.0).collect(),
        }
    }

    fn map(&self, f: &dyn Fn(&Expr) -> Expr) -> Self {
        match self {
            Self::Poisson(mean) => Self::Poisson(f(mean)),
            Self::Binomial(n, p) => Self::Binomial(f(n), f(p)),
            Self::Geometric(p) => Self::Geometric(f(p)),
            Self::NegativeBinomial(r, p) => Self::NegativeBinomial(f(r), f(p)),
            Self::Binary(t) => Self::Binary(f(t)),
            Self::Pmf(entries) => Self::Pmf(entries.iter().map(|(n, w)| (*n, f(w))).collect()),
            Self::Mix(parts) => Self::Mix(parts.iter().map(|(w, x)| (f(w), x.map(f))).collect()),
            Self::Pgf(g) => Self::Pgf(f(g)),
        }
    }
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.phrase().fmt(f)
    }
}

impl Family {
    pub(crate) fn phrase(&self) -> Phrase {
        let pair = |key: Phrase, value: Phrase| phrase![key, Signs(": "), value];
        let (name, arguments) = match self {
            Self::Poisson(mean) => ("poisson(", vec![mean.into()]),
            Self::Binomial(n, p) => ("binomial(", vec![n.into(), p.into()]),
            Self::Geometric(p) => ("geometric(", vec![p.into()]),
            Self::NegativeBinomial(r, p) => ("negbinomial(", vec![r.into(), p.into()]),
            Self::Binary(t) => ("binary(", vec![t.into()]),
            Self::Pgf(g) => ("pgf(", vec![g.into()]),
            Self::Pmf(entries) => {
                let entry =
                    |(n, weight): &(u64, Expr)| pair((&Rational::from(*n)).into(), weight.into());
                ("pmf(", entries.iter().map(entry).collect())
            }
            Self::Mix(parts) => {
                let part = |(weight, law): &(Expr, Self)| pair(weight.into(), law.phrase());
                ("mix(", parts.iter().map(part).collect())
            }
        };
        phrase![
            Signs(name),
            Phrase::joined(arguments, Signs(", ")),
            Signs(")")
        ]
    }
}
