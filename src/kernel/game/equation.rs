//! The equations in x that the solvers are given, and their roots to full precision.

use super::Game;
use super::triangle::Chain;
use crate::kernel::Effort;
use crate::kernel::arith::{Double, Dual, Enclosure, Jet, Real};
use crate::kernel::roots::{Doubling, Function, Root};

#[derive(Clone, Copy, Debug)]
pub enum Equation {
    /// ε(x) = 0
    Centre,
    /// H(x) = x
    Fixed,
    /// Q(x) = 0
    Deflated,
}

impl Equation {
    pub fn residual<R: Real>(self, game: &Game<R>, x: &R) -> R {
        self.residual_on(game, &game.chain(x))
    }

    /// The same, given the chain at x.
    pub(super) fn residual_on<R: Real>(self, game: &Game<R>, chain: &Chain<R>) -> R {
        match self {
            Self::Centre => game.epsilon(chain),
            Self::Fixed => game.excess(&game.apex_without_gaps(chain)).sub(&chain.x),
            Self::Deflated => game.deflated_on(chain),
        }
    }
}

impl<T: Enclosure> Function<T> for (Equation, &Game<T>) {
    fn value(&self, x: &T) -> T {
        self.0.residual(self.1, x)
    }

    fn dual(&self, x: &T) -> Dual<T> {
        self.0.residual(&self.1.dual(), &Dual::variable(x))
    }

    fn jet(&self, x: &Jet<T>) -> Jet<T> {
        self.0.residual(&self.1.jet(), x)
    }
}

impl<T: Enclosure> Game<T> {
    /// Takes a root that was found at a lower precision to the game's own.
    pub fn sharpen<S: Enclosure>(&self, equation: Equation, root: &Root<S>, effort: Effort) -> T {
        let target = self.bits();
        if root.range.bits() >= target {
            return root.range.convert(target);
        }
        let root = if T::MULTIPRECISION && !S::MULTIPRECISION && effort.hardware {
            // The first doubling is cheapest in double-doubles.
            let game = self.convert::<Double>(target);
            let mut better = game.double_up(equation, root.convert(target), effort.goal);
            better.slope = better
                .slope
                .meet(&(equation, &game).dual(&better.range).slope);
            let (root, better): (Root<T>, Root<T>) = (root.convert(target), better.convert(target));
            Root {
                range: root.range.meet(&better.range),
                slope: root.slope.meet(&better.slope),
            }
        } else {
            root.convert(target)
        };
        self.double_up(equation, root, effort.goal).range
    }

    /// Interval Newton with doubling precision, up to the game's own or to `goal` correct bits.
    fn double_up(&self, equation: Equation, mut root: Root<T>, goal: f64) -> Root<T> {
        let mut doubling = Doubling::new(self.bits());
        while let Some(bits) = doubling.next(root.range.accuracy() + root.slope.accuracy()) {
            let before = root.range.accuracy();
            // A short midpoint is of use only where the slope is known.
            let middle = root.range.convert::<T>(bits).mid();
            if middle.is_inside(&root.range) {
                let residual = equation.residual(&self.convert::<T>(bits), &middle);
                root.range = root.range.meet(&middle.sub(&residual.div(&root.slope)));
            }
            let accuracy = root.range.accuracy();
            if accuracy > goal {
                break;
            }
            if doubling.record(bits, accuracy - before) {
                let bits = doubling.for_slope(accuracy);
                let (game, range) = (self.convert::<T>(bits), root.range.convert(bits));
                let slope = (equation, &game).dual(&range).slope;
                // A smaller ball need not lie within the one on which the old slope holds.
                root.slope = match T::MULTIPRECISION {
                    true => root.slope.convert::<T>(bits).meet(&slope),
                    false => slope,
                };
            }
        }
        root
    }
}
