//! A global extremum, and the places where it may be attained.

use rug::Rational;

use super::digits::{DEFAULT_BOXES, Numbers};
use super::extremum::{Candidate, Contest, FEW, highest};
use super::function::BoxFunction;
use super::patch::Patch;
use super::transitions::{Flow, across_transitions};
use crate::kernel::arith::{Big, Enclosure, Real, Signed};
use crate::kernel::expr::Expr;
use crate::kernel::{Cell, Error, Reason, Result};
use crate::language::Number;
use crate::search::{Answer, Question};

/// More places than this are reported as one box.
const MAX_PLACES: usize = 16;

const TIE: &str = "the extremum is at one or more of these places, whose values were not told \
                   apart; the setting `max_bits` may help";
const LIMIT: &str = "the value is a limit at a jump: it is approached, and not attained";
const EDGE: &str = "a place reaches the edge of the values at which the law is valid: there the \
                    extremum may be only approached, and not attained";

/// A place where the extremum is attained. With `to`, it is a whole interval.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Peak {
    /// A value for each range.
    pub at: Vec<Number>,
    /// Where the interval ends.
    pub to: Option<Number>,
}

/// A global maximum or minimum.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Extremum {
    /// The supremum or the infimum.
    pub value: Number,
    /// Every point at which it is attained or approached lies within the bounds of one.
    pub peaks: Vec<Peak>,
}

/// Candidates that count as one place.
struct Cluster<'a> {
    hull: Vec<Big>,
    members: Vec<&'a Candidate<'a>>,
    /// Whether its members leave no gap.
    is_unbroken: bool,
}

impl Question<'_> {
    /// The supremum of `expr`, or with `lowest` its infimum. Every point at which it is attained or
    /// approached lies within the bounds of a peak. If nothing is left, each peak holds one.
    pub fn extremum(&self, expr: &Expr, lowest: bool) -> Result<Answer<Extremum>> {
        let numbers: Numbers<Extremum> = |Extremum { value, peaks }| {
            let places = peaks
                .iter_mut()
                .flat_map(|Peak { at, to }| at.iter_mut().chain(to));
            places.chain([value]).collect()
        };
        self.past_ties(
            expr,
            |question| question.extremum_once(expr, lowest),
            numbers,
        )
    }

    fn extremum_once(&self, expr: &Expr, lowest: bool) -> Result<Answer<Extremum>> {
        if self.ranges().next().is_none() {
            return Err(Error::input("nothing varies")
                .hint("give a range without a step, as in `lambda = 1..10`"));
        }
        let budget = self.options.budget(DEFAULT_BOXES);
        let height = if lowest { -expr.clone() } else { expr.clone() };
        let whole = BoxFunction::new(self, &budget, height)?;
        match whole.examine(expr)? {
            Ok(ranges) => ranges.undefined.map_or(Ok(()), Err)?,
            Err(left) => {
                let (value, peaks) = (self.number(&Big::unknown_at(64)), Vec::new());
                return Ok(Answer::new(Extremum { value, peaks }, left));
            }
        }
        let is_settled = |contest: &Contest| {
            let supremum = supremum(contest);
            let has_digits = Number::new(supremum.clone(), self.options.digits).is_decided()
                || self.is_sharp(&supremum);
            Ok(has_digits && self.describe(contest, lowest, None)?.is_complete())
        };
        across_transitions(whole, |pieces| {
            highest(pieces, &is_settled, |contest| {
                self.describe(contest, lowest, budget.exhausted())
            })
        })
    }

    fn describe(
        &self,
        contest: &Contest,
        lowest: bool,
        stop: Option<Reason>,
    ) -> Flow<Answer<Extremum>> {
        let (supremum, clusters) = (supremum(contest), self.clusters(contest)?);
        let mut value = match (contest.best, lowest) {
            (Some(best), false) if !supremum.is_known() => {
                Number::at_least(best.clone(), self.options.digits)
            }
            (_, false) => self.number(&supremum),
            (_, true) => self.number(&supremum.neg()),
        };
        let reason = stop.unwrap_or(if supremum.is_known() {
            Reason::Precision
        } else {
            Reason::Undefined
        });
        let exact: Vec<_> = clusters.iter().map(Cluster::exact_value).collect();
        let is_tie = exact.len() > 1
            && exact
                .iter()
                .any(|value| value.is_none() || *value != exact[0]);
        if let (Some(_), Some(Some(exact)), false) = (value.tie(), exact.first(), is_tie) {
            let exact = if lowest {
                -(*exact).clone()
            } else {
                (*exact).clone()
            };
            value = Number::exact(exact, self.options.digits);
        }
        let (mut peaks, mut left, mut notes) = (Vec::new(), Vec::new(), Vec::new());
        for cluster in &clusters {
            let peak = self.peak(cluster)?;
            if !value.is_decided() || !peak.at.iter().chain(&peak.to).all(Number::is_decided) {
                left.push(self.leave(&cluster.hull, reason));
            } else if !cluster.members.iter().all(|one| one.survey.is_guarded) {
                left.push(self.leave(&cluster.hull, stop.unwrap_or(Reason::Undefined)));
            } else if is_tie {
                left.push(self.leave(
                    &cluster.hull,
                    stop.map_or(TIE.into(), |stop| stop.to_string()),
                ));
            }
            if cluster
                .members
                .iter()
                .all(|member| member.function.is_limit(&member.patch))
            {
                notes.push(LIMIT.into());
            }
            if !cluster.members.iter().all(|one| one.survey.is_valid) {
                notes.push(EDGE.into());
            }
            peaks.push(peak);
        }
        if let Some(best) = contest.best.filter(|_| lowest && !supremum.is_known()) {
            notes.push(format!(
                "the infimum is at most {}, and may be -inf",
                self.number(&best.neg()).hi()
            ));
        }
        let value = Extremum { value, peaks };
        Ok(Answer { value, left, notes })
    }

    fn peak(&self, cluster: &Cluster) -> Flow<Peak> {
        let is_interval = cluster.hull.len() == 1
            && cluster
                .members
                .iter()
                .any(|member| !member.patch.free().is_empty());
        let is_level = cluster.exact_value().is_some()
            || matches!(cluster.members[..], [only] if only.is_flat());
        if !is_interval || !is_level || !cluster.is_unbroken {
            let place = |(axis, x)| match cluster.exact_place(axis) {
                Some(exact) => Number::exact(exact.clone(), self.options.digits),
                None => self.number(x),
            };
            let at = cluster.hull.iter().enumerate().map(place).collect();
            return Ok(Peak { at, to: None });
        }
        let mut ends = Vec::new();
        for (member, end) in cluster
            .members
            .iter()
            .flat_map(|member| [(member, 0), (member, 1)])
        {
            // Where the law may not be valid, the interval may end anywhere in the patch.
            ends.extend(match member.survey.is_nearly_valid {
                true => member.function.place(&member.patch.face(0, end))?,
                false => member.function.place(&member.patch)?,
            });
        }
        let end = |pick: fn(&Big, &Big) -> Big| {
            ends.iter()
                .cloned()
                .reduce(|a, b| pick(&a, &b))
                .map(|x| self.number(&x))
        };
        Ok(Peak {
            at: Vec::from_iter(end(Signed::min)),
            to: end(Signed::max),
        })
    }

    /// In increasing order. Places that are the same to the digits asked for are one.
    fn clusters<'a>(&self, contest: &Contest<'a>) -> Flow<Vec<Cluster<'a>>> {
        if contest.candidates.len() > FEW {
            return Ok(Vec::from_iter(Cluster::of_all(&contest.candidates)?));
        }
        let mut singles = Vec::new();
        for &candidate in &contest.candidates {
            let hull = candidate.function.place(&candidate.patch)?;
            singles.push(Cluster {
                hull,
                members: vec![candidate],
                is_unbroken: true,
            });
        }
        let corner =
            |cluster: &Cluster| Vec::from_iter(cluster.hull.iter().map(Big::rational_ends));
        singles.sort_by_cached_key(corner);
        let mut clusters: Vec<Cluster> = Vec::new();
        for mut next in singles {
            while let Some(i) = clusters
                .iter()
                .position(|other| self.is_one_place(other, &next))
            {
                next = clusters.remove(i).join(next);
            }
            clusters.push(next);
            if clusters.len() > MAX_PLACES {
                clusters = Vec::from_iter(clusters.into_iter().reduce(Cluster::join));
            }
        }
        clusters.sort_by_cached_key(corner);
        Ok(clusters)
    }

    fn is_one_place(&self, a: &Cluster, b: &Cluster) -> bool {
        let is_near = |(a, b): (&Big, &Big)| a.intersect(b).is_some() || self.is_sharp(&a.hull(b));
        a.hull.iter().zip(&b.hull).all(is_near)
    }
}

