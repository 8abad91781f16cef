//! What takes the place of a candidate for the maximum: a face, a peak, two parts, or a sharper look.

use std::rc::Rc;

use super::extremum::{Candidate, Forest, Node, PeakSearch};
use super::terrain::{Flow, Stop};
use crate::kernel::arith::{Big, Enclosure, Real, Signed};
use crate::kernel::proof::extremum::{is_concave, newton_lands};
use crate::kernel::proof::format::{Branch, Exact};
use crate::kernel::proof::function::{Patch, Survey};
use crate::kernel::roots::eliminate;
use crate::kernel::{Part, Precision};
use crate::limits;

impl PeakSearch<'_> {
    /// Where the least fixed point is not simple, each further bit costs a search.
    fn finer(&self, patch: &Patch, survey: &Survey) -> Option<Patch> {
        let is_cheap = survey.rough.is_empty()
            || patch.bits(self.precision()) < 4 * self.terrain.question.sharp_bits();
        patch.finer(self.precision()).filter(|_| is_cheap)
    }

    /// The same box at the next precision, unless that has nothing to add.
    pub fn sharper(
        &mut self,
        Candidate {
            piece,
            patch,
            survey,
            ..
        }: &Candidate,
    ) -> Flow<Option<Forest>> {
        let is_exact =
            survey.level().is_some() && self.terrain.question.is_sharp(&survey.bounds.enclosure());
        let finer = self.finer(patch, survey).filter(|_| !is_exact);
        finer
            .map(|finer| Ok(vec![self.leaf(*piece, finer)?]))
            .transpose()
    }

    /// What takes the place of a candidate, or `None` if nothing would be better.
    pub fn subtree(
        &mut self,
        piece: usize,
        patch: &Patch,
        survey: &Rc<Survey>,
    ) -> Flow<Option<Forest>> {
        let (free, precision) = (patch.free(), self.precision());
        if let Some(forest) = self.face(piece, patch, survey)? {
            return Ok(Some(forest));
        }
        let (wanted, mut is_noise) = (
            patch.bits(Precision::up_to(limits::BITS as u32)),
            survey.is_noise(),
        );
        let centre = patch.centre(precision);
        let at = self.sample(
            piece,
            centre.clone(),
            if survey.is_smooth { &free } else { &[] },
        )?;
        if !survey.is_smooth {
            // The centre may be an end that does not count.
            self.sample(piece, patch.at_least(wanted).inner(), &[])?;
        }
        if let Some(at) = at.filter(|at| at.is_smooth && survey.is_smooth) {
            if let Some(forest) = self.peak(piece, (patch, survey), (&centre, &at))? {
                return Ok(Some(forest));
            }
            let is_blurred = |(at, slope): (&Big, &Big)| slope.log_width() <= at.log_width() + 3.0;
            is_noise = at.slopes.iter().zip(&survey.slopes).any(is_blurred);
            // A slope that vanishes to a high order at an end hides a trend from every enclosure.
            if let Some(contact) = (patch.depth() % 4 == 3)
                .then(|| self.terrain.piece(piece).contact(patch))
                .flatten()
                && let Some(forest) = self.face(piece, patch, &contact)?
            {
                return Ok(Some(forest));
            }
        }
        // On a line without a transition, the precision alone sets the depth.
        let reach = self.terrain.question.sharp_bits() * if survey.is_smooth { 1 } else { 2 } + 64;
        let is_approached =
            !survey.counts && self.terrain.question.is_sharp(&survey.bounds.enclosure());
        let is_plain =
            free.len() == 1 && survey.rough.is_empty() && survey.is_valid && !is_approached;
        if patch.is_speck(precision)
            || patch.depth().max(self.terrain.piece(piece).halvings(patch)) > reach && !is_plain
        {
            return Ok(None);
        }
        let finer = self.finer(patch, survey);
        if is_noise && (survey.is_smooth || finer.is_some() && wanted < 4 * reach) {
            return finer
                .map(|finer| Ok(vec![self.leaf(piece, finer)?]))
                .transpose();
        }
        let (axis, pivot) = (free[survey.steepest], patch.pivot(free[survey.steepest]));
        let [lower, upper] = patch.cut(axis, &pivot);
        let cut = Part::Done(Node::Rule(
            piece,
            Branch::Cut {
                axis,
                at: (&pivot).into(),
            },
        ));
        Ok(Some(vec![
            cut,
            self.leaf(piece, lower)?,
            self.leaf(piece, upper)?,
        ]))
    }

    /// The face toward which the function rises, if there is one that counts.
    fn face(&mut self, piece: usize, patch: &Patch, survey: &Survey) -> Flow<Option<Forest>> {
        for axis in patch.free() {
            let Some(end) = survey.trend(axis).map(usize::from) else {
                continue;
            };
            let face = patch.at_least(patch.bits(self.precision())).face(axis, end);
            // A face without a value is no error.
            let leaf = match self.leaf(piece, face) {
                Err(Stop::Error(error)) if error.is_without_value() => continue,
                leaf => leaf?,
            };
            if leaf.candidate().is_some_and(|face| face.survey.counts) {
                return Ok(Some(vec![
                    Part::Done(Node::Rule(piece, Branch::Face { axis, end })),
                    leaf,
                ]));
            }
        }
        Ok(None)
    }

    /// A much smaller box around the top of a concave one, by a step of Newton's method.
    fn peak(
        &mut self,
        piece: usize,
        (patch, survey): (&Patch, &Survey),
        (centre, at): (&Patch, &Survey),
    ) -> Flow<Option<Forest>> {
        let (free, domain) = (&patch.free(), self.terrain.piece(piece).domain());
        if !is_concave(survey, free) {
            return Ok(None);
        }
        let bits = centre.bits(self.precision()).max(64);
        let steps = eliminate(
            survey.hessian.clone(),
            at.slopes.iter().map(|slope| slope.convert(bits)).collect(),
        );
        let (mut top, mut hull) = (patch.clone(), patch.clone());
        for (&axis, step) in free.iter().zip(&steps) {
            // Three times as wide as the step's enclosure, so that the next one lands inside.
            let wider = if step.is_zero() {
                step.clone()
            } else {
                step.add(&step.sub(step))
            };
            match domain.stepped(axis, &centre.side(axis)[0], &wider) {
                Some(kept) if patch.is_halved_by(&kept, axis) => {
                    top = top.with_side(axis, kept.widened(&domain).side(axis).clone())
                }
                _ => return Ok(None),
            }
        }
        hull.cell = hull.cell.hull(&top.cell);
        if !patch.contains(&top) && !is_concave(&*self.terrain.survey(piece, &hull, free, 2)?, free)
        {
            return Ok(None);
        }
        let top = self.terrain.resolved(piece, top);
        let on_top = self.look(piece, top.clone(), free, 2)?;
        let middle = self.sample(
            piece,
            top.at_least(top.bits(self.precision()).max(bits)).middle(),
            free,
        )?;
        if !is_concave(&on_top.survey, free)
            || !middle.is_some_and(|middle| newton_lands(&top, &on_top.survey, &middle))
        {
            return Ok(None);
        }
        let rule = Branch::Peak {
            r#box: top.cell.sides.iter().map(Exact::bracket).collect(),
        };
        let leaf = if top.free() == *free {
            Part::Open(on_top)
        } else {
            self.leaf(piece, top)?
        };
        Ok(Some(vec![Part::Done(Node::Rule(piece, rule)), leaf]))
    }
}
