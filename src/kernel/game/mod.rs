//! The k-jump game on a Galton-Watson tree: its functions, fixed points and transitions.
//!
//! The letters are those of `docs/mathematics.md`. H stands for H_k or J_k, F for F_k, and the two
//! games differ only by the shift s, which is 0 in normal play and χ(0) in misère play.

mod band;
mod centre;
mod convex;
mod deflation;
mod duration;
mod equation;
mod family;
mod least;
mod march;
mod pivot;
mod secant;
#[cfg(test)]
mod tests;
mod track;
mod transition;
mod triangle;

pub use duration::Stage;
pub use equation::Equation;
pub use family::{GameFamily, GameKey, Games, Span, is_large_mean};
pub use least::{Least, Phase};
pub use pivot::{FixedLaw, Renewal, is_interpretable, renewal_links};
pub use track::Track;
pub use transition::{Digits, Kind, LocalTransition, ProvedTransition, Side, Threshold};
pub use triangle::Triangle;

use crate::kernel::Play;
use crate::kernel::arith::{Dual, Enclosure, Jet, Real, Signed};
use crate::kernel::law::{Pgf, Probability, Sample};

/// A game whose law has parameters of type `T`.
///
/// With parameters that are wide intervals, every result holds for each valid law among them.
#[derive(Clone, Debug)]
pub struct Game<T> {
    pub law: Pgf<T>,
    pub k: usize,
    pub play: Play,
    /// s. Its precision is the game's working precision.
    pub shift: T,
}

impl<T: Real> Game<T> {
    pub fn new(law: Pgf<T>, k: usize, play: Play, bits: u32) -> Self {
        let zero = T::constant(T::Base::from_rational(rug::Rational::ZERO, bits));
        let shift = match play {
            Play::Normal => zero,
            Play::Misere => law.at(&Probability::new(zero)).p,
        };
        Self {
            law,
            k,
            play,
            shift,
        }
    }

    pub fn bits(&self) -> u32 {
        self.shift.base().bits()
    }

    fn map<U>(&self, f: &dyn Fn(&T) -> U) -> Game<U> {
        Game {
            law: self.law.map(f),
            k: self.k,
            play: self.play,
            shift: f(&self.shift),
        }
    }

    /// The game without the derivatives of its parameters.
    pub fn base(&self) -> Game<T::Base> {
        self.map(&|x| x.base().clone())
    }

    /// The game, ready for a derivative in x.
    pub fn dual(&self) -> Game<Dual<T>> {
        self.map(&Dual::fixed)
    }

    /// G(a) - s, for a sample at a.
    #[inline]
    pub fn excess(&self, a: &Sample<T>) -> T {
        match self.play {
            Play::Normal => a.value.p.clone(),
            Play::Misere => {
                let zero = Probability::new(self.shift.int(0));
                self.law.increment(a, &zero, &a.argument.p)
            }
        }
    }

    /// log(G(a) - s). Taking no logarithm of an exponential keeps enclosures tight.
    pub fn log_excess(&self, a: &Sample<T>) -> T {
        let exponent = (self.play == Play::Normal).then(|| self.law.exponent(&a.argument.q));
        exponent.flatten().unwrap_or_else(|| self.excess(a).ln())
    }

    /// The sample at s, whose excess is H(0).
    pub fn origin(&self) -> Sample<T> {
        self.law.sample(Probability::new(self.shift.clone()))
    }

    /// H(0) = G(s) - s, which lies below every fixed point (Lemmas 1 and 4).
    pub fn floor(&self) -> T {
        self.excess(&self.origin())
    }

    /// G'(1).
    pub fn mean(&self) -> T {
        self.law.slope(&Sample::one(&self.shift))
    }
}

impl<T: Enclosure> Game<T> {
    /// On the hardware tiers, computing s again is both cheaper and tighter than converting it.
    pub fn convert<U: Enclosure>(&self, bits: u32) -> Game<U> {
        match T::MULTIPRECISION {
            true => self.map(&|x| x.convert(bits)),
            false => Game::new(self.law.map(&|x| x.convert(bits)), self.k, self.play, bits),
        }
    }
}

impl<T: Signed> Game<T> {
    /// The game, ready for derivatives of any order in x.
    pub fn jet(&self) -> Game<Jet<T>> {
        self.map(&|x| Jet::constant(x.clone()))
    }
}
