//! Slopes along the curve Q(ℓ, t) = 0, where it turns too steeply for the implicit function theorem.
//!
//! This is Lemma 14 of `docs/lemmas.md`.

use std::collections::BTreeMap;

use super::patch::Patch;
use super::reading::LEAST;
use super::subject::Function;
use crate::kernel::Effort;
use crate::kernel::arith::{Enclosure, Jet, Real, Shape};
use crate::kernel::expr::{Expr, Scope};
use crate::kernel::game::{GameKey, Least, Phase};
use crate::kernel::quantity::Evaluator;
use crate::kernel::roots::Taylor;

/// An expression on a patch, followed along the curve.
pub struct Along<T> {
    pub range: T,
    /// It has the sign of every difference quotient.
    pub rise: T,
    /// Holds the reciprocal of every difference quotient.
    pub inverse_slope: T,
    pub is_continuous: bool,
}

impl Function<'_> {
    /// `whole` has the variables on `patch`. `None` unless just one game is `rough`, and has draws.
    pub(super) fn along_curve<T: Enclosure>(
        &self,
        whole: &Evaluator<T>,
        rough: &BTreeMap<GameKey, Least<T>>,
        (expr, patch): (&Expr, &Patch),
        effort: Effort,
    ) -> Option<Along<T>> {
        let (&game, Least { loss: least, .. }) =
            rough.first_key_value().filter(|_| rough.len() == 1)?;
        let (Phase::Draws, transition) = self.phases.get(&game)? else {
            return None;
        };
        let (bits, t) = (
            least.bits(),
            whole.variable(&transition.family.parameter).ok()?,
        );
        let end = self.transition_at(patch, game);
        // Next to a transition, ℓ at the transition is a witness, if Q falls away from there.
        let witness = end.map(|(transition, _)| transition.point(bits + 32)[0].convert::<T>(bits));
        let x = witness.map_or_else(|| least.clone(), |x| least.lower().hull(&x));
        let jets = Taylor::new(&[x.clone(), t.base().clone()], 2).on_box();
        let q = transition.family.at(&jets[1]).deflated(&jets[0]);
        let (q_x, q_t) = (q.coefficient(1), q.coefficient(2).mul(&t.coefficient(1)));
        let falls_away = match end {
            Some((_, 0)) => q_t.is_negative(),
            Some(_) => q_t.is_positive(),
            None => q_t.is_nonzero(),
        };
        if !falls_away || !q.base().is_known() {
            return None;
        }
        let w = q_x.neg().max(&x.int(0));
        let moving = |value: T, speed: T| {
            let mut jet = Jet::constant(value).padded(Shape::scalar().extend(1, 1));
            jet.set_coefficient(1, speed);
            jet
        };
        let coordinate = moving(patch.cell.enclose(bits).pop()?, w.clone());
        let mut evaluator = self.chart().evaluator(&[coordinate], bits, effort).ok()?;
        evaluator.set(&LEAST.into(), moving(x, q_t));
        let value = evaluator
            .evaluate(&expr.through_least(game, Expr::variable(LEAST)))
            .ok()?;
        let square = q
            .shape()
            .monomials()
            .iter()
            .position(|powers| *powers == [2, 0])?;
        let rise = value.coefficient(1);
        (value.base().is_known() && rise.is_known()).then(|| Along {
            range: value.base().clone(),
            inverse_slope: w.div(&rise),
            is_continuous: q_x.is_negative() || q.coefficient(square).is_positive(),
            rise,
        })
    }
}
