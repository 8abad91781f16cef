//! How a command ended.

/// In rising precedence: the status of several rows is the greatest of theirs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    #[default]
    Certified,
    Proved,
    Agrees,
    Estimate,
    Undecided,
    Invalid,
    Refuted,
}

impl Status {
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

    pub fn exit_code(self) -> u8 {
        match self {
            Self::Certified | Self::Proved | Self::Agrees | Self::Estimate => 0,
            Self::Invalid | Self::Refuted => 1,
            Self::Undecided => 3,
        }
    }
}
