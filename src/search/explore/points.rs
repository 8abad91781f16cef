//! The sign of a function at a single point, for the ends and cuts of a search for zeros.

use rug::Rational;

use super::patch::Patch;
use super::transitions::Flow;
use super::zeros::{Item, Piece, ZeroSearch, clear, is_strict};
use crate::kernel::arith::Signed;
use crate::kernel::proof::claim::Signs;
use crate::kernel::{Part, Reason};

/// Near a point, a sign is sought up to this precision before another cut is tried.
const CUT_BITS: u32 = 256;

impl<'a> ZeroSearch<'a> {
    /// One sign, none, or any, as a precision of up to `limit` shows.
    pub fn sign(&mut self, point: &Patch, limit: u32) -> Flow<Signs> {
        let mut point = point.clone();
        loop {
            let Some(survey) = self.survey(&point, 0)? else {
                return Ok(self.sign_without_value(&point));
            };
            let sign = Signs::of(&survey.middle);
            if is_strict(sign) || (sign == Signs::ZERO && survey.is_guarded) {
                return Ok(sign);
            }
            let bits = point.bits(self.precision);
            // Where the least fixed point is not simple, each further bit costs a search.
            let reach = if survey.is_continuous {
                limit
            } else {
                limit.min(2 * self.function.question.sharp_bits())
            };
            match self.precision.after(bits, 0) {
                Some(next) if bits < reach && self.function.budget.exhausted().is_none() => {
                    point = point.at_least(next)
                }
                _ => return Ok(Signs::ANY),
            }
        }
    }

    /// A zero that only the guard rules out still tells that its neighbours have none.
    fn sign_without_value(&mut self, point: &Patch) -> Signs {
        let mut bare = self.function.clone();
        let survey = bare
            .guard
            .take()
            .and_then(|_| bare.survey(point, &[], 0).ok());
        if !survey.is_some_and(|survey| survey.middle.is_zero()) {
            return Signs::NONE;
        }
        self.holes.push(point.side(0)[0].clone());
        Signs::ZERO
    }

    pub fn point(&self, point: &Patch, sign: Signs, is_continuous: bool) -> Flow<Piece<'a>> {
        Ok(match sign {
            Signs::ZERO if self.holes.contains(&point.side(0)[0]) => clear(Signs::NONE),
            Signs::ZERO => Part::Done(Item::Zeros([self.place(point)?, self.place(point)?])),
            Signs::ANY => Part::Done(self.open(point, is_continuous, Reason::AtEnd)?),
            sign => clear(sign),
        })
    }

    /// An inner point with its sign, if one is found.
    pub fn cut(&mut self, patch: &Patch) -> Flow<Option<(Rational, Signs)>> {
        let (pivot, bits) = (patch.pivot(0), patch.bits(self.precision));
        let others = patch.cut(0, &pivot).map(|part| part.pivot(0));
        let tries = [
            (&pivot, CUT_BITS.max(bits)),
            (&others[0], CUT_BITS.max(bits)),
            (&others[1], self.precision.highest()),
        ];
        for (at, limit) in tries {
            match self.sign(&patch.at_least(bits).slice(0, at), limit)? {
                Signs::ANY => {}
                sign => return Ok(Some((at.clone(), sign))),
            }
        }
        Ok(None)
    }
}
