//! Proves or refutes a claim on ranges of its variables.

use rug::Rational;

use super::counterexample::Hunt;
use super::left::regions;
use super::probe::Probe;
use super::ranges::{NO_POINT, Ranges};
use crate::kernel::arith::exact_text;
use crate::kernel::expr::{Binding, Claim, Name};
use crate::kernel::game::{Digits, GameFamily};
use crate::kernel::proof::claim::{CENSUS_BOXES, Statement};
use crate::kernel::proof::{Certificate, Checker, Goal, Proved, Refuted, Unproved};
use crate::kernel::{Budget, Error, Precision, Result};
use crate::search::draws::HORIZON;
use crate::search::{Answer, Footprint, Left, Options, Question};

/// Ends an undecidable claim within some seconds.
const DEFAULT_BOXES: u64 = 150_000;

const NO_LEMMA: &str =
    "no lemma gives the claim on this unbounded end; prove it on a bounded range";
const ELSEWHERE: &str = "the claim is proved outside the regions that are left";

/// What became of a claim.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Verdict {
    /// It holds on the whole ranges.
    Proved(Certificate),
    /// It is false where each of these variables has this exact value.
    Refuted(Vec<(String, String)>),
    /// Neither was shown.
    Undecided(Vec<Left>),
}

/// The theorem is the note, as it names what is taken for granted.
impl From<Proved> for Answer<Verdict> {
    fn from(proved: Proved) -> Self {
        let (theorem, certificate) = proved.into_parts();
        Self {
            notes: vec![theorem.statement],
            certificate: Some(certificate.clone()),
            ..Self::new(Verdict::Proved(certificate), Vec::new())
        }
    }
}

impl From<Refuted> for Answer<Verdict> {
    fn from(refuted: Refuted) -> Self {
        let text = |Binding { name, value }: &Binding| (name.to_string(), value.to_string());
        let (point, proved) = refuted.into_parts();
        Self {
            certificate: Some(proved.into_parts().1),
            ..Self::new(
                Verdict::Refuted(point.iter().map(text).collect()),
                Vec::new(),
            )
        }
    }
}

fn undecided(left: Vec<Left>) -> Answer<Verdict> {
    Answer::new(Verdict::Undecided(left.clone()), left)
}

impl Question<'_> {
    pub fn prove(&self, claim: &Claim) -> Result<Answer<Verdict>> {
        let typed = Statement::new(self.law, claim, self.variables, Vec::new())?;
        if Statement::has_durations(claim, self.variables) {
            return Err(Error::input("proofs have no rule for mean durations")
                .hint("`kjump check` compares them at points"));
        }
        typed.scene.derivatives.clone()?;
        let options = &Options {
            digits: self.options.digits,
            ..Footprint::of_statement(&typed).fit(&self.options.digits(15)?)?
        };
        let thresholds =
            (self.call).thresholds((self.law, self.variables), claim.sides(), options)?;
        if !thresholds.is_complete() {
            return Ok(undecided(thresholds.left));
        }
        let goal = Goal::new(
            self.law,
            claim,
            self.variables,
            (&thresholds.value, Digits::Bracket),
        )?;
        Question { options, ..*self }.attempt(&goal)
    }

    fn attempt(&self, goal: &Goal) -> Result<Answer<Verdict>> {
        let checker = &Checker::new(self.options.precision(), self.options.budget(DEFAULT_BOXES));
        let Answer {
            value: cut,
            left: beyond,
            ..
        } = cut_off(goal.statement(), checker.precision)?;
        let is_cut = cut.is_some();
        let examined = goal.examine(cut, checker.precision, CENSUS_BOXES)?;
        let (question, statement) = (self, examined.bounded());
        let probe = Probe {
            question,
            statement,
        };
        Ranges::of(probe, examined.census(), is_cut)?.require_whole()?;

        // A point that no precision decides must not take the budget of the cover.
        let hunt = Hunt {
            goal,
            checker: &Checker::new(checker.precision, Budget::new(0)),
            probe,
        };
        if let Some(refuted) = hunt.at_corners()? {
            return Ok(refuted.into());
        }
        let mut found = None;
        let outcome = examined.prove(checker, |cell| {
            found = hunt.near(cell, &cell.middle());
            found.is_some()
        });
        let (left, is_partial) = match outcome {
            Ok(proved) => return Ok(proved.into()),
            Err(Unproved::Cells(cells)) => {
                let regions = regions(&cells);
                let hulls = regions.iter().map(|region| &region.hull);
                for cell in hulls.chain(cells.first()).chain(cells.last()) {
                    if found.is_none() {
                        found = hunt.at_simplest(cell)?;
                    }
                }
                let left = regions.iter().filter(|_| found.is_none());
                (
                    left.map(|region| probe.leave(region, checker)).collect(),
                    regions[0].hull.sides != statement.cube().sides,
                )
            }
            Err(_) if !beyond.is_empty() => (Vec::new(), examined.census().has_point),
            Err(Unproved::NoPoint) => (vec![probe.left(&statement.cube(), NO_POINT)], false),
            Err(Unproved::Refused(refusal)) => {
                (vec![probe.left(&statement.cube(), refusal.reason())], false)
            }
        };
        let mut answer = undecided([left, beyond].concat());
        answer.notes.extend(is_partial.then(|| ELSEWHERE.into()));
        Ok(found.map_or(answer, Answer::from))
    }
}

/// Where to cut off the unbounded ranges, if there are any, and what that leaves.
fn cut_off(statement: &Statement, precision: Precision) -> Result<Answer<Option<Rational>>> {
    let unbounded = Vec::from_iter(statement.scene.ranges().filter(|range| range.2.is_none()));
    if unbounded.is_empty() {
        return Ok(Answer::new(None, Vec::new()));
    }
    let mut start = Rational::from(2);
    for (from, value) in statement.starts(precision) {
        let unbounded = || Error::input(format!("the range's start {from} has no bound"));
        start = start.max(value.rational_ends().ok_or_else(unbounded)?.1.floor() + 1);
    }
    let families = statement.tail_families();
    let tails = families.iter().flatten().filter_map(GameFamily::tail_start);
    let start = tails.map(Rational::from).fold(start, Rational::max);
    let is_tail = |start: &Rational| statement.is_tail(start);
    if let Some(start) = (0..12_u32).map(|i| start.clone() << i).find(is_tail) {
        return Ok(Answer::new(Some(start), Vec::new()));
    }
    let is_poisson = statement
        .tail_family()
        .is_some_and(|family| family.is_poisson());
    let end: Rational = if is_poisson {
        start * 2
    } else {
        start + HORIZON
    };
    let left = |(name, ..): (&Name, _, _)| {
        Left::on([(&**name, [exact_text(&end), "inf".into()])], NO_LEMMA)
    };
    let left = unbounded.into_iter().map(left).collect();
    Ok(Answer::new(Some(end), left))
}
