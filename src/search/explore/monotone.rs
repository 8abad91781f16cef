//! Patches that hold at most one zero.

use rug::Rational;

use super::patch::Patch;
use super::survey::Survey;
use super::transitions::Flow;
use super::zeros::{Item, Piece, ZeroSearch, clear, is_strict};
use crate::kernel::arith::{Big, Enclosure, Real, Signed};
use crate::kernel::proof::claim::Signs;
use crate::kernel::{Part, Reason};
use crate::language::Number;

/// An exact zero is proved to be alone up to this multiplicity.
const MULTIPLICITY: usize = 8;
/// From this depth on, a patch that still may have a jump is taken to have one.
const JUMP_DEPTH: u32 = 32;

impl<'a> ZeroSearch<'a> {
    /// Whether an exact zero at an end is the only one. By Taylor's theorem it is, if the derivatives
    /// below some order are 0 there, and that of this order has no zero on the patch.
    pub fn is_alone(&mut self, patch: &Patch, end: usize) -> Flow<bool> {
        let patch = patch.at_least(128);
        let Ok(at_end) = self
            .function
            .survey(&patch.face(0, end), &[0], MULTIPLICITY)
        else {
            return Ok(false);
        };
        let order = 1 + at_end
            .series
            .iter()
            .skip(1)
            .take_while(|c| c.is_zero())
            .count();
        let on_patch = self.survey(&patch, order.clamp(2, MULTIPLICITY))?;
        let is_steady = |survey: Survey| survey.series.get(order).is_some_and(Big::is_nonzero);
        Ok(at_end.is_smooth && on_patch.is_some_and(is_steady))
    }

