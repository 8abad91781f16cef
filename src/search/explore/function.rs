//! An expression on a box of ranges.
//!
//! A range with rational ends is its own coordinate. Any other has the coordinate u in [0, 1], which
//! stands for `from` + u (`to` - `from`).

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use rug::Rational;

use super::patch::Patch;
use super::rewrite::{LEAST, constant};
use crate::kernel::arith::Big;
use crate::kernel::expr::{Binding, Claim, Declaration, Expr};
use crate::kernel::game::{GameKey, Kind, Phase, ProvedTransition};
use crate::kernel::proof::claim::Statement;
use crate::kernel::quantity::{Chart, End};
use crate::kernel::{Budget, Cell, Effort, Error, Precision, Reason, Result, cancel};
use crate::search::claims::{NO_POINT, Ranges};
use crate::search::{Answer, Left, Question};

/// Boxes for the roots that one evaluation needs, besides some for each bit of precision.
const BASE_BOXES: u64 = 400;
/// What one evaluation costs, and each quantity of the game in it, in boxes of a search for a root.
const EVALUATION_COST: usize = 8;
/// How many times dearer than the hardware tier MPFR is at 128 bits.
const MPFR_COST: u32 = 4;

/// An expression with what algebra says of it.
pub struct Written {
    pub statement: Statement,
    pub constant: Option<Rational>,
}

#[derive(Clone)]
pub struct BoxFunction<'a> {
    pub question: &'a Question<'a>,
    pub budget: &'a Budget,
    pub expr: Expr,
    /// Another expression, which must be defined for `expr` to count.
    pub guard: Option<Expr>,
    /// The ends of each range.
    pub ends: Vec<[End; 2]>,
    /// What a proof says of draws, everywhere but at an end that is a transition.
    pub phases: BTreeMap<GameKey, (Phase, Arc<ProvedTransition>)>,
    /// The games whose transitions have not been looked for.
    pub unexplored: BTreeSet<GameKey>,
    pub whole: Rc<Written>,
    /// Whether a point counts only where the law is valid, whatever is left of the text there.
    pub needs_law: bool,
    /// What one evaluation is charged.
    cost: usize,
    written: Rc<RefCell<BTreeMap<Expr, Rc<Written>>>>,
}

impl Written {
    fn new(statement: Statement) -> Rc<Self> {
        let constant = constant(&statement);
        Rc::new(Self {
            statement,
            constant,
        })
    }
}

impl<'a> BoxFunction<'a> {
    pub fn new(question: &'a Question, budget: &'a Budget, expr: Expr) -> Result<Self> {
        let whole = Written::new(question.statement(&Claim::about(expr.clone()))?.value);
        let end = |end: &Expr| {
            let exact = whole.statement.scene.exact(end);
            End::Given(exact.map_or_else(|| end.clone(), Expr::from))
        };
        let ends = question.ranges().map(|(name, from, to)| match to {
            Some(to) => Ok([end(from), end(to)]),
            None => Err(
                Error::input(format!("the range of `{name}` must be bounded"))
                    .hint("give it an upper end"),
            ),
        });
        let ends: Vec<_> = ends.collect::<Result<_>>()?;
        let games = whole.statement.games.keys().filter(|_| ends.len() == 1);
        Ok(Self {
            needs_law: whole.statement.needs_law(),
            cost: EVALUATION_COST * (1 + expr.terms().len()),
            unexplored: games.copied().collect(),
            question,
            budget,
            expr,
            guard: None,
            ends,
            phases: BTreeMap::new(),
            whole,
            written: Rc::default(),
        })
    }

    /// What is proved about the points that count, or else the whole ranges as left. They are left
    /// if they may be empty: a search would then take points outside them for their own.
    pub fn examine(&self, typed: &Expr) -> Result<Result<Ranges, Vec<Left>>> {
        let Answer {
            value, mut left, ..
        } = self
            .question
            .examine_ranges(&Claim::about(typed.clone()), None)?;
        match value.filter(|ranges| ranges.is_ordered && !cancel::requested()) {
            Some(Ranges {
                gap: Some(gap),
                undefined: None,
                ..
            }) => Err(Error::input(format!("a range is empty where {gap} fails"))
                .hint("narrow the ranges before it")),
            Some(ranges) if ranges.is_full || ranges.undefined.is_some() => Ok(Ok(ranges)),
            _ => {
                left.push(self.all_left());
                Ok(Err(left))
            }
        }
    }

    /// The whole ranges, as left because no point of them is proved to count.
    pub fn all_left(&self) -> Left {
        let ends = |from: &Expr, to: Option<&Expr>| {
            [from.to_string(), to.map_or("inf".into(), Expr::to_string)]
        };
        let sides = self
            .question
            .ranges()
            .map(|(name, from, to)| (&**name, ends(from, to)));
        match cancel::requested() {
            true => Left::on(sides, Reason::Interrupted),
            false => Left::on(sides, NO_POINT),
        }
    }

