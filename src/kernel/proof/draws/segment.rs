//! The rules of whole segments: the simple ones, and what a transition needs besides its covers.

use std::cmp::Ordering;

use rug::Rational;

use super::frame::Frame;
use super::region::{Centres, Region};
use crate::kernel::arith::{Big, Enclosure, Jet, Real, Shape, Signed};
use crate::kernel::game::{GameFamily, Games, Side};
use crate::kernel::proof::checker::{Margin, Rule, Trial};
use crate::kernel::proof::cover::holds;
use crate::kernel::proof::format::Leaf;
use crate::kernel::proof::refusal::Refusal;
use crate::kernel::roots::Taylor;
use crate::kernel::{Cell, Effort, MPFR_BITS, Precision, enclose, limits, work};

/// A statement about each t of a segment or of a tile.
#[derive(Clone, Debug, PartialEq)]
pub enum Simple {
    /// The law is valid.
    Valid,
    /// G'(1) ≤ 1: Lemma 5.
    Finite,
    /// -F'(H(0)) < 1: Lemma 7.
    Contraction,
    /// The same, with all slopes but the longest product damped: Lemma 34.
    Damped,
    /// Q(c) < 0: Lemma 6.
    Steep,
    /// 0 < x < c and H(x) < x: Lemma 4.
    Witness(Rational),
}

impl Rule for (Games<'_>, &Simple) {
    type Leaf = ();

    /// Lemmas 4 to 7, and 34.
    fn trial<T: Enclosure>(&self, cell: &Cell, bits: u32, effort: Effort) -> Trial<()> {
        let (games, t) = (self.0, &cell.enclose::<T>(bits));
        let middle = &Vec::from_iter(t.iter().map(T::mid));
        let margin = match self.1 {
            Simple::Valid if games.is_valid(t) => Margin::Positive,
            Simple::Valid if games.is_valid(middle) => Margin::Open,
            Simple::Valid => Margin::Refuted,
            Simple::Finite => match games.at(t).mean().complement() {
                slack if slack.is_nonnegative() => Margin::Positive,
                slack => Margin::of(&slack, &games.at(middle).mean().complement()),
            },
            Simple::Contraction if games.at(t).contracts() => Margin::Positive,
            Simple::Contraction => {
                Margin::of(&t[0].unknown(), &games.at(middle).contraction_slack())
            }
            Simple::Damped => match games.at(t).damped_slack() {
                slack if slack.is_positive() => Margin::Positive,
                slack => Margin::of(&slack, &games.at(middle).damped_slack()),
            },
            Simple::Steep => {
                let (region, centres) = (Region::new(&[Leaf::Steep], []), Centres::default());
                let rule = region.rule(games, &centres);
                return rule.trial::<T>(cell, bits, effort).map(drop);
            }
            Simple::Witness(x) => {
                let (x, taylor) = (T::from_rational(x, bits), Taylor::new(t, 1));
                let drop = |t: Vec<Jet<T>>| {
                    let x = Jet::constant(x.clone());
                    x.sub(&games.at(&t).h(&x))
                };
                let (on_box, at_middle) = (drop(taylor.on_box()), drop(taylor.at_middle()));
                let left = match games.at(t).side(&x) {
                    Some(Ordering::Less) => Margin::Positive,
                    Some(_) => Margin::Refuted,
                    None => Margin::Open,
                };
                left.min(Margin::of(
                    &taylor.range(&on_box, &at_middle),
                    at_middle.base(),
                ))
            }
        };
        margin.trial((), cell.depth % t.len())
    }
}

/// The segment of a transition, with the regions of Lemmas 11 and 12.
#[derive(Clone)]
pub struct Bracketed {
    pub draws: Side,
    pub segment: [Rational; 2],
    pub bracket: [Rational; 2],
}

impl Bracketed {
    /// From the segment's end without draws, through the whole bracket.
    fn near_side(&self) -> [Rational; 2] {
        self.side(self.draws == Side::Above)
    }

    fn side(&self, lower: bool) -> [Rational; 2] {
        match lower {
            true => [self.segment[0].clone(), self.bracket[1].clone()],
            false => [self.bracket[0].clone(), self.segment[1].clone()],
        }
    }

    fn region(&self, leaves: &[Leaf], sides: impl IntoIterator<Item = [Rational; 2]>) -> Region {
        Region {
            draws: self.draws,
            ..Region::new(leaves, sides)
        }
    }

    fn edge(&self, leaves: &[Leaf], w: [Rational; 2]) -> Region {
        Region {
            bracket: Some(self.bracket.clone()),
            ..self.region(leaves, [w])
        }
    }

    pub fn beyond(&self) -> Region {
        self.region(
            &[Leaf::Steep, Leaf::Steepening],
            [self.side(self.draws == Side::Below)],
        )
    }

    pub fn slope_edge(&self, start: &Rational) -> Region {
        self.edge(&[Leaf::Convex, Leaf::Bending], [start.clone(), 1.into()])
    }

    pub fn slope_strip(&self, start: &Rational) -> Region {
        self.region(
            &[Leaf::Rising, Leaf::Flat],
            [[start.clone(), 1.into()], self.near_side()],
        )
    }

