//! Sorts a range into stretches without zeros, zeros, and what stays open.
//!
//! It is cut only where the sign is known, so a zero on a cut is an exact one, and is found once.

use rug::Rational;

use super::kinks::{Flow, Stop};
use super::landscape::Landscape;
use super::patch::Patch;
use super::survey::Survey;
use crate::Error;
use crate::arith::{Big, Enclosure};
use crate::solve::Reason;
use crate::verify::Signs;

/// A part of the range. Each starts where the one before it ends.
pub enum Item {
    /// No zero: the function has this sign, or [`Signs::NONE`] if it has no value.
    Clear(Signs),
    /// Holds exactly one zero, between two clear items.
    Root(Big),
    /// Every point from one of these to the other is a zero.
    Zeros([Big; 2]),
    /// Any number of zeros.
    Open {
        x: Big,
        is_continuous: bool,
        reason: Reason,
    },
}

impl Item {
    pub fn is_open(&self) -> bool {
        matches!(self, Self::Open { .. })
    }
}

pub enum Part {
    Done(Item),
    /// With the signs at its ends.
    Pending(Patch, [Signs; 2]),
}

/// The items of a range, from left to right.
#[derive(Default)]
pub struct Sorted {
    pub items: Vec<Item>,
    /// Why some point has no value.
    pub undefined: Option<Error>,
    /// Whether an interval of zeros ends at a jump, which is not one of them.
    pub has_open_end: bool,
}

pub struct Search<'a> {
    pub land: &'a Landscape<'a>,
    pub highest: u32,
    /// The zeros of the landscape at which its guard has no value.
    pub holes: Vec<Rational>,
    undefined: Option<Error>,
}

/// Works on all pieces in rounds, so that one hard spot cannot take the whole budget.
pub fn sort(pieces: &[Landscape]) -> Flow<Sorted> {
    let (mut sorted, mut searches) = (Sorted::default(), Vec::new());
    for land in pieces {
        let (highest, holes, undefined) = (land.problem.highest_bits(), Vec::new(), None);
        let mut search = Search {
            land,
            highest,
            holes,
            undefined,
        };
        searches.push((search.start(&mut sorted.has_open_end)?, search));
    }
    let is_pending = |part: &Part| matches!(part, Part::Pending(..));
    while searches
        .iter()
        .any(|(parts, _)| parts.iter().any(is_pending))
    {
        for (parts, search) in &mut searches {
            for part in std::mem::take(parts) {
                match part {
                    Part::Pending(patch, signs) => parts.extend(search.examine(&patch, signs)?),
                    done => parts.push(done),
                }
            }
            parts.dedup_by(|a, b| matches!((a, b), (Part::Done(Item::Clear(a)), Part::Done(Item::Clear(b))) if a == b));
        }
    }
    for (parts, search) in searches {
        sorted.undefined = sorted.undefined.or(search.undefined);
        sorted
            .items
            .extend(parts.into_iter().filter_map(|part| match part {
                Part::Done(item) => Some(item),
                Part::Pending(..) => None,
            }));
    }
    Ok(sorted)
}

pub fn clear(signs: Signs) -> Part {
    Part::Done(Item::Clear(signs))
}

pub fn is_strict(signs: Signs) -> bool {
    signs == Signs::POSITIVE || signs == Signs::NEGATIVE
}

/// Whether a function that has an enclosure has a value inside the patch, but for single points.
fn is_defined_inside(survey: &Survey, signs: [Signs; 2]) -> bool {
    let has_hole = survey.is_valid && signs.contains(&Signs::NONE);
    survey.is_guarded && survey.is_nearly_valid && !has_hole
}

