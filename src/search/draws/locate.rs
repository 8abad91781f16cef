//! Finds the transition between two values of the parameter, and brackets it.

use rug::Complete;

use super::scan::boundary;
use super::sweep::{Piece, Sweep, part_way};
use crate::kernel::arith::{Big, Enclosure, Fast, simplest_between};
use crate::kernel::game::{GameFamily, Kind, LocalTransition, Phase, Side};
use crate::kernel::proof::draws::Bracketed;

impl Sweep<'_> {
    /// Proves the segment of some transition in `piece`, whose ends differ.
    pub fn transition(&mut self, piece: &Piece, first: Phase) -> Option<Piece> {
        let (from, to) = (piece[0].to_f64(), piece[1].to_f64());
        // H'(c) = 1 is cheap to locate, and usually the answer.
        let steep = |t: f64| self.family.at(&Fast::point(t)).is_steep();
        let start = steep(from);
        let guess = (start != steep(to)).then(|| boundary(from, to, |t| steep(t) == start));
        let continuous = guess.and_then(|t| self.family.solve_near(Kind::Continuous, t));
        if let Some(segment) = continuous.and_then(|solution| self.attempt(piece, solution)) {
            return Some(segment);
        }
        let t = boundary(from, to, |t| self.phase_on(&Fast::point(t)) == first);
        let past = (to - from) * 1e-7 * if first == Phase::Draws { -1.0 } else { 1.0 };
        let t = Fast::point(t + past);
        let loss = self
            .checker
            .precision
            .with_effort(|effort| self.family.at(&t).least(effort).loss);
        [Kind::Jump, Kind::Continuous].into_iter().find_map(|kind| {
            self.attempt(piece, LocalTransition::near(self.family, kind, &loss, &t)?)
        })
    }

    fn attempt(&mut self, piece: &Piece, mut solution: LocalTransition) -> Option<Piece> {
        let is_same = |other: &&LocalTransition| other.t().intersect(solution.t()).is_some();
        if self.failures.iter().filter(is_same).count() >= 3 {
            return None;
        }
        let proposal = match solution.kind() {
            Kind::Continuous => self.slope_route(piece, &mut solution),
            Kind::Jump => self.jump(piece, &mut solution),
        };
        let segment = proposal.and_then(|(segment, rule)| {
            let solution = Some(solution.clone());
            self.enter(&segment[0], Some(&segment[1]), rule, solution)
                .then_some(segment)
        });
        self.failures.extend(segment.is_none().then_some(solution));
        segment
    }

    /// A bracket around `solution` with a relative width near 2⁻ᵇⁱᵗˢ, and `piece` as its segment.
    pub fn bracket(
        &self,
        piece: &Piece,
        solution: &mut LocalTransition,
        bits: u32,
    ) -> Option<Bracketed> {
        let bits = bits.min(
            self.max_bits
                .map_or(u32::MAX, |limit| limit.saturating_sub(48).max(16)),
        );
        let around = |solution: &mut LocalTransition, bits: u32| {
            solution.refine(bits + 48);
            let (lo, hi) = solution.t().rational_ends()?;
            let size = hi.clone().abs() + lo.clone().abs();
            let near = ((&hi - &lo).complete() * 16_u32).max(size >> (bits + 4));
            let far = near.clone() * 2_u32;
            let a = simplest_between(&(lo.clone() - &far), &(lo - &near));
            let b = simplest_between(&(hi.clone() + near), &(hi + far));
            (piece[0] < a && b < piece[1]).then_some([a, b])
        };
        // A range may end very close to the transition.
        let finer = || self.max_bits.is_none().then_some(bits + 256);
        let bracket = around(solution, bits).or_else(|| around(solution, finer()?))?;
        Some(Bracketed {
            draws: solution.draws(),
            segment: piece.clone(),
            bracket,
        })
    }
}

impl Bracketed {
    /// The indices, in `segment` and `bracket`, of the near end and the far end.
    pub fn near_and_far(&self) -> [usize; 2] {
        if self.draws == Side::Above {
            [0, 1]
        } else {
            [1, 0]
        }
    }

    /// Moves one end of the segment to `share` of its distance from the bracket.
    pub fn shrink(&mut self, end: usize, share: f64) {
        self.segment[end] = part_way(&self.bracket[end], &self.segment[end], share);
    }

    /// Moves the ends of the segment off points at which the law is not valid.
    pub fn leave_invalid_ends(&mut self, family: &GameFamily) {
        for end in [0, 1] {
            if !family.is_valid(&Big::around(&self.segment[end], 128)) {
                self.shrink(end, 0.5);
            }
        }
    }
}
