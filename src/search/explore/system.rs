//! All solutions of several equations in a box. Newton's method proposes each, and a cover shows
//! that there is no other.

use rug::Rational;

use super::solve::{NO_OTHER, Solution, skipped};
use crate::kernel::arith::{Big, Enclosure, plainest_fraction, simplest_between};
use crate::kernel::expr::{Claim, Declaration};
use crate::kernel::proof::function::{Patch, Piece};
use crate::kernel::proof::{Checker, Located, System};
use crate::kernel::roots::Linear;
use crate::kernel::{Cell, Error, MPFR_BITS, Result};
use crate::language::Number;
use crate::search::claims::{Region, regions};
use crate::search::{Answer, Footprint, Left, Obstacle, Question};

/// Ends a hopeless search within some seconds.
const DEFAULT_BOXES: u64 = 1_500_000;
/// Newton's steps at one precision.
const STEPS: usize = 24;
/// The bits of a precision that rounding may take from a solution.
const LOST_BITS: u32 = 32;

struct Hunt<'a> {
    question: &'a Question<'a>,
    system: &'a System<'a>,
    /// Boxes on which Newton's method has settled, and in which no solution was proved.
    failures: Vec<Cell>,
}

impl Question<'_> {
    /// Every solution of the `equations` is one of those returned, or lies in a region that is left.
    pub fn solve_system(&self, equations: &Claim) -> Result<Answer<Vec<Solution>>> {
        let (count, ranges) = (equations.sides().len() / 2, self.ranges().count());
        if ranges != count {
            let message = format!(
                "{count} equations need {count} ranges without a step, and there are {ranges}"
            );
            return Err(Error::input(message).hint("fix any other variable with the setting `at`"));
        }
        if let Some(variable) = self
            .variables
            .iter()
            .find(|one| Declaration::is_unbounded(one))
        {
            let message = format!(
                "a system needs bounded ranges, and that of `{}` is not",
                variable.name()
            );
            return Err(Error::input(message));
        }
        let goal = match self.goal(equations)? {
            Ok(goal) => goal,
            Err(left) => return Ok(Answer::new(Vec::new(), left)),
        };
        let options = &Footprint::of_statement(goal.statement()).fit(self.options)?;
        let question = &Question { options, ..*self };
        let (examined, ranges) = question.examine(&goal, None)?;
        let checker = &Checker {
            precision: options.precision(),
            budget: options.budget(DEFAULT_BOXES),
        };
        let system = &match examined.system(checker) {
            Ok(system) => system,
            Err(refusal) => {
                return Ok(Answer::new(
                    Vec::new(),
                    vec![self.all_left(refusal.reason())],
                ));
            }
        };
        let failures = Vec::new();
        let mut hunt = Hunt {
            question,
            system,
            failures,
        };
        let verdict = system.prove(|cell| hunt.seek(cell));

        let mut answer = hunt.answer();
        answer
            .notes
            .extend(ranges.undefined.or(ranges.invalid).as_ref().map(skipped));
        match verdict {
            Ok(Ok(proved)) if answer.is_complete() => {
                answer.certificate = question.certificate(goal.statement(), proved)
            }
            Ok(Ok(_)) => {}
            Ok(Err(refusal)) => answer.left.push(self.all_left(refusal.reason())),
            Err(cells) => {
                answer.left.extend(hunt.left(&cells)?);
                answer.notes.push(NO_OTHER.into());
            }
        }
        Ok(answer)
    }
}

