"""Judges the answers of `solve`. The curve is the difference of the two sides."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from oracle.quantities import Gap
from oracle.values import Value, ends, hull, inexact, is_below, minus, show

from .promises import Promise, flaws, promise
from .rows import Curve, places_left
from .runs import Run

HALVINGS = 32


def solution_faults(run: Run, curve: Curve, digits: int) -> Iterator[str]:
    region, name = curve.region, curve.region.ranges[0].name
    claimed: list[Promise] = []
    for row in run.rows:
        numbers = [row[key][name] for key in ("at", "to") if row.get(key)]
        places = [promise(number, digits) for number in numbers]
        for number, place in zip(numbers, places, strict=True):
            yield from flaws(number, digits)
            # The end of an interval of solutions need not be one.
            if len(places) == 1 and is_invented(curve, place):
                yield f"invented solution: none counts in {place}"
        if len(places) == 2:
            yield from interval_faults(curve, places[0].high, places[1].low)
        last = places[-1]
        claimed.append(replace(places[0], high=last.high, is_open_above=last.is_open_above))
    yield from missing(curve, claimed + places_left(run, region))


def is_nonzero(y: Value) -> bool:
    return bool(y > 0 or y < 0)


def is_invented(curve: Curve, place: Promise) -> bool:
    # The value at a jump is only known to half the digits of its place.
    hole = curve.hole(place, lambda y: bool(abs(inexact(y)) > 1e-20))
    if hole is not None:
        sides = curve.sides(hole, place)
        # This is a pole, a jump or a limit of 0, unless a logarithm hides a root next to it.
        is_plain = "log" not in curve.text or all(abs(inexact(side[0])) < 1e-50 for side in sides)
        if is_plain and all(side[0] * y > 0 for side in sides for y in side):
            return True
    values = [curve.at(x) for x in curve.stops(place)]
    changes_sign = any(a * b < 0 for a, b in pairwise(y for y in values if not isinstance(y, Gap)))
    return not changes_sign and curve.fails(place, is_nonzero)


def interval_faults(curve: Curve, start: Value, end: Value) -> Iterator[str]:
    if not is_below(start, end):
        return
    if curve.excludes(start) or curve.excludes(end):
        yield "invented solutions: an interval leaves the range"
    for x in curve.wrong_between(start, end, is_nonzero)[:1]:
        yield f"invented solution: {show(x)} in an interval"


def missing(curve: Curve, claimed: list[Promise]) -> Iterator[str]:
    region = curve.region
    borders = [x for place in claimed for x in (place.low, place.high)]
    # Samples that are already known cost nothing, so the borders only add to them.
    known = [sample.point[region.ranges[0].name] for sample in region.samples(curve.text)]
    points = region.stops(region.ranges[0], region.fixed, known + borders)
    values = [(x, curve.at(x)) for x in points]
    for x, y in values:
        if not isinstance(y, Gap) and y == 0 and all(place.excludes(x) for place in claimed):
            yield f"missing solution: {show(x)}"
    for (a, p), (b, q) in pairwise(values):
        if isinstance(p, Gap) or isinstance(q, Gap) or not p * q < 0:
            continue
        is_unclaimed = all(minus(c.low, b) >= 0 or minus(a, c.high) >= 0 for c in claimed)
        if is_unclaimed and has_root(curve, a, b):
            yield f"missing solution: between {show(a)} and {show(b)}"


def has_root(curve: Curve, a: Value, b: Value) -> bool:
    """Whether a change of sign is proved to be no pole and no jump. The oracle has a value on a
    whole box only where the curve is continuous."""
    first = curve.at(a)
    for _ in range(HALVINGS):
        if not isinstance(curve.at(hull(a, b)), Gap):
            return True
        middle = (ends(a)[1] + ends(b)[0]) / 2
        y = curve.at(middle)
        if isinstance(y, Gap) or not (y * first > 0 or y * first <= 0):
            return False
        a, b = (middle, b) if y * first > 0 else (a, middle)
    return False
