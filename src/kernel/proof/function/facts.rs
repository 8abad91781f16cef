//! Establishes a fact about a function on a box: from a survey that is remembered, or else from new
//! ones, at a higher precision and on parts of the box.

use std::rc::Rc;

use super::patch::Patch;
use super::piece::Piece;
use super::survey::Survey;
use crate::kernel::arith::{Big, Signed};
use crate::kernel::proof::claim::Signs;
use crate::kernel::{MPFR_BITS, cancel, limits, work};

/// The highest order of contact.
const CONTACT: usize = 8;

impl Piece<'_> {
    /// What `read` finds in a survey of `patch` along `axes`.
    pub fn find<U>(
        &self,
        patch: &Patch,
        (axes, order): (&[usize], usize),
        read: impl Fn(&Survey) -> Option<U>,
    ) -> Option<U> {
        self.recall(patch, &read).or_else(|| {
            let mut fresh = self.ladder_of(patch, (axes, order));
            fresh.find_map(|survey| read(&survey))
        })
    }

    pub fn recall<U>(&self, patch: &Patch, read: impl Fn(&Survey) -> Option<U>) -> Option<U> {
        self.remembered(patch)
            .iter()
            .find_map(|survey| read(survey))
    }

    /// Surveys at a rising precision, for as long as that may be what limits them.
    fn ladder_of(
        &self,
        patch: &Patch,
        (axes, order): (&[usize], usize),
    ) -> impl Iterator<Item = Rc<Survey>> {
        let (needed, hint) = (self.halvings(patch).saturating_mul(2), self.bits.get());
        let mut next = Some(patch.at_least(needed.min(hint) + 64));
        std::iter::from_fn(move || {
            let patch = next.take().filter(|_| !cancel::requested())?;
            let survey = self.survey(&patch, axes, order).ok()?;
            let is_blurred = survey.is_noise() || !survey.middle.is_known();
            let may_help =
                patch.is_point() || is_blurred && patch.bits(self.precision()) < hint + MPFR_BITS;
            next = patch
                .finer(self.precision())
                .filter(|_| may_help && survey.void.is_none());
            Some(survey)
        })
    }

    /// Whether `holds` is true of a survey of `patch`, or of one for each of some parts of it.
    pub fn shows(&self, patch: &Patch, holds: impl Fn(&Survey) -> bool) -> bool {
        let (axes, mut open) = (patch.free(), vec![patch.clone()]);
        let order = if axes.len() == 1 { 3 } else { 2 };
        for _ in 0..limits::CHECKER_SPLITS {
            let Some(part) = open.pop() else { return true };
            work::keep(part.cell.bytes());
            if self
                .find(&part, (&axes, order), |survey| holds(survey).then_some(()))
                .is_some()
            {
                continue;
            }
            let last = self
                .remembered(&part)
                .pop()
                .filter(|last| last.axes == axes);
            let Some(&axis) = last.and_then(|last| axes.get(last.steepest)) else {
                return false;
            };
            open.extend(part.cut(axis, &part.cell.middle()[axis]));
        }
        false
    }

    /// The one sign that the function has at `point`, where it is proved to have a value.
    pub fn sign(&self, point: &Patch) -> Option<Signs> {
        let sign = |survey: &Survey| {
            Some(survey.signs()).filter(|signs| signs.is_single() && survey.has_values)
        };
        self.find(point, (&[], 0), sign)
    }

    /// Whether the function rises or falls along `axis`, if it is shown to do either and to meet `also`.
    pub fn trend(&self, patch: &Patch, axis: usize, also: fn(&Survey) -> bool) -> Option<bool> {
        let read = |survey: &Survey| survey.trend(axis).filter(|_| also(survey));
        // Next to a transition, only a box that reaches it may have a trend.
        let reaching = |end: usize| {
            let mut larger = patch.clone();
            larger.cell.sides[axis][end] = self.domain().side(axis)[end].clone();
            Some(larger).filter(|_| self.ends.len() == 1)
        };
        let boxes = || {
            [Some(patch.clone()), reaching(0), reaching(1)]
                .into_iter()
                .flatten()
        };
        let free = patch.free();
        (boxes().find_map(|patch| self.recall(&patch, read)))
            .or_else(|| self.find(patch, (&free, if free.len() == 1 { 3 } else { 2 }), read))
            .or_else(|| self.contact(patch).and_then(|survey| read(&survey)))
            .or_else(|| {
                boxes()
                    .skip(1)
                    .find_map(|patch| self.find(&patch, (&free, 3), read))
            })
            .or_else(|| {
                let on_parts = |&rises: &bool| {
                    self.shows(patch, |part| part.has_values && read(part) == Some(rises))
                };
                let rises = self.find(&patch.middle(), (&[axis], 1), |middle| middle.trend(axis));
                rises.map_or_else(
                    || [true, false].into_iter().find(on_parts),
                    |rises| Some(rises).filter(on_parts),
                )
            })
    }

    /// A survey of a line with the trend that follows from the derivatives at one end (Lemma 19).
    pub fn contact(&self, patch: &Patch) -> Option<Rc<Survey>> {
        let [axis] = patch.free()[..] else {
            return None;
        };
        let patch = &patch.at_least(patch.bits(self.precision()).max(MPFR_BITS));
        (0..2).find_map(|end| {
            // An end with many digits was chosen to be close to something.
            let digits = patch.side(axis)[end].denom().significant_bits();
            let at_end = self
                .survey(
                    &patch.at_least(digits + 64).face(axis, end),
                    &[axis],
                    CONTACT,
                )
                .ok()?;
            // Seen from the upper end, the derivatives of even order change their signs.
            let sign = |series: &[Big], n: usize| {
                Signs::of(&series[n]).negated_if(end == 1 && n.is_multiple_of(2))
            };
            let first = (1..=CONTACT)
                .filter(|_| at_end.is_smooth)
                .find(|&n| !at_end.series[n].is_zero())?;
            let mut survey = (*self.survey(patch, &[axis], CONTACT.min(first + 1)).ok()?).clone();
            let wanted = |n: usize| Some(sign(&survey.series, n)).filter(|sign| sign.is_strict());
            let agrees = |n: usize| {
                wanted(n).filter(|&wanted| {
                    (1..n).all(|m| sign(&at_end.series, m).is_within(wanted | Signs::ZERO))
                })
            };
            let sign = (first..survey.series.len())
                .filter(|_| survey.is_smooth)
                .find_map(agrees)?;
            survey.trends = vec![Some(sign == Signs::POSITIVE)];
            Some(self.remember(patch, survey))
        })
    }
}
