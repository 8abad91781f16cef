//! The points and stretches of a proof of solutions, and the condition of each rule.

use rug::Rational;

use crate::kernel::proof::claim::Signs;
use crate::kernel::proof::format::{self, Exact, StepRule};
use crate::kernel::proof::function::{Patch, Piece, Survey};
use crate::kernel::proof::refusal::Refusal;
use crate::kernel::{Error, size, work};

const DISORDER: &str = "the steps do not run through the piece in order";

/// A point, or a stretch between two points, on which a rule holds.
pub struct Step<'a> {
    pub piece: &'a Piece<'a>,
    pub patch: Patch,
    pub rule: Rule,
}

#[derive(PartialEq)]
pub enum Rule {
    Plain(StepRule),
    /// With its bracket.
    Root([Rational; 2]),
}

/// The steps of a piece, if they make up all of it and each holds.
pub fn confirm<'a>(piece: &'a Piece<'a>, cover: &[format::Step]) -> Result<Vec<Step<'a>>, Refusal> {
    let (domain, mut steps) = (piece.domain(), Vec::new());
    let disorder = || Refusal::Invalid(DISORDER.into());
    let point = |i: usize| match cover.get(i) {
        Some(format::Step::Point { at, .. }) => Ok(at.value()?),
        _ => Err(disorder()),
    };
    for (i, step) in cover.iter().enumerate() {
        let (side, rule) = match (step, i % 2) {
            (
                format::Step::Point {
                    rule: StepRule::Steady,
                    ..
                },
                _,
            ) => {
                return Err(Error::input("only a stretch has the rule `steady`").into());
            }
            (format::Step::Point { rule, .. }, 0) => ([point(i)?, point(i)?], Rule::Plain(*rule)),
            (format::Step::Stretch(rule), 1) => {
                ([point(i - 1)?, point(i + 1)?], Rule::Plain(*rule))
            }
            (format::Step::Root { bracket, .. }, 1) => (
                [point(i - 1)?, point(i + 1)?],
                Rule::Root(Exact::pair(bracket)?),
            ),
            _ => return Err(disorder()),
        };
        Refusal::unless(i % 2 == 0 || side[0] < side[1], DISORDER)?;
        work::keep(side.iter().map(size).sum::<u64>() / 8);
        steps.push(Step {
            piece,
            patch: domain.with_side(0, side),
            rule,
        });
    }
    let ends = [point(0)?, point(cover.len() - 1)?];
    Refusal::unless(ends == *domain.side(0), DISORDER)?;
    for step in &steps {
        piece.step(&step.patch, "the step's rule", || step.holds())?;
    }
    Ok(steps)
}

impl Step<'_> {
    pub fn is(&self, rule: StepRule) -> bool {
        self.rule == Rule::Plain(rule)
    }

    pub fn is_limit(&self) -> bool {
        self.piece.is_limit(&self.patch)
    }

    /// Lemma 21.
    fn holds(&self) -> bool {
        let shows = |holds: fn(&Survey) -> bool| self.piece.shows(&self.patch, holds);
        match &self.rule {
            _ if self.is_limit() => self.is(StepRule::Apart),
            Rule::Plain(StepRule::Apart) => {
                shows(|g| g.void.is_some() || g.signs().is_within(Signs::NONZERO))
            }
            Rule::Plain(StepRule::Steady) => self.is_steady(),
            Rule::Plain(StepRule::Crossing) => shows(|g| g.counts && g.is_continuous),
            Rule::Plain(StepRule::Zero) => shows(is_zero),
            Rule::Plain(StepRule::Open | StepRule::Left) => true,
            Rule::Root(bracket) => self.has_root(&self.patch.with_side(0, bracket.clone())),
        }
    }

    fn is_steady(&self) -> bool {
        let Some(rises) = self.piece.trend(&self.patch, 0, |_| true) else {
            return false;
        };
        let ends = [0, 1].map(|end| {
            let wanted = Signs::NONNEGATIVE.negated_if(rises != (end == 0));
            let read = move |g: &Survey| g.has_values.then(|| g.signs().decide_within(wanted))?;
            (self.patch.face(0, end), read)
        });
        ends.iter()
            .any(|(end, read)| self.piece.recall(end, read) == Some(true))
            || ends
                .iter()
                .any(|(end, read)| self.piece.find(end, (&[], 0), read) == Some(true))
    }

    fn has_root(&self, bracket: &Patch) -> bool {
        let (piece, [lo, hi]) = (self.piece, bracket.side(0));
        let is_monotone = || piece.trend(&self.patch, 0, |g| g.is_continuous).is_some();
        if lo == hi {
            let [from, to] = self.patch.side(0);
            return from < lo && hi < to && piece.shows(bracket, is_zero) && is_monotone();
        }
        let sign = |end| {
            piece.sign(
                &bracket
                    .at_least(bracket.cell.resolution() + 64)
                    .face(0, end),
            )
        };
        let counts = || {
            piece
                .recall(&self.patch, |g| g.counts.then_some(()))
                .is_some()
                || piece.shows(bracket, |g| g.counts)
        };
        lo < hi
            && self.patch.contains(bracket)
            && is_monotone()
            && sign(0).zip(sign(1)).is_some_and(|(a, b)| a.is_opposite(b))
            && counts()
    }
}

fn is_zero(g: &Survey) -> bool {
    g.level().is_some_and(Rational::is_zero)
}
