//! All zeros of a function on an interval, by bisection and interval Newton.

use super::newton::{Function, Root};
use super::taylor::Taylor;
use crate::kernel::arith::{Enclosure, Real};
use crate::kernel::{Budget, Reason};

/// From this depth on, a multiple root may be near, and a higher Taylor form pays.
const HIGH_ORDER_DEPTH: u32 = 8;
const HIGH_ORDER: usize = 4;

#[derive(Clone, Debug)]
pub enum Zero<T> {
    /// Exactly one zero, and a simple one.
    Simple(Root<T>),
    /// Any number of zeros, perhaps none.
    Unclear(T, Reason),
}

impl<T> Zero<T> {
    pub fn range(&self) -> &T {
        match self {
            Self::Simple(root) => &root.range,
            Self::Unclear(range, _) => range,
        }
    }
}

/// The zeros of `f` on `domain`, lazily and from left to right.
///
/// Every zero lies in one of the intervals returned. Once the budget is spent, all that is left of
/// the domain comes back as one unclear interval. Use a tier that stores ends: the halves of a
/// `Double` overlap, so a zero on a cut point could come back twice.
pub fn isolate<'a, T: Enclosure>(
    f: &'a dyn Function<T>,
    domain: T,
    budget: &'a Budget,
) -> impl Iterator<Item = Zero<T>> + 'a {
    let stack = vec![(domain, 0)];
    let mut search = Search { f, budget, stack };
    std::iter::from_fn(move || search.next_zero())
}

/// The two halves of an interval, on a logarithmic scale if it spans a large ratio. `None` if the
/// precision allows no cut.
pub fn bisect<T: Enclosure>(x: &T) -> Option<[T; 2]> {
    let (lo, hi) = (x.lower(), x.upper());
    let cut = match lo.is_positive() && lo.mul(&lo.int(4)).is_below(&hi) {
        true => lo.mul(&hi).sqrt().mid(),
        false => x.mid(),
    };
    cut.is_inside(x).then(|| [lo.hull(&cut), cut.hull(&hi)])
}

struct Search<'a, T> {
    f: &'a dyn Function<T>,
    budget: &'a Budget,
    /// What is still to be examined, with its depth. The leftmost is on top.
    stack: Vec<(T, u32)>,
}

enum Piece<T> {
    NoZero,
    Split([T; 2]),
    /// The function is strictly monotone, but its sign at an end is not known.
    Monotone(Root<T>),
    Done(Zero<T>),
}

