//! A game whose law has free parameters. Most have one, which is called t.

use std::slice;

use rug::Rational;
use smallvec::SmallVec;

use super::Game;
use crate::kernel::Play;
use crate::kernel::arith::{Big, Enclosure, Real, Signed};
use crate::kernel::expr::{Expr, Name};
use crate::kernel::law::{Family, Law, Pgf};

/// A game, by its play and its k.
pub type GameKey = (Play, usize);

#[derive(Clone, Debug, PartialEq)]
pub struct GameFamily {
    pub law: Law,
    pub parameter: Name,
    pub k: usize,
    pub play: Play,
}

/// A family with one parameter or more.
#[derive(Clone, Copy)]
pub struct Games<'a> {
    pub law: &'a Law,
    pub parameters: &'a [Name],
    pub k: usize,
    pub play: Play,
}

/// A closed range of the parameter. An end of `None` is ∞.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Span {
    pub from: Rational,
    pub to: Option<Rational>,
}

impl Span {
    pub fn contains(&self, other: &Self) -> bool {
        other.clone().within(self) == *other
    }

    /// The part of the span that lies in `other`.
    pub fn within(self, other: &Self) -> Self {
        Self {
            from: self.from.max(other.from.clone()),
            to: self.to.into_iter().chain(other.to.clone()).min(),
        }
    }

    /// Whether every member of `t` is proved to lie in the span.
    pub fn holds<T: Enclosure>(&self, t: &T) -> bool {
        let above = |end| t.sub(&T::from_rational(end, t.bits()));
        above(&self.from).is_nonnegative()
            && self.to.as_ref().is_none_or(|to| above(to).is_nonpositive())
    }
}

impl Games<'_> {
    fn named<T>(self, t: impl Iterator<Item = T>) -> SmallVec<[(Name, T); 1]> {
        self.parameters.iter().cloned().zip(t).collect()
    }

    /// The game at `t`. Where the law's arguments have no value, neither does G.
    pub fn at<R: Real>(self, t: &[R]) -> Game<R> {
        let bits = t[0].base().bits();
        let law = self.law.pgf(&self.named(t.iter().cloned()), bits);
        let law = law.unwrap_or_else(|_| Pgf::Poisson {
            rate: t[0].rough(t[0].base().unknown()),
        });
        Game::new(law, self.k, self.play, bits)
    }

    /// Whether the law is proved to be valid for every member of `t`.
    pub fn is_valid<T: Enclosure>(self, t: &[T]) -> bool {
        let values = self.named(t.iter().map(T::to_big));
        self.law.check(&values, t[0].bits().max(64)) == Ok(true)
    }

    /// Whether the law is proved to be valid for no member of `t`.
    pub fn is_invalid(self, t: &[Big]) -> bool {
        let values = self.named(t.iter().cloned());
        (self.law.check(&values, t[0].bits())).is_err_and(|error| error.is_without_value())
    }
}

impl GameFamily {
    pub fn games(&self) -> Games<'_> {
        Games {
            law: &self.law,
            parameters: slice::from_ref(&self.parameter),
            k: self.k,
            play: self.play,
        }
    }

    pub fn at<R: Real>(&self, t: &R) -> Game<R> {
        self.games().at(slice::from_ref(t))
    }

    pub fn game(&self) -> GameKey {
        (self.play, self.k)
    }

    pub fn is_valid<T: Enclosure>(&self, t: &T) -> bool {
        self.games().is_valid(slice::from_ref(t))
    }

    pub fn is_invalid(&self, t: Big) -> bool {
        self.games().is_invalid(&[t])
    }

    /// Whether the law is Poisson, with the parameter as its mean.
    pub fn is_poisson(&self) -> bool {
        *self.law.family() == Family::Poisson(Expr::Variable(self.parameter.clone()))
    }

    /// Whether Lemma 8 gives draws at `lambda` and beyond.
    pub fn in_tail<T: Enclosure>(&self, lambda: &T) -> bool {
        self.is_poisson() && is_large_mean(self.k, lambda)
    }

    /// Whether Lemma 28 rules out draws, wherever the law is valid.
    pub fn is_geometric(&self) -> bool {
        let r = match self.law.family() {
            Family::Geometric(_) => Some(1.into()),
            Family::NegativeBinomial(r, _) => r.rational(),
            _ => None,
        };
        r.is_some_and(|r| match self.play {
            Play::Normal => r <= 1,
            Play::Misere => r == 1 && self.k == 1,
        })
    }
}

/// The hypothesis of Lemma 8: λ ≥ k + 1 and λ e^{-λ} (1 + e (λ + ... + λ^k)) < 1.
/// Then both games have draws for a Poisson mean of λ or more, with ℓ < e^{1-λ}.
pub fn is_large_mean<T: Enclosure>(k: usize, lambda: &T) -> bool {
    let one = lambda.int(1);
    let powers = lambda
        .mul(&lambda.powi(k as u64).sub(&one))
        .div(&lambda.sub(&one));
    let bound = lambda
        .mul(&lambda.neg().exp())
        .mul(&one.exp().mul(&powers).add(&one));
    let large = lambda.sub(&lambda.float(k as f64 + 1.0)).is_nonnegative();
    large && bound.is_below(&one)
}
