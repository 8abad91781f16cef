"""The germ of the pivot rate, from Lemma 30.

All is in units of a_1. The first germ depends on whether a_k tends to 0, to 1, or to neither.
"""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from itertools import accumulate

from flint import arb, fmpq

from ..boxes import bisected
from ..errors import Undecided
from ..interval import NIL, PROBABILITY, Interval
from ..jet import Jet
from ..perron import rate_within
from ..renewal import Renewal
from .arithmetic import Germ
from .monomials import UNIT
from .roots import Equation, from_limit, improved, newton_step


def rate_jet(renewal: Renewal[Germ]) -> Jet[Germ]:
    first, relative = renewal.slopes[0], renewal.relative()
    stretch, has_derivatives = first.value.stretch, first.shape.size > 1
    plain = relative.plain(stretch.shape)
    last = plain.slopes[-1].value
    spread = sum((drop.value for drop in plain.drops), stretch.zero)
    if last.lead < UNIT:
        share = improved(_near_geometric_mean(plain), partial(newton_step, plain.slack))
    elif spread.lead < UNIT:
        share = stretch.one - spread * stretch.rest(PROBABILITY)
        # Part 1 may already give all the terms that are kept.
        if has_derivatives or len((first.value * share).terms) < stretch.length:
            with suppress(Undecided):
                share = _nearly_linear(plain, spread)
    else:
        share = _refined(plain.slack, stretch.rest(rate_within(plain, Germ.values)))
    return first * (relative.jet(share) if has_derivatives else first.shape.constant(share))


def _near_geometric_mean(renewal: Renewal[Germ]) -> Germ:
    """Part 2 with v = (1, ..., 1) and r^k = P_k, in a form in which nothing cancels.

    Let δ be the sum of P_n / rⁿ over 0 < n < k. Each W[m, n] is at most P_n, and W[m, k] is at
    least b_k ≥ P_k (1 - δ), as b_n ≤ P_n ≤ rⁿ. So U lies within δ of 1, and so does ρ / r.
    """
    *products, last = accumulate([a.value for a in reversed(renewal.slopes)], Germ.__mul__)
    stretch = last.stretch
    r = last.raised(stretch.of(fmpq(1, len(renewal.slopes))))
    powers = accumulate([_rough(r).reciprocal()] * len(products), Germ.__mul__)
    delta = sum((_rough(p) * x for p, x in zip(products, powers, strict=True)), stretch.zero)
    return r + r * delta * stretch.rest(Interval.between(fmpq(-1), fmpq(1)))


def _rough(x: Germ) -> Germ:
    return x.stretch.rest(x.relative, x.lead)


def _nearly_linear(renewal: Renewal[Germ], spread: Germ) -> Germ:
    """ρ is 1 - θ (1 - a_k) for a θ in [0, 1], and the slack has poles on the same scale.

    So part 3 first narrows θ by bisection.
    """
    stretch, inverse = spread.stretch, spread.reciprocal()

    def rate(theta: Jet[Germ]) -> Jet[Germ]:
        return 1 - theta.scaled(spread)

    def has_side(side: int, theta: arb) -> bool:
        with suppress(Undecided):
            r = rate(stretch.shape.number(theta))
            return r.value.positive() and renewal.side_of(r) == side
        return False

    lo = bisected(partial(has_side, 1), NIL, arb(1))
    hi = bisected(partial(has_side, -1), arb(1), lo)
    theta = _refined(
        lambda x: renewal.slack(rate(x)).scaled(inverse), stretch.rest(Interval(lo, hi))
    )
    return rate(stretch.shape.constant(theta)).value


def _refined(equation: Equation, x: Germ) -> Germ:
    """From an interval that holds the root."""
    with suppress(Undecided):
        x = from_limit(equation, x)
    return improved(x, partial(newton_step, equation))
