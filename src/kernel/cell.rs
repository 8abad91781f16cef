//! Boxes with exact ends.

use rug::{Complete, Rational};

use super::{limits, work};
use crate::kernel::arith::{Enclosure, Fast, Signed, exact_text};
use crate::kernel::expr::brief;

#[derive(Clone, Debug, PartialEq)]
pub struct Cell {
    pub sides: Vec<[Rational; 2]>,
    /// How often it was halved.
    pub depth: usize,
}

impl Cell {
    pub fn new(sides: impl IntoIterator<Item = [Rational; 2]>) -> Self {
        Self {
            sides: sides.into_iter().collect(),
            depth: 0,
        }
    }

    pub fn unit(dimensions: usize) -> Self {
        Self::new(vec![[0.into(), 1.into()]; dimensions])
    }

    /// The memory that its ends take.
    pub fn bytes(&self) -> u64 {
        self.sides.iter().flatten().map(work::size).sum::<u64>() / 8
    }

    pub fn middle(&self) -> Vec<Rational> {
        self.sides
            .iter()
            .inspect(|[lo, hi]| work::combine(lo, hi))
            .map(|[lo, hi]| (lo + hi).complete() >> 1_u32)
            .collect()
    }

    /// `None` if there is no such axis, or the cell is at the limit of depth.
    pub fn halves(&self, axis: usize) -> Option<[Self; 2]> {
        let [lo, hi] = self
            .sides
            .get(axis)
            .filter(|_| self.depth < limits::COVER_DEPTH)?;
        work::combine(lo, hi);
        // Whoever walks a tree keeps a box for each level.
        work::borrow(self.bytes() * self.depth as u64);
        let cut = (lo + hi).complete() >> 1_u32;
        Some(self.cut(axis, &cut))
    }

    /// The lower part and the upper one.
    pub fn cut(&self, axis: usize, at: &Rational) -> [Self; 2] {
        [1, 0].map(|end| {
            let mut part = Self {
                sides: self.sides.clone(),
                depth: self.depth + 1,
            };
            part.sides[axis][end] = at.clone();
            part
        })
    }

    pub fn volume(&self) -> Rational {
        let lengths = self.sides.iter().inspect(|[lo, hi]| work::combine(lo, hi));
        lengths.map(|[lo, hi]| (hi - lo).complete()).product()
    }

    /// Whether the two have a point in common.
    pub fn meets(&self, other: &Self) -> bool {
        let mut sides = self.sides.iter().zip(&other.sides);
        sides.all(|([lo, hi], [from, to])| lo <= to && from <= hi)
    }

    /// With its neighbours of the same size.
    pub fn widened(&self) -> Self {
        let side = |[lo, hi]: &[Rational; 2]| [lo.clone() * 2_u32 - hi, hi.clone() * 2_u32 - lo];
        Self::new(self.sides.iter().map(side))
    }

    pub fn enclose<T: Enclosure>(&self, bits: u32) -> Vec<T> {
        self.sides.iter().map(|side| enclose(side, bits)).collect()
    }

    /// About how many bits it takes to tell the ends of each side apart.
    pub fn resolution(&self) -> u32 {
        let size = |x: &Rational| Fast::from_rational(x, 53).log_magnitude();
        let bits = |[lo, hi]: &[Rational; 2]| match lo == hi {
            true => 0,
            false => (size(lo).max(size(hi)) - size(&(hi - lo).complete())) as u32,
        };
        let sides = self.sides.iter().inspect(|[lo, hi]| work::combine(lo, hi));
        sides.map(bits).max().unwrap_or(0)
    }

    /// The least box that holds both.
    pub fn hull(mut self, other: &Self) -> Self {
        for ([lo, hi], [from, to]) in self.sides.iter_mut().zip(&other.sides) {
            (*lo, *hi) = (from.min(&*lo).clone(), to.max(&*hi).clone());
        }
        self
    }
}

pub fn enclose<T: Enclosure>([lo, hi]: &[Rational; 2], bits: u32) -> T {
    work::read(lo);
    work::read(hi);
    T::from_rational(lo, bits).hull(&T::from_rational(hi, bits))
}

impl std::fmt::Display for Cell {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let end = |x| brief(&exact_text(x));
        let sides = self
            .sides
            .iter()
            .map(|[lo, hi]| format!("[{}, {}]", end(lo), end(hi)));
        write!(f, "({})", sides.collect::<Vec<_>>().join(" × "))
    }
}
