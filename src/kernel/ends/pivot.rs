//! The germ of the pivot rate at the centre: Lemma 30.

use super::root::iterated;
use crate::kernel::arith::{Real, Signed};
use crate::kernel::game::Renewal;
use crate::kernel::germ::Germ;

/// The first bounds, with the terms that Newton's method adds to them.
pub fn pivot_rate(renewal: &Renewal<Germ>) -> Germ {
    iterated(renewal.first_bounds(renewal.product()), |rate| {
        let r = rate.middle();
        match renewal.slack(&r) {
            slack if slack.is_smooth => r.sub(&slack.value.div(&renewal.slope(&r.spanning(rate)))),
            _ => r.unknown(),
        }
    })
}
