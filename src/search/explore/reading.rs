//! The simplest form that a function's expression takes on a box.

use rug::Rational;

use super::function::BoxFunction;
use super::patch::Patch;
use super::rewrite::{LEAST, on_branches, through_least};
use crate::kernel::arith::{Enclosure, Jet, Real};
use crate::kernel::expr::{Expr, Operator, Scope};
use crate::kernel::game::{GameKey, Kind, Phase, ProvedTransition};
use crate::kernel::quantity::Evaluator;
use crate::kernel::{Error, Result};

pub struct Reading {
    pub expr: Expr,
    /// Whether a corner of `abs`, `min` or `max` may lie on the box.
    pub touches_corner: bool,
    pub is_guarded: bool,
}

/// What the phases of the games allow to be put for their outcomes.
#[derive(Default)]
struct Outcomes<'a> {
    no_draws: Vec<GameKey>,
    /// The jump that the box is, seen from the side with draws.
    jump: Option<&'a ProvedTransition>,
}

impl Outcomes<'_> {
    fn put_in(&self, expr: &Expr) -> Expr {
        let expr =
            (self.no_draws.iter()).fold(expr.clone(), |expr, &game| expr.without_draws(game));
        match self.jump {
            Some(transition) => through_least(&expr, transition.family.game()),
            None => expr,
        }
    }
}

impl BoxFunction<'_> {
    /// `evaluator` has the variables on `patch`.
    pub fn read<T: Enclosure>(
        &self,
        evaluator: &mut Evaluator<T>,
        patch: &Patch,
    ) -> Result<Reading> {
        let point = Some(patch).filter(|patch| patch.free().is_empty());
        if self.needs_law {
            evaluator.use_law()?;
        }
        let outcomes = self.outcomes(evaluator, point)?;
        if let Some(transition) = outcomes.jump {
            let bits = evaluator.bits();
            evaluator.set(
                &LEAST.into(),
                Jet::constant(transition.point(bits + 32)[0].convert(bits)),
            );
        }
        let has_values = match &self.guard {
            Some(guard) => {
                evaluator
                    .evaluate(&outcomes.put_in(guard))?
                    .base()
                    .is_known()
                    || self.is_exact_at(guard, point)?
            }
            None => true,
        };
        let mut touches_corner = false;
        Ok(Reading {
            expr: on_branches(&outcomes.put_in(&self.expr), evaluator, &mut touches_corner),
            touches_corner,
            is_guarded: has_values && self.is_in_domain(&outcomes, evaluator, patch),
        })
    }

    /// The value of `expr` on `patch`, if that is one rational number. Algebra tells it only if
    /// `expr` is known to have values there.
    pub fn constant(
        &self,
        expr: &Expr,
        patch: &Patch,
        has_values: bool,
    ) -> Result<Option<Rational>> {
        let written = match patch.free().len() < self.ends.len() {
            true => self.pinned(expr, patch)?,
            false => self.written(expr)?,
        };
        let by_algebra = || written.constant.clone().filter(|_| has_values);
        Ok(written.statement.scene.exact(expr).or_else(by_algebra))
    }

    fn outcomes<T: Enclosure>(
        &self,
        evaluator: &Evaluator<T>,
        point: Option<&Patch>,
    ) -> Result<Outcomes<'_>> {
        let mut outcomes = Outcomes::default();
        for &game in self.whole.statement.games.keys() {
            let phase = match self.phases.get(&game) {
                Some((phase, _)) => *phase,
                None => evaluator.phase(game)?,
            };
            match (
                phase,
                point.and_then(|point| self.transition_at(point, game)),
            ) {
                (Phase::Draws, Some((transition, _))) if transition.kind == Kind::Jump => {
                    outcomes.jump = Some(transition)
                }
                (Phase::NoDraws, _) | (Phase::Draws, Some(_)) => outcomes.no_draws.push(game),
                _ => {}
            }
        }
        Ok(outcomes)
    }

    /// Whether the functions of the game are proved to be applied inside their domains on `patch`.
    fn is_in_domain<T: Enclosure>(
        &self,
        outcomes: &Outcomes,
        evaluator: &Evaluator<T>,
        patch: &Patch,
    ) -> bool {
        let expr = outcomes.put_in(self.guard.as_ref().unwrap_or(&self.expr));
        let is_pinned = patch.free().len() < self.ends.len();
        evaluator.is_in_domain(&expr, self.question.variables)
            || is_pinned && evaluator.is_in_domain(&expr, &self.pinned_variables(patch))
    }

    /// Whether exact arithmetic gives `expr` a value at `point`. It tells a pole from a root where
    /// enclosures cannot.
    fn is_exact_at(&self, expr: &Expr, point: Option<&Patch>) -> Result<bool> {
        let Some(point) = point else {
            return Ok(false);
        };
        let scene = &self.pinned(expr, point)?.statement.scene;
        match division_by(expr, &|y| scene.exact(y).is_some_and(|y| y.is_zero())) {
            Some(part) => Err(Error::domain(format!(
                "`{}` is not defined: it divides by 0",
                part.brief()
            ))),
            None => Ok(scene.exact(expr).is_some()),
        }
    }
}

fn division_by<'a>(expr: &'a Expr, is_zero: &dyn Fn(&Expr) -> bool) -> Option<&'a Expr> {
    match expr {
        Expr::Binary(Operator::Div, _, y) if is_zero(y) => Some(expr),
        _ => expr
            .children()
            .find_map(|child| division_by(child, is_zero)),
    }
}
