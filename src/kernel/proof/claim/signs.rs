//! The signs that a difference may have, and what they make of a claim.

use std::ops::{BitAnd, BitOr};

use rug::Rational;

use crate::kernel::arith::{Bounds, Enclosure};
use crate::kernel::expr::{Claim, Relation};
use crate::kernel::game::Phase;

/// A subset of {-, 0, +}.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Signs(u8);

impl Signs {
    pub const NONE: Self = Self(0);
    pub const NEGATIVE: Self = Self(1);
    pub const ZERO: Self = Self(2);
    pub const POSITIVE: Self = Self(4);
    pub const NONZERO: Self = Self(5);
    pub const NONNEGATIVE: Self = Self(6);
    pub const ANY: Self = Self(7);

    pub fn of<T: Enclosure>(x: &T) -> Self {
        Self::without([x.is_nonnegative(), x.is_nonzero(), x.is_nonpositive()])
    }

    pub fn within(x: &Bounds) -> Self {
        Self::without([x.is_nonnegative(), x.is_nonzero(), x.neg().is_nonnegative()])
    }

    fn without([negative, zero, positive]: [bool; 3]) -> Self {
        Self(u8::from(!negative) | u8::from(!zero) << 1 | u8::from(!positive) << 2)
    }

    /// Those of the numbers from `lo` to `hi`.
    pub fn between(lo: &Rational, hi: &Rational) -> Self {
        Self(u8::from(*lo < 0) | u8::from(*lo <= 0 && *hi >= 0) << 1 | u8::from(*hi > 0) << 2)
    }

    pub fn of_exact(x: &Rational) -> Self {
        Self(1 << (x.cmp0() as i8 + 1))
    }

    /// That of the draw probability, if the phase is known.
    pub fn of_draws(phase: Phase) -> Option<Self> {
        match phase {
            Phase::NoDraws => Some(Self::ZERO),
            Phase::Draws => Some(Self::POSITIVE),
            Phase::Unknown => None,
        }
    }

    pub fn is_within(self, other: Self) -> bool {
        self & other == self
    }

    pub fn negated_if(self, negate: bool) -> Self {
        if negate {
            Self(self.0.reverse_bits() >> 5)
        } else {
            self
        }
    }

    pub fn members(self) -> impl Iterator<Item = Self> {
        [Self::NEGATIVE, Self::ZERO, Self::POSITIVE]
            .into_iter()
            .filter(move |&sign| self & sign == sign)
    }

    pub fn is_single(self) -> bool {
        self.0.is_power_of_two()
    }

    /// The part of `x` that has one of these signs, as far as bounds can say.
    pub fn restrict(self, x: &Bounds) -> Bounds {
        let x = if self.is_within(Self::NONNEGATIVE) {
            x.clipped()
        } else {
            x.clone()
        };
        let x = if self & Self::POSITIVE == Self::NONE {
            x.neg().clipped().neg()
        } else {
            x
        };
        x.nonzero_if(self.is_within(Self::NONZERO))
    }

    pub fn is_strict(self) -> bool {
        self == Self::POSITIVE || self == Self::NEGATIVE
    }

    /// Whether the two are strict, and differ.
    pub fn is_opposite(self, other: Self) -> bool {
        self.is_strict() && other == self.negated_if(true)
    }

    /// Whether `relation` holds between two numbers whose difference has one of these signs.
    pub fn decide(self, relation: Relation) -> Option<bool> {
        let wanted = match relation {
            Relation::Less => Self::NEGATIVE,
            Relation::AtMost => Self::NEGATIVE | Self::ZERO,
            Relation::Equal => Self::ZERO,
            Relation::AtLeast => Self::NONNEGATIVE,
            Relation::Greater => Self::POSITIVE,
        };
        self.decide_within(wanted)
    }

    /// Whether a sign is among the `wanted` ones, if that is the same for all of these.
    pub fn decide_within(self, wanted: Self) -> Option<bool> {
        match self & wanted {
            common if common == self => Some(true),
            Self::NONE => Some(false),
            _ => None,
        }
    }
}

impl BitAnd for Signs {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Signs {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Claim {
    /// Three-valued logic. `next` decides the comparisons, one by one from the left.
    pub fn truth(&self, next: &mut dyn FnMut(Relation) -> Option<bool>) -> Option<bool> {
        let any = |values: Vec<Option<bool>>| match values.contains(&Some(true)) {
            true => Some(true),
            false => (!values.contains(&None)).then_some(false),
        };
        let not = |value: Option<bool>| value.map(|value| !value);
        match self {
            Self::Compare(_, relation, _) => next(*relation),
            Self::Or(parts) => any(parts.iter().map(|part| part.truth(next)).collect()),
            Self::And(parts) => not(any(parts
                .iter()
                .map(|part| not(part.truth(next)))
                .collect())),
            Self::Implies(given, then) => any(vec![not(given.truth(next)), then.truth(next)]),
        }
    }
}