impl Hunt<'_> {
    fn first(&self) -> &Piece<'_> {
        &self.system.pieces()[0]
    }

    /// Enters the solution that Newton's method finds from the middle of `cell`, with its digits.
    fn seek(&mut self, cell: &Cell) {
        let (precision, near) = (self.first().precision(), cell.widened());
        let mut bits = precision.mpfr(
            2 * cell
                .resolution()
                .max(self.first().halvings(&Patch::new(cell.clone())))
                + MPFR_BITS,
        );
        let Some(mut patch) = self.settle(cell.middle(), &near, bits) else {
            return;
        };
        if self.system.meets_solution(&patch)
            || self.failures.iter().any(|old| old.meets(&patch.cell))
        {
            return;
        }
        let (rough, needed, mut best) = (
            patch.cell.clone(),
            self.question.sharp_bits() + 2 * LOST_BITS,
            None,
        );
        loop {
            best = self.locate(&patch).or(best);
            let has_digits = |found: &Located| self.numbers(found).iter().all(Number::is_decided);
            let next = match bits < needed {
                true => Some(precision.mpfr(needed)).filter(|&next| next > bits),
                false => precision.after(bits, needed),
            };
            let next = next.filter(|_| !best.as_ref().is_some_and(has_digits));
            match next.and_then(|next| Some((next, self.settle(patch.cell.middle(), &near, next)?)))
            {
                Some(finer) => (bits, patch) = finer,
                None => break,
            }
        }
        if !best.is_some_and(|found| self.system.enter(found)) {
            self.failures.push(rough);
        }
    }

    /// A small box around the point at which Newton's method comes to rest, unless it leaves `near`.
    fn settle(&self, mut point: Vec<Rational>, near: &Cell, bits: u32) -> Option<Patch> {
        let (domain, axes) = (self.first().domain(), Vec::from_iter(0..point.len()));
        let clamped =
            |axis: usize, x: Rational| x.clamp(&domain.side(axis)[0], &domain.side(axis)[1]);
        for _ in 0..STEPS + bits.ilog2() as usize {
            let at =
                Patch::new(Cell::new(point.iter().map(|x| [x.clone(), x.clone()]))).at_least(bits);
            let surveys = self
                .system
                .pieces()
                .iter()
                .map(|piece| piece.survey(&at, &axes, 1).ok());
            let surveys: Vec<_> = surveys
                .collect::<Option<_>>()
                .filter(|_| near.meets(&at.cell))?;
            let (slopes, values): (Vec<_>, Vec<Big>) = surveys
                .iter()
                .map(|survey| (survey.slopes.clone(), survey.bounds.enclosure()))
                .unzip();
            let (mut sides, mut is_at_rest) = (Vec::new(), true);
            for (axis, step) in Linear::new(slopes, values).step().into_iter().enumerate() {
                let [from, to] = domain.side(axis);
                let (lo, hi) = step.rational_ends()?;
                let least = point[axis]
                    .clone()
                    .abs()
                    .max((to.clone() - from) >> (bits / 2))
                    >> (bits - LOST_BITS.min(bits / 2));
                let radius = ((hi.clone() - &lo) << (LOST_BITS / 4)).max(least);
                let step: Rational = (lo + hi) >> 1_u32;
                is_at_rest &= *step.as_abs() <= radius;
                let x = point[axis].clone() - step;
                let end = |near: i32, far: i32| {
                    let mut ends = [near, far].map(|n| x.clone() + radius.clone() * n);
                    ends.sort();
                    clamped(axis, simplest_between(&ends[0], &ends[1]))
                };
                sides.push([end(-3, -4), end(3, 4)]);
                point[axis] = clamped(axis, Big::around(&x, bits).mid().rational_ends()?.0);
            }
            if is_at_rest {
                return Some(Patch::new(Cell::new(sides)).at_least(bits));
            }
            // It presses against the edge of the ranges.
            if point == at.cell.middle() {
                break;
            }
        }
        None
    }

    /// A solution in `patch`. Sides that hold a plain number are tried as that number first.
    fn locate(&self, patch: &Patch) -> Option<Located> {
        let plain = |[lo, hi]: &[Rational; 2]| {
            let (decimal, width) = (simplest_between(lo, hi), hi.clone() - lo);
            // Any side holds a decimal that is about as long as the side is narrow.
            let is_short = (width * decimal.denom()) << LOST_BITS < 1;
            plainest_fraction(lo, hi).or(is_short.then_some(decimal))
        };
        let plain = Vec::from_iter(patch.cell.sides.iter().map(plain));
        let pinned = |choice: usize| {
            let mut axes = (0..plain.len()).filter(|axis| choice >> axis & 1 == 1);
            axes.try_fold(patch.clone(), |patch, axis| {
                Some(patch.slice(axis, plain[axis].as_ref()?))
            })
        };
        (0..1 << plain.len())
            .rev()
            .filter_map(pinned)
            .find_map(|patch| {
                let bracket = |axis| self.first().bracket(&patch, axis, patch.floor + 64);
                self.system.locate(
                    &patch,
                    (0..plain.len()).map(bracket).collect::<Option<_>>()?,
                )
            })
    }

    fn numbers(&self, solution: &Located) -> Vec<Number> {
        solution
            .at()
            .iter()
            .map(|at| self.question.stated(at))
            .collect()
    }

    /// The solutions so far, in increasing order. Those without their digits are left too.
    fn answer(&self) -> Answer<Vec<Solution>> {
        let (mut found, mut answer) =
            (self.system.solutions(), Answer::new(Vec::new(), Vec::new()));
        found.sort_by(|a, b| a.at().cmp(b.at()));
        for point in found.iter().map(|solution| self.numbers(solution)) {
            if !point.iter().all(Number::is_decided) {
                let sides = Vec::from_iter(point.iter().map(Number::enclosure));
                answer
                    .left
                    .push(self.question.leave(&sides, &Obstacle::Digits));
            }
            answer.value.push(Solution::at(point));
        }
        answer
    }

    fn left(&self, cells: &[Cell]) -> Result<Vec<Left>> {
        let (first, options) = (self.first(), self.question.options);
        let leave = |region: Region| {
            let (hull, deepest) = (Patch::new(region.hull), Patch::new(region.deepest.clone()));
            let obstacle = |piece: &Piece| {
                let survey = piece.survey(&deepest, &deepest.free(), 1).ok()?;
                Some(Obstacle::of(piece, &deepest, &survey, Obstacle::Singular))
                    .filter(|own| *own != Obstacle::Singular)
            };
            let obstacle = self
                .system
                .pieces()
                .iter()
                .find_map(obstacle)
                .unwrap_or(Obstacle::Singular);
            let obstacle = obstacle.unless_stopped(
                first.budget().exhausted(),
                first.halvings(&deepest),
                options,
            );
            Ok(self.question.leave(
                &first.position(&hull, hull.cell.resolution() + MPFR_BITS)?,
                &obstacle,
            ))
        };
        regions(cells).into_iter().map(leave).collect()
    }
}
