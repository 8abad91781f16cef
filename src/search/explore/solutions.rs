//! All solutions of an equation in one variable.

use rug::Rational;

use super::digits::{DEFAULT_BOXES, Numbers};
use super::function::BoxFunction;
use super::reduce::same_zeros;
use super::transitions::across_transitions;
use super::zeros::{Item, is_strict, sort};
use crate::kernel::arith::{Big, Enclosure, Signed, exact_text};
use crate::kernel::expr::{Claim, Expr, Relation};
use crate::kernel::proof::claim::Signs;
use crate::kernel::quantity::Scene;
use crate::kernel::{Error, ErrorKind, Reason, Result};
use crate::language::Number;
use crate::search::{Answer, Left, Question};

/// How far past its start an unbounded range is searched.
const HORIZON: u32 = 100;

const SEVERAL: &str =
    "a solution is at a corner or is multiple: its bounds hold at least one, and may hold more";
const OPEN_END: &str = "an interval of solutions ends at a jump, and that end is not a solution";
const MAY_JUMP: &str = "the sides cross here, but one of them may jump or have a pole";
const TAIL: &str = "no lemma covers this unbounded end; give a bounded range";

/// A solution, or an interval of them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solution {
    /// Where it is, or where the interval starts.
    pub at: Number,
    /// Where the interval ends.
    pub to: Option<Number>,
}

fn skipped(error: &Error) -> String {
    format!("skipped the points without a value, such as where {error}")
}

impl Question<'_> {
    /// Every solution of `left` = `right` lies within the bounds of one that is returned, or in a
    /// region that is left. Each one returned exists.
    pub fn solve(&self, left: &Expr, right: &Expr) -> Result<Answer<Vec<Solution>>> {
        let numbers: Numbers<Vec<Solution>> = |all| {
            let ends = all
                .iter_mut()
                .map(|Solution { at, to }| [at].into_iter().chain(to));
            ends.flatten().collect()
        };
        let difference = left.clone() - right.clone();
        self.past_ties(
            &difference,
            |question| question.solve_once(left, right),
            numbers,
        )
    }

    fn solve_once(&self, left: &Expr, right: &Expr) -> Result<Answer<Vec<Solution>>> {
        let [(name, from, to)] = self.ranges().collect::<Vec<_>>()[..] else {
            let error = Error::input(
                "solve needs exactly one range without a step, as in `lambda = 1..10`",
            );
            return Err(error.hint("fix the other variables with the setting `at`"));
        };
        let difference = if *right == 0.into() {
            left.clone()
        } else {
            left.clone() - right.clone()
        };
        if to.is_none() {
            return self.solve_to_infinity(left, right, from);
        }
        let budget = self.options.budget(DEFAULT_BOXES);
        let mut whole = BoxFunction::new(self, &budget, difference.clone())?;
        let ranges = match whole.examine(&difference)? {
            Ok(ranges) => ranges,
            Err(left) => return Ok(Answer::new(Vec::new(), left)),
        };
        let (scene, all_left) = (whole.chart().scene.clone(), whole.all_left());
        let expr = same_zeros(&difference, name, &scene);
        if expr != whole.expr {
            whole.guard = Some(std::mem::replace(&mut whole.expr, expr));
        }
        let sorted = across_transitions(whole, |pieces| sort(pieces))?;
        let mut found = self.assemble(&sorted.items, budget.exhausted());
        // With no note, the bounds of a solution hold no other.
        for solution in found.value.iter_mut().filter(|_| found.notes.is_empty()) {
            if let (Some(tie), None) = (solution.at.tie(), &solution.to) {
                let value = |other: &str| match other == &**name {
                    true => Some(tie.clone()),
                    false => scene.exact(&Expr::variable(other)),
                };
                if difference.exact(&value).is_some_and(|x| x == 0) {
                    solution.at = Number::exact(tie, self.options.digits);
                }
            }
        }
        if let Some(error) = (sorted.undefined).or(ranges.undefined).or(ranges.invalid) {
            if (sorted.items.iter()).all(|item| matches!(item, Item::Clear(Signs::NONE))) {
                return Err(error);
            }
            found.notes.push(skipped(&error));
        }
        if !ranges.has_point && found.value.is_empty() && found.left.is_empty() {
            found.left.push(all_left);
        }
        if sorted.has_open_end && found.value.iter().any(|solution| solution.to.is_some()) {
            found.notes.push(OPEN_END.into());
        }
        Ok(found)
    }

    /// Searches up to a horizon. Beyond it, only the tail lemma can rule out solutions.
    fn solve_to_infinity(
        &self,
        left: &Expr,
        right: &Expr,
        from: &Expr,
    ) -> Result<Answer<Vec<Solution>>> {
        let start = self.values(std::slice::from_ref(from), self.options)?.value;
        let start = start
            .first()
            .and_then(|start| start.enclosure().rational_ends());
        let horizon: Rational = start
            .map_or(0.into(), |(_, start)| start.ceil())
            .max(0.into())
            + HORIZON;
        let claim =
            |relation| self.statement(&Claim::Compare(left.clone(), relation, right.clone()));
        let [less, greater] = [
            claim(Relation::Less)?.value,
            claim(Relation::Greater)?.value,
        ];
        let Scene {
            variables,
            fixed_law: law,
            ..
        } = &less.up_to(Some(&horizon))?.scene;
        let bounded = Question { variables, ..*self };
        let may_pass = |error: &Error| match error.kind() {
            ErrorKind::InvalidLaw => !law.variables().is_empty(),
            kind => kind == ErrorKind::Domain,
        };
        let sides = self
            .ranges()
            .map(|(name, ..)| (&**name, [exact_text(&horizon), "inf".into()]));
        let tail = Left::on(sides, TAIL);
        let mut found = match bounded.solve_once(left, right) {
            // The values may begin beyond the horizon. The tail lemma does not show that they do.
            Err(error) if may_pass(&error) => {
                return Ok(Answer {
                    notes: vec![skipped(&error)],
                    ..Answer::new(Vec::new(), vec![tail])
                });
            }
            found => found?,
        };
        if !less.holds_from(&horizon) && !greater.holds_from(&horizon) {
            found.left.push(tail);
        }
        Ok(found)
    }

    /// Reads each run of items between two clear ones.
    fn assemble(&self, items: &[Item], stop: Option<Reason>) -> Answer<Vec<Solution>> {
        let (mut value, mut open, mut notes) = (Vec::new(), Vec::new(), Vec::new());
        let mut next = 0_usize;
        for run in items.split(|item| matches!(item, Item::Clear(_))) {
            let around = [next.checked_sub(1), Some(next + run.len())].map(|i| items.get(i?));
            next += run.len() + 1;
            let crosses = matches!(around, [Some(Item::Clear(a)), Some(Item::Clear(b))] if is_strict(*a) && *b == a.negated_if(true));
            let groups = groups(run, self);
            let is_wide =
                |group: &[Item]| hull(group).is_some_and(|x| !self.number(&x).is_decided());
            let has_interval = (groups.iter()).any(|group| ends(group).is_some() && is_wide(group));
            for (i, &group) in groups.iter().enumerate() {
                let Some(hull) = hull(group) else { continue };
                // Next to an interval of zeros, a speck between open stretches only shows where they were cut.
                let is_inner = 0 < i && i + 1 < groups.len() && !group[0].is_open();
                if has_interval && is_inner && !is_wide(group) {
                    open.push((hull, reason(groups[i - 1], false, stop)));
                    continue;
                }
                let crosses = crosses && group.len() == run.len();
                let may_jump = group.iter().any(|item| {
                    matches!(
                        item,
                        Item::Open {
                            is_continuous: false,
                            ..
                        }
                    )
                });
                let reason = reason(group, crosses && may_jump, stop);
                if group.iter().all(Item::is_open) && (may_jump || !crosses) {
                    open.push((hull, reason));
                    continue;
                }
                let ends = ends(group).unwrap_or_else(|| vec![hull]);
                if ends.len() == 1 && group.iter().any(Item::is_open) {
                    notes.push(SEVERAL.to_string());
                }
                let vague = ends.iter().filter(|x| !self.number(x).is_decided());
                open.extend(vague.map(|x| (x.clone(), reason.clone())));
                let (at, to) = (self.number(&ends[0]), ends.get(1).map(|to| self.number(to)));
                value.push(Solution { at, to });
            }
        }
        let left = joined(open)
            .into_iter()
            .map(|(x, reason)| self.leave(&[x], reason))
            .collect();
        Answer { value, left, notes }
    }
}

