//! Sorts a range into stretches without zeros, zeros, and what stays open.
//!
//! It is cut only where the sign is known, so a zero on a cut is an exact one, and is found once.

use rug::Rational;

use super::function::BoxFunction;
use super::patch::Patch;
use super::survey::Survey;
use super::transitions::{Flow, Stop};
use crate::kernel::arith::{Big, Signed};
use crate::kernel::proof::claim::Signs;
use crate::kernel::{Budget, Error, Part, Precision, Reason, Step, branch};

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

/// A patch of a function, with the signs at its ends.
pub type Pending<'a> = (&'a BoxFunction<'a>, Patch, [Signs; 2]);
pub type Piece<'a> = Part<Pending<'a>, Item>;

/// The items of a range, from left to right.
#[derive(Default)]
pub struct Sorted {
    pub items: Vec<Item>,
    /// Why some point has no value.
    pub undefined: Option<Error>,
    /// Whether an interval of zeros ends at a jump, which is not one of them.
    pub has_open_end: bool,
}

pub struct ZeroSearch<'a> {
    /// The one that is being looked at.
    pub function: &'a BoxFunction<'a>,
    pub precision: Precision,
    /// Its zeros at which its guard has no value.
    pub holes: Vec<Rational>,
    undefined: Option<Error>,
}

/// `pieces` holds one function or more, from left to right.
pub fn sort<'a>(pieces: &'a [BoxFunction<'a>]) -> Flow<Sorted> {
    let mut search = ZeroSearch {
        function: &pieces[0],
        precision: pieces[0].precision(),
        holes: Vec::new(),
        undefined: None,
    };
    let (mut sorted, mut parts) = (Sorted::default(), Vec::new());
    for function in pieces {
        parts.extend(search.turn_to(function).start(&mut sorted.has_open_end)?);
    }
    for part in branch(&mut search, parts)? {
        sorted.items.push(match part {
            Part::Done(item) => item,
            Part::Open((function, patch, _)) => {
                search
                    .turn_to(function)
                    .open(&patch, false, Reason::Boxes)?
            }
        });
    }
    sorted.undefined = search.undefined;
    Ok(sorted)
}

impl<'a> Step for ZeroSearch<'a> {
    type Open = Pending<'a>;
    type Done = Item;
    type Stop = Stop;

    fn budget(&self) -> &Budget {
        self.function.budget
    }

    fn examine(
        &mut self,
        (function, patch, signs): Pending<'a>,
        _: &[Piece<'a>],
    ) -> Flow<Vec<Piece<'a>>> {
        self.turn_to(function).inside(&patch, signs)
    }

    fn review(&mut self, parts: &mut Vec<Piece<'a>>) -> Flow<bool> {
        parts.dedup_by(|a, b| match (a, b) {
            (Part::Done(Item::Clear(a)), Part::Done(Item::Clear(b))) => a == b,
            _ => false,
        });
        Ok(true)
    }
}

pub fn clear<'a>(signs: Signs) -> Piece<'a> {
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

impl<'a> ZeroSearch<'a> {
    fn turn_to(&mut self, function: &'a BoxFunction<'a>) -> &mut Self {
        (self.function, self.holes) = (function, Vec::new());
        self
    }

    pub fn pending(&self, patch: Patch, signs: [Signs; 2]) -> Piece<'a> {
        Part::Open((self.function, patch, signs))
    }

    fn start(&mut self, has_open_end: &mut bool) -> Flow<Vec<Piece<'a>>> {
        let domain = self.function.domain();
        let (first, mut parts) = self.end(0, has_open_end)?;
        let (last, after) = self.end(1, has_open_end)?;
        parts.reverse();
        parts.extend((!domain.free().is_empty()).then_some(self.pending(domain, [first, last])));
        parts.extend(after);
        Ok(parts)
    }

    /// The sign at an end, and its parts from the inside outwards.
    fn end(&mut self, end: usize, has_open_end: &mut bool) -> Flow<(Signs, Vec<Piece<'a>>)> {
        let point = self.function.domain().face(0, end);
        let (sign, is_limit) = (
            self.sign(&point, self.precision.highest())?,
            self.function.is_limit(&point),
        );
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
        match self.function.survey(patch, &patch.free(), order) {
            Err(Stop::Error(error)) if error.is_without_value() => {
                self.undefined.get_or_insert(error);
                Ok(None)
            }
            survey => survey.map(Some),
        }
    }

    pub fn place(&self, patch: &Patch) -> Flow<Big> {
        Ok(self.function.place(patch)?.remove(0))
    }

    pub fn open(&self, patch: &Patch, is_continuous: bool, reason: Reason) -> Flow<Item> {
        let (x, reason) = match self.function.budget.exhausted() {
            Some(stop) => (
                self.function
                    .position(patch, patch.bits(self.precision) + 64)?
                    .remove(0),
                stop,
            ),
            None => (self.place(patch)?, reason),
        };
        Ok(Item::Open {
            x,
            is_continuous,
            reason,
        })
    }

    /// The parts of the inside of `patch`.
    fn inside(&mut self, patch: &Patch, signs: [Signs; 2]) -> Flow<Vec<Piece<'a>>> {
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
    fn split(&mut self, patch: &Patch, survey: &Survey, signs: [Signs; 2]) -> Flow<Vec<Piece<'a>>> {
        // An exact 0 is cut only to find where it is defined, and more bits would not show that.
        let is_noise = survey.is_noise() && !survey.range.is_zero();
        let is_deep = self.is_deep(patch, survey)?;
        if let Some(finer) = patch
            .finer(self.precision)
            .filter(|_| is_noise && !is_deep && survey.is_smooth)
        {
            return Ok(vec![self.pending(finer, signs)]);
        }
        match if is_deep { None } else { self.cut(patch)? } {
            Some((at, sign)) => {
                let [lower, upper] = patch.cut(0, &at);
                let point = self.point(&patch.slice(0, &at), sign, true)?;
                Ok(vec![
                    self.pending(lower, [signs[0], sign]),
                    point,
                    self.pending(upper, [sign, signs[1]]),
                ])
            }
            None => {
                let is_defined = survey.range.is_known() && survey.is_guarded;
                let reason = if is_defined {
                    Reason::Precision
                } else {
                    Reason::Undefined
                };
                let is_continuous = survey.is_continuous && is_defined;
                Ok(vec![Part::Done(self.open(patch, is_continuous, reason)?)])
            }
        }
    }

    /// Whether cutting is of no more use. Roots of a smooth function may be very close together.
    fn is_deep(&self, patch: &Patch, survey: &Survey) -> Flow<bool> {
        let (question, depth) = (self.function.question, patch.depth());
        Ok(match survey.is_smooth && survey.is_guarded {
            true => depth > 2 * question.sharp_bits() + 256,
            false => depth > question.sharp_bits() + 128 || question.is_sharp(&self.place(patch)?),
        })
    }
}
