//! The certificate format. Releases must keep reading each version: see `docs/certificates.md`.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use rug::Rational;
use serde::{Deserialize, Serialize};

use crate::kernel::arith::exact_text;
use crate::kernel::expr::number;
use crate::kernel::game::Side;
use crate::kernel::{Play, Result};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "theorem", rename_all = "lowercase")]
pub enum Proof {
    Draws(DrawsProof),
    Claim(ClaimProof),
    Counterexample(CounterexampleProof),
    Solutions(SolutionsProof),
    Maximum(ExtremumProof),
    Minimum(ExtremumProof),
    Limit(LimitProof),
    System(SystemProof),
    Phases(DiagramProof),
}

impl Proof {
    pub fn setting(&self) -> Option<&Setting> {
        match self {
            Self::Draws(_) | Self::Phases(_) => None,
            Self::Claim(ClaimProof { setting, .. })
            | Self::Counterexample(CounterexampleProof { setting, .. })
            | Self::Solutions(SolutionsProof { setting, .. })
            | Self::Maximum(ExtremumProof { setting, .. })
            | Self::Minimum(ExtremumProof { setting, .. })
            | Self::System(SystemProof { setting, .. })
            | Self::Limit(LimitProof { setting, .. }) => Some(setting),
        }
    }

    /// The lowest version that has its theorem and its rules.
    pub fn version(&self) -> u64 {
        let is_new = |variable: &Variable| matches!(variable, Variable::Range { from, .. } if from == Exact::MINUS_INFINITY);
        let is_first = match self {
            Self::Draws(proof) => !(proof.segments.iter()).any(|one| {
                matches!(
                    one.rule,
                    SegmentRule::Damped {} | SegmentRule::Geometric {} | SegmentRule::End { .. }
                )
            }),
            Self::Claim(ClaimProof {
                setting,
                tail,
                cover,
                ..
            }) => {
                leaves(cover).all(ClaimLeaf::is_enclose)
                    && !matches!(tail, Some(Tail::Germs { .. }))
                    && setting.definitions.is_empty()
                    && !setting.variables.iter().any(is_new)
                    && setting.thresholds.iter().all(|proof| proof.version() == 1)
            }
            _ => false,
        };
        if is_first { 1 } else { 2 }
    }

