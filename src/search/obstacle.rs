//! Why a search on boxes leaves a region, and what may help.

use super::options::Options;
use crate::kernel::arith::Signed;
use crate::kernel::expr::{Expr, Symbol, plain};
use crate::kernel::game::GameKey;
use crate::kernel::proof::function::{Function, Patch, Survey};
use crate::kernel::quantity::End;
use crate::kernel::{Error, Reason};

/// A box that was halved so often, and is still open, was not left for want of boxes.
const NARROW: u32 = 30;

#[derive(Clone, Debug, PartialEq)]
pub enum Obstacle {
    /// The search ran out of boxes, or was cancelled.
    Stopped(Reason),
    Limit(Error),
    Law,
    /// A pole, or the edge of a domain.
    Edge,
    Kink,
    Transition,
    /// An end of the range that cannot be told from a transition of this game.
    End(GameKey),
    Touch,
    /// The sides agree on a whole stretch.
    Identity,
    Jump,
    RootAtEnd,
    Digits,
    Tie,
    /// The Jacobian of a system may be singular.
    Singular,
}

impl Obstacle {
    /// What a `survey` of a part of `patch` shows to be in the way. `smooth` is the answer if it shows nothing.
    pub fn of(function: &Function, patch: &Patch, survey: &Survey, smooth: Self) -> Self {
        let is_narrow = Self::is_narrow(function, patch);
        match (&survey.limit, survey.rough.first()) {
            (Some(limit), _) => Self::Limit(limit.clone()),
            _ if !survey.is_valid => Self::Law,
            _ if !survey.counts || !survey.bounds.enclosure().is_known() => Self::Edge,
            (_, Some(&game)) if is_narrow && function.is_at_unnamed_end(patch) => Self::End(game),
            (_, Some(_)) => Self::Transition,
            _ if !survey.is_smooth => Self::Kink,
            _ => smooth,
        }
    }

    /// Whether a `region` is one place, and no stretch.
    pub fn is_narrow(function: &Function, region: &Patch) -> bool {
        region.is_point() || function.halvings(region) >= NARROW / 2
    }

    /// That of two smooth sides on a `region`, from a `survey` of their difference on a part of it.
    pub fn of_smooth(function: &Function, region: &Patch, survey: &Survey) -> Self {
        let is_stretch = region.free().len() == 1 && !Self::is_narrow(function, region);
        match is_stretch && !survey.middle.is_nonzero() {
            true => Self::Identity,
            false => Self::Touch,
        }
    }

    /// The obstacle of a box that was open when the search stopped, if it did.
    pub fn unless_stopped(self, stop: Option<Reason>, halvings: u32, options: &Options) -> Self {
        let is_hopeless =
            options.max_boxes.is_none() && (halvings >= NARROW || self == Self::Identity);
        match stop {
            Some(Reason::Boxes) if is_hopeless => self,
            stop => stop.map_or(self, Self::Stopped),
        }
    }

    /// More bits are advised only to a user who has asked for fewer.
    pub fn text(&self, options: &Options) -> String {
        let cause = match self {
            Self::Stopped(reason) => return reason.to_string(),
            Self::Limit(error) => return error.to_string(),
            Self::End((play, k)) => &format!(
                "this end of the range cannot be told from a transition; if it is the only one, write it as {}",
                plain(Symbol::Threshold(*play), *k)
            ),
            Self::Law => "the law is not proved valid here: this may be the edge of its range",
            Self::Edge => "a term may have a pole here, or reach the edge of its domain",
            Self::Kink => "a term may have a kink or an infinite slope here",
            Self::Transition => "the outcomes may not be smooth here, as at a transition or a jump",
            Self::Touch => "the two sides touch here, or come too close to be told apart",
            Self::Identity => {
                "the two sides cannot be told apart on this stretch, and no rule shows that they are equal"
            }
            Self::Jump => "the sides cross here, but one of them may jump or have a pole",
            Self::RootAtEnd => return Reason::AtEnd.to_string(),
            Self::Digits => {
                "the digits are out of reach: a number may be exactly 0, or the function may be flat here"
            }
            Self::Singular => {
                "the equations may have a multiple solution here, one on the edge, or a whole curve of them"
            }
            Self::Tie => {
                "the extremum is at one or more of these places, whose values cannot be told apart"
            }
        };
        let usual = Options {
            max_bits: None,
            ..*options
        }
        .precision();
        match options.precision().highest() < usual.highest() {
            true => format!("{cause}; the setting `max_bits` may help"),
            false => cause.into(),
        }
    }
}

impl Function<'_> {
    /// Whether `patch` reaches an end of the law's parameter that was not written as a threshold.
    fn is_at_unnamed_end(&self, patch: &Patch) -> bool {
        let scene = self.scene();
        scene.ranges().enumerate().any(|(axis, (name, from, to))| {
            let is_reached = |(end, typed): (usize, &Expr)| {
                let own = &self.ends()[axis][end];
                let is_typed = matches!(own, End::Given(own) if own == typed || own.rational().is_some() && own.rational() == scene.exact(typed));
                is_typed && typed.thresholds().is_empty() && self.touches(patch, axis, end)
            };
            scene.parameters.iter().eq([name]) && [from].into_iter().chain(to).enumerate().any(is_reached)
        })
    }
}
