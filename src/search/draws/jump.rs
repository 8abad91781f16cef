//! Builds the segment of a jump.

use rug::Rational;

use super::sweep::{Piece, Sweep, part_way};
use crate::kernel::Cell;
use crate::kernel::arith::{Big, Enclosure, Jet, Real, Shape, simplest_between};
use crate::kernel::game::LocalTransition;
use crate::kernel::proof::draws::{Bracketed, Frame};
use crate::kernel::proof::{Exact, SegmentRule};

/// Trials for each cover of one attempt.
const LIMIT: usize = 2000;

impl Sweep<'_> {
    /// Finds a window around the new pair in which φ is convex, and then a segment short enough for
    /// the other covers.
    pub fn jump(
        &self,
        piece: &Piece,
        solution: &mut LocalTransition,
    ) -> Option<(Piece, SegmentRule)> {
        let ledger = &self.ledger;
        let mut transition = self.bracket(piece, solution, self.bracket_bits)?;
        let touch = self.lowest_point(&transition, solution.x())?;
        ledger.check_touch(&transition, &touch).ok()?;
        let (zero, one) = (Rational::new(), Rational::from(1));
        let (window, edge) = (1..24).find_map(|halvings| {
            let window = [&zero, &one].map(|end| part_way(&touch, end, 0.5_f64.powi(halvings)));
            let edge = ledger.cover(transition.jump_edge(&window), 64)?;
            Some((window, edge))
        })?;
        for attempt in 0..10 {
            for end in [0, 1] {
                transition.shrink(end, if attempt == 0 { 0.5 } else { 0.1 });
            }
            let covers = || {
                let strip = ledger.cover(transition.jump_strip(&window), LIMIT)?;
                let left = ledger.cover(transition.no_draws(&zero, &window[0]), LIMIT)?;
                Some((
                    strip,
                    left,
                    ledger.cover(transition.no_draws(&window[1], &one), LIMIT)?,
                ))
            };
            let Some((strip, left, right)) = covers() else {
                continue;
            };
            let [bracket, window] =
                [&transition.bracket, &window].map(|pair| pair.each_ref().map(Exact::from));
            let (draws, touch) = (transition.draws, Exact::from(&touch));
            let rule = SegmentRule::Jump {
                draws,
                bracket,
                window,
                touch,
                edge,
                strip,
                left,
                right,
            };
            return Some((transition.segment, rule));
        }
        None
    }

    /// The w near `x` at which φ is lowest at the near end of the bracket, by Newton's method.
    fn lowest_point(&self, transition: &Bracketed, x: &Big) -> Option<Rational> {
        let bits = Cell::new([transition.bracket.clone()]).resolution() + 32;
        let t = Big::around(&transition.bracket[transition.near_and_far()[0]], bits + 64);
        let frame = self
            .checker
            .precision
            .with_effort(|effort| Frame::at(self.family.games(), &t, effort));
        let mut w = frame.position(x).mid();
        for _ in 0..3 {
            let phi =
                frame.phi(&Jet::constant(w.clone()).perturbed(Shape::scalar().extend(1, 2), 0));
            w = w
                .sub(&phi.coefficient(1).div(&phi.coefficient(2).mul(&w.int(2))))
                .mid();
        }
        let (w, _) = w.rational_ends()?;
        let touch = simplest_between(&w, &(w.clone() + (Rational::from(1) >> bits)));
        (0 < touch && touch < 1).then_some(touch)
    }
}
