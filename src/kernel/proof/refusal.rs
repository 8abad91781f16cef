//! Why a proof was not accepted.

use crate::kernel::{Allowance, Error, Excess};

#[derive(Debug)]
pub enum Refusal {
    Malformed(Error),
    Invalid(String),
    /// The step at this place passed its allowance, which says nothing about the proof.
    Unfinished(String, Excess),
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::Malformed(error)
    }
}

impl Refusal {
    /// For a proof that is not from a file, and so has no allowance.
    pub fn reason(self) -> String {
        match self {
            Self::Malformed(error) => error.to_string(),
            Self::Invalid(why) | Self::Unfinished(why, _) => why,
        }
    }

    /// Runs `check` as one step, which has `allowance` to itself.
    pub fn step<T>(
        allowance: Allowance,
        check: impl FnOnce() -> Result<T, Self>,
    ) -> Result<T, Self> {
        let unfinished = |excess| Err(Self::Unfinished(String::new(), excess));
        allowance.step(check).unwrap_or_else(unfinished)
    }

    pub fn unless(holds: bool, fault: &str) -> Result<(), Self> {
        holds
            .then_some(())
            .ok_or_else(|| Self::Invalid(fault.into()))
    }

    pub fn within(self, place: impl std::fmt::Display) -> Self {
        match self {
            Self::Malformed(error) => Self::Malformed(error.within(place)),
            Self::Invalid(why) => Self::Invalid(format!("{place}: {why}")),
            Self::Unfinished(inner, excess) => {
                Self::Unfinished(format!("{place}: {inner}"), excess)
            }
        }
    }
}