    /// Whether a threshold is proved for another text than the law's, which version 1 does not allow.
    pub fn fixes_values(&self) -> bool {
        let is_other = |law: &Option<String>, proof: &Self| matches!(proof, Self::Draws(proof) if Some(&proof.law) != law.as_ref());
        (self.setting())
            .is_some_and(|own| own.thresholds.iter().any(|proof| is_other(&own.law, proof)))
    }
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
    Damped {},
    Clear {
        cover: Cover<Leaf>,
    },
    Steep {},
    Witness {
        x: Exact,
    },
    Tail {},
    Geometric {},
    End {
        at: RangeEnd,
        by: EndCondition,
        multiples: Vec<Exact>,
    },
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

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RangeEnd {
    From,
    To,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum EndCondition {
    Contraction,
    Witness,
    Clear,
    Expanding,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DiagramProof {
    pub law: String,
    pub k: u64,
    pub game: Play,
    pub parameters: [Parameter; 2],
    pub assumptions: Vec<String>,
    pub tiles: Vec<Tile>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Parameter {
    pub name: String,
    pub from: Exact,
    pub to: Exact,
}

/// A node of the tree of a phase diagram.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "rule", rename_all = "lowercase", deny_unknown_fields)]
pub enum Tile {
    Cut { axis: usize, at: Exact },
    Finite {},
    Contraction {},
    Clear { cover: Cover<Leaf> },
    Steep {},
    Witness { x: Exact },
    Void {},
    Open {},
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

/// What every theorem about an expression starts from.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Setting {
    pub law: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub definitions: Vec<Function>,
    pub variables: Vec<Variable>,
    pub assumptions: Vec<String>,
    pub thresholds: Vec<Proof>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Function {
    pub name: String,
    pub parameters: Vec<String>,
    pub value: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ClaimProof {
    pub claim: String,
    #[serde(flatten)]
    pub setting: Setting,
    pub tail: Option<Tail>,
    pub cover: Cover<ClaimLeaf>,
}

/// Where an unbounded range is cut off, and what decides the claim beyond.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "a tail is neither a number nor an `end`"
)]
pub enum Tail {
    Lemma(Exact),
    Germs { rule: EndName, from: Exact },
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum EndName {
    End,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LimitProof {
    pub expression: String,
    #[serde(flatten)]
    pub setting: Setting,
    pub end: RangeEnd,
    pub value: [Exact; 2],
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
    End {
        rule: EndName,
        axis: usize,
        at: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ClaimRule {
    Enclose,
    Bound,
}

impl ClaimLeaf {
    pub fn is_enclose(&self) -> bool {
        matches!(self, Self::Plain(rule) | Self::Bracketed { rule, .. } if *rule == ClaimRule::Enclose)
    }
}

pub fn leaves<L>(cover: &Cover<L>) -> impl Iterator<Item = &L> {
    cover.iter().filter_map(|node| match node {
        Node::Leaf(leaf) => Some(leaf),
        Node::Split(_) => None,
    })
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CounterexampleProof {
    pub claim: String,
    #[serde(flatten)]
    pub setting: Setting,
    pub point: Vec<String>,
}

/// The cuts of a range, and a list of rules for each piece.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pieces<N> {
    pub transitions: Vec<Proof>,
    pub cuts: Vec<Cut>,
    pub hints: Hints,
    pub covers: Vec<Vec<N>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "a cut is neither an expression nor the number of a transition"
)]
pub enum Cut {
    Transition(usize),
    At(String),
}

/// No theorem rests on these.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Hints {
    pub bits: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SolutionsProof {
    pub equation: String,
    #[serde(flatten)]
    pub setting: Setting,
    pub tail: Option<Exact>,
    pub reduction: Reduction,
    pub solutions: Vec<Entry<[Exact; 2]>>,
    #[serde(flatten)]
    pub pieces: Pieces<Step>,
}

/// A solution or a place of an extremum. With `to`, it is an interval.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry<At> {
    pub at: At,
    pub to: Option<[Exact; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reduction {
    None,
    Cleared,
    SquareFree,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "a cover holds something that is not a known step"
)]
pub enum Step {
    Stretch(StepRule),
    Point { at: Exact, rule: StepRule },
    Root { rule: RootRule, bracket: [Exact; 2] },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum StepRule {
    Apart,
    Steady,
    Crossing,
    Zero,
    Open,
    /// A search has left it, so that there is no certificate.
    #[serde(skip)]
    Left,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RootRule {
    Root,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SystemProof {
    pub equations: String,
    #[serde(flatten)]
    pub setting: Setting,
    pub solutions: Vec<SystemEntry>,
    pub hints: Hints,
    pub cover: Cover<SystemLeaf>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SystemEntry {
    pub r#box: Vec<[Exact; 2]>,
    pub at: Vec<[Exact; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, deny_unknown_fields)]
pub enum SystemLeaf {
    Apart(ApartName),
    Only { solution: usize },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ApartName {
    Apart,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ExtremumProof {
    pub expression: String,
    #[serde(flatten)]
    pub setting: Setting,
    pub value: [Exact; 2],
    pub places: Vec<Entry<Vec<[Exact; 2]>>>,
    pub tail: Option<Exact>,
    pub witness: Witness,
    #[serde(flatten)]
    pub pieces: Pieces<Branch>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Witness {
    pub piece: usize,
    pub at: Vec<Exact>,
}

/// A node of the tree of an extremum.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "rule", rename_all = "lowercase", deny_unknown_fields)]
pub enum Branch {
    Cut { axis: usize, at: Exact },
    Face { axis: usize, end: usize },
    Peak { r#box: Vec<[Exact; 2]> },
    Below {},
    Place { index: usize },
}

/// An exact number, or `inf`. It stays text until it is used, as `1e9999999` is large.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Exact(String);

impl Exact {
    pub const INFINITY: &str = "inf";
    pub const MINUS_INFINITY: &str = "-inf";

    /// ∞ for `Greater`, and else -∞.
    pub fn infinite(sign: Ordering) -> Self {
        Self(
            if sign.is_gt() {
                Self::INFINITY
            } else {
                Self::MINUS_INFINITY
            }
            .into(),
        )
    }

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

    pub fn bracket(ends: &[Rational; 2]) -> [Self; 2] {
        ends.each_ref().map(Self::from)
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
