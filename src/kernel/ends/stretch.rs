//! A place that a variable approaches from one side, and the stretches that lead to it.

use rug::Rational;

use crate::kernel::arith::{Big, Enclosure, Real};
use crate::kernel::expr::{Declaration, Expr, Name};
use crate::kernel::game::Side;
use crate::kernel::{Cell, MPFR_BITS, limits};

#[derive(Clone, Debug, PartialEq)]
pub struct Approach {
    pub variable: Name,
    /// `None` is ∞ from below, and -∞ from above.
    pub point: Option<Expr>,
    /// Where the variable is, seen from there.
    pub side: Side,
}

/// The points of an approach whose scale z is at least Λ.
#[derive(Clone)]
pub struct Stretch<'a> {
    pub approach: &'a Approach,
    /// Λ is its lower end.
    pub start: Big,
    /// The coordinates of the other ranges, if those are not taken whole.
    pub others: Option<&'a Cell>,
    /// The most terms to try, and the precision of constants. They only steer.
    pub terms: usize,
    pub bits: u32,
}

impl Approach {
    /// The lower and the upper end of a range, each from inside.
    pub fn ends_of(range: &Declaration) -> Option<[Self; 2]> {
        let (variable, from, to) = range.range()?;
        let from = Some(from).filter(|from| !from.is_minus_infinity());
        Some(
            [(from, Side::Above), (to, Side::Below)].map(|(point, side)| Self {
                variable: variable.clone(),
                point: point.cloned(),
                side,
            }),
        )
    }

    /// +1 if the variable rises with z at infinity, or with 1/z at a point, and else -1.
    pub fn direction(&self) -> i32 {
        if self.point.is_some() == (self.side == Side::Above) {
            1
        } else {
            -1
        }
    }

    /// The value of the variable at which the scale is `z`.
    pub fn at(&self, z: &Rational) -> Expr {
        let Some(point) = self.point.clone() else {
            return (z.clone() * self.direction()).into();
        };
        let step = Expr::from(z.clone().recip());
        match self.side {
            Side::Above => point + step,
            Side::Below => point - step,
        }
        .folded()
    }

    pub fn from(&self, start: Big) -> Stretch<'_> {
        Stretch {
            approach: self,
            start,
            others: None,
            terms: limits::GERM_TERMS,
            bits: MPFR_BITS,
        }
    }

    /// The stretch that reaches `distance` from the point.
    pub fn within(&self, distance: &Big) -> Stretch<'_> {
        self.from(distance.int(1).div(&distance.upper()))
    }

    /// A stretch so far out that a germ shows there whatever it shows anywhere.
    pub fn farthest(&self) -> Stretch<'_> {
        self.from(Big::around(2, MPFR_BITS).powi(limits::FAR_BITS.into()))
    }
}
