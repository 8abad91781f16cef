//! Proposes the point for the rule `witness`.

use rug::Rational;

use crate::kernel::arith::{Enclosure, simplest_between};
use crate::kernel::game::Game;
use crate::kernel::proof::Checker;

/// A short decimal left of the centre at which H dips well below the diagonal. With `room`, it
/// is the point halfway between log H(0) and log c, if those are that far apart.
pub fn witness<T: Enclosure>(game: &Game<T>, checker: &Checker, room: f64) -> Option<Rational> {
    let (low, centre) = checker.charged(game.bits(), |effort| {
        (
            if room > 0.0 {
                game.floor()
            } else {
                game.least(effort).loss
            },
            game.centre(effort),
        )
    });
    let length = centre.div(&low).ln().mid();
    let at = |share: f64| low.mul(&length.mul(&low.float(share)).exp()).mid();
    let dip = |share: f64| game.h(&at(share)).div(&at(share)).ln().estimate();
    let mut best = (
        0.5,
        if room > 0.0 {
            room - length.estimate()
        } else {
            0.0
        },
    );
    for share in (1..48).map(|i| 0.5_f64.powi(i)).filter(|_| room == 0.0) {
        match dip(share) {
            dip if dip < best.1 => best = (share, dip),
            _ if best.1 < 0.0 => break,
            _ => {}
        }
    }
    let end = |share: f64| at(share).to_big().rational_ends().map(|ends| ends.0);
    let usable = best.1 < 0.0 && low.log_magnitude() > -1e6;
    usable.then(|| Some(simplest_between(&end(0.95 * best.0)?, &end(1.05 * best.0)?)))?
}
