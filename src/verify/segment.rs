//! The rules of whole segments: the simple ones, and what a transition needs besides its covers.

use std::cmp::Ordering;

use rug::Rational;

use super::cell::enclose;
use super::format::Leaf;
use super::rule::Margin;
use super::{Cell, Checker, Frame, Refusal, Region, Rule, Trial};
use crate::arith::{Big, Enclosure, Jet, Real, Shape};
use crate::game::{GameFamily, Side};
use crate::limits;
use crate::solve::{Effort, Taylor};

/// A statement about each t of a segment.
#[derive(Clone, Debug)]
pub enum Simple {
    /// The law is valid.
    Valid,
    /// G'(1) ≤ 1
    Finite,
    /// -F'(H(0)) < 1
    Contraction,
    /// 0 < x < c and H(x) < x
    Witness(Rational),
}

impl Rule for (&GameFamily, Simple) {
    type Leaf = ();

    fn trial<T: Enclosure>(&self, cell: &Cell, bits: u32, _: Effort) -> Trial<()> {
        let (family, sides) = (self.0, cell.enclose::<T>(bits));
        let (t, middle) = (&sides[0], &sides[0].mid());
        let margin = match &self.1 {
            Simple::Valid if family.is_valid(t) => Margin::Positive,
            Simple::Valid if family.is_valid(middle) => Margin::Open,
            Simple::Valid => Margin::Refuted,
            Simple::Finite => match family.at(t).mean().complement() {
                slack if slack.is_nonnegative() => Margin::Positive,
                slack => Margin::of(&slack, &family.at(middle).mean().complement()),
            },
            Simple::Contraction if family.at(t).contracts() => Margin::Positive,
            Simple::Contraction => Margin::of(&t.unknown(), &family.at(middle).contraction_slack()),
            Simple::Witness(x) => {
                let (x, taylor) = (T::from_rational(x, bits), Taylor::new(&sides, 1));
                let drop = |t: Vec<Jet<T>>| {
                    let x = Jet::constant(x.clone());
                    x.sub(&family.at(&t[0]).h(&x))
                };
                let (on_box, at_middle) = (drop(taylor.on_box()), drop(taylor.at_middle()));
                let left = match family.at(t).side(&x) {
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
        margin.trial((), 0)
    }
}

/// The segment of a transition.
#[derive(Clone)]
pub struct Bracketed<'a> {
    pub family: &'a GameFamily,
    pub draws: Side,
    pub segment: [Rational; 2],
    pub bracket: [Rational; 2],
}

impl<'a> Bracketed<'a> {
    /// From the segment's end without draws, through the whole bracket.
    fn quiet_side(&self) -> [Rational; 2] {
        self.side(self.draws == Side::Above)
    }

    fn side(&self, lower: bool) -> [Rational; 2] {
        match lower {
            true => [self.segment[0].clone(), self.bracket[1].clone()],
            false => [self.bracket[0].clone(), self.segment[1].clone()],
        }
    }

    fn region(
        &self,
        leaves: &[Leaf],
        sides: impl IntoIterator<Item = [Rational; 2]>,
    ) -> Region<'a> {
        Region {
            draws: self.draws,
            ..Region::new(self.family, leaves, sides)
        }
    }

    fn edge(&self, leaves: &[Leaf], w: [Rational; 2]) -> Region<'a> {
        Region {
            bracket: Some(self.bracket.clone()),
            ..self.region(leaves, [w])
        }
    }

