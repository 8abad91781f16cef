//! Every fixed point of H on its domain.

use crate::kernel::arith::{Big, Enclosure, Fast};
use crate::kernel::game::{Equation, Game};
use crate::kernel::roots::{Zero, isolate};
use crate::kernel::{Effort, Reason};

/// An interval with exactly one fixed point, a simple one, unless it is `unclear`.
#[derive(Clone, Debug)]
pub struct Fixed<T> {
    pub x: T,
    /// Whether it holds the centre.
    pub centre: bool,
    pub unclear: Option<Reason>,
}

impl<T: Enclosure> Game<T> {
    /// Disjoint intervals, in increasing order, that hold every fixed point on [0, c_{k-1}].
    pub fn fixed_points(&self, effort: Effort) -> Vec<Fixed<T>> {
        let is_clear = |points: &[Fixed<T>]| points.iter().all(|point| point.unclear.is_none());
        let mut best = match effort.hardware {
            true => self.fixed_points_on(&self.convert::<Fast>(53), effort),
            false => self.fixed_points_on(&self.convert::<Big>(self.bits().min(64)), effort),
        };
        let mut bits = 64;
        while !is_clear(&best) && bits < self.bits() {
            bits *= 2;
            let points = self.fixed_points_on(&self.convert::<Big>(bits.min(self.bits())), effort);
            if effort.budget.exhausted().is_some() {
                break;
            }
            best = points;
        }
        best
    }

    /// Isolates the fixed points on `coarse`, a copy of this game, and sharpens them here.
    /// See Lemmas 3 and 4.
    fn fixed_points_on<S: Enclosure>(&self, coarse: &Game<S>, effort: Effort) -> Vec<Fixed<T>> {
        let end = coarse.domain_end(Effort {
            hardware: false,
            ..effort
        });
        let (located, q) = (coarse.locate_centre(), (Equation::Deflated, coarse));
        let x = self.sharpen(Equation::Centre, &located, effort);
        let mut centre = Fixed {
            x,
            centre: true,
            unclear: None,
        };
        let mut points = Vec::new();
        for zero in isolate(&q, coarse.left_end().hull(&end.upper()), effort.budget) {
            let (x, unclear) = match zero {
                Zero::Simple(root) if root.range.is_below(&end) => {
                    (self.sharpen(Equation::Deflated, &root, effort), None)
                }
                Zero::Simple(root) => (root.range.convert(self.bits()), Some(Reason::Precision)),
                Zero::Unclear(range, Reason::AtEnd) => {
                    (range.convert(self.bits()), Some(Reason::Precision))
                }
                Zero::Unclear(range, reason) => (range.convert(self.bits()), Some(reason)),
            };
            if x.is_below(&centre.x) || centre.x.is_below(&x) {
                points.push(Fixed {
                    x,
                    centre: false,
                    unclear,
                });
            } else {
                centre.x = centre.x.hull(&x);
                centre.unclear = unclear.or(Some(Reason::Precision));
            }
        }
        let place = points.partition_point(|point| point.x.is_below(&centre.x));
        points.insert(place, centre);
        points
    }
}
