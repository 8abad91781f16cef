//! The first zero of a function on an interval, with a proof that there is one: Lemma 32.

use super::isolate::{Zero, isolate};
use super::newton::{Function, Root};
use super::taylor::Taylor;
use crate::kernel::Budget;
use crate::kernel::arith::{Enclosure, Jet};

/// The highest order of contact.
const CONTACT: usize = 6;
/// So many places at which there may be a zero are looked at for a witness.
const PLACES: usize = 4;

/// A function that need not have a value everywhere, and what is known of it besides enclosures.
pub trait Problem<T: Enclosure>: Function<T> {
    /// Whether it has a value on all of `x`, and is continuous there.
    fn is_defined(&self, x: &T) -> bool;
    /// Whether it is at least 0, and whether it is at most 0, at a `point` at which it has a value.
    fn weak_signs(&self, point: &T) -> [bool; 2];
    /// Encloses a point in about `x` at which it is exactly 0 or has no value, if algebra finds one.
    fn exact_zero(&self, x: &T) -> Option<T>;
    /// A part of `x` that holds all the zeros in it.
    fn narrowed(&self, x: &T) -> T;
    /// So many of its Taylor coefficients at the upper end are exactly 0, from the value on.
    fn multiplicity(&self, most: usize) -> usize;
    /// Whether all that was excluded so far had enclosures.
    fn is_regular(&self) -> bool;
}

#[derive(Clone, Debug)]
pub enum First<T> {
    /// A simple zero that stays the first one when the parameters move a little.
    Simple(Root<T>),
    /// An end of the interval. If it `is_stable`, it stays the first zero for as long as it is one.
    End { at: T, is_stable: bool },
    /// It is unknown unless there is proved to be a first zero.
    Within(T),
}

impl<T: Enclosure> First<T> {
    pub fn range(&self) -> &T {
        match self {
            Self::Simple(Root { range, .. })
            | Self::End { at: range, .. }
            | Self::Within(range) => range,
        }
    }

    pub fn is_continuous(&self) -> bool {
        !matches!(self, Self::Within(_))
    }

    pub fn convert<U: Enclosure>(&self, bits: u32) -> First<U> {
        let at = self.range().convert(bits);
        match *self {
            Self::Simple(ref root) => First::Simple(root.convert(bits)),
            Self::End { is_stable, .. } => First::End { at, is_stable },
            Self::Within(_) => First::Within(at),
        }
    }
}

/// The first zero of `f` on `domain`, whose ends are exact. `None` proves that there is none.
pub fn first_zero<T: Enclosure>(
    f: &dyn Problem<T>,
    domain: &T,
    budget: &Budget,
) -> Option<First<T>> {
    let (start, end) = (domain.lower(), domain.upper());
    let is_zero = |point: &T| f.weak_signs(point) == [true; 2] && f.is_defined(point);
    if is_zero(&start) {
        let (at, is_stable) = (start, true);
        return Some(First::End { at, is_stable });
    }
    // The formula of `f` may have zeros where `f` itself has no value.
    let mut zeros = isolate(f, domain.clone(), budget).filter(|zero| !f.excludes(zero.range()));
    let mut first = zeros.next()?;
    // Newton's steps are too few to reach a zero thousands of decades from 0.
    if let Zero::Simple(root) = &mut first {
        root.range = f.narrowed(&root.range);
    }
    let lower = first.range().lower();
    match &first {
        Zero::Simple(root)
            if root.range.is_inside(domain) && f.is_regular() && f.is_defined(&root.range) =>
        {
            return Some(First::Simple(root.clone()));
        }
        _ if is_zero(&end) => {
            if let Some(order) = contact(f, &lower.hull(&end)) {
                let (at, is_stable) = (end, order == 1 && f.is_regular());
                return Some(First::End { at, is_stable });
            }
        }
        _ => {}
    }
    let upper = witness(f, domain, first, zeros);
    Some(First::Within(upper.map_or(lower.unknown(), |upper| {
        f.narrowed(&lower.hull(&upper))
    })))
}

/// The order n of a derivative that keeps `f` from a second zero on `stretch`, which ends at one.
fn contact<T: Enclosure>(f: &dyn Problem<T>, stretch: &T) -> Option<usize> {
    if f.dual(stretch).slope.is_nonzero() && f.value(stretch).is_known() {
        return Some(1);
    }
    let series = |x: &T| f.jet(&Taylor::new(std::slice::from_ref(x), CONTACT).on_box()[0]);
    let (on_stretch, at_end) = (series(stretch), series(&stretch.upper()));
    // Seen from the end, the derivatives of odd order change their signs.
    let seen = |jet: &Jet<T>, n: usize| match n % 2 {
        0 => jet.coefficient(n),
        _ => jet.coefficient(n).neg(),
    };
    let multiplicity = std::cell::LazyCell::new(|| f.multiplicity(CONTACT));
    let leads = |&n: &usize| {
        let lead = seen(&on_stretch, n);
        let follows = |m: usize| seen(&at_end, m).mul(&lead).is_nonnegative() || m < *multiplicity;
        lead.is_nonzero() && (1..n).all(follows)
    };
    let is_smooth = |&n: &usize| (0..=n).all(|m| on_stretch.coefficient(m).is_known());
    (2..=CONTACT).take_while(is_smooth).find(leads)
}

/// A point up to which `f` has a zero, and is continuous from the `first` place that may hold one.
fn witness<T: Enclosure>(
    f: &dyn Problem<T>,
    domain: &T,
    first: Zero<T>,
    later: impl Iterator<Item = Zero<T>>,
) -> Option<T> {
    let widened = |x: &T| {
        let width = x.upper().sub(&x.lower()).upper();
        x.add(&width.add(&width).symmetric()).meet(domain)
    };
    let (lower, before) = (first.range().lower(), widened(first.range()).lower());
    let starts = [&lower, &before].map(|start| (start, f.weak_signs(start)));
    let reaches = |x: &T| f.is_defined(&lower.hull(x));
    let crosses = |x: &T| {
        let [is_above, is_below] = f.weak_signs(x);
        let from = |(start, [was_above, was_below]): &(&T, [bool; 2])| {
            (is_above && *was_below || is_below && *was_above) && f.is_defined(&start.hull(x))
        };
        starts.iter().any(from) || is_above && is_below && reaches(x)
    };
    let at_place = |zero: Zero<T>| match zero {
        Zero::Simple(root) => Some(root.range.upper()).filter(reaches),
        Zero::Unclear(range, _) => {
            let mut ends = [range.upper(), widened(&range).upper()].into_iter();
            let exact = |x: &T| f.exact_zero(x).filter(reaches);
            // A whole interval of zeros may start at a corner.
            let step = lower.float(-f64::from(lower.bits()) / 3.0).exp();
            let start = range.lower().hull(&range.lower().add(&step)).meet(&range);
            (exact(&start).or_else(|| ends.find(crosses))).or_else(|| exact(&range))
        }
    };
    let mut places = [first].into_iter().chain(later).take(PLACES);
    places
        .find_map(at_place)
        .or_else(|| Some(domain.upper()).filter(crosses))
}
