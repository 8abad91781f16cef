//! Stretches that hold at most one zero.

use super::terrain::Flow;
use super::zeros::{Item, Outcome, Parts, Stretch, ZeroSearch};
use crate::kernel::Part;
use crate::kernel::arith::{Enclosure, Real, Signed};
use crate::kernel::proof::claim::Signs;
use crate::kernel::proof::function::{Patch, Survey};
use crate::language::Number;
use crate::search::Obstacle;

/// From this depth on, a stretch that still may have a jump is taken to have one.
const JUMP_DEPTH: u32 = 32;
/// How often a bracket is widened by a quarter before the whole stretch is taken for one.
const WIDENINGS: usize = 64;

impl ZeroSearch<'_> {
    /// Decides a stretch on which the function rises or falls, if the signs at its ends do.
    pub fn monotone(
        &mut self,
        stretch: &Stretch,
        survey: &Survey,
        rises: bool,
    ) -> Flow<Option<Parts>> {
        let [low, high] = [Signs::NEGATIVE, Signs::POSITIVE].map(|sign| sign.negated_if(!rises));
        let (signs, patch) = (stretch.signs, &stretch.patch);
        if [high, Signs::ZERO].contains(&signs[0]) || [low, Signs::ZERO].contains(&signs[1]) {
            return Ok(Some(stretch.done(Outcome::Steady)));
        }
        if !survey.inverse_slope.is_known() {
            return Ok(None);
        }
        match signs.iter().position(|sign| !sign.is_strict()) {
            Some(end) if signs[1 - end].is_strict() => self.near_end(stretch, survey, end),
            Some(_) => Ok(None),
            None if survey.is_continuous
                && (survey.rough.is_empty() || survey.slopes[0].is_nonzero()) =>
            {
                self.root(stretch, survey)
            }
            None if survey.is_continuous
                && survey.counts
                && self.has_digits(stretch.piece, patch)? =>
            {
                Ok(Some(stretch.done(Outcome::Root(patch.side(0).clone()))))
            }
            // Next to a cusp, steps from the end of the piece close in on a zero far faster than cuts.
            None => {
                match (0..2).find(|&end| self.terrain.piece(stretch.piece).touches(patch, 0, end)) {
                    Some(end) => self.step_from(stretch, survey, end),
                    None => Ok(None),
                }
            }
        }
    }

    /// Cuts beyond what a Newton step from an end keeps. The far part then has no zero.
    fn step_from(&mut self, stretch: &Stretch, survey: &Survey, end: usize) -> Flow<Option<Parts>> {
        let (patch, bits) = (&stretch.patch, self.terrain.question.sharp_bits() + 128);
        let value = self.survey(stretch.piece, &patch.face(0, end).at_least(bits), 0)?;
        let step = value.middle.mul(&survey.inverse_slope);
        let near = patch.stepped(0, &patch.side(0)[end], &step.add(&step).symmetric());
        let Some(near) = near.filter(|near| !near.is_point() && patch.is_halved_by(near, 0)) else {
            return Ok(None);
        };
        let Some(mut parts) = self.around(stretch, &near.widened(patch).at_least(bits))? else {
            return Ok(None);
        };
        let touches = self.terrain.piece(stretch.piece).touches(patch, 0, end);
        if let Some(far) = parts[2 - 2 * end]
            .open()
            .filter(|far| touches && far.signs[0] == far.signs[1])
        {
            parts[2 - 2 * end] = Part::Done(far.with(Outcome::Steady));
        }
        Ok(Some(parts))
    }

    /// The value at `end` cannot be told from 0, so any zero is close to it.
    fn near_end(&mut self, stretch: &Stretch, survey: &Survey, end: usize) -> Flow<Option<Parts>> {
        let is_continuous = survey.is_continuous && survey.counts;
        if !is_continuous && stretch.patch.depth() < JUMP_DEPTH {
            return Ok(None);
        }
        Ok(self.step_from(stretch, survey, end)?.map(|mut parts| {
            if let Some(near) = parts[2 * end].open() {
                let obstacle = Obstacle::RootAtEnd;
                parts[2 * end] = Part::Done(near.with(Outcome::Open {
                    is_continuous,
                    obstacle,
                }));
            }
            parts
        }))
    }

    /// The one root of a stretch. If the points near it may not count, it is looked at again.
    fn root(&mut self, stretch: &Stretch, survey: &Survey) -> Flow<Option<Parts>> {
        let (patch, mut bracket) = (&stretch.patch, self.refine(stretch, survey)?);
        if bracket.is_point() {
            let mark = self.mark(stretch.piece, bracket, self.precision.highest())?;
            return Ok(Some(self.cut_at(stretch, vec![mark])));
        }
        let mut marks = None;
        for widenings in 0..=WIDENINGS {
            bracket = bracket.widened(patch);
            if widenings % 8 == 0 {
                let has_side = |mark: &Item| {
                    (0..2).any(|end| {
                        mark.patch.side(0)[0] == bracket.side(0)[end]
                            && mark.signs[0] == stretch.signs[end]
                    })
                };
                marks = self
                    .ends(stretch, &bracket)?
                    .filter(|marks| marks.iter().all(has_side));
            }
            if marks.is_some() {
                break;
            }
        }
        let bracket = if marks.is_some() { &bracket } else { patch };
        Ok(
            match survey.counts || self.survey(stretch.piece, bracket, 0)?.counts {
                true => Some(stretch.done(Outcome::Root(bracket.side(0).clone()))),
                false => marks
                    .filter(|_| patch.is_halved_by(bracket, 0))
                    .map(|marks| self.cut_at(stretch, marks)),
            },
        )
    }

    /// At least one step of interval Newton, and as many as the digits need.
    fn refine(
        &mut self,
        Stretch {
            piece,
            patch: whole,
            ..
        }: &Stretch,
        survey: &Survey,
    ) -> Flow<Patch> {
        let (mut patch, mut inverse) = (whole.clone(), survey.inverse_slope.clone());
        let enough = self.terrain.question.sharp_bits() + 64;
        while !patch.is_point() && self.terrain.stop().is_none() {
            if whole.is_halved_by(&patch, 0) && self.has_digits(*piece, &patch)? {
                break;
            }
            // The last step needs no more than the digits, unless rounding has been in the way.
            let needed = enough.max(patch.floor).max(2 * whole.cell.resolution());
            let centre = patch.centre(self.precision.at_most(needed));
            let value = self.survey(*piece, &centre, 0)?;
            let Some(part) = patch.stepped(0, &centre.side(0)[0], &value.middle.mul(&inverse))
            else {
                break;
            };
            patch = match patch.is_halved_by(&part, 0) {
                true => part,
                false if value.middle.is_nonzero() => {
                    match self.halve(*piece, &part, survey.trends[0])? {
                        Some(half) => half,
                        None => break,
                    }
                }
                false => match centre.finer(self.precision) {
                    Some(finer) => part.at_least(finer.floor),
                    None => break,
                },
            };
            inverse = self.survey(*piece, &patch, 1)?.inverse_slope.meet(&inverse);
        }
        Ok(patch)
    }

    /// The part of `patch` that holds its root, by the sign at a cut.
    fn halve(&mut self, piece: usize, patch: &Patch, rises: Option<bool>) -> Flow<Option<Patch>> {
        let mark = (!patch.is_speck(self.precision))
            .then(|| self.cut(piece, patch))
            .transpose()?;
        Ok(mark.flatten().and_then(|mark| match mark.signs[0] {
            Signs::ZERO => Some(mark.patch),
            Signs::ANY => None,
            sign => {
                let [lower, upper] = patch.cut(0, &mark.patch.side(0)[0]);
                Some(if (sign == Signs::POSITIVE) == rises? {
                    lower
                } else {
                    upper
                })
            }
        }))
    }

    /// Whether the root in `patch` is known to one digit more than was asked for, with room to spare.
    fn has_digits(&self, piece: usize, patch: &Patch) -> Flow<bool> {
        let (digits, function) = (
            self.terrain.question.options.digits,
            self.terrain.piece(piece),
        );
        if patch.cell.resolution().max(function.halvings(patch)) + 64 < Number::bits_for(digits) {
            return Ok(false);
        }
        let x = self.terrain.place(piece, patch)?.remove(0);
        let wider = x.add(&x.sub(&x));
        let is_narrow = x.accuracy() >= f64::from(Number::bits_for(digits + 1));
        Ok(is_narrow && Number::new(wider, digits).is_decided())
    }
}
