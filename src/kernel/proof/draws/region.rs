//! The leaves of `draws` proofs: what each asks of its box.

use std::cell::LazyCell;

use rug::Rational;

use super::frame::Frame;
use crate::kernel::arith::{Enclosure, Fast, Jet, Real};
use crate::kernel::game::{Games, Side};
use crate::kernel::proof::checker::{Margin, Rule, Trial};
use crate::kernel::proof::cover::confirm;
use crate::kernel::proof::format::{Cover, Leaf};
use crate::kernel::proof::refusal::Refusal;
use crate::kernel::roots::Taylor;
use crate::kernel::{Cell, Effort, Memo, Precision, enclose};

/// Where 1 - σ is larger than this, `flat` will hold on smaller boxes about as soon as `clear`.
const AMPLE_SLACK: f64 = 0.05;

/// A box that a proof must cover, and the only leaves that may do so.
#[derive(Clone, PartialEq)]
pub struct Region {
    pub(super) draws: Side,
    pub(super) leaves: Vec<Leaf>,
    /// Its sides are the parameters t, or w and t, or w if there is a `bracket`.
    pub(super) cell: Cell,
    pub(super) bracket: Option<[Rational; 2]>,
}

impl Region {
    /// With `draws` above, for the leaves that tell a direction.
    pub(super) fn new(leaves: &[Leaf], sides: impl IntoIterator<Item = [Rational; 2]>) -> Self {
        Self {
            draws: Side::Above,
            leaves: leaves.to_vec(),
            cell: Cell::new(sides),
            bracket: None,
        }
    }

    /// One in which φ must be positive left of the centre: Lemma 10.
    pub fn no_draws(w: [Rational; 2], t: [Rational; 2]) -> Self {
        Self::new(&[Leaf::Flat, Leaf::Clear], [w, t])
    }

    /// The same from w = `start` on, with the parameters in `cell`.
    pub(super) fn no_draws_on(start: Rational, cell: &Cell) -> Self {
        let sides = [[start, 1.into()]].into_iter().chain(cell.sides.clone());
        Self::new(&[Leaf::Flat, Leaf::Clear], sides)
    }

    pub(super) fn rule<'a>(&'a self, games: Games<'a>, centres: &'a Centres) -> OnRegion<'a> {
        OnRegion {
            games,
            region: self,
            leaves: &self.leaves,
            centres,
        }
    }

    /// Checks that `cover` fills it, with leaves of its own that hold.
    pub(super) fn confirm(
        &self,
        games: Games,
        centres: &Centres,
        (precision, cover): (Precision, &Cover<Leaf>),
    ) -> Result<(), Refusal> {
        let only = |leaf: &Leaf| match self.leaves.iter().find(|allowed| *allowed == leaf) {
            Some(leaf) => Ok(OnRegion {
                leaves: std::slice::from_ref(leaf),
                ..self.rule(games, centres)
            }),
            None => Err(Refusal::Invalid(
                format!("a leaf `{leaf:?}` proves nothing here").to_lowercase(),
            )),
        };
        confirm(precision, &self.cell, cover, only)
    }
}

/// For a box of t, enclosures of c on it and in its middle.
pub(super) type Centres = Memo<Vec<[Rational; 2]>, [Fast; 2]>;

/// The rule that one of `leaves` holds on a box of a region.
pub(super) struct OnRegion<'a> {
    games: Games<'a>,
    region: &'a Region,
    leaves: &'a [Leaf],
    /// Many boxes have the same side in t. Only the hardware tier uses this, so `verify` does not.
    centres: &'a Centres,
}

