//! Branch and bound for a global maximum.
//!
//! Every point at which the supremum is attained, or approached, stays in one of the candidates.

use super::kinks::{Flow, Stop};
use super::landscape::Landscape;
use super::patch::Patch;
use super::propose::high_point;
use super::survey::Survey;
use crate::ErrorKind;
use crate::arith::{Big, Enclosure};
use crate::expr::{Expr, Function};
use crate::solve::eliminate;

/// With more candidates than this, they are not tested for being one place.
pub const FEW: usize = 256;

pub struct Candidate<'a> {
    pub land: &'a Landscape<'a>,
    pub patch: Patch,
    pub survey: Survey,
    /// Whether no more can be learnt of it.
    is_final: bool,
}

pub struct Search<'a> {
    pub candidates: Vec<Candidate<'a>>,
    /// A point at or below the supremum.
    pub best: Option<Big>,
    /// Why some point has no value.
    pub undefined: Option<crate::Error>,
}

impl Candidate<'_> {
    /// Whether the function has one value on it.
    pub fn is_flat(&self) -> bool {
        let survey = &self.survey;
        survey.is_nearly_valid
            && (survey.constant.is_some() || survey.slopes.iter().all(Big::is_zero))
    }

    /// Whether it gives the digits of both its value and its place.
    fn is_sharp(&self) -> Flow<bool> {
        let problem = self.land.problem;
        Ok(problem.is_sharp(&self.survey.range)
            && (self.is_flat()
                || self
                    .land
                    .place(&self.patch)?
                    .iter()
                    .all(|x| problem.is_sharp(x))))
    }
}

impl<'a> Search<'a> {
    /// Refines the candidates in rounds, until `is_settled` or until nothing more can be done.
    pub fn run(
        pieces: &'a [Landscape<'a>],
        is_settled: impl Fn(&Self) -> Flow<bool>,
    ) -> Flow<Self> {
        let (candidates, best, undefined) = Default::default();
        let mut search = Self {
            candidates,
            best,
            undefined,
        };
        for land in pieces {
            search.sample(land, &high_point(land), &[])?;
            search.add(land, land.domain())?;
        }
        loop {
            let best = search.best.clone();
            let is_beaten = |candidate: &Candidate| {
                best.as_ref()
                    .is_some_and(|best| candidate.survey.range.is_below(best))
            };
            search.candidates.retain(|candidate| !is_beaten(candidate));
            let is_spent = || pieces.iter().any(|land| land.budget.exhausted().is_some());
            let is_over = search.candidates.iter().all(|candidate| candidate.is_final);
            if is_over || is_spent() || (search.candidates.len() <= FEW && is_settled(&search)?) {
                return Ok(search);
            }
            // Those that have their digits wait, since the others may yet be dropped.
            let mut waits = Vec::new();
            for candidate in &search.candidates {
                waits.push(candidate.is_final || candidate.is_sharp()?);
            }
            let all_wait = waits.iter().all(|&waits| waits);
            for (candidate, waits) in std::mem::take(&mut search.candidates)
                .into_iter()
                .zip(waits)
            {
                match candidate.is_final || (waits && !all_wait) || is_spent() {
                    true => search.candidates.push(candidate),
                    false => search.refine(candidate)?,
                }
            }
        }
    }

    fn learn(&mut self, survey: &Survey) {
        if survey.middle.is_known() && survey.is_guarded {
            let lower = survey.middle.lower();
            if self.best.as_ref().is_none_or(|best| best.is_below(&lower)) {
                self.best = Some(lower);
            }
        }
    }

    /// Looks at a point, which need not have a value.
    fn sample(&mut self, land: &Landscape, point: &Patch, axes: &[usize]) -> Flow<Option<Survey>> {
        match land.survey(point, axes, 1) {
            Ok(survey) => {
                self.learn(&survey);
                Ok(Some(survey))
            }
            Err(Stop::Error(_)) => Ok(None),
            Err(stop) => Err(stop),
        }
    }

    /// Where the law is not valid there is nothing to find. A part without values is an error.
    fn add(&mut self, land: &'a Landscape<'a>, patch: Patch) -> Flow<()> {
        let is_known = |other: &Candidate| {
            std::ptr::eq(other.land, land) && other.patch.cell.sides == patch.cell.sides
        };
        let free = patch.free();
        if free.len() < patch.cell.sides.len()
            && self.candidates.iter().rev().take(FEW).any(is_known)
        {
            return Ok(());
        }
        let order = if free.len() == 1 && patch.cell.resolution() < 64 {
            3
        } else {
            2
        };
        let survey = match land.survey(&patch, &free, order) {
            Err(Stop::Error(error)) if error.kind() == ErrorKind::InvalidLaw => {
                self.undefined.get_or_insert(error);
                return Ok(());
            }
            survey => survey?,
        };
        self.learn(&survey);
        self.candidates.push(Candidate {
            land,
            patch,
            survey,
            is_final: false,
        });
        Ok(())
    }

    fn refine(&mut self, mut candidate: Candidate<'a>) -> Flow<()> {
        match self.parts(&candidate)? {
            Some(parts) => parts
                .into_iter()
                .try_for_each(|part| self.add(candidate.land, part)),
            None => {
                candidate.is_final = true;
                self.candidates.push(candidate);
                Ok(())
            }
        }
    }

    /// What takes the place of a candidate, or `None` if nothing would be better.
    fn parts(&mut self, candidate: &Candidate) -> Flow<Option<Vec<Patch>>> {
        let Candidate {
            land,
            patch,
            survey,
            ..
        } = candidate;
        let (problem, free) = (land.problem, patch.free());
        let finer = patch.finer(problem.highest_bits());
        if candidate.is_flat() {
            let is_exact = survey.constant.is_some() && problem.is_sharp(&survey.range);
            return Ok(finer.filter(|_| !is_exact).map(|finer| vec![finer]));
        }
        if free.is_empty() {
            return Ok(finer.map(|finer| vec![finer]));
        }
        if let Some(entry) = survey.trends.iter().position(Option::is_some) {
            // A smooth function goes on rising past an inner face.
            let (axis, end) = (free[entry], usize::from(survey.trends[entry] == Some(true)));
            let is_passed = survey.is_smooth
                && survey.slopes[entry].is_nonzero()
                && !land.touches(patch, axis, end);
            return Ok(Some(Vec::from_iter(
                (!is_passed).then(|| patch.face(axis, end)),
            )));
        }
        if free.len() > 1 && !survey.is_smooth && has_corners(&land.expr) {
            // A corner across one axis hides the slopes along all that move with it.
            for &axis in &free {
                if let Some(rises) = land.survey(patch, &[axis], 1)?.trends[0] {
                    return Ok(Some(vec![patch.face(axis, usize::from(rises))]));
                }
            }
            self.sample(land, &patch.centre(problem.highest_bits()), &[])?;
        }
        let mut is_noise = survey.is_noise();
        if survey.is_smooth {
            let centre = patch.centre(problem.highest_bits());
            if let Some(at) = self.sample(land, &centre, &free)?.filter(|at| at.is_smooth) {
                if let Some(parts) = newton(candidate, &centre, &at) {
                    return Ok(Some(parts));
                }
                let is_blurred =
                    |(at, slope): (&Big, &Big)| slope.log_width() <= at.log_width() + 3.0;
                is_noise = at.slopes.iter().zip(&survey.slopes).any(is_blurred);
            }
        }
        let reach = problem.sharp_bits() * if survey.is_smooth { 1 } else { 2 } + 64;
        if patch.depth() > reach {
            return Ok(None);
        }
        if is_noise && (survey.is_smooth || finer.is_some() && patch.bits(u32::MAX) < 4 * reach) {
            return Ok(finer.map(|finer| vec![finer]));
        }
        let axis = free[survey.steepest];
        let pivot = patch.pivot(axis);
        if free.len() == 1 && !survey.is_smooth {
            self.sample(
                land,
                &patch.at_least(patch.bits(u32::MAX)).slice(axis, &pivot),
                &[],
            )?;
        }
        Ok(Some(patch.cut(axis, &pivot).into()))
    }
}

