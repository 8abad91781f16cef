//! Boxes with exact ends, and the leaves of a cover.

use rug::{Complete, Rational};

use super::Refusal;
use super::format::Node;
use crate::arith::decimal::exact_text;
use crate::arith::{Enclosure, Fast};
use crate::{limits, work};

#[derive(Clone, Debug)]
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
        Some([1, 0].map(|end| {
            let mut half = Self {
                sides: self.sides.clone(),
                depth: self.depth + 1,
            };
            half.sides[axis][end] = cut.clone();
            half
        }))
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

    /// The leaves of `cover` with their cells, which together fill this one. If the list is not
    /// exactly one tree, the last item is an error.
    pub fn leaves<'a, L>(
        &self,
        cover: &'a [Node<L>],
    ) -> impl Iterator<Item = Result<(Self, &'a L), Refusal>> + use<'a, L> {
        let (mut open, mut nodes) = (vec![self.clone()], cover.iter());
        std::iter::from_fn(move || {
            let fault = loop {
                match (open.pop(), nodes.next()) {
                    (None, None) => return None,
                    (None, Some(_)) => break "the cover goes on after its tree is complete".into(),
                    (Some(cell), None) => break format!("the cover leaves out the box {cell}"),
                    (Some(cell), Some(Node::Leaf(leaf))) => return Some(Ok((cell, leaf))),
                    (Some(cell), Some(Node::Split(axis))) => match cell.halves(*axis) {
                        Some([lower, upper]) => open.extend([upper, lower]),
                        None if cell.depth == limits::COVER_DEPTH => {
                            break format!(
                                "the cover is past the limit of {} halvings",
                                cell.depth
                            );
                        }
                        None => {
                            break format!("the cover cannot split {cell} in coordinate {axis}");
                        }
                    },
                }
            };
            (open, nodes) = (Vec::new(), [].iter());
            Some(Err(Refusal::Invalid(fault)))
        })
    }
}

pub fn enclose<T: Enclosure>([lo, hi]: &[Rational; 2], bits: u32) -> T {
    work::read(lo);
    work::read(hi);
    T::from_rational(lo, bits).hull(&T::from_rational(hi, bits))
}

impl std::fmt::Display for Cell {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let end = |x| crate::expr::brief(&exact_text(x));
        let sides = self
            .sides
            .iter()
            .map(|[lo, hi]| format!("[{}, {}]", end(lo), end(hi)));
        write!(f, "({})", sides.collect::<Vec<_>>().join(" × "))
    }
}
