//! The germ of a root: how it gains terms, and its derivatives.

use crate::kernel::arith::{Jet, Real, Shape, Signed};
use crate::kernel::game::{Equation, Game};
use crate::kernel::germ::Germ;
use crate::kernel::roots::{Root, implicit};

/// The germ of a root, and the equation that gives its derivatives.
#[derive(Clone)]
pub struct GermRoot {
    pub germ: Germ,
    pub equation: Equation,
    /// Whether that equation's slope tends to 0.
    pub is_fold: bool,
}

impl GermRoot {
    pub fn of(equation: Equation, germ: Germ) -> Self {
        let is_fold = false;
        Self {
            germ,
            equation,
            is_fold,
        }
    }

    /// By the implicit function theorem, for a `game` whose parameters are jets within `shape`.
    pub fn jet(&self, game: &Game<Jet<Germ>>, shape: &'static Shape) -> Jet<Germ> {
        let x = Jet::constant(self.germ.clone());
        if shape.len() == 1 {
            return x;
        }
        let residual = |game: &Game<Jet<Germ>>, x: &Jet<Germ>| match self.equation {
            // Without the last exponential, which would lose terms.
            Equation::Centre if game.law.is_exponential() => {
                let exponent = game.law.exponent(&game.chain(x).last.argument.q);
                exponent
                    .unwrap_or_else(|| x.clone())
                    .sub(&x.add(&game.shift).ln())
            }
            Equation::Fixed => game.h(x).sub(x),
            equation => equation.residual(game, x),
        };
        let mut slope = residual(&game.base().jet(), &variable(&self.germ, 1)).coefficient(1);
        if self.is_fold {
            slope = slope.with_limit(0.into());
        }
        let range = self.germ.clone();
        implicit(&Root { range, slope }, shape, |x| residual(game, x))
    }
}

/// A series of this `order` in one variable.
pub fn variable<T: Signed>(at: &T, order: usize) -> Jet<T> {
    Jet::constant(at.clone()).perturbed(Shape::scalar().extend(1, order), 0)
}

/// Applies a `map` of which the function is a fixed point, as long as that gains terms (Lemma 24).
pub fn iterated(mut x: Germ, map: impl Fn(&Germ) -> Germ) -> Germ {
    for _ in 0..2 * x.most_terms() {
        let next = map(&x);
        let gains = next.is_sharper(&x);
        x = x.meet(&next);
        if !gains || x.terms().len() == x.most_terms() {
            break;
        }
    }
    x
}
