//! Slopes along the curve Q(ℓ, t) = 0, where it turns too steeply for the implicit function theorem.
//!
//! This is Lemma 14 of `docs/lemmas.md`.

use super::kinks::Kink;
use super::landscape::Landscape;
use super::patch::Patch;
use super::rewrite::{LEAST, through_least};
use crate::arith::{Enclosure, Jet, Real, Shape};
use crate::expr::Expr;
use crate::quantity::Context;
use crate::solve::Taylor;

/// An expression on a patch, followed along the curve.
pub struct Along<T> {
    pub range: T,
    /// It has the sign of every difference quotient.
    pub rise: T,
    /// Holds the reciprocal of every difference quotient.
    pub inverse_slope: T,
    pub is_continuous: bool,
}

impl Landscape<'_> {
    /// `t` is the jet of the parameter on `patch`, where the game of `kink` has draws, and ℓ is in `least`.
    pub fn along_curve<T: Enclosure>(
        &self,
        context: &Context<T>,
        (expr, patch): (&Expr, &Patch),
        kink: &Kink,
        (t, least): (&Jet<T>, &T),
    ) -> Option<Along<T>> {
        let (bits, game) = (least.bits(), kink.game());
        let end = self.kink_at(patch, game);
        // Next to a transition, ℓ at the transition is a witness, if Q falls away from there.
        let witness = end.map(|(kink, _)| kink.point(bits)[0].convert::<T>(bits));
        let x = witness.map_or_else(|| least.clone(), |x| least.lower().hull(&x));
        let jets = Taylor::new(&[x.clone(), t.base().clone()], 2).on_box();
        let q = kink.family.at(&jets[1]).deflated(&jets[0]);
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
        let mut evaluator = self.evaluator(context, &[coordinate]).ok()?;
        evaluator.set(&LEAST.into(), moving(x, q_t));
        let value = evaluator.evaluate(&through_least(expr, game)).ok()?;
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
