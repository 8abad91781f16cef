//! The leaves of `draws` proofs: what each asks of its box.

use std::cell::LazyCell;

use rug::Rational;

use super::cell::enclose;
use super::format::{Cover, Leaf};
use super::rule::Margin;
use super::{Cell, Checker, Frame, Refusal, Rule, Trial};
use crate::arith::{Enclosure, Jet, Real};
use crate::game::{GameFamily, Side};
use crate::solve::{Effort, Taylor};

/// A box that a proof must cover, and the only leaves that may do so.
#[derive(Clone)]
pub struct Region<'a> {
    pub family: &'a GameFamily,
    pub draws: Side,
    pub leaves: Vec<Leaf>,
    /// Its sides are t, or w and t, or w if there is a `bracket`.
    pub cell: Cell,
    pub bracket: Option<[Rational; 2]>,
}

impl<'a> Region<'a> {
    /// A region in which every fixed point left of the centre must have H' < 1.
    pub fn quiet(family: &'a GameFamily, w: [Rational; 2], t: [Rational; 2]) -> Self {
        let (leaves, cell) = (vec![Leaf::Flat, Leaf::Clear], Cell::new([w, t]));
        Self {
            family,
            draws: Side::Above,
            leaves,
            cell,
            bracket: None,
        }
    }

    /// A range of t on which H'(c) > 1.
    pub fn steep(family: &'a GameFamily, t: [Rational; 2]) -> Self {
        let (leaves, cell) = (vec![Leaf::Steep], Cell::new([t]));
        Self {
            family,
            draws: Side::Above,
            leaves,
            cell,
            bracket: None,
        }
    }

    pub fn confirm(&self, name: &str, cover: &Cover<Leaf>) -> Result<(), Refusal> {
        let rule = |leaf: &Leaf| match self.leaves.contains(leaf) {
            true => Ok(Self {
                leaves: vec![*leaf],
                ..self.clone()
            }),
            false => Err(Refusal::Invalid(
                format!("a leaf `{leaf:?}` proves nothing here").to_lowercase(),
            )),
        };
        let confirmed = Checker::STRICT.confirm(&self.cell, cover, rule);
        confirmed.map_err(|refusal| refusal.within(format!("in `{name}`")))
    }

    /// d times `x`.
    fn oriented<T: Real>(&self, x: T) -> T {
        if self.draws == Side::Above {
            x
        } else {
            x.neg()
        }
    }

    /// The first of the region's leaves that holds, or else the most hopeful margin.
    fn best(&self, margin: impl Fn(Leaf) -> Margin) -> (Margin, Leaf) {
        let mut best = (Margin::Refuted, Leaf::Flat);
        for &leaf in &self.leaves {
            let margin = margin(leaf);
            if margin == Margin::Positive {
                return (margin, leaf);
            }
            best.0 = best.0.max(margin);
        }
        best
    }

    /// The frames on a box and in its middle. The last variable is t.
    fn frames<T: Enclosure>(&self, taylor: &Taylor<T>, effort: Effort) -> [Frame<T>; 2] {
        let frame = |variables: Vec<Jet<T>>, near: Option<&Frame<T>>| {
            Frame::new(self.family, &variables[variables.len() - 1], near, effort)
        };
        let middle = frame(taylor.at_middle(), None);
        [
            frame(taylor.on_box(), Some(&middle)).tightened(taylor, &middle),
            middle,
        ]
    }

    fn on_line<T: Enclosure>(&self, t: &[T], effort: Effort) -> Trial<Leaf> {
        let taylor = Taylor::new(t, 1);
        let [q, middle] = self.frames(&taylor, effort).map(|frame| frame.q().neg());
        let (margin, leaf) = self.best(|leaf| match leaf {
            Leaf::Steep => Margin::of(&taylor.range(&q, &middle), middle.base()),
            Leaf::Steepening => Margin::of_range(&self.oriented(taylor.slope(0, &q, &middle))),
            _ => Margin::Refuted,
        });
        margin.trial(leaf, 0)
    }

    fn on_edge<T: Enclosure>(&self, w: &T, t: &T, effort: Effort) -> Trial<Leaf> {
        let slopes = Frame::at(self.family, t, effort).slopes(&Jet::constant(w.clone()), 3);
        let (margin, leaf) = self.best(|leaf| match leaf {
            Leaf::Convex => Margin::of_range(slopes[1].base()),
            Leaf::Bending => Margin::of_range(&slopes[2].base().neg()),
            _ => Margin::Refuted,
        });
        margin.trial(leaf, 0)
    }

    fn on_plane<T: Enclosure>(&self, sides: &[T], effort: Effort) -> Trial<Leaf> {
        let taylor = Taylor::new(sides, 1);
        let [frame, middle] = self.frames(&taylor, effort);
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
        let (margin, leaf) = self.best(|leaf| match leaf {
            Leaf::Flat => positive(&slack, &|| middle.slopes(w_middle, 1)[0].complement()),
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
            true => &*slack,
            false => &*deflated,
        };
        let relative = |side: &T, [lo, hi]: &[Rational; 2]| {
            side.log_width() - T::from_rational(&(hi.clone() - lo), 53).log_magnitude()
        };
        let shares: Vec<f64> = sides
            .iter()
            .zip(&self.cell.sides)
            .map(|(s, whole)| relative(s, whole))
            .collect();
        margin.trial(leaf, taylor.steepest_axis(guide, &shares))
    }
}

impl Rule for Region<'_> {
    type Leaf = Leaf;

    fn trial<T: Enclosure>(&self, cell: &Cell, bits: u32, effort: Effort) -> Trial<Leaf> {
        let sides = cell.enclose::<T>(bits);
        match (&self.bracket, &sides[..]) {
            (Some(bracket), [w]) => self.on_edge(w, &enclose(bracket, bits), effort),
            (None, [_]) => self.on_line(&sides, effort),
            (None, [_, _]) => self.on_plane(&sides, effort),
            _ => Trial::Fails,
        }
    }
}
