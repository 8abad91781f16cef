//! An extremum with the ends of its ranges: it may be approached there, and they may be infinite.

use std::cmp::Ordering;

use rug::Rational;

use super::digits::Numbers;
use super::peaks::{Extremum, Peak};
use crate::kernel::ends::Approach;
use crate::kernel::expr::{Claim, Expr, Relation};
use crate::kernel::germ::Limit;
use crate::kernel::proof::Goal;
use crate::kernel::proof::claim::{Fate, Statement};
use crate::kernel::proof::format::RangeEnd;
use crate::kernel::{Error, Result, limits};
use crate::language::Number;
use crate::search::claims::Verdict;
use crate::search::ends::Tendency;
use crate::search::{Answer, Question};

/// How often the cut of an unbounded range may move out, and how far it goes into a stretch of better values.
const MOVES: usize = 6;
const GROWTH: u32 = 100;

const APPROACHED: &str =
    "the value is a limit at an end of the range: it is only approached, and attained nowhere";

impl Question<'_> {
    /// The supremum of `expr`, or with `lowest` its infimum.
    pub fn extremum(&self, expr: &Expr, lowest: bool) -> Result<Answer<Extremum>> {
        if self.ranges().next().is_none() {
            return Err(Error::input("nothing varies")
                .hint("give a range without a step, as in `lambda = 1..10`"));
        }
        let numbers: Numbers<Extremum> = |Extremum { value, peaks }| {
            let places = peaks
                .iter_mut()
                .flat_map(|Peak { at, to }| at.iter_mut().chain(to));
            places.chain([value]).collect()
        };
        let search = |question: &Question, ties: &[Rational]| match question
            .goal(&Claim::about(expr.clone()))?
        {
            Ok(goal) => question.extremum_of(&goal, lowest, ties),
            Err(left) => Ok(question.no_extremum(left)),
        };
        self.past_ties(expr, search, numbers)
    }

    /// Moves the cut out, until germs show that nothing beyond it beats the extremum within.
    fn extremum_of(
        &self,
        goal: &Goal,
        lowest: bool,
        ties: &[Rational],
    ) -> Result<Answer<Extremum>> {
        let statement = goal.statement();
        let (mut cut, mut moves) = (statement.first_cut(self.options.precision())?, 0);
        loop {
            let (examined, ranges) = self.examine(goal, cut.clone())?;
            ranges.undefined.map_or(Ok(()), Err)?;
            // With a point that counts, the range is more than its void end.
            if moves == 0
                && ranges.has_point
                && let Some(answer) = self.approached(goal, lowest)?
            {
                return Ok(answer);
            }
            let answer = self.extremum_within(&examined, lowest, ties)?;
            let Some(near) = cut.filter(|_| answer.certificate.is_none()) else {
                return Ok(answer);
            };
            let value = &answer.value.value;
            match next_cut(statement, &near, value, lowest)? {
                Some(far) if far == near => return Ok(answer),
                Some(far) if moves < MOVES => (cut, moves) = (Some(far), moves + 1),
                _ => {
                    let mut open = self.no_extremum(statement.left_beyond(&near, [false; 2]));
                    open.notes
                        .push(format!("on the rest of the range, the extremum is {value}"));
                    return Ok(open);
                }
            }
        }
    }

    /// The extremum, if it is the limit at an end that does not count, and no point reaches that limit.
    fn approached(&self, goal: &Goal, lowest: bool) -> Result<Option<Answer<Extremum>>> {
        let (better, mut best) = (
            if lowest {
                Ordering::Less
            } else {
                Ordering::Greater
            },
            Vec::<(Approach, Tendency)>::new(),
        );
        for end in [RangeEnd::From, RangeEnd::To] {
            let Some(approach) = goal.approach(end).filter(|end| self.is_void(goal, end)) else {
                continue;
            };
            let Some(Some(tendency)) = self.tendency(goal, end)? else {
                continue;
            };
            match best
                .first()
                .map_or(Some(better), |known| tendency.limit.compare(&known.1.limit))
            {
                Some(Ordering::Equal) => best.push((approach, tendency)),
                order if order == Some(better) => best = vec![(approach, tendency)],
                _ => {}
            }
        }
        let Some((_, Tendency { limit, value, .. })) = best.first() else {
            return Ok(None);
        };
        let bound = match limit {
            Limit::Infinite(sign) if *sign == better => self.require_values(goal).map(|()| None)?,
            Limit::Finite(limit)
                if let Some(level) = limit.exact().map(Expr::from).or(limit.formula()) =>
            {
                let relation = if lowest {
                    Relation::Greater
                } else {
                    Relation::Less
                };
                let claim =
                    Claim::Compare(goal.statement().claim.sides()[0].clone(), relation, level);
                match self.prove(&claim).map(|answer| answer.value) {
                    Ok(Verdict::Proved(certificate)) => Some(certificate),
                    _ => return Ok(None),
                }
            }
            _ => return Ok(None),
        };
        let (value, mut peaks, mut certificates) = (value.clone(), Vec::new(), Vec::new());
        for (approach, tendency) in best {
            let at = match &approach.point {
                Some(point) => {
                    self.values(std::slice::from_ref(point), self.options)?
                        .value
                }
                None => vec![Number::infinite(approach.direction().cmp(&0))],
            };
            peaks.push(Peak { at, to: None });
            certificates.push(tendency.certificate);
        }
        let certificate = certificates
            .into_iter()
            .chain(bound)
            .reduce(|mut all, next| {
                all.append(next);
                all
            });
        let has_digits = peaks
            .iter()
            .flat_map(|peak| &peak.at)
            .chain([&value])
            .all(Number::is_decided);
        Ok(has_digits.then(|| Answer {
            certificate,
            notes: vec![APPROACHED.into()],
            ..Answer::new(Extremum { value, peaks }, Vec::new())
        }))
    }

    /// An error if the expression has no value on a stretch, however far out that lies.
    fn require_values(&self, goal: &Goal) -> Result<()> {
        let statement = goal.statement();
        let zero = Expr::from(0) * statement.claim.sides()[0].clone();
        let has_value = Claim::Compare(zero, Relation::Less, 1.into());
        let cut = (statement.with(&has_value, &statement.scene.variables)?)
            .cut_off(self.options.precision())?;
        self.examine(goal, cut.value)?
            .1
            .undefined
            .map_or(Ok(()), Err)
    }

    /// Whether an end is infinite, or is proved not to count.
    fn is_void(&self, goal: &Goal, end: &Approach) -> bool {
        let statement = goal.statement();
        end.point.iter().all(|point| {
            let pinned = statement.with(
                &statement.claim,
                &statement.scene.pinned(std::slice::from_ref(point)),
            );
            let census = pinned.and_then(|pinned| pinned.census(self.options.precision(), 1));
            census.is_ok_and(|census| census.is_empty())
        })
    }
}

/// A cut beyond which germs show that `value` is not beaten, or else one that takes in better values.
fn next_cut(
    statement: &Statement,
    near: &Rational,
    value: &Number,
    lowest: bool,
) -> Result<Option<Rational>> {
    let Some([lo, hi]) = value.enclosure().short_ends(limits::STATED_BITS) else {
        return Ok(None);
    };
    let (far, fates) = statement
        .beaten_by(lowest, if lowest { -hi } else { lo })?
        .cut_from(near);
    let growth = if fates.contains(&Some(Fate::Fails)) {
        GROWTH
    } else {
        1
    };
    Ok((!fates.contains(&None)).then(|| far * growth))
}
