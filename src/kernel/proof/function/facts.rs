//! Establishes a fact about a function on a box: from a survey that is remembered, or else from new
//! ones, at a higher precision and on parts of the box.

use std::rc::Rc;

use super::patch::Patch;
use super::piece::Piece;
use super::survey::Survey;
use crate::kernel::arith::Signed;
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
        for _ in 0..limits::CHECKER_SPLITS {
            let Some(part) = open.pop() else { return true };
            work::keep(part.cell.bytes());
            if self
                .find(&part, (&axes, order(patch)), |survey| {
                    holds(survey).then_some(())
                })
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
        let along = (&patch.free()[..], order(patch));
        (boxes().find_map(|patch| self.recall(&patch, read)))
            .or_else(|| self.find(patch, along, read))
            .or_else(|| self.contact(patch).and_then(|survey| read(&survey)))
            .or_else(|| {
                boxes()
                    .skip(1)
                    .find_map(|patch| self.find(&patch, along, read))
            })
            .or_else(|| {
                let rises =
                    self.find(&patch.middle(), (&[axis], 1), |middle| middle.trend(axis))?;
                let holds = |part: &Survey| part.has_values && read(part) == Some(rises);
                self.shows(patch, holds).then_some(rises)
            })
    }

    /// A survey of a line with the trend that follows from the derivatives at one end (Lemma 19).
    pub fn contact(&self, patch: &Patch) -> Option<Rc<Survey>> {
        let patch = &patch.at_least(patch.bits(self.precision()).max(MPFR_BITS));
        match patch.free()[..] {
            [axis] => (0..2).find_map(|end| self.contact_at(patch, axis, end)),
            _ => None,
        }
    }

    fn contact_at(&self, patch: &Patch, axis: usize, end: usize) -> Option<Rc<Survey>> {
        let smooth = |patch: &Patch, order| {
            self.survey(patch, &[axis], order)
                .ok()
                .filter(|survey| survey.is_smooth)
        };
        // An end with many digits was chosen to be close to something.
        let digits = patch.side(axis)[end].denom().significant_bits();
        let at_end = smooth(&patch.at_least(digits + 64).face(axis, end), CONTACT)?;
        let first = (1..=CONTACT).find(|&n| !at_end.series[n].is_zero())?;
        let on_box = smooth(patch, CONTACT.min(first + 1))?;
        // Seen from the upper end, the derivatives of even order change their signs.
        let sign = |survey: &Survey, n: usize| {
            Signs::of(&survey.series[n]).negated_if(end == 1 && n.is_multiple_of(2))
        };
        let leads = |&n: &usize| {
            let wanted = sign(&on_box, n);
            wanted.is_strict() && (1..n).all(|m| sign(&at_end, m).is_within(wanted | Signs::ZERO))
        };
        let order = (first..on_box.series.len()).find(leads)?;
        let trends = vec![Some(sign(&on_box, order) == Signs::POSITIVE)];
        Some(self.remember(
            patch,
            Survey {
                trends,
                ..(*on_box).clone()
            },
        ))
    }
}

/// The order of Taylor form with which a box is checked.
fn order(patch: &Patch) -> usize {
    if patch.free().len() == 1 { 3 } else { 2 }
}