    pub fn beyond(&self) -> Region<'a> {
        self.region(
            &[Leaf::Steep, Leaf::Steepening],
            [self.side(self.draws == Side::Below)],
        )
    }

    pub fn slope_edge(&self, start: &Rational) -> Region<'a> {
        self.edge(&[Leaf::Convex, Leaf::Bending], [start.clone(), 1.into()])
    }

    pub fn slope_strip(&self, start: &Rational) -> Region<'a> {
        self.region(
            &[Leaf::Rising, Leaf::Flat],
            [[start.clone(), 1.into()], self.quiet_side()],
        )
    }

    pub fn jump_edge(&self, window: &[Rational; 2]) -> Region<'a> {
        self.edge(&[Leaf::Convex], window.clone())
    }

    pub fn jump_strip(&self, window: &[Rational; 2]) -> Region<'a> {
        self.region(
            &[Leaf::Sinking, Leaf::Clear],
            [window.clone(), self.segment.clone()],
        )
    }

    /// The quiet side, for w between `from` and `to`.
    pub fn quiet(&self, from: &Rational, to: &Rational) -> Region<'a> {
        Region::quiet(self.family, [from.clone(), to.clone()], self.quiet_side())
    }

    /// The bracket lies in the segment, and the law is valid on it.
    pub fn check_segment(&self, checker: Checker) -> Result<(), Refusal> {
        let ([from, to], [a, b]) = (&self.segment, &self.bracket);
        Refusal::unless(
            from <= a && a < b && b <= to,
            "the bracket does not lie in its segment",
        )?;
        let cell = Cell::new([self.segment.clone()]);
        // A formula that is assumed is otherwise tested only in the middle.
        let is_refuted = |end| (self.family).is_invalid(Big::around(end, cell.resolution() + 128));
        Refusal::unless(
            checker.holds(&(self.family, Simple::Valid), &cell)
                && !self.segment.iter().any(is_refuted),
            "the law is not shown to be valid on the whole segment",
        )
    }

    /// q falls through 0 once in the bracket, towards the draws, and H''(c) ≥ 0 there.
    pub fn check_corner(&self, checker: Checker) -> Result<(), Refusal> {
        let [quiet, far] = self.ends();
        let q = |t: &Big, effort: Effort| Frame::at(self.family, t, effort).q().base().clone();
        let curvature = |t: &Big, effort: Effort| Frame::at(self.family, t, effort).curvature();
        let (crosses, convex) = crate::work::join(
            || {
                self.is_positive(checker, &quiet, q)
                    && self.is_positive(checker, &far, |t, e| q(t, e).neg())
            },
            // For k = 1, H is the square of F - s, and H'(c) = 1 makes H''(c) exactly 0.
            || self.family.k == 1 || self.is_positive(checker, &self.bracket, curvature),
        );
        Refusal::unless(
            crosses,
            "H'(c) - 1 is not shown to change sign across the bracket",
        )?;
        let around = enclose::<Big>(&self.bracket, 40)
            .rational_ends()
            .map(<[Rational; 2]>::from);
        let steepening = self.region(&[Leaf::Steepening], around);
        let once = checker.holds(&steepening, &steepening.cell);
        Refusal::unless(once, "H'(c) is not shown to be monotone on the bracket")?;
        Refusal::unless(convex, "H''(c) > 0 is not confirmed on the bracket")
    }

    /// At the bracket's quiet end the tangent of φ at `touch` stays positive, and at its other end
    /// `touch` is a witness.
    pub fn check_touch(&self, touch: &Rational, checker: Checker) -> Result<(), Refusal> {
        let phi = |t: &Big, effort: Effort| {
            let w = Jet::constant(Big::around(touch, t.bits()));
            Frame::at(self.family, t, effort).phi(&w.perturbed(Shape::scalar().extend(1, 1), 0))
        };
        let [quiet, far] = self.ends();
        let clear = self.is_positive(checker, &quiet, |t, effort| {
            let phi = phi(t, effort);
            phi.base().sub(&phi.coefficient(1).abs())
        });
        let touches =
            clear && self.is_positive(checker, &far, |t, effort| phi(t, effort).base().neg());
        Refusal::unless(
            touches,
            "H is not shown to touch the diagonal within the bracket",
        )
    }

    /// The bracket's quiet end and its other end.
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
        checker: Checker,
        t: &[Rational; 2],
        f: impl Fn(&Big, Effort) -> Big,
    ) -> bool {
        let resolution = Cell::new([self.bracket.clone()]).resolution();
        let precisions = [resolution + 64, 2 * resolution + 256];
        let allowed = precisions
            .into_iter()
            .filter(|&bits| u64::from(bits) <= limits::BITS);
        let values = allowed.map(|bits| checker.with_effort(|effort| f(&enclose(t, bits), effort)));
        values
            .into_iter()
            .find(Big::is_nonzero)
            .is_some_and(|value| value.is_positive())
    }
}