    pub fn chart(&self) -> Chart<'_> {
        Chart {
            scene: &self.whole.statement.scene,
            ends: &self.ends,
            is_direct: true,
        }
    }

    pub fn precision(&self) -> Precision {
        self.question.options.precision()
    }

    /// The whole box, in coordinates.
    pub fn domain(&self) -> Patch {
        let side = |axis: usize| match &self.ends[axis] {
            [End::Given(from), End::Given(to)] if from == to && from.rational().is_none() => {
                [0.into(), 0.into()]
            }
            [End::Transition(from), End::Transition(to)] if Arc::ptr_eq(from, to) => {
                [0.into(), 0.into()]
            }
            _ => (self.chart().own_side(axis))
                .map_or([0.into(), 1.into()], |side| side.map(Rational::clone)),
        };
        Patch::new(Cell::new((0..self.ends.len()).map(side)))
    }

    /// Whether `patch` reaches the lower (0) or upper (1) end of a range.
    pub fn touches(&self, patch: &Patch, axis: usize, end: usize) -> bool {
        patch.side(axis)[end] == self.domain().side(axis)[end]
    }

    /// The transition of `game` that `patch` reaches, and at which end.
    pub fn transition_at(
        &self,
        patch: &Patch,
        game: GameKey,
    ) -> Option<(&ProvedTransition, usize)> {
        (0..2).find_map(|end| match &self.ends.first()?[end] {
            End::Transition(transition)
                if transition.family.game() == game && self.touches(patch, 0, end) =>
            {
                Some((&**transition, end))
            }
            _ => None,
        })
    }

    /// Whether `patch` is a jump seen from its side without draws. A jump has draws, so there the
    /// function's value is only a limit.
    pub fn is_limit(&self, patch: &Patch) -> bool {
        let is_jump = |game| {
            self.transition_at(patch, game)
                .is_some_and(|(transition, _)| transition.kind == Kind::Jump)
        };
        let mut games = self.phases.iter();
        patch.free().is_empty()
            && games.any(|(&game, (phase, _))| *phase == Phase::NoDraws && is_jump(game))
    }

    pub fn written(&self, expr: &Expr) -> Result<Rc<Written>> {
        if let Some(known) = self.written.borrow().get(expr) {
            return Ok(known.clone());
        }
        let written = self.rewritten(expr, self.question.variables)?;
        self.written
            .borrow_mut()
            .insert(expr.clone(), written.clone());
        Ok(written)
    }

    /// `expr` with the variables fixed along which `patch` is a point that can be written.
    pub fn pinned(&self, expr: &Expr, patch: &Patch) -> Result<Rc<Written>> {
        self.rewritten(expr, &self.pinned_variables(patch))
    }

    fn rewritten(&self, expr: &Expr, variables: &[Declaration]) -> Result<Rc<Written>> {
        // At a jump, ℓ is a variable of its own, of which algebra knows nothing.
        let (from, to) = (0.into(), Some(1.into()));
        let least =
            (expr.variables().take(LEAST)).map(|name| Declaration::Range { name, from, to });
        let variables = Vec::from_iter(variables.iter().cloned().chain(least));
        Statement::new(
            self.question.law,
            &Claim::about(expr.clone()),
            &variables,
            Vec::new(),
        )
        .map(Written::new)
    }

    pub fn pinned_variables(&self, patch: &Patch) -> Vec<Declaration> {
        let mut axes = (0..).zip(&patch.cell.sides);
        let pin = |variable: &Declaration| {
            let Declaration::Range { name, .. } = variable else {
                return None;
            };
            let (axis, [at, _]) = axes.next().filter(|(_, [lo, hi])| lo == hi)?;
            let value = match &self.ends[axis] {
                _ if self.chart().own_side(axis).is_some() => at.clone().into(),
                [End::Given(from), _] if *at == 0 => from.clone(),
                [_, End::Given(to)] if *at == 1 => to.clone(),
                _ => return None,
            };
            Some(Declaration::Value(Binding {
                name: name.clone(),
                value,
            }))
        };
        let given = self.question.variables;
        let variables = given.iter().map(pin).zip(given);
        variables
            .map(|(pinned, given)| pinned.unwrap_or_else(|| given.clone()))
            .collect()
    }

    /// Runs some `evaluations`, with a budget each for a box and for its middle, and charges for them.
    pub fn charged<U>(&self, bits: u32, evaluations: usize, f: impl FnOnce([Effort; 2]) -> U) -> U {
        let allowed = BASE_BOXES + 8 * u64::from(bits.min(4096));
        let (budgets, precision) = ([allowed; 2].map(Budget::weighted), self.precision());
        let result = f(budgets.each_ref().map(|budget| precision.effort(budget)));
        let used: u64 = budgets
            .iter()
            .map(|budget| allowed - budget.remaining())
            .sum();
        let tier = if precision.is_hardware(bits) {
            1
        } else {
            MPFR_COST
        };
        self.budget.spend(used as usize, 128 * tier);
        self.budget
            .spend(evaluations * self.cost, bits.saturating_mul(tier));
        result
    }

    /// Encloses the variables that have ranges on `patch`.
    pub fn position(&self, patch: &Patch, bits: u32) -> Result<Vec<Big>> {
        let (bits, chart) = (bits.min(self.precision().highest().max(64)), self.chart());
        match (0..self.ends.len()).all(|axis| chart.own_side(axis).is_some()) {
            true => Ok(patch.cell.enclose(bits)),
            false => self.charged(bits, 1, |[effort, _]| {
                chart.position(&patch.cell, bits, effort)
            }),
        }
    }

    /// The value of a range's variable on `patch`, if that is one rational number.
    pub fn exact_place<'p>(&self, patch: &'p Patch, axis: usize) -> Option<&'p Rational> {
        let [lo, hi] = patch.side(axis);
        (lo == hi && self.chart().own_side(axis).is_some()).then_some(lo)
    }

    /// As [`Self::position`], with enough precision for the digits asked for.
    pub fn place(&self, patch: &Patch) -> Result<Vec<Big>> {
        let bits = patch.floor.max(patch.cell.resolution());
        self.position(patch, bits.max(self.question.sharp_bits()) + 64)
    }
}
