//! Builds the segment of a jump.

use rug::Rational;

use super::sweep::{Piece, Sweep, part_way};
use crate::arith::decimal::simplest_between;
use crate::arith::{Big, Enclosure, Jet, Real, Shape};
use crate::game::LocalTransition;
use crate::verify::format::{Exact, SegmentRule};
use crate::verify::{Bracketed, Cell, Frame};

/// Trials for each cover of one attempt.
const LIMIT: usize = 2000;

impl Sweep<'_> {
    /// Finds a window around the new pair in which φ is convex, and then a segment short enough for
    /// the other covers.
    pub(super) fn jump(
        &self,
        piece: &Piece,
        solution: &mut LocalTransition,
    ) -> Option<(Piece, SegmentRule)> {
        let (checker, search) = (self.search.checker, self.search);
        let mut transition = self.bracket(piece, solution, self.bracket_bits)?;
        let touch = self.lowest_point(&transition, solution.x())?;
        transition.check_touch(&touch, checker).ok()?;
        let (zero, one) = (Rational::new(), Rational::from(1));
        let (window, edge) = (1..24).find_map(|halvings| {
            let window = [&zero, &one].map(|end| part_way(&touch, end, 0.5_f64.powi(halvings)));
            search
                .region(&transition.jump_edge(&window), 64)
                .map(|edge| (window, edge))
        })?;
        // The solution that is reported must be the one that the window's convexity makes unique.
        let position = checker.with_effort(|effort| {
            Frame::at(self.family, solution.t(), effort).position(solution.x())
        });
        if !position.is_inside(&Cell::new([window.clone()]).enclose::<Big>(position.bits())[0]) {
            return None;
        }
        for attempt in 0..10 {
            for end in [0, 1] {
                transition.shrink(end, if attempt == 0 { 0.5 } else { 0.1 });
            }
            let covers = search
                .region(&transition.jump_strip(&window), LIMIT)
                .and_then(|strip| {
                    let left = search.region(&transition.quiet(&zero, &window[0]), LIMIT)?;
                    Some((
                        strip,
                        left,
                        search.region(&transition.quiet(&window[1], &one), LIMIT)?,
                    ))
                });
            let Some((strip, left, right)) = covers else {
                continue;
            };
            transition.check_segment(checker).ok()?;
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

    /// The w near `x` at which φ is lowest at the quiet end of the bracket, by Newton's method.
    fn lowest_point(&self, transition: &Bracketed, x: &Big) -> Option<Rational> {
        let bits = Cell::new([transition.bracket.clone()]).resolution() + 32;
        let t = Big::around(
            &transition.bracket[transition.quiet_and_far()[0]],
            bits + 64,
        );
        let frame = self
            .search
            .checker
            .with_effort(|effort| Frame::at(self.family, &t, effort));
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