impl OnRegion<'_> {
    /// That of its Taylor forms. Two parameters leave so many more boxes that the second order pays.
    fn order(&self) -> usize {
        self.games.parameters.len()
    }

    /// d times `x`.
    fn oriented<T: Real>(&self, x: T) -> T {
        if self.region.draws == Side::Above {
            x
        } else {
            x.neg()
        }
    }

    /// The first of the region's leaves that holds, or else the most hopeful margin.
    fn best(&self, margin: impl Fn(Leaf) -> Margin) -> (Margin, Leaf) {
        let mut best = (Margin::Refuted, Leaf::Flat);
        for &leaf in self.leaves {
            let margin = margin(leaf);
            if margin == Margin::Positive {
                return (margin, leaf);
            }
            best.0 = best.0.max(margin);
        }
        best
    }

    /// c on `t` and in its `middle`, where `t` encloses `sides`.
    fn centres<T: Enclosure>(
        &self,
        sides: &[[Rational; 2]],
        [t, middle]: [&[T]; 2],
        effort: Effort,
    ) -> [T; 2] {
        let find = || {
            let at_middle = self.games.at(middle).centre(effort);
            [
                self.games.at(t).centre_near(Some(&at_middle), effort),
                at_middle,
            ]
        };
        if T::MULTIPRECISION {
            return find();
        }
        let centres = (self.centres).get(sides.to_vec(), || find().map(|c| c.convert(53)));
        centres.map(|c| c.convert(t[0].bits()))
    }

    /// The frames on a box and in its middle. The last variables are t, and have these `sides`.
    fn frames<T: Enclosure>(
        &self,
        sides: &[[Rational; 2]],
        taylor: &Taylor<T>,
        effort: Effort,
    ) -> [Frame<T>; 2] {
        let (on_box, at_middle) = (taylor.on_box(), taylor.at_middle());
        let [t, t_middle] = [&on_box, &at_middle].map(|all| &all[all.len() - sides.len()..]);
        let [whole, point] =
            [t, t_middle].map(|t| Vec::from_iter(t.iter().map(|t| t.base().clone())));
        let [centre, centre_middle] = self.centres(sides, [&whole, &point], effort);
        let middle = Frame::new(self.games, t_middle, centre_middle);
        [
            Frame::new(self.games, t, centre).tightened(taylor, &middle),
            middle,
        ]
    }

    /// Lemmas 6 and 11.
    fn on_parameters<T: Enclosure>(&self, cell: &Cell, t: &[T], effort: Effort) -> Trial<Leaf> {
        let taylor = Taylor::new(t, self.order());
        let [q, middle] = self
            .frames(&cell.sides, &taylor, effort)
            .map(|frame| frame.q().neg());
        let (margin, leaf) = self.best(|leaf| match leaf {
            Leaf::Steep => Margin::of(&taylor.range(&q, &middle), middle.base()),
            Leaf::Steepening => Margin::of_range(&self.oriented(taylor.slope(0, &q, &middle))),
            _ => Margin::Refuted,
        });
        margin.trial(leaf, cell.depth % t.len())
    }

    /// Lemmas 11 and 12.
    fn on_edge<T: Enclosure>(&self, w: &T, t: &T, effort: Effort) -> Trial<Leaf> {
        let slopes = Frame::at(self.games, t, effort).slopes(&Jet::constant(w.clone()), 3);
        let (margin, leaf) = self.best(|leaf| match leaf {
            Leaf::Convex => Margin::of_range(slopes[1].base()),
            Leaf::Bending => Margin::of_range(&slopes[2].base().neg()),
            _ => Margin::Refuted,
        });
        margin.trial(leaf, 0)
    }

    /// Lemmas 10 to 12.
    fn on_plane<T: Enclosure>(&self, cell: &Cell, sides: &[T], effort: Effort) -> Trial<Leaf> {
        let taylor = Taylor::new(sides, self.order());
        let [frame, middle] = self.frames(&cell.sides[1..], &taylor, effort);
        let (w, w_middle) = (&taylor.on_box()[0], &taylor.at_middle()[0]);
        let slack = LazyCell::new(|| frame.slopes(w, 1)[0].complement());
        let deflated = LazyCell::new(|| frame.deflated(w));
        // The middle is evaluated only if the plain range does not suffice.
        let positive = |on_box: &Jet<T>, at_middle: &dyn Fn() -> Jet<T>| {
            if on_box.base().is_positive() {
                return Margin::Positive;
            }
            let at_middle = at_middle();
            Margin::of(&taylor.range(on_box, &at_middle), at_middle.base())
        };
        let falls = |f: &Jet<T>| match f.base().is_known() {
            true => Margin::of_range(&self.oriented(f.coefficient(2).neg())),
            false => Margin::Open,
        };
        let slack_in_middle = LazyCell::new(|| middle.slopes(w_middle, 1)[0].complement());
        // On a tile, the middle tells which of the two leaves is worth its cost.
        let has_choice = self.order() > 1 && self.leaves.len() > 1;
        let room = has_choice.then(|| slack_in_middle.base().estimate());
        let is_steep = room.is_some_and(|room| room < 0.0);
        let (margin, leaf) = self.best(|leaf| match leaf {
            Leaf::Flat if is_steep => Margin::Refuted,
            Leaf::Flat => positive(&slack, &|| slack_in_middle.clone()),
            Leaf::Clear if room.is_some_and(|room| room > AMPLE_SLACK) => Margin::Open,
            Leaf::Clear => positive(&deflated, &|| middle.deflated(w_middle)),
            Leaf::Rising => falls(&slack),
            Leaf::Sinking => falls(&frame.phi(w)),
            _ => Margin::Refuted,
        });
        let guide = match self
            .leaves
            .iter()
            .any(|leaf| matches!(leaf, Leaf::Flat | Leaf::Rising))
        {
            _ if margin == Margin::Positive => return Trial::Holds(leaf),
            true if !is_steep => &*slack,
            _ => &*deflated,
        };
        let relative = |side: &T, [lo, hi]: &[Rational; 2]| {
            side.log_width() - T::from_rational(&(hi.clone() - lo), 53).log_magnitude()
        };
        let shares: Vec<f64> = sides
            .iter()
            .zip(&self.region.cell.sides)
            .map(|(s, whole)| relative(s, whole))
            .collect();
        margin.trial(leaf, taylor.steepest_axis(guide, &shares))
    }
}

impl Rule for OnRegion<'_> {
    type Leaf = Leaf;

    fn trial<T: Enclosure>(&self, cell: &Cell, bits: u32, effort: Effort) -> Trial<Leaf> {
        let sides = cell.enclose::<T>(bits);
        let n = self.games.parameters.len();
        match (&self.region.bracket, &sides[..]) {
            (Some(bracket), [w]) => self.on_edge(w, &enclose(bracket, bits), effort),
            (None, t) if t.len() == n => self.on_parameters(cell, t, effort),
            (None, [_, t @ ..]) if t.len() == n => self.on_plane(cell, &sides, effort),
            _ => Trial::Fails,
        }
    }
}
