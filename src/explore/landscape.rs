//! An expression on a box of ranges.
//!
//! A range with rational ends is its own coordinate. Any other has the coordinate u in [0, 1], which
//! stands for `from` + u (`to` - `from`).

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rug::Rational;

use super::kinks::Kink;
use super::patch::Patch;
use super::{GameKey, Problem, rewrite};
use crate::arith::{Big, Enclosure, Jet, Real, Shape};
use crate::expr::{Binding, Declaration, Expr, Name};
use crate::game::{Kind, Phase};
use crate::quantity::{Context, Evaluator};
use crate::solve::{Budget, Effort};
use crate::verify::{Cell, Statement};
use crate::{Error, Options, Result};

/// Boxes for the roots that one evaluation needs, besides some for each bit of precision.
const ROOT_BOXES: u64 = 400;
/// What one evaluation costs, and each quantity of the game in it, in boxes of a search for a root.
const EVALUATION_COST: usize = 8;
/// How many times dearer than the hardware tier MPFR is at 128 bits.
const MPFR_COST: u32 = 4;

#[derive(Clone)]
pub enum End {
    Given(Expr),
    Kink(Rc<Kink>),
}

/// An expression with what algebra says of it.
pub struct Written {
    pub statement: Statement,
    pub constant: Option<Rational>,
}

#[derive(Clone)]
pub struct Landscape<'a> {
    pub problem: &'a Problem<'a>,
    pub budget: &'a Budget,
    pub expr: Expr,
    /// Another expression, which must be defined for `expr` to count.
    pub guard: Option<Expr>,
    /// The ends of each range.
    pub ends: Vec<[End; 2]>,
    /// What a proof says of draws, everywhere but at an end that is a transition.
    pub phases: BTreeMap<GameKey, (Phase, Rc<Kink>)>,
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
    fn new(problem: &Problem, expr: &Expr, variables: &[Declaration]) -> Result<Rc<Self>> {
        let statement = problem.statement(expr, variables)?;
        let constant = rewrite::constant(&statement);
        Ok(Rc::new(Self {
            statement,
            constant,
        }))
    }
}

impl<'a> Landscape<'a> {
    pub fn new(problem: &'a Problem, budget: &'a Budget, expr: Expr) -> Result<Self> {
        let whole = Written::new(problem, &expr, &problem.variables)?;
        let end = |end: &Expr| {
            let exact = whole.statement.scene.exact(end);
            End::Given(exact.map_or_else(|| end.clone(), Expr::from))
        };
        let ends = problem.ranges().map(|(name, from, to)| match to {
            Some(to) => Ok([end(from), end(to)]),
            None => Err(Error::input(format!(
                "the range of `{name}` must be bounded: give it an upper end"
            ))),
        });
        let ends: Vec<_> = ends.collect::<Result<_>>()?;
        let games = whole.statement.games.keys().filter(|_| ends.len() == 1);
        Ok(Self {
            needs_law: whole.statement.needs_law(),
            cost: EVALUATION_COST * (1 + expr.terms().len()),
            unexplored: games.copied().collect(),
            problem,
            budget,
            expr,
            guard: None,
            ends,
            phases: BTreeMap::new(),
            whole,
            written: Rc::default(),
        })
    }

    fn rational_ends(&self, axis: usize) -> Option<[Rational; 2]> {
        match &self.ends[axis] {
            [End::Given(Expr::Number(from)), End::Given(Expr::Number(to))] => {
                Some([from.clone(), to.clone()])
            }
            _ => None,
        }
    }

    /// The whole box, in coordinates.
    pub fn domain(&self) -> Patch {
        let side = |axis: usize| match &self.ends[axis] {
            [End::Given(from), End::Given(to)] if from == to && from.rational().is_none() => {
                [0.into(), 0.into()]
            }
            [End::Kink(from), End::Kink(to)] if Rc::ptr_eq(from, to) => [0.into(), 0.into()],
            _ => self.rational_ends(axis).unwrap_or([0.into(), 1.into()]),
        };
        Patch::new(Cell::new((0..self.ends.len()).map(side)))
    }

    /// Whether `patch` reaches the lower (0) or upper (1) end of a range.
    pub fn touches(&self, patch: &Patch, axis: usize, end: usize) -> bool {
        patch.side(axis)[end] == self.domain().side(axis)[end]
    }

    /// The transition of `game` that `patch` reaches, and at which end.
    pub fn kink_at(&self, patch: &Patch, game: GameKey) -> Option<(&Kink, usize)> {
        (0..2).find_map(|end| match &self.ends.first()?[end] {
            End::Kink(kink) if kink.game() == game && self.touches(patch, 0, end) => {
                Some((&**kink, end))
            }
            _ => None,
        })
    }

    /// Whether `patch` is a jump seen from its quiet side. A jump has draws, so there the
    /// landscape's value is only a limit.
    pub fn is_limit(&self, patch: &Patch) -> bool {
        let is_jump = |game| {
            self.kink_at(patch, game)
                .is_some_and(|(kink, _)| kink.kind == Kind::Jump)
        };
        let mut games = self.phases.iter();
        patch.free().is_empty()
            && games.any(|(&game, (phase, _))| *phase == Phase::NoDraws && is_jump(game))
    }

    pub fn written(&self, expr: &Expr) -> Result<Rc<Written>> {
        if let Some(known) = self.written.borrow().get(expr) {
            return Ok(known.clone());
        }
        let written = Written::new(self.problem, expr, &self.problem.variables)?;
        self.written
            .borrow_mut()
            .insert(expr.clone(), written.clone());
        Ok(written)
    }

