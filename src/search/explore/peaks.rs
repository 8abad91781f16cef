//! A global extremum, and the places where it may be attained.

use std::collections::HashMap;

use rug::Rational;

use super::clusters::{Brackets, Cluster};
use super::extremum::{Candidate, Contest, Node, highest};
use super::terrain::{Flow, Terrain};
use crate::kernel::arith::{Big, Enclosure, Real, Signed};
use crate::kernel::proof::format::{Branch, Entry, Exact, Witness};
use crate::kernel::proof::function::{Task, with_room};
use crate::kernel::proof::{Examined, Refusal};
use crate::kernel::{Part, Result, limits};
use crate::language::Number;
use crate::search::claims::NO_POINT;
use crate::search::{Answer, Left, Obstacle, Question};

const LIMIT: &str = "the value is a limit at a jump: it is approached, and not attained";
const EDGE: &str = "a place reaches the edge of the values at which the law is valid or a term is defined: there the \
                    extremum may be only approached, and not attained";
const NOWHERE_ELSE: &str = "it is proved that the extremum is within these bounds, and is not attained outside the regions that are left";
const TOO_LONG: &str = "the value is too large or too small to be written in a certificate";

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
    /// Each holds a point at which it is attained or approached, and it is attained nowhere else.
    pub peaks: Vec<Peak>,
}

/// An answer, as the search proposes it.
struct Proposal<'a> {
    answer: Answer<Extremum>,
    /// The bracket of the value, if it is short enough to be stated.
    value: Option<[Rational; 2]>,
    places: Vec<(Cluster<'a>, Option<Brackets>)>,
}

impl Question<'_> {
    /// The extremum over the examined ranges. Its certificate also needs the stretches beyond their cut.
    pub(super) fn extremum_within(
        &self,
        examined: &Examined,
        lowest: bool,
        ties: &[Rational],
    ) -> Result<Answer<Extremum>> {
        let found =
            self.across_transitions((examined, Task::Extremum { lowest }), ties, |terrain| {
                let is_settled = |contest: &Contest| terrain.is_settled(contest, lowest);
                highest(terrain, &is_settled, |contest| {
                    terrain.conclude(contest, lowest)
                })
            })?;
        Ok(found.unwrap_or_else(|_| self.no_extremum(vec![self.all_left(NO_POINT)])))
    }

    pub(super) fn no_extremum(&self, left: Vec<Left>) -> Answer<Extremum> {
        let (value, peaks) = (self.number(&Big::unknown_at(64)), Vec::new());
        Answer::new(Extremum { value, peaks }, left)
    }
}

