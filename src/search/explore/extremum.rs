//! Branch and bound for a global maximum.
//!
//! Every point at which the supremum is attained, or approached, stays in one of the candidates.

use std::collections::BTreeSet;

use rug::Rational;

use super::function::BoxFunction;
use super::patch::Patch;
use super::propose::high_point;
use super::survey::Survey;
use super::transitions::{Flow, Stop};
use crate::kernel::arith::{Big, Enclosure, Signed};
use crate::kernel::expr::{Expr, Function};
use crate::kernel::roots::eliminate;
use crate::kernel::{Budget, Error, ErrorKind, Part, Precision, Step, branch};
use crate::limits;

/// With more candidates than this, they are not tested for being one place.
pub const FEW: usize = 256;

pub struct Candidate<'a> {
    pub function: &'a BoxFunction<'a>,
    pub patch: Patch,
    pub survey: Survey,
    /// Whether it has its digits, and so waits while others may yet be dropped.
    waits: bool,
}

/// A candidate of which no more can be learnt is done.
type Candidates<'a> = Vec<Part<Candidate<'a>, Candidate<'a>>>;

/// Where the supremum may be.
pub struct Contest<'a> {
    pub candidates: Vec<&'a Candidate<'a>>,
    /// A point at or below the supremum.
    pub best: Option<&'a Big>,
}

struct PeakSearch<'a> {
    budget: &'a Budget,
    is_settled: &'a dyn Fn(&Contest) -> Flow<bool>,
    best: Option<Big>,
    /// Why some point has no value.
    undefined: Option<Error>,
    /// The faces among the candidates of this round, each with its function. Many patches share one.
    faces: BTreeSet<(*const BoxFunction<'a>, Vec<[Rational; 2]>)>,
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
        let question = self.function.question;
        Ok(question.is_sharp(&self.survey.range)
            && (self.is_flat()
                || self
                    .function
                    .place(&self.patch)?
                    .iter()
                    .all(|x| question.is_sharp(x))))
    }
}

/// Refines the candidates until `is_settled`, or until nothing more can be done, and then hands them
/// to `describe`. `pieces` holds one function or more.
pub fn highest<'a, U>(
    pieces: &'a [BoxFunction<'a>],
    is_settled: &'a dyn Fn(&Contest) -> Flow<bool>,
    describe: impl FnOnce(&Contest) -> Flow<U>,
) -> Flow<U> {
    let mut search = PeakSearch {
        budget: pieces[0].budget,
        is_settled,
        best: None,
        undefined: None,
        faces: BTreeSet::new(),
    };
    let mut parts = Vec::new();
    for function in pieces {
        search.sample(function, &high_point(function), &[])?;
        parts.extend(
            search
                .candidate(function, function.domain())?
                .map(Part::Open),
        );
    }
    match (branch(&mut search, parts)?, &search.undefined) {
        (parts, Some(error)) if parts.is_empty() => Err(error.clone().into()),
        (parts, _) => describe(&search.contest(&parts)),
    }
}

impl<'a> Step for PeakSearch<'a> {
    type Open = Candidate<'a>;
    type Done = Candidate<'a>;
    type Stop = Stop;

    fn budget(&self) -> &Budget {
        self.budget
    }

    fn review(&mut self, parts: &mut Candidates<'a>) -> Flow<bool> {
        let best = self.best.as_ref();
        parts.retain(|part| best.is_none_or(|best| !part.either().survey.range.is_below(best)));
        if self.is_over() || parts.len() <= FEW && (self.is_settled)(&self.contest(parts))? {
            return Ok(false);
        }
        let mut open = Vec::from_iter(parts.iter_mut().filter_map(|part| match part {
            Part::Open(candidate) => Some(candidate),
            Part::Done(_) => None,
        }));
        let sharp: Vec<bool> = open.iter().map(|one| one.is_sharp()).collect::<Flow<_>>()?;
        let are_all_sharp = !sharp.contains(&false);
        (open.iter_mut().zip(sharp))
            .for_each(|(one, is_sharp)| one.waits = is_sharp && !are_all_sharp);
        self.faces.clear();
        for stays in parts
            .iter()
            .filter(|part| part.open().is_none_or(|one| one.waits))
        {
            self.is_new(stays.either().function, &stays.either().patch);
        }
        Ok(true)
    }

    fn examine(
        &mut self,
        candidate: Candidate<'a>,
        _: &[Part<Candidate<'a>, Candidate<'a>>],
    ) -> Flow<Candidates<'a>> {
        if candidate.waits {
            return Ok(vec![Part::Open(candidate)]);
        }
        let Some(patches) = self.parts(&candidate)? else {
            self.is_new(candidate.function, &candidate.patch);
            return Ok(vec![Part::Done(candidate)]);
        };
        let part = |patch| self.candidate(candidate.function, patch).transpose();
        patches
            .into_iter()
            .filter_map(part)
            .map(|one| one.map(Part::Open))
            .collect()
    }
}

