//! The points at which a search for zeros cuts its stretches.

use super::terrain::Flow;
use super::zeros::{Item, Outcome, Parts, Stretch, ZeroSearch};
use crate::kernel::Part;
use crate::kernel::proof::claim::Signs;
use crate::kernel::proof::function::Patch;
use crate::search::Obstacle;

/// Near a point, a sign is sought up to this precision before another cut is tried.
const CUT_BITS: u32 = 256;

impl Item {
    pub fn is_open(&self) -> bool {
        matches!(self.outcome, Outcome::Open { .. })
    }
}

impl ZeroSearch<'_> {
    /// What a precision of up to `limit` shows of a point.
    pub fn mark(&mut self, piece: usize, mut patch: Patch, limit: u32) -> Flow<Item> {
        let terrain = self.terrain;
        loop {
            let (survey, bits) = (self.survey(piece, &patch, 0)?, patch.bits(self.precision));
            let sign = Some(survey.signs()).filter(|sign| sign.is_single() && survey.has_values);
            // Where the least fixed point is not simple, each further bit costs a search.
            let reach = match survey.rough.is_empty() {
                true => limit,
                false => limit.min(2 * terrain.question.sharp_bits()),
            };
            let finer = self
                .precision
                .after(bits, 0)
                .filter(|_| bits < reach && terrain.stop().is_none());
            let outcome = match (Outcome::evident(&survey), finer) {
                (None, Some(next)) => {
                    patch = patch.at_least(next);
                    continue;
                }
                _ if terrain.piece(piece).is_limit(&patch) => Outcome::Apart,
                (Some(outcome), _) => outcome,
                (None, None) => Outcome::Open {
                    is_continuous: survey.counts && survey.is_continuous,
                    obstacle: terrain.obstacle(piece, &patch, &survey, Obstacle::RootAtEnd),
                },
            };
            let signs = [sign.unwrap_or(Signs::ANY); 2];
            return Ok(Item {
                piece,
                patch,
                signs,
                outcome,
            });
        }
    }

    /// An inner point that is decided, if one is found.
    pub fn cut(&mut self, piece: usize, patch: &Patch) -> Flow<Option<Item>> {
        let (pivot, bits) = (patch.pivot(0), patch.bits(self.precision));
        let others = patch.cut(0, &pivot).map(|part| part.pivot(0));
        let tries = [
            (&pivot, CUT_BITS.max(bits)),
            (&others[0], CUT_BITS.max(bits)),
            (&others[1], self.precision.highest()),
        ];
        for (at, limit) in tries {
            match self.mark(piece, patch.at_least(bits).slice(0, at), limit)? {
                mark if mark.is_open() => {}
                mark => return Ok(Some(mark)),
            }
        }
        Ok(None)
    }

    /// The parts of a stretch between some inner `marks`, and those marks.
    pub fn cut_at(&self, stretch: &Stretch, marks: Vec<Item>) -> Parts {
        let (mut rest, mut parts) = (stretch.clone(), Vec::new());
        let open = |mut part: Stretch| {
            // A cut by Newton's method counts for as many halvings as it saves.
            let saved = (stretch.patch.log_width(0) - part.patch.log_width(0)) as usize;
            part.patch.cell.depth = stretch.patch.cell.depth + saved.clamp(1, 64);
            part.patch = self.terrain.resolved(part.piece, part.patch);
            Part::Open(part)
        };
        for mark in marks {
            let ([patch, upper], signs) = (
                rest.patch.cut(0, &mark.patch.side(0)[0]),
                [rest.signs[0], mark.signs[0]],
            );
            (rest.patch, rest.signs[0]) = (upper, signs[1]);
            parts.extend([
                open(Stretch {
                    patch,
                    signs,
                    ..rest.clone()
                }),
                Part::Done(mark),
            ]);
        }
        parts.push(open(rest));
        parts
    }

    /// The marks at those ends of `near` that lie inside a stretch, if each is decided.
    pub fn ends(&mut self, stretch: &Stretch, near: &Patch) -> Flow<Option<Vec<Item>>> {
        let ([from, to], mut marks) = (stretch.patch.side(0), Vec::new());
        let mut ends = Vec::from_iter(near.side(0).iter().filter(|&end| from < end && end < to));
        ends.dedup();
        for end in ends {
            let point = near.at_least(near.cell.resolution() + 64).slice(0, end);
            marks.push(self.mark(stretch.piece, point, self.precision.highest())?);
        }
        Ok((!marks.iter().any(Item::is_open)).then_some(marks))
    }

    /// The parts of a stretch that is cut at the ends of `near`.
    pub fn around(&mut self, stretch: &Stretch, near: &Patch) -> Flow<Option<Parts>> {
        let marks = self.ends(stretch, near)?.filter(|marks| !marks.is_empty());
        Ok(marks.map(|marks| self.cut_at(stretch, marks)))
    }
}
