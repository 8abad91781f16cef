//! The simplest form that a function's expression takes on a box: Lemma 17.

use rug::Rational;

use super::patch::Patch;
use super::subject::Function;
use crate::kernel::Result;
use crate::kernel::arith::{Enclosure, Jet, Real};
use crate::kernel::expr::{Expr, Name, Operator, Scope, resolved};
use crate::kernel::game::{GameKey, Kind, Phase, ProvedTransition};
use crate::kernel::proof::claim::Signs;
use crate::kernel::quantity::Evaluator;

/// The variable that stands for ℓ. No user can type it.
pub const LEAST: &str = "#least";
/// The definitions are dear, so they are tried only at points with denominators of so many bits.
const SHORT_BITS: u32 = 12;

/// How far to go.
#[derive(Clone, Copy)]
pub enum Rewriting {
    Algebra,
    Definitions,
}

/// What the phases of the games allow to be put for their outcomes.
#[derive(Default)]
pub struct Outcomes<'a> {
    no_draws: Vec<GameKey>,
    /// The jump that the box is, seen from the side with draws.
    jump: Option<&'a ProvedTransition>,
}

impl Outcomes<'_> {
    pub fn put_in(&self, expr: &Expr) -> Expr {
        let expr =
            (self.no_draws.iter()).fold(expr.clone(), |expr, &game| expr.without_draws(game));
        match self.jump {
            Some(transition) => expr.through_least(transition.family.game(), Expr::variable(LEAST)),
            None => expr,
        }
    }
}

impl Function<'_> {
    /// `evaluator` has the variables on `patch`. At a jump it gets ℓ too (Lemma 20).
    pub(super) fn outcomes<T: Enclosure>(
        &self,
        evaluator: &mut Evaluator<T>,
        patch: &Patch,
    ) -> Result<Outcomes<'_>> {
        let mut outcomes = Outcomes::default();
        for &game in self.statement.games.keys() {
            let phase = match self.phases.get(&game) {
                Some((phase, _)) => *phase,
                None => evaluator.phase(game)?,
            };
            match (
                phase,
                self.transition_at(patch, game).filter(|_| patch.is_point()),
            ) {
                (Phase::Draws, Some((transition, _))) if transition.kind == Kind::Jump => {
                    let bits = evaluator.bits();
                    let least = transition.point(bits + 32)[0].convert(bits);
                    evaluator.set(&LEAST.into(), Jet::constant(least));
                    outcomes.jump = Some(transition);
                }
                (Phase::NoDraws, _) | (Phase::Draws, Some(_)) => outcomes.no_draws.push(game),
                _ => {}
            }
        }
        Ok(outcomes)
    }

    /// The number that `expr` equals at the points of `patch` that count, if rewriting shows one.
    pub(in crate::kernel) fn constant_of(
        &self,
        expr: &Expr,
        patch: &Patch,
        depth: Rewriting,
    ) -> Option<Rational> {
        let variables = self.pinned(patch);
        let find = || match depth {
            Rewriting::Algebra => expr.constant_by_algebra(&resolved(&variables)),
            Rewriting::Definitions => self.scene().constant(expr, &resolved(&variables)),
        };
        match variables == self.scene().variables {
            true => self.written(expr).constants[depth as usize]
                .get_or_init(find)
                .clone(),
            false => find(),
        }
    }

    /// Whether the definitions may well show `expr` to be constant, where its `middle` has these signs.
    pub(super) fn is_worth_definitions(&self, expr: &Expr, patch: &Patch, middle: Signs) -> bool {
        let pinned = || (0..self.ends.len()).filter(|axis| !patch.free().contains(axis));
        let is_end = |axis: usize| (0..2).any(|end| self.touches(patch, axis, end));
        let is_short = |axis: usize| {
            patch.side(axis)[0].denom().significant_bits() <= SHORT_BITS || is_end(axis)
        };
        !middle.is_within(Signs::NONZERO) && pinned().all(is_short)
            || expr.has_arguments() && pinned().count() > 0 && pinned().all(is_end)
    }

    /// `expr` and its `jet`. If that is unknown on a face, numbers first take the place of the
    /// exponents, and of the arguments that vanish there. That tells the edge of a domain from what lies beyond it.
    pub(super) fn read<T: Enclosure>(
        &self,
        expr: Expr,
        (evaluator, face): (&Evaluator<T>, Option<&Patch>),
        jet: impl Fn(&Expr) -> Result<Jet<T>>,
    ) -> Result<(Expr, Jet<T>)> {
        let plain = jet(&expr)?;
        let Some(face) = face.filter(|_| !plain.base().is_known()) else {
            return Ok((expr, plain));
        };
        let settled = self.settled(&expr, evaluator, &resolved(&self.pinned(face)));
        jet(&settled).map(|jet| (settled, jet))
    }

    fn settled<T: Enclosure>(
        &self,
        expr: &Expr,
        on: &Evaluator<T>,
        values: &[(Name, Expr)],
    ) -> Expr {
        let value = |expr: &Expr| on.evaluate(expr).ok().filter(|jet| jet.base().is_known());
        let mut argument = |expr: &Expr| {
            let expr = if value(expr).is_some() {
                expr.copied()
            } else {
                self.settled(expr, on, values)
            };
            let may_vanish = value(&expr).is_some_and(|jet| !jet.base().is_nonzero());
            let constant = may_vanish.then(|| self.scene().constant(&expr, values));
            constant.flatten().map_or(expr, Expr::from)
        };
        match expr {
            Expr::Diff(..) => expr.copied(),
            Expr::Binary(Operator::Pow, x, y) => {
                let exponent = value(y).and_then(|_| y.constant_by_algebra(values));
                argument(x).pow(exponent.map_or_else(|| argument(y), Expr::from))
            }
            _ => expr.map_children(&mut argument),
        }
    }

    /// Whether the functions of the game in `expr` are proved to be applied inside their domains.
    pub(super) fn is_in_domain<T: Enclosure>(
        &self,
        expr: &Expr,
        evaluator: &Evaluator<T>,
        patch: &Patch,
    ) -> bool {
        let (declared, is_pinned) = (
            &self.scene().variables,
            patch.free().len() < self.ends.len(),
        );
        let has_ranges = || evaluator.is_in_domain(&0.into(), declared);
        evaluator.is_in_domain(expr, declared)
            || is_pinned && has_ranges() && evaluator.is_in_domain(expr, &self.pinned(patch))
    }
}