/// Regions in order, with those that touch joined.
fn joined(mut open: Vec<(Big, String)>) -> Vec<(Big, String)> {
    open.dedup_by(|(next, _), (last, _)| {
        let touches = last.intersect(next).is_some();
        if touches {
            *last = last.hull(next);
        }
        touches
    });
    open
}

/// Parts a run so that each open stretch that is wide, or that lies between zeros, stands alone.
fn groups<'a>(run: &'a [Item], question: &Question) -> Vec<&'a [Item]> {
    let blocks: Vec<&[Item]> = run.chunk_by(|a, b| a.is_open() == b.is_open()).collect();
    let is_parting = |(i, block): (usize, &&[Item])| {
        let is_wide = hull(block).is_some_and(|x| !question.number(&x).is_decided());
        block[0].is_open() && (is_wide || (0 < i && i + 1 < blocks.len()))
    };
    match blocks.iter().enumerate().any(is_parting) {
        true => blocks,
        false => vec![run],
    }
}

fn hull(items: &[Item]) -> Option<Big> {
    let enclosures = items.iter().filter_map(|item| match item {
        Item::Clear(_) => None,
        Item::Root(x) | Item::Open { x, .. } => Some(x.clone()),
        Item::Zeros([from, to]) => Some(from.hull(to)),
    });
    enclosures.reduce(|a, b| a.hull(&b))
}

/// The two ends of a group that holds an interval of zeros, with what is open next to each.
fn ends(group: &[Item]) -> Option<Vec<Big>> {
    let zeros = |(i, item): (usize, &Item)| match item {
        Item::Zeros(ends) => Some((i, ends.clone())),
        _ => None,
    };
    let (first, [from, _]) = group.iter().enumerate().find_map(zeros)?;
    let (last, [_, to]) = group.iter().enumerate().rev().find_map(zeros)?;
    let with = |end: &Big, open| hull(open).map_or(end.clone(), |x| x.hull(end));
    from.is_below(&to)
        .then(|| vec![with(&from, &group[..first]), with(&to, &group[last + 1..])])
}

fn reason(group: &[Item], may_jump: bool, stop: Option<Reason>) -> String {
    let mut reasons = group.iter().filter_map(|item| match item {
        Item::Open { reason, .. } => Some(*reason),
        _ => None,
    });
    let fallback = stop.unwrap_or(Reason::Precision);
    let at_end = reasons.clone().next();
    match reasons
        .find(|reason| *reason != Reason::AtEnd)
        .or(at_end)
        .unwrap_or(fallback)
    {
        Reason::Precision if may_jump => MAY_JUMP.into(),
        reason => reason.to_string(),
    }
}
