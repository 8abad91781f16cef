//! What the searches for solutions and for extrema work on.

use std::collections::BTreeSet;
use std::rc::Rc;

use rug::Rational;

use crate::kernel::arith::Big;
use crate::kernel::game::GameKey;
use crate::kernel::proof::claim::{CENSUS_BOXES, Statement};
use crate::kernel::proof::function::{Division, Patch, Piece, Survey};
use crate::kernel::proof::{Certificate, Checker, Examined, Goal, Proved};
use crate::kernel::{Budget, Error, Reason, Result};
use crate::search::claims::{Probe, Ranges};
use crate::search::{Answer, Obstacle, Question};

/// Ends a hopeless search within a few seconds.
const DEFAULT_BOXES: u64 = 1_000_000;
/// A least fixed point that is still not smooth at this depth is a sign of a transition.
const TRANSITION_DEPTH: u32 = 4;

/// The pieces of a question's ranges.
pub struct Terrain<'a> {
    pub question: &'a Question<'a>,
    pub division: Division<'a>,
    /// The games whose transitions have been looked for.
    pub explored: &'a BTreeSet<GameKey>,
}

/// Why a search ends early.
pub enum Stop {
    Error(Error),
    /// It has to start again, knowing the transitions of this game.
    Transition(GameKey),
}

pub type Flow<T> = Result<T, Stop>;

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

impl Question<'_> {
    pub(super) fn checker(&self) -> Checker {
        Checker {
            precision: self.options.precision(),
            budget: self.options.budget(DEFAULT_BOXES),
        }
    }

    /// There is none with a mean duration, which the format does not have.
    pub(super) fn certificate(&self, statement: &Statement, proved: Proved) -> Option<Certificate> {
        let has_durations = Statement::has_durations(&statement.claim, self.variables);
        (!has_durations).then(|| proved.into_parts().1)
    }

    /// The goal up to `cut`, and what is proved about the points that count.
    pub(super) fn examine<'a>(
        &self,
        goal: &'a Goal,
        cut: Option<Rational>,
    ) -> Result<(Examined<'a>, Ranges)> {
        let examined = goal.examine(cut, self.options.precision(), CENSUS_BOXES)?;
        let probe = Probe {
            question: self,
            statement: examined.bounded(),
        };
        match Ranges::of(probe, examined.census(), false)? {
            Ranges {
                gap: Some(gap),
                undefined: None,
                is_ordered: true,
                ..
            } => Err(Error::input(format!("a range is empty where {gap} fails"))
                .hint("narrow the ranges before it")),
            ranges => Ok((examined, ranges)),
        }
    }
}

impl<'a> Terrain<'a> {
    pub fn piece(&self, index: usize) -> &Piece<'a> {
        &self.division.pieces()[index]
    }

    pub fn budget(&self) -> &'a Budget {
        self.piece(0).budget()
    }

    /// Why the search has to stop, if it does.
    pub fn stop(&self) -> Option<Reason> {
        self.budget().exhausted()
    }

    /// Looks at `patch`, with derivatives up to `order` along `axes`.
    pub fn survey(
        &self,
        piece: usize,
        patch: &Patch,
        axes: &[usize],
        order: usize,
    ) -> Flow<Rc<Survey>> {
        let survey = self.piece(piece).survey(patch, axes, order)?;
        let may_cut = patch.cell.sides.len() == 1 && patch.depth() >= TRANSITION_DEPTH;
        match survey
            .rough
            .iter()
            .find(|game| may_cut && !self.explored.contains(game))
        {
            Some(&game) => Err(Stop::Transition(game)),
            None => Ok(survey),
        }
    }

    /// A part of a box, at a precision that resolves it in the variables too.
    pub fn resolved(&self, piece: usize, patch: Patch) -> Patch {
        let piece = self.piece(piece);
        let is_own = (0..patch.cell.sides.len()).all(|axis| piece.is_own_coordinate(axis));
        match piece.halvings(&patch) {
            halvings if halvings > 30 && !is_own => patch.at_least(halvings + 64),
            _ => patch,
        }
    }

    /// Enough precision for the digits of the variables on `patch`.
    pub fn bits(&self, patch: &Patch) -> u32 {
        let bits = patch.floor.max(patch.cell.resolution());
        bits.max(self.question.sharp_bits()) + 64
    }

    /// Encloses the variables that have ranges on `patch`.
    pub fn place(&self, piece: usize, patch: &Patch) -> Result<Vec<Big>> {
        self.piece(piece).position(patch, self.bits(patch))
    }

    /// What kept the search from deciding `patch`, of which it has this `survey`.
    pub fn obstacle(
        &self,
        piece: usize,
        patch: &Patch,
        survey: &Survey,
        smooth: Obstacle,
    ) -> Obstacle {
        let (piece, options) = (self.piece(piece), self.question.options);
        let halvings = if patch.is_point() {
            u32::MAX
        } else {
            piece.halvings(patch)
        };
        Obstacle::of(piece, patch, survey, smooth).unless_stopped(self.stop(), halvings, options)
    }

    /// Gives a complete `answer` its certificate, or leaves all if the kernel has refused it.
    pub fn certify<T>(&self, answer: &mut Answer<T>, verdict: Result<Proved, String>) {
        let statement = self.piece(0).statement();
        match verdict {
            Ok(proved) => answer.certificate = self.question.certificate(statement, proved),
            Err(reason) => answer.left.push(self.question.all_left(reason)),
        }
    }
}
