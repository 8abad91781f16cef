//! Proves or refutes a claim on ranges of its variables.

use rug::Rational;

use super::counterexample::Hunt;
use super::probe::Probe;
use super::ranges::{CENSUS_BOXES, NO_POINT, Ranges};
use crate::kernel::arith::{Big, exact_text};
use crate::kernel::expr::{Binding, Claim, Expr, Name, Symbol};
use crate::kernel::game::GameFamily;
use crate::kernel::proof::claim::Statement;
use crate::kernel::proof::{Certificate, Checker, Goal, Proved, Refuted, Unproved};
use crate::kernel::{Cell, Error, Precision, Reason, Result};
use crate::search::draws::HORIZON;
use crate::search::{Answer, Footprint, Left, Options, Question};

/// Ends an undecidable claim within some seconds.
const DEFAULT_BOXES: u64 = 150_000;
/// The boxes that are left are reported as at most this many regions.
const REGIONS: usize = 8;

const NO_LEMMA: &str =
    "no lemma gives the claim on this unbounded end; prove it on a bounded range";
const TOUCH: &str = "the two sides may touch here, or a term may have a pole or a kink";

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
        let mut answer = Self::new(Verdict::Proved(certificate), Vec::new());
        answer.notes.push(theorem.statement);
        answer
    }
}

impl From<Refuted> for Answer<Verdict> {
    fn from(refuted: Refuted) -> Self {
        let text = |Binding { name, value }: &Binding| (name.to_string(), value.to_string());
        Self::new(
            Verdict::Refuted(refuted.point().iter().map(text).collect()),
            Vec::new(),
        )
    }
}

fn undecided(left: Vec<Left>) -> Answer<Verdict> {
    Answer::new(Verdict::Undecided(left.clone()), left)
}

impl Question<'_> {
    pub fn prove(&self, claim: &Claim) -> Result<Answer<Verdict>> {
        let typed = Statement::new(self.law, claim, self.variables, Vec::new())?;
        let mut terms = typed.expressions().flat_map(Expr::terms);
        if terms.any(|term| matches!(term.symbol, Symbol::Duration(_))) {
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
        let goal = Goal::new(self.law, claim, self.variables, &thresholds.value)?;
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

        let hunt = Hunt {
            goal,
            checker,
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
        let (regions, reason) = match outcome {
            Ok(proved) => return Ok(proved.into()),
            Err(Unproved::Cells(cells)) => {
                let regions = regions(&cells);
                for cell in regions.iter().chain(cells.first()).chain(cells.last()) {
                    if found.is_none() {
                        found = hunt.at_simplest(cell)?;
                    }
                }
                let reason = match checker.budget.exhausted() {
                    Some(reason @ Reason::Interrupted) => reason.to_string(),
                    Some(reason) => format!("{TOUCH}: {reason}"),
                    None => format!("{TOUCH}; the setting `max_bits` may help"),
                };
                (regions, reason)
            }
            Err(_) if !beyond.is_empty() => return Ok(undecided(beyond)),
            Err(Unproved::NoPoint) => (vec![statement.cube()], NO_POINT.into()),
            Err(Unproved::Refused(refusal)) => (vec![statement.cube()], refusal.reason()),
        };
        let describe = |cell: &Cell| {
            let resolution = cell.resolution().min(256);
            let sides = (checker.precision)
                .with_effort(|effort| statement.chart().position(cell, resolution + 64, effort));
            let sides = sides.unwrap_or_else(|_| vec![Big::unknown_at(64); cell.sides.len()]);
            self.left(&sides, 4 + resolution as usize * 3 / 10, &reason)
        };
        Ok(found.map_or_else(
            || undecided(regions.iter().map(describe).chain(beyond).collect()),
            Answer::from,
        ))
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

/// A few boxes that hold all of `cells`, apart along the first axis.
fn regions(cells: &[Cell]) -> Vec<Cell> {
    let mut sorted: Vec<&Cell> = cells.iter().collect();
    sorted.sort_by(|a, b| a.sides.cmp(&b.sides));
    let mut regions: Vec<Cell> = Vec::new();
    for cell in sorted {
        let is_full = regions.len() == REGIONS;
        let touches = |region: &Cell| {
            (region.sides.first().zip(cell.sides.first())).is_none_or(|(a, b)| b[0] <= a[1])
        };
        let last = regions.pop_if(|region| is_full || touches(region));
        regions.push(last.map_or(cell.clone(), |region| region.hull(cell)));
    }
    regions
}
