//! Where a pivot rate ρ lies: against 1, and against any other number r.

use crate::kernel::arith::{Enclosure, Signed};
use crate::kernel::cancel;

/// Whether a law with this pivot `rate` is interpretable, if the rate can be told from 1 (Lemma 29).
pub fn is_interpretable<T: Signed>(rate: &T) -> Option<bool> {
    let margin = rate.complement();
    margin.is_nonzero().then(|| margin.is_positive())
}

/// A number with the sign of r - ρ, unless it is 0.
pub struct Slack<T> {
    pub value: T,
    /// Whether it is the value of one smooth function of r, which is 0 at ρ.
    pub is_smooth: bool,
}

/// Narrows a `range` that holds ρ to `goal` correct bits, by halving and by interval Newton.
/// `slope` encloses the derivative of the smooth slack on an interval, or is unknown.
pub fn narrowed<T: Enclosure>(
    mut range: T,
    goal: f64,
    slack: &dyn Fn(&T) -> Slack<T>,
    slope: &dyn Fn(&T) -> T,
) -> T {
    while range.accuracy() < goal && !cancel::requested() {
        // The range may span many decades.
        let r = range.lower().mul(&range.upper()).sqrt().mid();
        if !r.is_inside(&range) {
            break;
        }
        let (Slack { value, is_smooth }, width) = (slack(&r), range.log_width());
        if value.is_positive() {
            range = range.lower().hull(&r);
        } else if value.is_negative() {
            range = r.hull(&range.upper());
        }
        if is_smooth {
            range = range.meet(&r.sub(&value.div(&slope(&range))));
        }
        if !value.is_nonzero() && range.log_width() > width - 1.0 {
            break;
        }
    }
    range
}
