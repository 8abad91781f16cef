//! How a question ended.

use crate::search::claims::Verdict;
use crate::search::point::Check;

/// In rising precedence: the status of several rows is the greatest of theirs.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    serde::Serialize,
    serde::Deserialize,
)]
#[non_exhaustive]
pub enum Status {
    /// Every number has proved bounds.
    #[default]
    Certified,
    /// A claim holds.
    Proved,
    /// It holds if sides that agree to the digits asked for are equal.
    Agrees,
    /// It comes from sampling.
    Estimate,
    /// Something is left.
    Undecided,
    /// A certificate does not prove what it says.
    Invalid,
    /// A claim is false.
    Refuted,
}

impl From<Check> for Status {
    fn from(check: Check) -> Self {
        match check {
            Check::Proved => Self::Proved,
            Check::Agrees => Self::Agrees,
            Check::Refuted => Self::Refuted,
            Check::Undecided => Self::Undecided,
        }
    }
}

impl From<&Verdict> for Status {
    fn from(verdict: &Verdict) -> Self {
        match verdict {
            Verdict::Proved(_) => Self::Proved,
            Verdict::Refuted(_) => Self::Refuted,
            Verdict::Undecided(_) => Self::Undecided,
        }
    }
}

impl Status {
    /// The name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Certified => "certified",
            Self::Proved => "proved",
            Self::Agrees => "agrees",
            Self::Estimate => "estimate",
            Self::Undecided => "undecided",
            Self::Invalid => "invalid",
            Self::Refuted => "refuted",
        }
    }

    /// That of the command: 0 if it is done, 1 if it is refuted or invalid, and 3 if it is undecided.
    pub fn exit_code(self) -> u8 {
        match self {
            Self::Certified | Self::Proved | Self::Agrees | Self::Estimate => 0,
            Self::Invalid | Self::Refuted => 1,
            Self::Undecided => 3,
        }
    }
}
