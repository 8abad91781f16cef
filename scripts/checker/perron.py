"""Encloses the pivot rate from intervals for the slopes: parts 1 and 2 of Lemma 30."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from flint import arb, arb_mat, fmpq

from .errors import Undecided
from .interval import EVERYTHING, NIL, ONE, ZERO, Interval
from .jet import total
from .renewal import Renewal
from .roots import newton
from .scalar import C

_VALUE = total(0, 0)


def between_slopes(renewal: Renewal) -> Interval:
    """Part 1. It also serves on a box that touches invalid laws."""
    return Interval(renewal.slopes[-1].value.lo, renewal.slopes[0].value.hi).clamped()


def rate_within(renewal: Renewal[C], enclose: Callable[[C], Interval]) -> Interval:
    """ρ increases with each entry of W, so two matrices of numbers bound it."""
    slopes, drops = (
        [_VALUE.constant(enclose(x.value).clamped()) for x in xs]
        for xs in (renewal.slopes, renewal.drops)
    )
    plain = Renewal(slopes, drops)
    rate, k = between_slopes(plain), len(slopes)
    if not all(x.value.finite() for x in (*slopes, *drops)):
        raise Undecided("a slope of G has no enclosure")
    rows = [[row[n].value if n in row else ZERO for n in range(k)] for row in plain.matrix]
    lower = arb_mat([[w.lo.lower() if w.positive() else NIL for w in row] for row in rows])
    upper = arb_mat([[w.hi.upper() for w in row] for row in rows])
    return rate.meet(Interval(_rate_of(lower, rate.hi).lo, _rate_of(upper, rate.hi).hi))


def _rate_of(w: arb_mat, most: arb) -> Interval:
    """Part 2, for a matrix of numbers. Here v[n] is that of the lemma over rⁿ.

    The bound from below needs only that v is not negative, and leaves out the rows where it is 0.
    """
    k = w.nrows()
    with suppress(Undecided):
        # The cycle through the corners of W gives a rate that is at most that of W.
        start = Interval.of(w[0, k - 1] * w[k - 1, 0]).log().over(k + 1).lo
        z = newton(lambda z: _return(w, z)[1], start, most.log().max(start))
        r, v = z.exp().mid(), _return(w, z)[0]
        image, support = w * v, [m for m in range(k) if v[m, 0] > 0]
        ratios = [image[m, 0] / (v[m, 0] * r ** (m + 1)) for m in support]
        if ratios:
            u = Interval(min(x.lower() for x in ratios), max(x.upper() for x in ratios))
            rate = Interval.of(r) * u.hull(u.raised(Interval.of(fmpq(1, k))))
            return rate if len(support) == k else Interval(rate.lo, EVERYTHING.hi)
    return EVERYTHING


def _return(w: arb_mat, z: arb) -> tuple[arb_mat, list[Interval]]:
    """A guess at v for r = e^z, which fits all rows but the last.

    With it come the logarithm of the last row's ratio, which falls and is convex, and its slope.
    """
    k, r = w.nrows(), z.exp()
    powers, system, last = [(r ** (n + 1)).mid() for n in range(k)], -w, arb_mat(k, 1)
    for n in range(k):
        system[n, n] += powers[n]
        system[k - 1, n] = last[n, 0] = arb(int(n == k - 1))
    v = system.solve(last, nonstop=True, algorithm="approx")
    if not all(x.is_finite() and x >= 0 for x in v.entries()):
        return arb_mat(k, 1), [ONE, ZERO]
    push = arb_mat([[-(n + 1) * powers[n] * v[n, 0] if n < k - 1 else NIL] for n in range(k)])
    change = system.solve(push, nonstop=True, algorithm="approx")
    image, slope = (w * v)[k - 1, 0], (w * change)[k - 1, 0]
    return v, [Interval.of((image / powers[-1]).log()), Interval.of(slope / image - k)]
