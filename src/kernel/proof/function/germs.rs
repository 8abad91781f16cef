//! The bounds and the trend that germs give a function next to an end of its one range.

use std::cell::OnceCell;

use super::patch::Patch;
use super::subject::Function;
use super::survey::Survey;
use crate::kernel::arith::{Big, Real, Signed};
use crate::kernel::ends::{Approach, Stretch};
use crate::kernel::expr::Expr;
use crate::kernel::game::Side;
use crate::kernel::germ::Germ;
use crate::kernel::{MPFR_BITS, Precision};

/// Germs are tried on a box that is this many halvings of the range from its end.
const END_DEPTH: u32 = 8;

/// What a function's germs are good for at the lower and at the upper end, once that is known.
#[derive(Default)]
pub struct Ends([OnceCell<Option<EndGerm>>; 2]);

struct EndGerm {
    approach: Approach,
    /// The function itself if the end is void, and else its derivative.
    expr: Expr,
    is_void: bool,
    terms: usize,
}

impl Ends {
    /// Adds what germs show to a `survey` of `patch`.
    pub fn improve(&self, function: &Function, patch: &Patch, survey: &mut Survey) {
        let is_near =
            function.ends.len() == 1 && !patch.is_point() && function.halvings(patch) >= END_DEPTH;
        if !is_near
            || survey.void.is_some()
            || survey.constant.is_some()
            || survey.counts && survey.trends != [None]
        {
            return;
        }
        for end in (0..2).filter(|&end| function.touches(patch, 0, end)) {
            let Some(end_germ) = self.0[end].get_or_init(|| function.end_germ(end)) else {
                continue;
            };
            let Some(germ) = function.germ_on(end_germ, patch) else {
                continue;
            };
            if end_germ.is_void {
                survey.bounds = survey.bounds.meet(&germ.bounds());
            } else if survey.counts && survey.is_continuous && germ.is_nonzero() {
                survey.trends = vec![Some(germ.is_positive())];
            }
        }
    }
}

impl Function<'_> {
    fn end_germ(&self, end: usize) -> Option<EndGerm> {
        let (scene, face) = (self.scene(), self.domain().face(0, end));
        let approach = Approach {
            variable: scene.ranges().next()?.0.clone(),
            point: Some(
                self.spelled(&self.ends[0][end])
                    .filter(|at| self.statement.may_approach(at))?,
            ),
            side: [Side::Above, Side::Below][end],
        };
        let at_end = Precision::STRICT
            .with_effort(|effort| self.survey::<Big>(&face, (&[], 0), MPFR_BITS, [effort; 2]));
        let is_void = at_end.ok()?.void.is_some();
        let expr = match is_void {
            true => self.expr.clone(),
            // A `diff` holds the later variables, which move with the range.
            false => scene
                .variables
                .last()?
                .range()
                .map(|(name, ..)| Expr::Diff(Box::new(self.expr.clone()), name.clone()))?,
        };
        let terms = approach.farthest().expand(scene, |germs| {
            germs.germ(&expr).ok()?.is_nonzero().then(|| germs.terms())
        })?;
        Some(EndGerm {
            approach,
            expr,
            is_void,
            terms,
        })
    }

    fn germ_on(&self, end_germ: &EndGerm, patch: &Patch) -> Option<Germ> {
        let bits = patch.cell.resolution() + MPFR_BITS;
        let t = Precision::STRICT
            .with_effort(|effort| self.chart().position(&patch.cell, bits, effort))
            .ok()?
            .pop()?;
        let stretch = Stretch {
            terms: 2 * end_germ.terms,
            ..end_germ.approach.within(&t.sub(&t))
        };
        // The most terms give the tightest bounds.
        stretch.expand(self.scene(), |germs| {
            (germs.terms() == stretch.terms).then(|| germs.germ(&end_germ.expr).ok())?
        })
    }
}
