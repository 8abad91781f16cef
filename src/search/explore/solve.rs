//! All solutions of an equation in one variable.

use rug::Rational;

use super::digits::Numbers;
use super::runs::Steps;
use super::terrain::{Flow, Terrain};
use super::zeros::{Item, Outcome, sort};
use crate::kernel::arith::{Big, Enclosure, exact_text, simplest_between};
use crate::kernel::expr::{Claim, Expr, Relation};
use crate::kernel::proof::claim::{Fate, Signs};
use crate::kernel::proof::format::{Entry, Exact, Reduction};
use crate::kernel::proof::function::Task;
use crate::kernel::proof::{Goal, Refusal};
use crate::kernel::quantity::Scene;
use crate::kernel::{Error, ErrorKind, Result};
use crate::language::Number;
use crate::search::claims::{NO_POINT, Ranges};
use crate::search::{Answer, Left, Obstacle, Question};

/// How far past its first cut an unbounded range is searched, if germs do not decide it.
const HORIZON: u32 = 90;
/// Denominators are not cleared if that makes an equation so many nodes longer.
const MAX_GROWTH: usize = 400;

const SEVERAL: &str =
    "a solution is at a corner or is multiple: its bounds hold at least one, and may hold more";
const ROUGH_END: &str = "an interval of solutions ends at a corner or a transition: the bounds of that end may hold more solutions";
const OPEN_END: &str = "an interval of solutions ends at a jump, and that end is not a solution";
pub(super) const NO_OTHER: &str =
    "it is proved that there is no other solution outside the regions that are left";

/// A solution, or an interval of them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solution {
    /// Where it is, or where the interval starts.
    pub at: Number,
    /// Where the interval ends.
    pub to: Option<Number>,
    /// For a system, where it is in each range after the first.
    pub others: Vec<Number>,
}

impl Solution {
    /// One with a number for each range.
    pub(super) fn at(mut point: Vec<Number>) -> Self {
        let (at, to, others) = (point.remove(0), None, point);
        Self { at, to, others }
    }
}

type Solutions = Answer<Vec<Solution>>;

pub(super) fn skipped(error: &Error) -> String {
    format!("skipped the points without a value, such as where {error}")
}

impl Question<'_> {
    /// Every solution of `left` = `right` lies within the bounds of one that is returned, or in a
    /// region that is left. Each one returned exists.
    pub fn solve(&self, left: &Expr, right: &Expr) -> Result<Solutions> {
        if self.ranges().count() != 1 {
            let error = Error::input(
                "solve needs exactly one range without a step, as in `lambda = 1..10`",
            );
            let hint = "fix the other variables with the setting `at`, or give as many equations, joined by `and`";
            return Err(error.hint(hint));
        }
        let numbers: Numbers<Vec<Solution>> = |all| {
            let ends = all
                .iter_mut()
                .map(|Solution { at, to, .. }| [at].into_iter().chain(to));
            ends.flatten().collect()
        };
        let equation = Claim::Compare(left.clone(), Relation::Equal, right.clone());
        let search = |question: &Question, ties: &[Rational]| match question.goal(&equation)? {
            Ok(goal) => question.solve_goal(&goal, ties),
            Err(left) => Ok(Answer::new(Vec::new(), left)),
        };
        self.past_ties(&(left.clone() - right.clone()), search, numbers)
    }

    /// Searches an unbounded range up to a cut. Beyond it, only germs can rule out solutions.
    fn solve_goal(&self, goal: &Goal, ties: &[Rational]) -> Result<Solutions> {
        let statement = goal.statement();
        let Some(first) = statement.first_cut(self.options.precision())? else {
            return self.solve_up_to(goal, None, Vec::new(), ties);
        };
        let (mut cut, fates) = statement.cut_from(&first);
        let is_apart = |fate: &Option<Fate>| matches!(fate, Some(Fate::Fails | Fate::Void));
        if !fates.iter().all(is_apart) {
            cut = cut.max(first + HORIZON);
        }
        let beyond = statement.left_beyond(&cut, fates.iter().map(is_apart));
        let may_pass = |error: &Error| match error.kind() {
            ErrorKind::InvalidLaw => !statement.scene.fixed_law.variables().is_empty(),
            kind => kind == ErrorKind::Domain,
        };
        match self.solve_up_to(goal, Some(cut), beyond.clone(), ties) {
            // The values may begin beyond the cut.
            Err(error) if may_pass(&error) && !beyond.is_empty() => Ok(Answer {
                notes: vec![skipped(&error)],
                ..Answer::new(Vec::new(), beyond)
            }),
            found => found,
        }
    }

    fn solve_up_to(
        &self,
        goal: &Goal,
        cut: Option<Rational>,
        beyond: Vec<Left>,
        ties: &[Rational],
    ) -> Result<Solutions> {
        let (examined, ranges) = self.examine(goal, cut)?;
        let (statement, sides) = (examined.bounded(), examined.bounded().claim.sides());
        let search = |reduction| {
            let found =
                self.across_transitions((&examined, Task::Solve(reduction)), ties, |terrain| {
                    terrain.solve(&ranges, &beyond)
                })?;
            Ok(found.unwrap_or_else(|_| Answer::new(Vec::new(), vec![self.all_left(NO_POINT)])))
        };
        let reduction = reduction(&(sides[0].clone() - sides[1].clone()), &statement.scene);
        let found: Solutions = search(reduction)?;
        // Clearing a denominator may put a zero on a pole that the equation itself keeps away from.
        let is_edge = |left: &Left| left.reason == Obstacle::Edge.text(self.options);
        if reduction == Reduction::Cleared && found.left.iter().any(is_edge) {
            return search(Reduction::None).map(|other| {
                if other.left.len() < found.left.len() {
                    other
                } else {
                    found
                }
            });
        }
        Ok(found)
    }
}

