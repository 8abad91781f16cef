//! Builds the segment of a continuous transition.

use rug::Rational;

use super::scan::boundary;
use super::sweep::{PLAIN_K, Piece, ROOM, Sweep, part_way};
use crate::kernel::arith::{Fast, Real, Signed};
use crate::kernel::game::LocalTransition;
use crate::kernel::proof::draws::Bracketed;
use crate::kernel::proof::{Exact, SegmentRule};

/// Trials for each cover of one attempt.
const LIMIT: usize = 3000;
/// The slack of the cheap rules at which a segment starts.
const CALM: f64 = 0.08;
/// The far side of a segment is cut short if less than this share of it is needed.
const FAR_SHARE: f64 = 0.4;

impl Sweep<'_> {
    /// Tries the slope route on all of [H(0), c] first. Where it fails, it tries it on ever smaller
    /// corners, with the rest covered by the deflated function.
    pub fn slope_route(
        &self,
        piece: &Piece,
        solution: &mut LocalTransition,
    ) -> Option<(Piece, SegmentRule)> {
        let ledger = &self.ledger;
        // For large k, H''(c) is about as small as c + s.
        let size = self.family.at(solution.t()).shift.add(solution.x());
        let corner_bits = 64 + (-size.log_magnitude()) as u32;
        let mut transition = [corner_bits, 3 * corner_bits]
            .into_iter()
            .find_map(|bits| {
                let transition = self.bracket(piece, solution, bits.max(self.bracket_bits))?;
                ledger.check_corner(&transition).ok().map(|()| transition)
            })?;
        let [near, far] = transition.near_and_far();
        self.start_at_calm(&mut transition, near);
        self.end_at_room(&mut transition, far);
        transition.leave_invalid_ends(self.family);
        let beyond = (0..12).find_map(|_| {
            let cover = ledger.cover(transition.beyond(), LIMIT / 4);
            cover.or_else(|| {
                transition.shrink(far, 0.25);
                None
            })
        })?;
        for halvings in [0, 1, 3, 5, 8, 12, 16, 24_u32] {
            let start = Rational::from(1) - (Rational::from(1) >> halvings);
            if halvings > 0 {
                transition.shrink(near, 0.1);
            }
            let rest = || match halvings {
                0 => Some(Vec::new()),
                _ => ledger.cover(transition.no_draws(&Rational::new(), &start), 4 * LIMIT),
            };
            let covers = || {
                let edge = ledger.cover(transition.slope_edge(&start), LIMIT)?;
                Some((
                    edge,
                    ledger.cover(transition.slope_strip(&start), LIMIT)?,
                    rest()?,
                ))
            };
            let Some((edge, strip, rest)) = covers() else {
                continue;
            };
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

    /// Moves the far end of the segment in to where witnesses have room, if that is much nearer.
    fn end_at_room(&self, transition: &mut Bracketed, far: usize) {
        let (from, to) = (
            transition.bracket[far].to_f64(),
            transition.segment[far].to_f64(),
        );
        let is_tight = |t: f64| {
            let game = self.family.at(&Fast::point(t));
            game.locate_centre()
                .range
                .div(&game.floor())
                .ln()
                .estimate()
                < 1.5 * ROOM
        };
        if self.family.k > PLAIN_K && !is_tight(from + FAR_SHARE * (to - from)) {
            let share = (boundary(from, to, is_tight) - from) / (to - from);
            transition.shrink(far, share.max(1e-3));
        }
    }

    /// Moves the near end of the segment up to where the cheap rules stop, if they apply at all.
    fn start_at_calm(&self, transition: &mut Bracketed, near: usize) {
        let (end, bracket) = (&transition.segment[near], &transition.bracket[near]);
        let (from, to) = (end.to_f64(), bracket.to_f64());
        if self.is_calm(from, CALM) {
            let calm_until = boundary(from, to, |t| self.is_calm(t, CALM));
            let share = ((to - calm_until) / (to - from) * 1.12).clamp(1e-9, 0.9);
            transition.segment[near] = part_way(bracket, end, share);
        }
    }
}
