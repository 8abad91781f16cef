//! One evaluation of a landscape, in the simplest form that its expression takes there.

use rug::Rational;

use super::GameKey;
use super::curve::Along;
use super::kinks::Kink;
use super::landscape::Landscape;
use super::patch::Patch;
use super::rewrite::{LEAST, on_branches, through_least};
use crate::arith::{Enclosure, Jet, Real};
use crate::expr::{Expr, Operator};
use crate::game::{Kind, Phase};
use crate::quantity::{Context, Evaluator};
use crate::{Error, Result};

pub struct Reading<T> {
    pub jet: Jet<T>,
    pub constant: Option<Rational>,
    pub along: Option<Along<T>>,
    /// Whether a corner of `abs`, `min` or `max` may lie on the box.
    pub touches_corner: bool,
    /// The games whose least fixed point may not be smooth.
    pub rough: Vec<GameKey>,
    pub is_valid: bool,
    pub is_nearly_valid: bool,
    pub is_guarded: bool,
}

/// What the phases of the games allow to be put for their outcomes.
#[derive(Default)]
struct Outcomes<'a> {
    quiet: Vec<GameKey>,
    /// The jump that the box is, seen from the side with draws.
    jump: Option<&'a Kink>,
}

impl Outcomes<'_> {
    fn put_in(&self, expr: &Expr) -> Expr {
        let expr = (self.quiet.iter()).fold(expr.clone(), |expr, &game| expr.without_draws(game));
        match self.jump {
            Some(kink) => through_least(&expr, kink.game()),
            None => expr,
        }
    }
}

impl Landscape<'_> {
    /// `patch` is the box itself, or `None` for a point inside it.
    pub fn read<T: Enclosure>(
        &self,
        context: &Context<T>,
        coordinates: &[Jet<T>],
        patch: Option<&Patch>,
    ) -> Result<Reading<T>> {
        let mut evaluator = self.evaluator(context, coordinates)?;
        let point = patch.filter(|patch| patch.free().is_empty());
        if self.needs_law {
            evaluator.use_law()?;
        }
        let outcomes = self.outcomes(&evaluator, point)?;
        if let Some(kink) = outcomes.jump {
            let bits = coordinates[0].base().bits();
            evaluator.set(
                &LEAST.into(),
                Jet::constant(kink.point(bits)[0].convert(bits)),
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
        let is_guarded = has_values
            && patch.is_some_and(|patch| self.is_in_domain(&outcomes, &evaluator, patch));
        let mut touches_corner = false;
        let expr = on_branches(
            &outcomes.put_in(&self.expr),
            &evaluator,
            &mut touches_corner,
        );
        let (jet, constant) = match outcomes.jump {
            Some(_) => (evaluator.evaluate(&expr)?, None),
            None => self.measure(&expr, &evaluator, patch)?,
        };
        let mut leasts = context.leasts();
        leasts.retain(|_, least| !least.simple && least.phase != Phase::NoDraws);
        let (rough, is_valid) = (
            Vec::from_iter(leasts.keys().copied()),
            evaluator.law_is_valid_if_used(),
        );
        let mut along = None;
        if let ([game], Some(patch), None, true) = (&rough[..], patch, point, is_valid)
            && let Some((Phase::Draws, kink)) = self.phases.get(game)
        {
            let t = self.ranged(&evaluator)?.remove(0);
            along = self.along_curve(context, (&expr, patch), kink, (&t, &leasts[game].loss));
        }
        Ok(Reading {
            jet,
            constant,
            along,
            touches_corner,
            rough,
            is_nearly_valid: is_valid || (patch.is_some() && evaluator.law_is_nearly_valid()),
            is_valid,
            is_guarded,
        })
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
                None => evaluator.phase(game.1, game.0)?,
            };
            match (phase, point.and_then(|point| self.kink_at(point, game))) {
                (Phase::Draws, Some((kink, _))) if kink.kind == Kind::Jump => {
                    outcomes.jump = Some(kink)
                }
                (Phase::NoDraws, _) | (Phase::Draws, Some(_)) => outcomes.quiet.push(game),
                _ => {}
            }
        }
        Ok(outcomes)
    }

    /// The jet of `expr`, and its value if that is one rational number throughout.
    fn measure<T: Enclosure>(
        &self,
        expr: &Expr,
        evaluator: &Evaluator<T>,
        patch: Option<&Patch>,
    ) -> Result<(Jet<T>, Option<Rational>)> {
        let mut written = self.written(expr)?;
        let ways = written.statement.atoms[0].measure(evaluator);
        let jet = match ways.into_iter().reduce(|a, b| a.meet(&b)) {
            Some(jet) => jet,
            None => evaluator.evaluate(expr)?,
        };
        if let Some(patch) = patch.filter(|patch| patch.free().len() < self.ends.len()) {
            written = self.pinned(expr, patch)?;
        }
        let by_algebra = || written.constant.clone().filter(|_| jet.base().is_known());
        let Some(constant) = written.statement.scene.exact(expr).or_else(by_algebra) else {
            return Ok((jet, None));
        };
        let value = T::from_rational(&constant, jet.base().bits());
        let is_point = patch.is_some_and(|patch| patch.free().is_empty());
        Ok((
            if is_point {
                jet.with_base(value)
            } else {
                Jet::constant(value)
            },
            Some(constant),
        ))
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
        evaluator.is_in_domain(&expr, &self.problem.variables)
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
