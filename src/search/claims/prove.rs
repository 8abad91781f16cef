//! Proves or refutes a claim on ranges of its variables.

use std::collections::BTreeSet;

use super::counterexample::Hunt;
use super::left::regions;
use super::probe::Probe;
use super::ranges::{NO_POINT, Ranges};
use crate::kernel::expr::{Binding, Claim, Expr, Symbol, Term, plain};
use crate::kernel::game::{Digits, GameKey};
use crate::kernel::proof::claim::{CENSUS_BOXES, Statement};
use crate::kernel::proof::draws::NamedPhases;
use crate::kernel::proof::{Certificate, Checker, Goal, Proved, Refuted, Unproved};
use crate::kernel::{Budget, Error, Result, cancel};
use crate::search::{Answer, Footprint, Left, Options, Question};

/// Ends an undecidable claim within some seconds.
const DEFAULT_BOXES: u64 = 150_000;

/// Halvings of a range after which germs are tried next to a point. A plain proof needs no more than version 1.
const PATIENCE: u32 = 7;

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
        let attempt = |thresholds: &[NamedPhases]| {
            let goal = Goal::new(
                self.law,
                claim,
                self.variables,
                (thresholds, Digits::Bracket),
            )?;
            Question { options, ..*self }.attempt(&goal)
        };
        let answer = attempt(&thresholds.value)?;
        if answer.is_complete() || cancel::requested() {
            return Ok(answer);
        }
        // A derivative of an outcome has a kink at a transition, which germs can pass once they know it.
        let mut all = thresholds.value.clone();
        let named = BTreeSet::from_iter(all.iter().filter_map(|one| one.name.threshold_game()));
        for &(play, k) in differentiated_games(claim).difference(&named) {
            let name = plain(Symbol::Threshold(play), k);
            let found = self
                .call
                .threshold((self.law, self.variables), &name, options)
                .ok();
            all.extend(found.filter(Answer::is_complete).map(|found| found.value));
        }
        let again = (all.len() > thresholds.value.len()).then(|| attempt(&all).ok());
        Ok(again
            .flatten()
            .filter(Answer::is_complete)
            .unwrap_or(answer))
    }

    fn attempt(&self, goal: &Goal) -> Result<Answer<Verdict>> {
        let checker = &Checker::new(self.options.precision(), self.options.budget(DEFAULT_BOXES));
        let Answer {
            value: cut,
            left: beyond,
            ..
        } = goal.statement().cut_off(checker.precision)?;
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
        let outcome = examined.prove((checker, PATIENCE), |cell| {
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
                if found.is_none() {
                    found = hunt.beside_ends()?;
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

/// The games whose outcomes occur inside a `diff`.
fn differentiated_games(claim: &Claim) -> BTreeSet<GameKey> {
    let derivatives = claim.sides().into_iter().flat_map(Expr::derivatives);
    let game = |term: Term| match term.symbol {
        Symbol::Lose(play) | Symbol::Win(play) | Symbol::Draw(play) => Some((play, term.index)),
        _ => None,
    };
    derivatives
        .flat_map(|diff| diff.terms())
        .filter_map(game)
        .collect()
}
