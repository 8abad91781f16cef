//! The germs of the centre and of ℓ: Lemma 24.

use std::cell::RefCell;
use std::cmp::Ordering::{self, Greater, Less};
use std::collections::BTreeMap;

use super::branch::RootBranch;
use super::pivot::pivot_rate;
use super::root::{GermRoot, iterated};
use super::stretch::Stretch;
use crate::kernel::arith::{Enclosure, Real, Signed};
use crate::kernel::game::{Equation, Game, GameKey, Kind, Phase, Renewal, is_large_mean};
use crate::kernel::germ::{Constant, Germ, Limit};
use crate::kernel::law::{Pgf, Probability, Sample};
use crate::kernel::quantity::Scene;

/// The multiples of H(0) that are tried as witnesses.
const WITNESSES: [i32; 2] = [2, 32];
/// Lemma 8 holds from this mean on for every k, and its test does not overflow there.
const LARGE_MEAN: i32 = 1_000_000;

/// A valid law on a stretch.
pub struct GermRoots<'a> {
    law: Pgf<Germ>,
    z: Germ,
    branch: Option<RootBranch<'a>>,
    centres: RefCell<BTreeMap<GameKey, GermRoot>>,
    leasts: RefCell<BTreeMap<GameKey, GermLeast>>,
}

#[derive(Clone)]
pub struct GermLeast {
    pub root: GermRoot,
    pub phase: Phase,
}

impl<'a> GermRoots<'a> {
    /// `point` is the one that is approached, if that is finite.
    pub fn new(
        scene: &'a Scene,
        stretch: &Stretch,
        law: Pgf<Germ>,
        (z, point): (Germ, Option<Constant>),
    ) -> Self {
        let (centres, leasts) = Default::default();
        Self {
            branch: RootBranch::new(scene, stretch, &z, point),
            law,
            z,
            centres,
            leasts,
        }
    }

    pub fn game(&self, (play, k): GameKey) -> Game<Germ> {
        Game::new(self.law.clone(), k, play, self.z.bits())
    }

    pub fn poisson_mean(&self) -> Option<&Germ> {
        match &self.law {
            Pgf::Poisson { rate } => Some(rate),
            _ => None,
        }
    }

    pub fn has_large_mean(&self) -> bool {
        let limit = self.poisson_mean().and_then(Germ::limit);
        matches!(limit, Some(Limit::Infinite(Greater)))
    }

    /// The kind of the game's transition, if that is the point that is approached.
    pub fn transition(&self, game: GameKey) -> Option<Kind> {
        Some(self.branch.as_ref()?.transition(game)?.kind)
    }

    pub fn centre(&self, key: GameKey) -> GermRoot {
        let find = || {
            let game = self.game(key);
            let by_formula = || iterated(anywhere(&game), |x| game.excess(&game.chain(x).last));
            let germ = self.poisson_centre(&game).unwrap_or_else(by_formula);
            let germ = self.or_smooth(germ, |branch| branch.centre(key));
            GermRoot::of(Equation::Centre, germ)
        };
        self.centres
            .borrow_mut()
            .entry(key)
            .or_insert_with(find)
            .clone()
    }

    /// The pivot rate at the centre, in the `unit` of the game's `renewal`.
    pub fn pivot(&self, key: GameKey, renewal: &Renewal<Germ>, unit: &Germ) -> Germ {
        self.or_smooth(pivot_rate(renewal), |branch| {
            Some(branch.pivot(key)?.div(unit))
        })
    }

    /// A `germ` without terms gives way to a Taylor polynomial, if there is one (Lemma 25).
    fn or_smooth(&self, germ: Germ, smooth: impl FnOnce(&RootBranch) -> Option<Germ>) -> Germ {
        let branch = self.branch.as_ref().filter(|_| germ.terms().is_empty());
        branch.and_then(smooth).unwrap_or(germ)
    }

    /// For a mean that tends to ∞, where F is too steep to be iterated.
    fn poisson_centre(&self, game: &Game<Germ>) -> Option<Germ> {
        let mean = self.poisson_mean().filter(|_| self.has_large_mean())?;
        let size = mean
            .ln()
            .mul(&mean.float(game.k as f64))
            .div(&mean.powi(game.k as u64));
        let end = |factor: f64, side: Ordering| {
            Some(size.mul(&size.float(factor))).filter(|x| game.side(x) == Some(side))
        };
        let map = |x: &Germ| {
            let ratio = (1..game.k).fold(x.int(1), |r, _| {
                let q = x.mul(&r);
                let secant = game
                    .law
                    .secant(&Sample::one(x), &Probability::one(x).minus(&q), &q);
                r.mul(&secant).add(&x.int(1))
            });
            x.add(&game.shift).ln().div(&mean.mul(&ratio)).neg()
        };
        Some(iterated(end(0.5, Less)?.spanning(&end(2.0, Greater)?), map))
    }

    /// Whether Lemma 8 gives draws.
    fn is_in_tail(&self, k: usize) -> bool {
        self.poisson_mean().is_some_and(|mean| {
            let bounds = mean.bounds();
            let least = bounds.neg().max(&bounds.number(-LARGE_MEAN)).upper().neg();
            is_large_mean(k, &least.lower())
        })
    }

    pub fn phase(&self, key: GameKey) -> Phase {
        match self.is_in_tail(key.1) {
            true => Phase::Draws,
            false => self.least(key).phase,
        }
    }

    pub fn least(&self, key: GameKey) -> GermLeast {
        let find = || self.find_least(key);
        self.leasts
            .borrow_mut()
            .entry(key)
            .or_insert_with(find)
            .clone()
    }

    fn find_least(&self, key: GameKey) -> GermLeast {
        let (game, branch) = (self.game(key), self.branch.as_ref());
        let least = |phase, root| GermLeast { root, phase };
        let fixed = |start| GermRoot::of(Equation::Fixed, iterated(start, |x| game.h(x)));
        if self.is_in_tail(key.1) {
            let chi = game.law.at(&Probability::new(self.z.int(0))).p;
            let start = chi.mul(&chi.int(0).spanning(&chi.int(1).exp()));
            // The first attempt spares the triangle, which is dear for a large k.
            return match self.z.most_terms() > 2 {
                true => least(Phase::Draws, fixed(start)),
                false => least(Phase::Draws, GermRoot::of(Equation::Fixed, start)),
            };
        }
        let smooth = || match branch?.least(key, || self.centre(key).germ)? {
            None => Some(least(Phase::NoDraws, self.centre(key))),
            Some(root) => Some(least(Phase::Draws, root)),
        };
        if game.is_subcritical() || game.contracts() {
            return least(Phase::NoDraws, self.centre(key));
        }
        let floor = game.floor();
        let by_witness = || {
            let mut multiples = WITNESSES.into_iter().map(|y| floor.mul(&floor.int(y)));
            let witness = multiples.find(|x| game.is_witness(x))?;
            Some(least(Phase::Draws, fixed(floor.spanning(&witness))))
        };
        (smooth().or_else(by_witness))
            .unwrap_or_else(|| least(Phase::Unknown, fixed(anywhere(&game))))
    }
}

/// [H(0), 1], which holds every fixed point.
fn anywhere(game: &Game<Germ>) -> Germ {
    game.floor().spanning(&game.shift.int(1))
}