impl<'a> Cluster<'a> {
    /// One box around many candidates, at the cost of one evaluation for each piece of the range.
    fn of_all(candidates: &[&'a Candidate<'a>]) -> Flow<Option<Self>> {
        let mut clusters = Vec::new();
        for members in candidates.chunk_by(|a, b| std::ptr::eq(a.function, b.function)) {
            let cells = members.iter().map(|member| &member.patch.cell);
            let patch = Patch::new(cells.fold(members[0].patch.cell.clone(), Cell::hull));
            let (hull, members) = (members[0].function.place(&patch)?, members.to_vec());
            clusters.push(Self {
                hull,
                members,
                is_unbroken: false,
            });
        }
        Ok(clusters.into_iter().reduce(Self::join))
    }

    fn join(mut self, other: Self) -> Self {
        let pairs = || self.hull.iter().zip(&other.hull);
        self.is_unbroken &= other.is_unbroken && pairs().all(|(a, b)| a.intersect(b).is_some());
        self.hull = pairs().map(|(a, b)| a.hull(b)).collect();
        self.members.extend(other.members);
        self
    }

    /// The one value that a variable has on all its members, if it is rational.
    fn exact_place(&self, axis: usize) -> Option<&Rational> {
        common(
            self.members
                .iter()
                .map(|one| one.function.exact_place(&one.patch, axis)),
        )
    }

    /// The one value that all its members take, if it is seen to be rational.
    fn exact_value(&self) -> Option<&Rational> {
        common(self.members.iter().map(|one| one.survey.constant.as_ref()))
    }
}

fn common<'a>(mut values: impl Iterator<Item = Option<&'a Rational>>) -> Option<&'a Rational> {
    let first = values.next()??;
    values.all(|value| value == Some(first)).then_some(first)
}

fn supremum(contest: &Contest) -> Big {
    let ranges = contest
        .candidates
        .iter()
        .map(|candidate| candidate.survey.range.clone());
    let highest = ranges
        .reduce(|a, b| a.max(&b))
        .unwrap_or_else(|| Big::unknown_at(64));
    match contest.best {
        Some(best) => best.hull(&highest.upper()),
        None => highest.unknown(),
    }
}