/// The strongest that changes the equation, and keeps it short.
fn reduction(difference: &Expr, scene: &Scene) -> Reduction {
    let plain = Reduction::None.apply(difference, scene);
    match Reduction::Cleared.apply(difference, scene) {
        Some(cleared) if cleared.nodes() > difference.nodes() + MAX_GROWTH => Reduction::None,
        _ if Reduction::has_multiple_root(difference, scene) => Reduction::SquareFree,
        Some(cleared)
            if plain
                .is_some_and(|plain| plain != cleared && plain != cleared.clone() - 0.into()) =>
        {
            Reduction::Cleared
        }
        _ => Reduction::None,
    }
}

impl Terrain<'_> {
    /// What is left `beyond` the pieces goes after what is left of them.
    fn solve(&self, ranges: &Ranges, beyond: &[Left]) -> Flow<Solutions> {
        let (items, undefined) = sort(self)?;
        let fault = undefined
            .or_else(|| ranges.undefined.clone())
            .or_else(|| ranges.invalid.clone());
        if let Some(error) = fault.clone().filter(|_| {
            items
                .iter()
                .all(|item| matches!(item.outcome, Outcome::Void))
        }) {
            return Err(error.into());
        }
        let steps = self.steps(&items)?;
        let mut answer = self
            .judge(&steps, ranges, beyond)
            .unwrap_or_else(|refusal| {
                Answer::new(Vec::new(), vec![self.question.all_left(refusal.reason())])
            });
        answer.notes.extend(fault.as_ref().map(skipped));
        let is_open_end = |item: &Item| {
            item.signs[0] == Signs::ZERO && self.piece(item.piece).is_limit(&item.patch)
        };
        if items.iter().any(is_open_end)
            && answer.value.iter().any(|solution| solution.to.is_some())
        {
            answer.notes.push(OPEN_END.into());
        }
        Ok(answer)
    }

    /// What the kernel makes of the steps.
    fn judge(&self, steps: &Steps, ranges: &Ranges, beyond: &[Left]) -> Result<Solutions, Refusal> {
        let (question, findings) = (self.question, self.division.findings(&steps.covers)?);
        let left = steps.open.iter().filter(|(.., is_left)| *is_left);
        let mut left = Vec::from_iter(left.map(|(x, obstacle, _)| (x.clone(), obstacle.clone())));
        let (mut answer, mut entries) = (Answer::new(Vec::new(), Vec::new()), Vec::new());
        for finding in findings.all() {
            let brackets = finding.brackets(question.sharp_bits() + 64);
            let brackets = brackets.map(|all| Vec::from_iter(all.into_iter().map(readable)));
            let brackets =
                brackets.ok_or_else(|| Refusal::Invalid("a solution has no bounds".into()))?;
            let (at, to) = (
                question.stated(&brackets[0]),
                brackets.get(1).map(|to| question.stated(to)),
            );
            for vague in [&at]
                .into_iter()
                .chain(&to)
                .filter(|x| !x.is_decided())
                .map(Number::enclosure)
            {
                let own = steps
                    .open
                    .iter()
                    .find(|(x, ..)| x.intersect(&vague).is_some());
                let other = || Obstacle::Digits.unless_stopped(self.stop(), 0, question.options);
                left.push((
                    vague,
                    own.map_or_else(other, |(_, obstacle, _)| obstacle.clone()),
                ));
            }
            if !finding.is_single {
                answer
                    .notes
                    .push(if to.is_some() { ROUGH_END } else { SEVERAL }.into());
            }
            answer.value.push(Solution {
                to,
                ..Solution::at(vec![at])
            });
            entries.push(Entry {
                at: Exact::bracket(&brackets[0]),
                to: brackets.get(1).map(Exact::bracket),
            });
        }
        let regions = joined(left)
            .into_iter()
            .map(|(x, obstacle)| question.leave(&[x], &obstacle));
        answer.left = regions.chain(beyond.iter().cloned()).collect();
        match answer.is_complete() {
            true if !ranges.has_point && entries.is_empty() => {
                answer.left.push(question.all_left(NO_POINT))
            }
            true => self.certify(
                &mut answer,
                findings.judge(&entries).map_err(Refusal::reason),
            ),
            false => answer.notes.push(NO_OTHER.into()),
        }
        Ok(answer)
    }
}

/// Regions in order, with those that touch joined.
fn joined(mut open: Vec<(Big, Obstacle)>) -> Vec<(Big, Obstacle)> {
    open.sort_by(|a, b| a.0.ends().0.total_cmp(b.0.ends().0));
    open.dedup_by(|(next, _), (last, _)| {
        let touches = last.intersect(next).is_some();
        if touches {
            *last = last.hull(next);
        }
        touches
    });
    open
}

/// A bracket between long fractions is widened a little, to decimals.
fn readable(bracket: [Rational; 2]) -> [Rational; 2] {
    let is_long =
        |end: &Rational| end.denom().significant_bits() > 64 && exact_text(end).contains('/');
    let ([lo, hi], room) = (
        &bracket,
        Rational::from(&bracket[1] - &bracket[0]) >> 20_u32,
    );
    match bracket.iter().any(is_long) {
        true => [
            simplest_between(&(lo.clone() - &room), lo),
            simplest_between(hi, &(room + hi)),
        ],
        false => bracket,
    }
}