impl<'a> PeakSearch<'a> {
    fn contest<'b>(&'b self, parts: &'b Candidates<'a>) -> Contest<'b> {
        Contest {
            candidates: parts.iter().map(Part::either).collect(),
            best: self.best.as_ref(),
        }
    }

    /// False for a face that this round has had.
    fn is_new(&mut self, function: &BoxFunction<'a>, patch: &Patch) -> bool {
        let sides = &patch.cell.sides;
        patch.free().len() == sides.len() || self.faces.insert((function, sides.clone()))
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
    fn sample(
        &mut self,
        function: &BoxFunction,
        point: &Patch,
        axes: &[usize],
    ) -> Flow<Option<Survey>> {
        match function.survey(point, axes, 1) {
            Ok(survey) => {
                self.learn(&survey);
                Ok(Some(survey))
            }
            Err(Stop::Error(_)) => Ok(None),
            Err(stop) => Err(stop),
        }
    }

    /// Where the law is not valid there is nothing to find. A part without values is an error.
    fn candidate(
        &mut self,
        function: &'a BoxFunction<'a>,
        patch: Patch,
    ) -> Flow<Option<Candidate<'a>>> {
        if !self.is_new(function, &patch) {
            return Ok(None);
        }
        let free = patch.free();
        let order = if free.len() == 1 && patch.cell.resolution() < 64 {
            3
        } else {
            2
        };
        let survey = match function.survey(&patch, &free, order) {
            Err(Stop::Error(error)) if error.kind() == ErrorKind::InvalidLaw => {
                self.undefined.get_or_insert(error);
                return Ok(None);
            }
            survey => survey?,
        };
        self.learn(&survey);
        Ok(Some(Candidate {
            function,
            patch,
            survey,
            waits: false,
        }))
    }

    /// What takes the place of a candidate, or `None` if nothing would be better.
    fn parts(&mut self, candidate: &Candidate) -> Flow<Option<Vec<Patch>>> {
        let Candidate {
            function,
            patch,
            survey,
            ..
        } = candidate;
        let (question, free) = (function.question, patch.free());
        let finer = patch.finer(question.options.precision());
        if candidate.is_flat() {
            let is_exact = survey.constant.is_some() && question.is_sharp(&survey.range);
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
                && !function.touches(patch, axis, end);
            return Ok(Some(Vec::from_iter(
                (!is_passed).then(|| patch.face(axis, end)),
            )));
        }
        if free.len() > 1 && !survey.is_smooth && has_corners(&function.expr) {
            // A corner across one axis hides the slopes along all that move with it.
            for &axis in &free {
                if let Some(rises) = function.survey(patch, &[axis], 1)?.trends[0] {
                    return Ok(Some(vec![patch.face(axis, usize::from(rises))]));
                }
            }
            self.sample(function, &patch.centre(question.options.precision()), &[])?;
        }
        let mut is_noise = survey.is_noise();
        if survey.is_smooth {
            let centre = patch.centre(question.options.precision());
            if let Some(at) = self
                .sample(function, &centre, &free)?
                .filter(|at| at.is_smooth)
            {
                if let Some(parts) = newton(candidate, &centre, &at) {
                    return Ok(Some(parts));
                }
                let is_blurred =
                    |(at, slope): (&Big, &Big)| slope.log_width() <= at.log_width() + 3.0;
                is_noise = at.slopes.iter().zip(&survey.slopes).any(is_blurred);
            }
        }
        let wanted = patch.bits(Precision::up_to(limits::BITS as u32));
        let reach = question.sharp_bits() * if survey.is_smooth { 1 } else { 2 } + 64;
        if patch.depth() > reach {
            return Ok(None);
        }
        if is_noise && (survey.is_smooth || finer.is_some() && wanted < 4 * reach) {
            return Ok(finer.map(|finer| vec![finer]));
        }
        let axis = free[survey.steepest];
        let pivot = patch.pivot(axis);
        if free.len() == 1 && !survey.is_smooth {
            self.sample(function, &patch.at_least(wanted).slice(axis, &pivot), &[])?;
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
        function,
        patch,
        survey,
        ..
    } = candidate;
    let free = patch.free();
    // A function that is strictly convex along an axis has its maximum on a face.
    let is_convex = (0..free.len()).any(|i| survey.hessian[i][i].is_positive());
    let bits = centre.bits(function.question.options.precision()).max(64);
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
    let faces = faces.filter(|&(axis, end)| function.touches(patch, axis, end));
    Some(
        faces
            .map(|(axis, end)| patch.face(axis, end))
            .chain(kept)
            .collect(),
    )
}
