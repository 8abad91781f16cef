//! The certificate format, version 1. Releases must keep reading it: see `docs/certificates.md`.

use std::collections::BTreeMap;

use rug::Rational;
use serde::{Deserialize, Serialize};

use crate::arith::decimal;
use crate::game::Side;
use crate::{Error, Play, Result, limits, work};

const FORMAT: &str = "kjump-certificate";
const VERSION: u64 = 1;

/// Proofs that can be checked without the search that found them.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Certificate {
    format: String,
    version: u64,
    pub(crate) proofs: Vec<Proof>,
}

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

impl SegmentRule {
    /// Whether it says that there are draws at the lower end of its segment.
    pub fn starts_with_draws(&self) -> bool {
        match self {
            Self::Finite {} | Self::Contraction {} | Self::Clear { .. } => false,
            Self::Steep {} | Self::Witness { .. } | Self::Tail {} => true,
            Self::Continuous { draws, .. } | Self::Jump { draws, .. } => *draws == Side::Below,
        }
    }
}

/// A subdivision of a box, as a tree in preorder.
pub type Cover<L> = Vec<Node<L>>;

#[derive(Clone, Debug, Serialize, Deserialize)]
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
        let (top, bottom) = self.0.split_once('/').unwrap_or((&self.0, "1"));
        let (top, bottom) = (decimal::parse(top)?, decimal::parse(bottom)?);
        work::power(&top);
        work::power(&bottom);
        work::combine(&top, &bottom);
        match bottom.is_zero() {
            true => Err(Error::input("a fraction has a denominator of 0")),
            false => Ok(top / bottom),
        }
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
        Self(decimal::exact_text(value))
    }
}

impl From<Option<&Rational>> for Exact {
    fn from(end: Option<&Rational>) -> Self {
        end.map_or(Self(Self::INFINITY.into()), Self::from)
    }
}

impl Certificate {
    pub(crate) fn new(proofs: Vec<Proof>) -> Self {
        Self {
            format: FORMAT.into(),
            version: VERSION,
            proofs,
        }
    }

    /// Reads a certificate of this release or an earlier one. It does not check the proofs.
    pub fn from_json(text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Header {
            format: Option<String>,
            version: Option<u64>,
        }
        if text.len() as u64 > limits::CERTIFICATE_BYTES {
            let limit = limits::CERTIFICATE_BYTES;
            return Err(Error::limit(format!(
                "the certificate is past the limit of {limit} bytes"
            )));
        }
        let text = text.trim_start_matches('\u{feff}');
        let header: Header = serde_json::from_str(text).map_err(unreadable)?;
        match (header.format.as_deref(), header.version) {
            (Some(FORMAT), Some(VERSION)) => {}
            (Some(FORMAT), Some(version)) if version > VERSION => {
                return Err(Error::input(format!(
                    "the certificate has format version {version}, which is newer than this \
                     kjump's {VERSION}; upgrade kjump to check it"
                )));
            }
            _ => {
                return Err(Error::input(
                    "this is not a kjump certificate; make one with --certificate FILE",
                ));
            }
        }
        let certificate: Self = serde_json::from_str(text).map_err(unreadable)?;
        match certificate.proofs.is_empty() {
            true => Err(Error::input("the certificate holds no proof")),
            false => Ok(certificate),
        }
    }

    /// The certificate as JSON, with a line for each proof and each segment.
    pub fn to_json(&self) -> String {
        // Strings and integers always serialise, and a quote inside a string is escaped.
        let compact = serde_json::to_string(self).unwrap_or_default();
        compact
            .replace("{\"theorem\":", "\n{\"theorem\":")
            .replace("{\"from\":", "\n {\"from\":")
            + "\n"
    }
}

fn unreadable(error: serde_json::Error) -> Error {
    let cause = if error.is_eof() {
        "is cut short"
    } else {
        "is malformed"
    };
    let detail = crate::expr::brief(&error.to_string());
    Error::input(format!(
        "the certificate {cause} ({detail}); write it again with --certificate"
    ))
}
