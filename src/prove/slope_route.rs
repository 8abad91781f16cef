//! Builds the segment of a continuous transition.

use rug::Rational;

use super::sweep::{Piece, Sweep, part_way};
use crate::arith::Enclosure;
use crate::game::{LocalTransition, boundary};
use crate::verify::Bracketed;
use crate::verify::format::{Exact, SegmentRule};

/// Trials for each cover of one attempt.
const LIMIT: usize = 3000;

impl Sweep<'_> {
    /// Tries the slope route on all of [H(0), c] first. Where it fails, it tries it on ever smaller
    /// corners, with the rest covered by the deflated function.
    pub(super) fn slope_route(
        &self,
        piece: &Piece,
        solution: &mut LocalTransition,
    ) -> Option<(Piece, SegmentRule)> {
        let checker = self.search.checker;
        // For large k, H''(c) is about as small as c.
        let corner_bits = 64 + (-solution.x().log_magnitude()) as u32;
        let mut transition = [corner_bits, 3 * corner_bits]
            .into_iter()
            .find_map(|bits| {
                let transition = self.bracket(piece, solution, bits.max(self.bracket_bits))?;
                transition
                    .check_corner(checker)
                    .is_ok()
                    .then_some(transition)
            })?;
        let [quiet, far] = transition.quiet_and_far();
        self.start_at_calm(&mut transition, quiet);
        transition.leave_invalid_ends();
        let beyond = (0..12).find_map(|_| {
            let cover = self.search.region(&transition.beyond(), LIMIT / 4);
            cover.or_else(|| {
                transition.shrink(far, 0.25);
                None
            })
        })?;
        for halvings in [0, 1, 3, 5, 8, 12, 16, 24_u32] {
            let start = Rational::from(1) - (Rational::from(1) >> halvings);
            if halvings > 0 {
                transition.shrink(quiet, 0.1);
            }
            let covers = self
                .search
                .region(&transition.slope_edge(&start), LIMIT)
                .and_then(|edge| {
                    let strip = self.search.region(&transition.slope_strip(&start), LIMIT)?;
                    let rest = transition.quiet(&Rational::new(), &start);
                    let rest = if halvings == 0 {
                        Vec::new()
                    } else {
                        self.search.region(&rest, 4 * LIMIT)?
                    };
                    Some((edge, strip, rest))
                });
            let Some((edge, strip, rest)) = covers else {
                continue;
            };
            transition.check_segment(checker).ok()?;
            let (draws, start) = (transition.draws, Exact::from(&start));
            let bracket = transition.bracket.each_ref().map(Exact::from);
            let rule = SegmentRule::Continuous {
                draws,
                bracket,
                start,
                beyond,
                edge,
                strip,
                rest,
            };
            return Some((transition.segment, rule));
        }
        None
    }

    /// Moves the quiet end of the segment up to where the cheap rules stop, if they apply at all.
    fn start_at_calm(&self, transition: &mut Bracketed, quiet: usize) {
        let (end, bracket) = (&transition.segment[quiet], &transition.bracket[quiet]);
        let (from, to) = (end.to_f64(), bracket.to_f64());
        if self.is_calm(from, 0.25) {
            let calm_until = boundary(from, to, |t| self.is_calm(t, 0.25));
            let share = ((to - calm_until) / (to - from) * 1.12).clamp(1e-9, 0.9);
            transition.segment[quiet] = part_way(bracket, end, share);
        }
    }
}
