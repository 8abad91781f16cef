//! Sorts a range into stretches without zeros, zeros, and what stays open.
//!
//! It is cut only where the sign is known, so a zero on a cut is an exact one, and is found once.

use rug::Rational;

use super::landscape::Landscape;
use super::patch::Patch;
use super::survey::{Flow, Stop, Survey};
use crate::arith::{Big, Enclosure, Number, Real};
use crate::solve::Reason;
use crate::verify::Signs;
use crate::{Error, ErrorKind};

/// Near a point, a sign is sought up to this precision before another cut is tried.
const CUT_BITS: u32 = 256;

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

enum Part {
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

struct Search<'a> {
    land: &'a Landscape<'a>,
    highest: u32,
    undefined: Option<Error>,
}

/// Works on all pieces in rounds, so that one hard spot cannot take the whole budget.
pub fn sort(pieces: &[Landscape]) -> Flow<Sorted> {
    let (mut sorted, mut searches) = (Sorted::default(), Vec::new());
    for land in pieces {
        let (highest, undefined) = (land.problem.highest_bits(), None);
        let mut search = Search {
            land,
            highest,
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

fn clear(signs: Signs) -> Part {
    Part::Done(Item::Clear(signs))
}

fn is_strict(signs: Signs) -> bool {
    signs == Signs::POSITIVE || signs == Signs::NEGATIVE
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
            _ => vec![self.point(&point, sign, true)?],
        };
        Ok((sign, parts))
    }

    /// `None` if the function is proved to have no value on `patch`.
    fn survey(&mut self, patch: &Patch, order: usize) -> Flow<Option<Survey>> {
        match self.land.survey(patch, &patch.free(), order) {
            Err(Stop::Error(error))
                if matches!(error.kind(), ErrorKind::Domain | ErrorKind::InvalidLaw) =>
            {
                self.undefined.get_or_insert(error);
                Ok(None)
            }
            survey => survey.map(Some),
        }
    }

    /// One sign, none, or any, as a precision of up to `limit` shows.
    fn sign(&mut self, point: &Patch, limit: u32) -> Flow<Signs> {
        let mut point = point.clone();
        loop {
            let Some(survey) = self.survey(&point, 0)? else {
                return Ok(Signs::NONE);
            };
            let sign = Signs::of(&survey.middle);
            if is_strict(sign) || (sign == Signs::ZERO && survey.is_guarded) {
                return Ok(sign);
            }
            let bits = point.bits(self.highest);
            if bits >= limit.min(self.highest) || self.land.budget.exhausted().is_some() {
                return Ok(Signs::ANY);
            }
            point = point.at_least(if bits < 128 {
                128
            } else {
                bits.saturating_mul(4)
            });
        }
    }

    fn place(&self, patch: &Patch) -> Flow<Big> {
        Ok(self.land.place(patch)?.remove(0))
    }

    fn point(&self, point: &Patch, sign: Signs, is_continuous: bool) -> Flow<Part> {
        Ok(match sign {
            Signs::ZERO => Part::Done(Item::Zeros([self.place(point)?, self.place(point)?])),
            Signs::ANY => self.open(point, is_continuous, Reason::AtEnd)?,
            sign => clear(sign),
        })
    }

    fn open(&self, patch: &Patch, is_continuous: bool, reason: Reason) -> Flow<Part> {
        let (x, reason) = (
            self.place(patch)?,
            self.land.budget.exhausted().unwrap_or(reason),
        );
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
        if survey.range.is_zero() && self.is_defined_inside(patch, &survey, signs)? {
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
        let is_noise = survey.range.log_width() <= survey.middle.log_width() + 1.0;
        let is_deep = self.is_deep(patch, &survey)?;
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

    /// Whether the function, which has an enclosure, has a value at every inner point of `patch`.
    fn is_defined_inside(&self, patch: &Patch, survey: &Survey, signs: [Signs; 2]) -> Flow<bool> {
        if survey.is_valid {
            return Ok(survey.is_guarded && !signs.contains(&Signs::NONE));
        }
        let (problem, x) = (self.land.problem, self.place(patch)?.rational_ends());
        let law = &self.land.whole.statement.scene.fixed_law;
        let valid = problem
            .ranges()
            .next()
            .and_then(|(name, ..)| law.natural_range(name));
        let is_within = valid
            .zip(x)
            .is_some_and(|((from, to), (lo, hi))| from <= lo && to.is_none_or(|to| hi <= to));
        Ok(is_within && survey.is_guarded && law.variables().len() == 1)
    }

    /// Whether cutting is of no more use. Roots of a smooth function may be very close together.
    fn is_deep(&self, patch: &Patch, survey: &Survey) -> Flow<bool> {
        let (problem, depth) = (self.land.problem, patch.depth());
        Ok(match survey.is_smooth && survey.is_guarded {
            true => depth > 2 * problem.sharp_bits() + 256,
            false => {
                depth > problem.sharp_bits() + 128
                    || (depth > 16 && problem.is_sharp(&self.place(patch)?))
            }
        })
    }

    /// An inner point with its sign, if one is found.
    fn cut(&mut self, patch: &Patch) -> Flow<Option<(Rational, Signs)>> {
        let (pivot, bits) = (patch.pivot(0), patch.bits(self.highest));
        let others = patch.cut(0, &pivot).map(|part| part.pivot(0));
        let tries = [
            (&pivot, CUT_BITS.max(bits)),
            (&others[0], CUT_BITS.max(bits)),
            (&others[1], self.highest),
        ];
        for (at, limit) in tries {
            match self.sign(&patch.at_least(bits).slice(0, at), limit)? {
                Signs::ANY => {}
                sign => return Ok(Some((at.clone(), sign))),
            }
        }
        Ok(None)
    }

    /// Decides a patch on which the function is strictly monotone, if the signs at its ends do.
    fn monotone(
        &mut self,
        patch: &Patch,
        survey: &Survey,
        signs: [Signs; 2],
        rises: bool,
    ) -> Flow<Option<Vec<Part>>> {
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
        if signs == [low, high] {
            let is_simple =
                survey.is_continuous && survey.is_guarded && survey.slopes[0].is_nonzero();
            let root = if is_simple {
                self.refine(patch, survey)?
            } else {
                None
            };
            return Ok(root.map(|root| vec![clear(low), root, clear(high)]));
        }
        // The value at one end cannot be told from 0, so any zero is close to that end.
        let end = usize::from(signs[0] == low);
        let point = patch
            .face(0, end)
            .at_least(self.land.problem.sharp_bits() + 128);
        let Some(value) = self
            .survey(&point, 0)?
            .filter(|_| signs[1 - end] != Signs::ANY)
        else {
            return Ok(None);
        };
        let step = value.middle.mul(&survey.inverse_slope);
        let near = patch
            .stepped(0, &patch.side(0)[end], &step)
            .unwrap_or(point);
        let is_continuous = survey.is_continuous && survey.is_guarded;
        if !patch.is_halved_by(&near, 0) || (!is_continuous && patch.depth() < 32) {
            return Ok(None);
        }
        let open = self.open(&near, is_continuous, Reason::AtEnd)?;
        Ok(Some(if end == 0 {
            vec![open, clear(high)]
        } else {
            vec![clear(low), open]
        }))
    }

    /// Interval Newton for the one root in `patch`. `None` if the patch is too wide for it.
    fn refine(&mut self, whole: &Patch, survey: &Survey) -> Flow<Option<Part>> {
        let (mut patch, mut inverse) = (whole.clone(), survey.inverse_slope.clone());
        let digits = self.land.problem.options.digits;
        let enough = self.land.problem.sharp_bits() + 64;
        while !patch.free().is_empty() && self.land.budget.exhausted().is_none() {
            let is_near = patch.cell.resolution() + 64 > Number::bits_for(digits);
            if is_near
                && Number::new(self.place(&patch)?, digits + 1).is_decided()
                && Number::new(self.place(&patch)?, digits).is_decided()
            {
                break;
            }
            // The last step needs no more than the digits, unless rounding has been in the way.
            let centre = patch.centre(self.highest.min(enough.max(patch.floor)));
            let Some(value) = self.survey(&centre, 0)? else {
                return Ok(None);
            };
            let Some(part) = patch.stepped(0, &centre.side(0)[0], &value.middle.mul(&inverse))
            else {
                return Ok(None);
            };
            patch = match patch.is_halved_by(&part, 0) {
                true => part,
                false if value.middle.is_nonzero() => self.halve(&part, &inverse)?,
                false => match centre.finer(self.highest) {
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
    fn halve(&mut self, patch: &Patch, inverse_slope: &Big) -> Flow<Patch> {
        Ok(match self.cut(patch)? {
            Some((at, Signs::ZERO)) => patch.slice(0, &at),
            Some((at, sign)) if is_strict(sign) => {
                let [lower, upper] = patch.cut(0, &at);
                if sign == Signs::of(inverse_slope) {
                    lower
                } else {
                    upper
                }
            }
            _ => patch.clone(),
        })
    }
}