    /// Decides a patch on which the function is strictly monotone, if the signs at its ends do.
    pub fn monotone(
        &mut self,
        patch: &Patch,
        survey: &Survey,
        signs: [Signs; 2],
        rises: bool,
    ) -> Flow<Option<Vec<Piece<'a>>>> {
        let [low, high] = [Signs::NEGATIVE, Signs::POSITIVE].map(|sign| sign.negated_if(!rises));
        if signs[0] == high || signs[0] == Signs::ZERO {
            return Ok(Some(vec![clear(high)]));
        }
        if signs[1] == low || signs[1] == Signs::ZERO {
            return Ok(Some(vec![clear(low)]));
        }
        if !survey.inverse_slope.is_known() || signs.contains(&Signs::NONE) {
            return Ok(None);
        }
        let is_continuous = survey.is_continuous && survey.is_guarded;
        if signs != [low, high] {
            return match signs.iter().position(|&sign| is_strict(sign)) {
                Some(far) => self.near_end(patch, survey, 1 - far, signs[far]),
                None => Ok(None),
            };
        }
        let root = match is_continuous {
            true if survey.slopes[0].is_nonzero() => self.refine(patch, survey)?,
            true if self.has_digits(patch)? => Some(Part::Done(Item::Root(self.place(patch)?))),
            _ => return self.towards_end(patch, survey, signs),
        };
        Ok(root.map(|root| vec![clear(low), root, clear(high)]))
    }

    /// The part of `patch` that a Newton step from an end keeps, with `room` times the step.
    fn step_from(
        &mut self,
        patch: &Patch,
        survey: &Survey,
        end: usize,
        room: i32,
    ) -> Flow<Option<Patch>> {
        let point = patch
            .face(0, end)
            .at_least(self.function.question.sharp_bits() + 128);
        let Some(value) = self.survey(&point, 0)? else {
            return Ok(None);
        };
        let step = value.middle.mul(&survey.inverse_slope);
        let step = step.mul(&step.int(room)).symmetric();
        let near = patch.stepped(0, &patch.side(0)[end], &step);
        Ok(near.filter(|near| patch.is_halved_by(near, 0)))
    }

    /// The value at `end` cannot be told from 0, so any zero is close to it.
    fn near_end(
        &mut self,
        patch: &Patch,
        survey: &Survey,
        end: usize,
        far: Signs,
    ) -> Flow<Option<Vec<Piece<'a>>>> {
        let is_continuous = survey.is_continuous && survey.is_guarded;
        if !is_continuous && patch.depth() < JUMP_DEPTH {
            return Ok(None);
        }
        let Some(near) = self.step_from(patch, survey, end, 1)? else {
            return Ok(None);
        };
        let open = Part::Done(self.open(&near, is_continuous, Reason::AtEnd)?);
        Ok(Some(if end == 0 {
            vec![open, clear(far)]
        } else {
            vec![clear(far), open]
        }))
    }

    /// Next to a cusp, steps from the end of the range close in on a zero far faster than cuts.
    fn towards_end(
        &mut self,
        patch: &Patch,
        survey: &Survey,
        signs: [Signs; 2],
    ) -> Flow<Option<Vec<Piece<'a>>>> {
        let Some(end) = (0..2).find(|&end| self.function.touches(patch, 0, end)) else {
            return Ok(None);
        };
        let near = self.step_from(patch, survey, end, 2)?;
        let Some(mut near) = near.filter(|near| !near.free().is_empty()) else {
            return Ok(None);
        };
        let width = |[lo, hi]: &[Rational; 2]| Big::around(&(hi.clone() - lo), 64).log_magnitude();
        near.cell.depth += (width(patch.side(0)) - width(near.side(0))) as usize;
        let (near, far) = (self.pending(near, signs), clear(signs[1 - end]));
        Ok(Some(if end == 0 {
            vec![near, far]
        } else {
            vec![far, near]
        }))
    }

    /// Interval Newton for the one root in `patch`. `None` if it meets a point without a value.
    fn refine(&mut self, whole: &Patch, survey: &Survey) -> Flow<Option<Piece<'a>>> {
        let (mut patch, mut inverse) = (whole.clone(), survey.inverse_slope.clone());
        let enough = self.function.question.sharp_bits() + 64;
        while !patch.free().is_empty() && self.function.budget.exhausted().is_none() {
            if self.has_digits(&patch)? {
                break;
            }
            // The last step needs no more than the digits, unless rounding has been in the way.
            let centre = patch.centre(self.precision.at_most(enough.max(patch.floor)));
            let Some(value) = self.survey(&centre, 0)? else {
                return Ok(None);
            };
            let Some(part) = patch.stepped(0, &centre.side(0)[0], &value.middle.mul(&inverse))
            else {
                return Ok(None);
            };
            patch = match patch.is_halved_by(&part, 0) {
                true => part,
                false if value.middle.is_nonzero() => match self.halve(&part, &inverse)? {
                    Some(half) => half,
                    None => break,
                },
                false => match centre.finer(self.precision) {
                    Some(finer) => part.at_least(finer.floor),
                    None => break,
                },
            };
            if let Some(survey) = self.survey(&patch, 1)? {
                inverse = survey.inverse_slope.meet(&inverse);
            }
        }
        Ok(Some(Part::Done(Item::Root(self.place(&patch)?))))
    }

    /// The part of `patch` that holds its root, by the sign at a cut.
    fn halve(&mut self, patch: &Patch, inverse_slope: &Big) -> Flow<Option<Patch>> {
        Ok(match self.cut(patch)? {
            Some((at, Signs::ZERO)) => Some(patch.slice(0, &at)),
            Some((at, sign)) if is_strict(sign) => {
                let [lower, upper] = patch.cut(0, &at);
                Some(if sign == Signs::of(inverse_slope) {
                    lower
                } else {
                    upper
                })
            }
            _ => None,
        })
    }

    /// Whether the root in `patch` is known to one digit more than was asked for.
    fn has_digits(&self, patch: &Patch) -> Flow<bool> {
        let digits = self.function.question.options.digits;
        if patch.cell.resolution().max(patch.depth()) + 64 < Number::bits_for(digits) {
            return Ok(false);
        }
        let x = self.place(patch)?;
        let is_narrow = x.accuracy() >= f64::from(Number::bits_for(digits + 1));
        Ok(is_narrow && Number::new(x, digits).is_decided())
    }
}