    pub fn jump_edge(&self, window: &[Rational; 2]) -> Region {
        self.edge(&[Leaf::Convex], window.clone())
    }

    pub fn jump_strip(&self, window: &[Rational; 2]) -> Region {
        self.region(
            &[Leaf::Sinking, Leaf::Clear],
            [window.clone(), self.segment.clone()],
        )
    }

    /// The near side, for w between `from` and `to`.
    pub fn no_draws(&self, from: &Rational, to: &Rational) -> Region {
        Region::no_draws([from.clone(), to.clone()], self.near_side())
    }

    /// The bracket lies in the segment, and the law is valid on it (Lemmas 11 and 12).
    pub(super) fn check_segment(
        &self,
        family: &GameFamily,
        precision: Precision,
    ) -> Result<(), Refusal> {
        let ([from, to], [a, b]) = (&self.segment, &self.bracket);
        Refusal::unless(
            from <= a && a < b && b <= to,
            "the bracket does not lie in its segment",
        )?;
        let cell = Cell::new([self.segment.clone()]);
        // A formula that is assumed is otherwise tested only in the middle.
        let is_refuted = |end| family.is_invalid(Big::around(end, cell.resolution() + 128));
        Refusal::unless(
            holds(precision, &(family.games(), &Simple::Valid), &cell)
                && !self.segment.iter().any(is_refuted),
            "the law is not shown to be valid on the whole segment",
        )
    }

    /// For Lemma 11: q falls through 0 once in the bracket, towards the draws, and H''(c) ≥ 0 there.
    pub(super) fn check_corner(
        &self,
        family: &GameFamily,
        precision: Precision,
    ) -> Result<(), Refusal> {
        let [near, far] = self.ends();
        let q = |t: &Big, effort: Effort| Frame::at(family.games(), t, effort).q().base().clone();
        let curvature = |bits| {
            move |t: &Big, effort: Effort| Frame::at(family.games(), t, effort).curvature(bits)
        };
        let is_convex = |bits| self.is_positive(precision, &self.bracket, curvature(bits));
        let (crosses, convex) = work::join(
            || {
                self.is_positive(precision, &near, q)
                    && self.is_positive(precision, &far, |t, e| q(t, e).neg())
            },
            // For k = 1, H is the square of F - s, and H'(c) = 1 makes H''(c) exactly 0.
            || family.k == 1 || is_convex(MPFR_BITS) || is_convex(u32::MAX),
        );
        Refusal::unless(
            crosses,
            "H'(c) - 1 is not shown to change sign across the bracket",
        )?;
        let around = enclose::<Big>(&self.bracket, 40)
            .rational_ends()
            .map(<[Rational; 2]>::from);
        let steepening = self.region(&[Leaf::Steepening], around);
        let once = holds(
            precision,
            &steepening.rule(family.games(), &Centres::default()),
            &steepening.cell,
        );
        Refusal::unless(once, "H'(c) is not shown to be monotone on the bracket")?;
        Refusal::unless(convex, "H''(c) > 0 is not confirmed on the bracket")
    }

    /// For Lemma 12: at the bracket's near end the tangent of φ at `touch` stays positive, and at its
    /// far end `touch` is a witness.
    pub(super) fn check_touch(
        &self,
        touch: &Rational,
        family: &GameFamily,
        precision: Precision,
    ) -> Result<(), Refusal> {
        let phi = |t: &Big, effort: Effort| {
            let w = Jet::constant(Big::around(touch, t.bits()));
            Frame::at(family.games(), t, effort).phi(&w.perturbed(Shape::scalar().extend(1, 1), 0))
        };
        let [near, far] = self.ends();
        let clear = self.is_positive(precision, &near, |t, effort| {
            let phi = phi(t, effort);
            phi.base().sub(&phi.coefficient(1).abs())
        });
        let touches =
            clear && self.is_positive(precision, &far, |t, effort| phi(t, effort).base().neg());
        Refusal::unless(
            touches,
            "H is not shown to touch the diagonal within the bracket",
        )
    }

    /// The bracket's near end and its far end.
    fn ends(&self) -> [[Rational; 2]; 2] {
        let [a, b] = self.bracket.clone().map(|end| [end.clone(), end]);
        if self.draws == Side::Above {
            [a, b]
        } else {
            [b, a]
        }
    }

    /// Whether `f` is positive on `t`, at a precision that suits the bracket.
    fn is_positive(
        &self,
        precision: Precision,
        t: &[Rational; 2],
        f: impl Fn(&Big, Effort) -> Big,
    ) -> bool {
        let resolution = Cell::new([self.bracket.clone()]).resolution();
        let precisions = [resolution + 64, 2 * resolution + 256];
        let allowed = precisions
            .into_iter()
            .filter(|&bits| u64::from(bits) <= limits::BITS);
        let values =
            allowed.map(|bits| precision.with_effort(|effort| f(&enclose(t, bits), effort)));
        values
            .into_iter()
            .find(Big::is_nonzero)
            .is_some_and(|value| value.is_positive())
    }
}
