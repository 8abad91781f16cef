//! Boxes with a working precision.

use rug::Rational;

use crate::kernel::arith::{Big, Signed};
use crate::kernel::{Cell, FAST_BITS, Precision};

/// From this depth on, a patch is looked at on MPFR.
const MPFR_DEPTH: u32 = 30;

#[derive(Clone, Debug)]
pub struct Patch {
    pub cell: Cell,
    /// The least precision at which to look at it.
    pub floor: u32,
}

impl Patch {
    pub fn new(cell: Cell) -> Self {
        Self { cell, floor: 0 }
    }

    pub fn side(&self, axis: usize) -> &[Rational; 2] {
        &self.cell.sides[axis]
    }

    /// The axes along which it is more than a point.
    pub fn free(&self) -> Vec<usize> {
        let is_free = |&axis: &usize| self.side(axis)[0] != self.side(axis)[1];
        (0..self.cell.sides.len()).filter(is_free).collect()
    }

    /// How often each free axis was cut, on average.
    pub fn depth(&self) -> u32 {
        (self.cell.depth / self.free().len().max(1)) as u32
    }

    /// Enough precision for a step of Newton's method.
    pub fn bits(&self, precision: Precision) -> u32 {
        let bits = precision.for_box((2 * self.cell.resolution()).saturating_sub(16));
        match self.floor > FAST_BITS || self.depth() >= MPFR_DEPTH {
            true => precision.mpfr(bits.max(self.floor)),
            false => bits,
        }
    }

    /// The same box at the next precision, unless that is at its highest.
    pub fn finer(&self, precision: Precision) -> Option<Self> {
        let bits = self.bits(precision);
        Some(self.at_least(precision.after(bits, 2 * bits / 3)?))
    }

    pub fn at_least(&self, bits: u32) -> Self {
        let (cell, floor) = (self.cell.clone(), self.floor.max(bits));
        Self { cell, floor }
    }

    pub fn with_side(&self, axis: usize, side: [Rational; 2]) -> Self {
        let mut patch = self.clone();
        patch.cell.sides[axis] = side;
        patch
    }

    /// The part where one coordinate is `at`.
    pub fn slice(&self, axis: usize, at: &Rational) -> Self {
        self.with_side(axis, [at.clone(), at.clone()])
    }

    pub fn face(&self, axis: usize, end: usize) -> Self {
        self.slice(axis, &self.side(axis)[end])
    }

    pub fn cut(&self, axis: usize, at: &Rational) -> [Self; 2] {
        let floor = self.floor;
        self.cell.cut(axis, at).map(|cell| Self { cell, floor })
    }

    /// Whether a `step` from its middle along `axis` stays within it.
    pub fn is_within_reach(&self, axis: usize, step: &Big) -> bool {
        let [lo, hi] = self.side(axis);
        step.is_known() && *step.abs().ends().1 <= (hi.clone() - lo) >> 1_u32
    }

    /// log₂ of its width along `axis`, roughly.
    pub fn log_width(&self, axis: usize) -> f64 {
        let [lo, hi] = self.side(axis);
        Big::around(&(hi.clone() - lo), 64).log_magnitude()
    }

    pub fn is_point(&self) -> bool {
        self.free().is_empty()
    }

    pub fn middle(&self) -> Self {
        let mut middle = self.clone();
        middle.cell.sides = Vec::from_iter(self.cell.middle().into_iter().map(|x| [x.clone(), x]));
        middle
    }

    pub fn contains(&self, other: &Self) -> bool {
        self.cell.clone().hull(&other.cell).sides == self.cell.sides
    }
}