impl<T: Enclosure> Search<'_, T> {
    /// Pieces that cannot be settled alone are joined with their neighbours, which is how a root on
    /// a cut point is found once.
    fn next_zero(&mut self) -> Option<Zero<T>> {
        let mut run: Vec<Piece<T>> = Vec::new();
        while let Some((x, depth)) = self.stack.pop() {
            match self.examine(&x, depth) {
                Piece::Split([left, right]) => {
                    self.stack.extend([(right, depth + 1), (left, depth + 1)]);
                }
                Piece::NoZero | Piece::Done(Zero::Simple(_)) if !run.is_empty() => {
                    self.stack.push((x, depth));
                    if let Some(zero) = self.join(std::mem::take(&mut run)) {
                        return Some(zero);
                    }
                }
                Piece::NoZero => {}
                Piece::Done(zero @ Zero::Simple(_)) => return Some(zero),
                open => run.push(open),
            }
        }
        self.join(run)
    }

    fn examine(&self, x: &T, depth: u32) -> Piece<T> {
        let unclear = |reason| Piece::Done(Zero::Unclear(x.clone(), reason));
        if !self.budget.spend(1, x.bits()) {
            return unclear(self.budget.exhausted().unwrap_or(Reason::Boxes));
        }
        let (value, slope, middle) = self.expand(x, depth);
        if value.is_nonzero() || !value.is_known() && self.f.excludes(x) {
            return Piece::NoZero;
        }
        if value.is_known() && slope.is_nonzero() {
            let range = x.clone();
            let has_ends = || {
                [x.lower(), x.upper()]
                    .iter()
                    .all(|end| self.f.value(end).is_known())
            };
            return match self.monotone(Root { range, slope }) {
                // An enclosure may follow a formula past the edge of its domain.
                piece @ Piece::Monotone(_) if depth < x.bits() && !has_ends() => {
                    bisect(x).map_or(piece, Piece::Split)
                }
                piece => piece,
            };
        }
        let (hopeless, reason) = match value.is_known() {
            true => (value.is_noise(&middle), Reason::Precision),
            false => {
                let unknown = |end: T| !self.f.value(&end).is_known();
                let nowhere = !middle.is_known() && unknown(x.lower()) && unknown(x.upper());
                (nowhere && depth >= HIGH_ORDER_DEPTH, Reason::Undefined)
            }
        };
        match bisect(x) {
            Some(halves) if !hopeless && depth < x.bits() + 64 => Piece::Split(halves),
            _ => unclear(reason),
        }
    }

    /// Enclosures of f and f' on `x`, and of f at its middle.
    fn expand(&self, x: &T, depth: u32) -> (T, T, T) {
        if depth >= HIGH_ORDER_DEPTH {
            let taylor = Taylor::new(std::slice::from_ref(x), HIGH_ORDER);
            let on_box = self.f.jet(&taylor.on_box()[0]);
            let middle = self.f.jet(&taylor.at_middle()[0]);
            let slope = taylor.slope(0, &on_box, &middle);
            return (taylor.range(&on_box, &middle), slope, middle.base().clone());
        }
        let on_box = self.f.dual(x);
        if on_box.value.is_nonzero() || on_box.slope.is_nonzero() || !on_box.value.is_known() {
            return (on_box.value, on_box.slope, x.unknown());
        }
        let middle = self.f.value(&x.mid());
        let mean_value = middle.add(&on_box.slope.mul(&x.sub(&x.mid())));
        (on_box.value.meet(&mean_value), on_box.slope, middle)
    }

    /// Decides an interval on which f is strictly monotone by the signs at its ends.
    fn monotone(&self, root: Root<T>) -> Piece<T> {
        let rising = |y: T| if root.slope.is_positive() { y } else { y.neg() };
        let right = rising(self.f.value(&root.range.upper()));
        if right.is_negative() {
            return Piece::NoZero;
        }
        let left = rising(self.f.value(&root.range.lower()));
        match () {
            _ if left.is_positive() => Piece::NoZero,
            _ if left.is_negative() && right.is_positive() => match root.contract(self.f) {
                Some(root) => Piece::Done(Zero::Simple(root)),
                None => Piece::NoZero,
            },
            _ => Piece::Monotone(root),
        }
    }

    /// What a run of adjacent open pieces holds.
    fn join(&self, run: Vec<Piece<T>>) -> Option<Zero<T>> {
        let monotone = run.iter().map(|piece| match piece {
            Piece::Monotone(root) => Some(root.clone()),
            _ => None,
        });
        let whole = monotone.reduce(|a, b| {
            let (a, b) = a.zip(b)?;
            let (range, slope) = (a.range.hull(&b.range), a.slope.hull(&b.slope));
            slope.is_nonzero().then_some(Root { range, slope })
        })?;
        if let Some(root) = whole {
            return self.weakly_monotone(root);
        }
        let mut reason = Reason::Precision;
        let ranges = run.into_iter().filter_map(|piece| match piece {
            Piece::Monotone(root) => root.contract(self.f).map(|root| root.range),
            Piece::Done(Zero::Unclear(range, why)) => {
                reason = if why == Reason::Precision {
                    reason
                } else {
                    why
                };
                Some(range)
            }
            _ => None,
        });
        let range = ranges.reduce(|a, b| a.hull(&b))?;
        Some(Zero::Unclear(range, reason))
    }

    /// As `monotone`, for an interval with no open neighbour, whose ends may be exact zeros.
    fn weakly_monotone(&self, root: Root<T>) -> Option<Zero<T>> {
        let ends = [root.range.lower(), root.range.upper()];
        if let Some(range) = ends.into_iter().find(|end| self.f.value(end).is_zero()) {
            return Some(Zero::Simple(Root { range, ..root }));
        }
        match self.monotone(root) {
            Piece::Done(zero) => Some(zero),
            Piece::Monotone(root) => {
                Some(Zero::Unclear(root.contract(self.f)?.range, Reason::AtEnd))
            }
            _ => None,
        }
    }
}