impl Search<'_> {
    fn start(&mut self, has_open_end: &mut bool) -> Flow<Vec<Part>> {
        let domain = self.land.domain();
        let (first, mut parts) = self.end(0, has_open_end)?;
        let (last, after) = self.end(1, has_open_end)?;
        parts.reverse();
        parts.extend((!domain.free().is_empty()).then_some(Part::Pending(domain, [first, last])));
        parts.extend(after);
        Ok(parts)
    }

    /// The sign at an end, and its parts from the inside outwards.
    fn end(&mut self, end: usize, has_open_end: &mut bool) -> Flow<(Signs, Vec<Part>)> {
        let point = self.land.domain().face(0, end);
        let (sign, is_limit) = (self.sign(&point, self.highest)?, self.land.is_limit(&point));
        *has_open_end |= is_limit && sign == Signs::ZERO;
        let parts = match sign {
            Signs::ZERO if is_limit => Vec::new(),
            _ if is_limit => vec![self.point(&point, sign, false)?, clear(Signs::NONE)],
            _ => match self.survey(&point.at_least(128), 0)? {
                // Whether or not the law is valid at this end, it is no root.
                Some(survey) if sign == Signs::ANY && survey.range.is_nonzero() => {
                    vec![clear(Signs::of(&survey.range))]
                }
                survey => {
                    let counts = survey.is_some_and(|survey| survey.is_valid && survey.is_guarded);
                    vec![self.point(&point, sign, counts)?]
                }
            },
        };
        Ok((sign, parts))
    }

    /// `None` if the function is proved to have no value on `patch`.
    pub fn survey(&mut self, patch: &Patch, order: usize) -> Flow<Option<Survey>> {
        match self.land.survey(patch, &patch.free(), order) {
            Err(Stop::Error(error)) if error.is_without_value() => {
                self.undefined.get_or_insert(error);
                Ok(None)
            }
            survey => survey.map(Some),
        }
    }

    pub fn place(&self, patch: &Patch) -> Flow<Big> {
        Ok(self.land.place(patch)?.remove(0))
    }

    pub fn open(&self, patch: &Patch, is_continuous: bool, reason: Reason) -> Flow<Part> {
        let (x, reason) = match self.land.budget.exhausted() {
            Some(stop) => (
                self.land
                    .position(patch, patch.bits(self.highest) + 64)?
                    .remove(0),
                stop,
            ),
            None => (self.place(patch)?, reason),
        };
        Ok(Part::Done(Item::Open {
            x,
            is_continuous,
            reason,
        }))
    }

    /// The parts of the inside of `patch`.
    fn examine(&mut self, patch: &Patch, signs: [Signs; 2]) -> Flow<Vec<Part>> {
        if self.land.budget.exhausted().is_some() {
            return Ok(vec![self.open(patch, false, Reason::Boxes)?]);
        }
        let Some(survey) = self.survey(patch, 3)? else {
            return Ok(vec![clear(Signs::NONE)]);
        };
        if survey.range.is_nonzero() {
            return Ok(vec![clear(Signs::of(&survey.range))]);
        }
        if survey.range.is_zero() && is_defined_inside(&survey, signs) {
            let ends = [
                self.place(&patch.face(0, 0))?,
                self.place(&patch.face(0, 1))?,
            ];
            return Ok(vec![Part::Done(Item::Zeros(ends))]);
        }
        if let Some(rises) = survey.trends[0]
            && let Some(parts) = self.monotone(patch, &survey, signs, rises)?
        {
            return Ok(parts);
        }
        if let Some(end) = signs.iter().position(|&sign| sign == Signs::ZERO)
            && survey.is_smooth
            && is_strict(signs[1 - end])
            && patch.depth() % 4 == 3
            && self.is_alone(patch, end)?
        {
            return Ok(vec![clear(signs[1 - end])]);
        }
        self.split(patch, &survey, signs)
    }

    /// Looks closer: at a higher precision, or at two parts.
    fn split(&mut self, patch: &Patch, survey: &Survey, signs: [Signs; 2]) -> Flow<Vec<Part>> {
        // An exact 0 is cut only to find where it is defined, and more bits would not show that.
        let is_noise = survey.is_noise() && !survey.range.is_zero();
        let is_deep = self.is_deep(patch, survey)?;
        if let Some(finer) = patch
            .finer(self.highest)
            .filter(|_| is_noise && !is_deep && survey.is_smooth)
        {
            return Ok(vec![Part::Pending(finer, signs)]);
        }
        match if is_deep { None } else { self.cut(patch)? } {
            Some((at, sign)) => {
                let [lower, upper] = patch.cut(0, &at);
                let point = self.point(&patch.slice(0, &at), sign, true)?;
                Ok(vec![
                    Part::Pending(lower, [signs[0], sign]),
                    point,
                    Part::Pending(upper, [sign, signs[1]]),
                ])
            }
            None => {
                let is_defined = survey.range.is_known() && survey.is_guarded;
                let reason = if is_defined {
                    Reason::Precision
                } else {
                    Reason::Undefined
                };
                Ok(vec![self.open(
                    patch,
                    survey.is_continuous && is_defined,
                    reason,
                )?])
            }
        }
    }

    /// Whether cutting is of no more use. Roots of a smooth function may be very close together.
    fn is_deep(&self, patch: &Patch, survey: &Survey) -> Flow<bool> {
        let (problem, depth) = (self.land.problem, patch.depth());
        Ok(match survey.is_smooth && survey.is_guarded {
            true => depth > 2 * problem.sharp_bits() + 256,
            false => depth > problem.sharp_bits() + 128 || problem.is_sharp(&self.place(patch)?),
        })
    }
}