fn has_corners(expr: &Expr) -> bool {
    matches!(
        expr,
        Expr::Call(Function::Abs | Function::Min | Function::Max, _)
    ) || expr.children().any(has_corners)
}

/// A maximum on a patch is on the edge of the domain, or where the gradient is 0. Returns those
/// faces, and what a step of interval Newton keeps, if that step is worth it.
fn newton(candidate: &Candidate, centre: &Patch, at: &Survey) -> Option<Vec<Patch>> {
    let Candidate {
        land,
        patch,
        survey,
        ..
    } = candidate;
    let free = patch.free();
    // A function that is strictly convex along an axis has its maximum on a face.
    let is_convex = (0..free.len()).any(|i| survey.hessian[i][i].is_positive());
    let bits = centre.bits(land.problem.highest_bits()).max(64);
    let gradient = at.slopes.iter().map(|slope| slope.convert(bits)).collect();
    let steps = eliminate(survey.hessian.clone(), gradient);
    let step = |part: Patch, (&axis, step): (&usize, &Big)| {
        part.stepped(axis, &centre.side(axis)[0], step)
    };
    let kept = free
        .iter()
        .zip(&steps)
        .try_fold(patch.clone(), step)
        .filter(|_| !is_convex);
    if kept
        .as_ref()
        .is_some_and(|kept| !free.iter().all(|&axis| patch.is_halved_by(kept, axis)))
    {
        return None;
    }
    let faces = free.iter().flat_map(|&axis| [(axis, 0), (axis, 1)]);
    let faces = faces.filter(|&(axis, end)| land.touches(patch, axis, end));
    Some(
        faces
            .map(|(axis, end)| patch.face(axis, end))
            .chain(kept)
            .collect(),
    )
}
