"""The least and the greatest fixed point of a map in [0, 1]."""

from __future__ import annotations

from functools import reduce

from flint import arb, fmpq

from .elementary import FUNCTIONS
from .game import BOXES, Exhausted, Function, root, taylor, value
from .values import Blurred, Undefined, Value, sign


def outermost(solutions: list[Value], is_least: bool) -> Value:
    """From all the real solutions of f(x) = x."""
    inside = [x for x in solutions if sign(x) >= 0 and sign(1 - x) >= 0]
    if not inside:
        raise Undefined
    return reduce(FUNCTIONS["min" if is_least else "max"], inside)


def search(excess: Function, is_least: bool) -> Value:
    """From f(x) - x. If that is below 1e-60 in size at 0 or at 1, it is taken to be 0 there."""
    exact = [end for end in (0, 1) if abs(value(excess, arb(end))) < arb("1e-60")]
    if (first := int(not is_least)) in exact:
        return fmpq(first)
    boxes = [(arb(0), arb(1))]
    for _ in range(BOXES):
        if not boxes:
            raise Undefined
        a, b = boxes.pop()
        box = a.union(b)
        slope = taylor(excess, box, 2)[1]
        if not (value(excess, box.mid()) + slope * (box - box.mid())).contains(0):
            continue
        if not slope.contains(0):
            if 1 - first in exact and 1 - first in (a, b):
                return fmpq(1 - first)
            if sign(value(excess, a)) == sign(value(excess, b)) != 0:
                continue
            # `root` bisects on a logarithmic scale.
            if a > 0:
                return root(excess, a, b, slope > 0)
        # Off the middle, where a rational root may lie.
        cut = (a + (b - a) * arb.pi() / 7).mid()
        if not a < cut < b:
            raise Blurred
        boxes += [(cut, b), (a, cut)] if is_least else [(a, cut), (cut, b)]
    raise Exhausted
