//! Proposes the point for the rule `witness`: a short decimal left of the centre, at which H dips below the diagonal.

use rug::Rational;

use crate::kernel::arith::{Enclosure, simplest_between};
use crate::kernel::game::Game;
use crate::kernel::proof::Checker;

/// The points from `low` to the centre, on a logarithmic scale.
struct Way<T> {
    low: T,
    length: T,
}

impl<T: Enclosure> Way<T> {
    fn new((low, centre): (T, T)) -> Self {
        let length = centre.div(&low).ln().mid();
        Self { low, length }
    }

    fn at(&self, share: f64) -> T {
        (self.low)
            .mul(&self.length.mul(&self.low.float(share)).exp())
            .mid()
    }

    fn decimal_near(&self, share: f64) -> Option<Rational> {
        let end = |share: f64| Some(self.at(share).to_big().rational_ends()?.0);
        (self.low.log_magnitude() > -1e6)
            .then(|| Some(simplest_between(&end(0.95 * share)?, &end(1.05 * share)?)))?
    }
}

/// The deepest dip among some points between ℓ and c.
pub fn deepest_witness<T: Enclosure>(game: &Game<T>, checker: &Checker) -> Option<Rational> {
    let way = Way::new(checker.charged(game.bits(), |effort| {
        (game.least(effort).loss, game.centre(effort))
    }));
    let dip = |share: f64| game.h(&way.at(share)).div(&way.at(share)).ln().estimate();
    let mut best = (0.5, 0.0);
    for share in (1..48).map(|i| 0.5_f64.powi(i)) {
        match dip(share) {
            dip if dip < best.1 => best = (share, dip),
            _ if best.1 < 0.0 => break,
            _ => {}
        }
    }
    (best.1 < 0.0).then(|| way.decimal_near(best.0))?
}

/// The point halfway between log H(0) and log c, if those are more than `room` apart. It needs no search for ℓ.
pub fn halfway_witness<T: Enclosure>(
    game: &Game<T>,
    checker: &Checker,
    room: f64,
) -> Option<Rational> {
    let way = Way::new(checker.charged(game.bits(), |effort| (game.floor(), game.centre(effort))));
    (way.length.estimate() > room).then(|| way.decimal_near(0.5))?
}