impl Terrain<'_> {
    /// A point at or below the supremum, and one at or above it. Either may be unknown.
    fn supremum(&self, contest: &Contest) -> [Big; 2] {
        let uppers = contest
            .candidates()
            .into_iter()
            .map(|one| one.survey.bounds.upper());
        [
            self.floor(contest.witness),
            uppers
                .reduce(|a, b| a.max(&b))
                .unwrap_or_else(|| Big::unknown_at(64)),
        ]
    }

    fn is_settled(&self, contest: &Contest, lowest: bool) -> Flow<bool> {
        let ([lo, hi], question) = (self.supremum(contest), self.question);
        let (value, is_exact) = (lo.hull(&hi), contest.exact().is_some());
        // A value next to a tie is refined until it is sharp.
        let wider = value.add(&value.sub(&value));
        let has_digits = is_exact
            || Number::new(wider, question.options.digits).is_decided()
            || question.is_sharp(&value);
        Ok(has_digits && self.propose(contest, lowest)?.answer.is_complete())
    }

    fn propose<'a>(&self, contest: &Contest<'a>, lowest: bool) -> Result<Proposal<'a>> {
        let (question, [floor, ceiling], exact) =
            (self.question, self.supremum(contest), contest.exact());
        let supremum = floor.hull(&ceiling);
        let stated = (exact.map(|q| [q.clone(), q.clone()])).or_else(|| {
            let is_short = !supremum.is_nonzero()
                || supremum.log_magnitude() > 64.0 - f64::from(limits::STATED_BITS);
            supremum
                .short_ends(limits::STATED_BITS)
                .filter(|_| is_short)
                .map(with_room)
        });
        let stated = stated.map(|[lo, hi]| if lowest { [-hi, -lo] } else { [lo, hi] });
        let value = match &stated {
            Some(bracket) => self.question.stated(bracket),
            None if !lowest && floor.is_known() && !ceiling.is_known() => {
                Number::at_least(floor.clone(), question.options.digits)
            }
            None => question.number(&if lowest {
                supremum.neg()
            } else {
                supremum.clone()
            }),
        };
        let mut answer = Answer::new(
            Extremum {
                value,
                peaks: Vec::new(),
            },
            Vec::new(),
        );
        let candidates = contest.candidates();
        let is_level = |one: &&Candidate| {
            exact.is_some() && one.survey.level() == exact
                || candidates.len() == 1 && one.survey.is_flat()
        };
        let mut clusters = self.clusters(&candidates)?;
        let is_tie = clusters.len() > 1
            && !clusters
                .iter()
                .all(|cluster| cluster.members.iter().any(is_level));
        if is_tie {
            // A row for each would claim that it holds the extremum.
            let smooth = if answer.value.value.is_decided() {
                Obstacle::Tie
            } else {
                Obstacle::Digits
            };
            answer.left = clusters
                .iter()
                .map(|cluster| self.leave(cluster, smooth.clone()))
                .collect();
            clusters = Vec::from_iter(clusters.into_iter().reduce(Cluster::join));
        }
        let mut places = Vec::new();
        for cluster in clusters {
            let level = Vec::from_iter(
                cluster
                    .members
                    .iter()
                    .copied()
                    .filter(is_level)
                    .filter(|_| !is_tie),
            );
            let brackets = self.brackets(&cluster, &level);
            let peak = match &brackets {
                Some((at, to)) => Peak {
                    at: at.iter().map(|at| self.question.stated(at)).collect(),
                    to: to.as_ref().map(|to| self.question.stated(to)),
                },
                None => Peak {
                    at: cluster.hull.iter().map(|x| question.number(x)).collect(),
                    to: None,
                },
            };
            let has_digits = (peak.at.iter().chain(&peak.to).chain([&answer.value.value]))
                .all(Number::is_decided);
            if !is_tie && (brackets.is_none() || !has_digits) {
                answer.left.push(self.leave(&cluster, Obstacle::Digits));
            }
            if cluster
                .members
                .iter()
                .all(|one| self.piece(one.piece).is_limit(&one.patch))
            {
                answer.notes.push(LIMIT.into());
            }
            if level.is_empty() && !cluster.members.iter().all(|one| one.survey.counts) {
                answer.notes.push(EDGE.into());
            }
            answer.value.peaks.push(peak);
            places.push((cluster, brackets));
        }
        if lowest && floor.is_known() && !ceiling.is_known() {
            let highest = question.number(&floor.neg()).hi();
            answer
                .notes
                .push(format!("the infimum is at most {highest}, and may be -inf"));
        }
        Ok(Proposal {
            answer,
            value: stated,
            places,
        })
    }

    /// Its obstacle is that of its roughest member.
    fn leave(&self, cluster: &Cluster, smooth: Obstacle) -> Left {
        let of =
            |one: &&Candidate| self.obstacle(one.piece, &one.patch, &one.survey, smooth.clone());
        let obstacle = cluster
            .members
            .iter()
            .map(of)
            .min_by_key(|obstacle| *obstacle == smooth);
        self.question
            .leave(&cluster.hull, &obstacle.unwrap_or(smooth))
    }

    /// Hands the trees to the kernel, and if nothing is left, the answer too.
    fn conclude(&self, contest: &Contest, lowest: bool) -> Flow<Answer<Extremum>> {
        let Proposal {
            mut answer,
            value,
            places,
        } = self.propose(contest, lowest)?;
        let members = places.iter().enumerate().flat_map(|(i, (cluster, _))| {
            cluster
                .members
                .iter()
                .map(move |&one| (std::ptr::from_ref(one), i))
        });
        let (indices, mut covers) = (
            HashMap::<_, _>::from_iter(members),
            vec![Vec::new(); self.division.pieces().len()],
        );
        for part in contest.forest {
            match part {
                Part::Done(Node::Rule(piece, rule)) => covers[*piece].push(rule.clone()),
                Part::Open(one) | Part::Done(Node::Stuck(one)) => {
                    covers[one.piece].push(Branch::Place {
                        index: indices[&std::ptr::from_ref(one)],
                    })
                }
            }
        }
        let witness = contest
            .witness
            .map(|Candidate { piece, patch, .. }| Witness {
                piece: *piece,
                at: patch.cell.sides.iter().map(|[at, _]| at.into()).collect(),
            });
        let summit = match self.division.summit(witness.as_ref(), &covers) {
            Ok(summit) => summit,
            Err(refusal) => {
                return Ok(self
                    .question
                    .no_extremum(vec![self.question.all_left(refusal.reason())]));
            }
        };
        let entry = |(at, to): &Brackets| Entry {
            at: at.iter().map(Exact::bracket).collect(),
            to: to.as_ref().map(Exact::bracket),
        };
        let entries = Vec::from_iter(places.iter().flat_map(|(_, brackets)| brackets).map(entry));
        match value {
            _ if !answer.is_complete() => answer.notes.push(NOWHERE_ELSE.into()),
            Some(value) => self.certify(
                &mut answer,
                summit
                    .judge(&Exact::bracket(&value), &entries)
                    .map_err(Refusal::reason),
            ),
            None => answer.notes.push(TOO_LONG.into()),
        }
        Ok(answer)
    }
}

impl Contest<'_> {
    /// The supremum, if it is the rational value at the witness.
    fn exact(&self) -> Option<&Rational> {
        let value = self.witness?.survey.constant.as_ref()?;
        self.candidates()
            .iter()
            .all(|one| one.survey.is_at_most(value))
            .then_some(value)
    }
}