    /// `expr` with the variables fixed along which `patch` is a point that can be written.
    pub fn pinned(&self, expr: &Expr, patch: &Patch) -> Result<Rc<Written>> {
        Written::new(self.problem, expr, &self.pinned_variables(patch))
    }

    pub fn pinned_variables(&self, patch: &Patch) -> Vec<Declaration> {
        let mut axes = (0..).zip(&patch.cell.sides);
        let pin = |variable: &Declaration| {
            let Declaration::Range { name, .. } = variable else {
                return None;
            };
            let (axis, [at, _]) = axes.next().filter(|(_, [lo, hi])| lo == hi)?;
            let value = match &self.ends[axis] {
                _ if self.rational_ends(axis).is_some() => at.clone().into(),
                [End::Given(from), _] if *at == 0 => from.clone(),
                [_, End::Given(to)] if *at == 1 => to.clone(),
                _ => return None,
            };
            Some(Declaration::Value(Binding {
                name: name.clone(),
                value,
            }))
        };
        let given = &self.problem.variables;
        let variables = given.iter().map(pin).zip(given);
        variables
            .map(|(pinned, given)| pinned.unwrap_or_else(|| given.clone()))
            .collect()
    }

    /// Runs `f` in a fresh context, and charges the budget for its work.
    pub fn with_context<T: Enclosure, U>(&self, bits: u32, f: impl FnOnce(&Context<T>) -> U) -> U {
        let allowed = ROOT_BOXES + 8 * u64::from(bits.min(4096));
        let budget = Budget::from_options(&Options::default(), allowed);
        let effort = Effort::new(&budget, self.problem.highest_bits() >= 128);
        let (scene, thresholds) = (
            &self.whole.statement.scene,
            self.problem.setting.thresholds(),
        );
        let result = f(&Context::new(scene, thresholds, bits, effort).on_box());
        let used = (allowed - effort.budget.remaining()) as usize;
        let tier = if T::MULTIPRECISION { MPFR_COST } else { 1 };
        self.budget.spend(used, 128 * tier);
        self.budget.spend(self.cost, bits.saturating_mul(tier));
        result
    }

    /// The variables at these coordinates.
    pub fn evaluator<'c, T: Enclosure>(
        &self,
        context: &'c Context<'c, T>,
        coordinates: &[Jet<T>],
    ) -> Result<Evaluator<'c, T>> {
        let shape = (coordinates.iter()).fold(Shape::scalar(), |shape, u| shape.widest(u.shape()));
        let mut evaluator = Evaluator::new(context, shape);
        let mut axis = 0;
        for variable in &self.problem.variables {
            match variable {
                Declaration::Value(binding) => evaluator.bind(binding)?,
                Declaration::Range { name, .. } => {
                    let value = self.variable(&evaluator, axis, &coordinates[axis])?;
                    evaluator.set(name, value);
                    axis += 1;
                }
            }
        }
        Ok(evaluator)
    }

    fn variable<T: Enclosure>(
        &self,
        earlier: &Evaluator<T>,
        axis: usize,
        u: &Jet<T>,
    ) -> Result<Jet<T>> {
        if self.rational_ends(axis).is_some() {
            return Ok(u.clone());
        }
        let end = |end: &End| match end {
            End::Given(end) => earlier.evaluate(end),
            End::Kink(kink) => Ok(Jet::constant(
                kink.point(u.base().bits())[1].convert(u.base().bits()),
            )),
        };
        let (from, to) = (end(&self.ends[axis][0])?, end(&self.ends[axis][1])?);
        let blend = u.complement().mul(&from).add(&u.mul(&to));
        let value = blend.meet(&from.add(&u.mul(&to.sub(&from))));
        let within = value.base().meet(&from.base().hull(to.base()));
        Ok(value.with_base(within))
    }

    /// The values of the variables that have ranges.
    pub fn ranged<T: Enclosure>(&self, evaluator: &Evaluator<T>) -> Result<Vec<Jet<T>>> {
        let value = |(name, ..): (&Name, _, _)| evaluator.evaluate(&Expr::Variable(name.clone()));
        self.problem.ranges().map(value).collect()
    }

    /// Encloses the variables that have ranges on `patch`.
    pub fn position(&self, patch: &Patch, bits: u32) -> Result<Vec<Big>> {
        let bits = bits.min(self.problem.highest_bits().max(64));
        let sides: Vec<Big> = patch.cell.enclose(bits);
        if (0..sides.len()).all(|axis| self.rational_ends(axis).is_some()) {
            return Ok(sides);
        }
        let coordinates: Vec<_> = sides.into_iter().map(Jet::constant).collect();
        self.with_context(bits, |context| {
            let values = self.ranged(&self.evaluator(context, &coordinates)?)?;
            Ok(values.iter().map(|x| x.base().clone()).collect())
        })
    }

    /// The value of a range's variable on `patch`, if that is one rational number.
    pub fn exact_place<'p>(&self, patch: &'p Patch, axis: usize) -> Option<&'p Rational> {
        let [lo, hi] = patch.side(axis);
        (lo == hi && self.rational_ends(axis).is_some()).then_some(lo)
    }

    /// As [`Self::position`], with enough precision for the digits asked for.
    pub fn place(&self, patch: &Patch) -> Result<Vec<Big>> {
        let bits = patch.floor.max(patch.cell.resolution());
        self.position(patch, bits.max(self.problem.sharp_bits()) + 64)
    }
}
