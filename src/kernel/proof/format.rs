//! The certificate format, version 1. Releases must keep reading it: see `docs/certificates.md`.

use std::collections::BTreeMap;

use rug::Rational;
use serde::{Deserialize, Serialize};

use crate::kernel::arith::exact_text;
use crate::kernel::expr::{Binding, Declaration, Expr, Grammar, number};
use crate::kernel::game::Side;
use crate::kernel::{Play, Result};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "theorem", rename_all = "lowercase")]
pub enum Proof {
    Draws(DrawsProof),
    Claim(ClaimProof),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DrawsProof {
    pub law: String,
    pub parameter: String,
    pub k: u64,
    pub game: Play,
    pub from: Exact,
    pub to: Exact,
    pub assumptions: Vec<String>,
    pub segments: Vec<Segment>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Segment {
    pub from: Exact,
    pub to: Exact,
    #[serde(flatten)]
    pub rule: SegmentRule,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "rule", rename_all = "lowercase", deny_unknown_fields)]
pub enum SegmentRule {
    Finite {},
    Contraction {},
    Clear {
        cover: Cover<Leaf>,
    },
    Steep {},
    Witness {
        x: Exact,
    },
    Tail {},
    Continuous {
        draws: Side,
        bracket: [Exact; 2],
        start: Exact,
        beyond: Cover<Leaf>,
        edge: Cover<Leaf>,
        strip: Cover<Leaf>,
        rest: Cover<Leaf>,
    },
    Jump {
        draws: Side,
        bracket: [Exact; 2],
        window: [Exact; 2],
        touch: Exact,
        edge: Cover<Leaf>,
        strip: Cover<Leaf>,
        left: Cover<Leaf>,
        right: Cover<Leaf>,
    },
}

/// A subdivision of a box, as a tree in preorder.
pub type Cover<L> = Vec<Node<L>>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "a cover holds something that is neither a split nor a known rule"
)]
pub enum Node<L> {
    Split(usize),
    Leaf(L),
}

/// What holds on a box of a `draws` proof. `d` is +1 if draws are above, and -1 if below.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Leaf {
    /// σ < 1
    Flat,
    /// Q > 0
    Clear,
    /// d ∂σ/∂t > 0
    Rising,
    /// d ∂φ/∂t < 0
    Sinking,
    /// ∂σ/∂w > 0
    Convex,
    /// ∂²σ/∂w² < 0
    Bending,
    /// q < 0
    Steep,
    /// d q' < 0
    Steepening,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ClaimProof {
    pub law: Option<String>,
    pub claim: String,
    pub variables: Vec<Variable>,
    pub assumptions: Vec<String>,
    pub thresholds: Vec<Proof>,
    pub tail: Option<Exact>,
    pub cover: Cover<ClaimLeaf>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "a variable needs a name, and a value or a range"
)]
pub enum Variable {
    Value {
        name: String,
        value: String,
    },
    Range {
        name: String,
        from: String,
        to: String,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged, deny_unknown_fields)]
pub enum ClaimLeaf {
    Plain(ClaimRule),
    Bracketed {
        rule: ClaimRule,
        least: BTreeMap<String, [Exact; 2]>,
    },
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ClaimRule {
    Enclose,
}

/// An exact number, or `inf`. It stays text until it is used, as `1e9999999` is large.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Exact(String);

impl Exact {
    pub const INFINITY: &str = "inf";

    pub fn value(&self) -> Result<Rational> {
        number(&self.0)
    }

    /// `None` is ∞.
    pub fn end(&self) -> Result<Option<Rational>> {
        (self.0 != Self::INFINITY).then(|| self.value()).transpose()
    }

    pub fn pair([a, b]: &[Self; 2]) -> Result<[Rational; 2]> {
        Ok([a.value()?, b.value()?])
    }
}

impl From<&Rational> for Exact {
    fn from(value: &Rational) -> Self {
        Self(exact_text(value))
    }
}

impl From<Option<&Rational>> for Exact {
    fn from(end: Option<&Rational>) -> Self {
        end.map_or(Self(Self::INFINITY.into()), Self::from)
    }
}

impl From<&Declaration> for Variable {
    fn from(variable: &Declaration) -> Self {
        let name = variable.name().to_string();
        match variable {
            Declaration::Value(binding) => Self::Value {
                name,
                value: binding.value.to_string(),
            },
            Declaration::Range { from, to, .. } => Self::Range {
                name,
                from: from.to_string(),
                to: to.as_ref().map_or(Exact::INFINITY.into(), Expr::to_string),
            },
        }
    }
}

impl Variable {
    pub fn read(&self) -> Result<Declaration> {
        let (Self::Value { name, .. } | Self::Range { name, .. }) = self;
        let name = Grammar::read(name, Grammar::variable)?;
        let read = |text| Grammar::read(text, Grammar::sum);
        Ok(match self {
            Self::Value { value, .. } => Declaration::Value(Binding {
                name,
                value: read(value)?,
            }),
            Self::Range { from, to, .. } => Declaration::Range {
                name,
                from: read(from)?,
                to: (to != Exact::INFINITY).then(|| read(to)).transpose()?,
            },
        })
    }
}
