"""Judges the answers of `maximize` and `minimize`."""

from __future__ import annotations

import re
from collections.abc import Iterator

from oracle.quantities import Gap
from oracle.values import Value, hull, is_below, show

from .promises import Promise, flaws, promise
from .regions import Region, Sample
from .rows import Curve, is_ruled_out
from .runs import Json, Run


def extremum_faults(
    run: Run, text: str, region: Region, samples: list[Sample], direction: int, digits: int
) -> Iterator[str]:
    """`direction` is 1 for a maximum, and -1 for a minimum."""
    if run.status == "certified":
        if not run.rows:
            yield "there is no row"
        if sample := region.stretches(text, samples).get(Gap.UNDEFINED):
            yield f"certified, but {Gap.UNDEFINED.value} around {sample}"
    is_approached = any(re.search("attain|approach", note) for note in run.notes)
    for row in (row for row in run.rows if row["value"]):
        for number in (row["value"], *row["at"].values()):
            yield from flaws(number, digits)
        value = promise(row["value"], digits)
        is_beaten = value.is_below if direction > 0 else value.is_above
        for sample in samples:
            if sample.counts() and is_beaten(sample.answer):
                yield f"beaten: {value} by {show(sample.answer)} at {sample}"
        if run.status == "certified" and not is_approached:
            yield from place_faults(row, text, region, direction, digits)
    if run.status == "certified" and not is_approached and len(region.ranges) == 1:
        yield from misplaced(run.rows, Curve(text, region), samples, direction, digits)


def place_faults(
    row: Json, text: str, region: Region, direction: int, digits: int
) -> Iterator[str]:
    value = promise(row["value"], digits)
    falls_short = value.is_above if direction > 0 else value.is_below
    places = {span.name: promise(row["at"][span.name], digits) for span in region.ranges}
    if len(places) > 1:
        box = {**region.fixed, **{name: hull(p.low, p.high) for name, p in places.items()}}
        y = region.oracle.answer(text, box)
        if region.excludes(box) or is_ruled_out(y, falls_short):
            yield f"not attained: {value} at {row['at']}"
        return
    curve, [place] = Curve(text, region), places.values()
    if row.get("to"):
        end = promise(row["to"][region.ranges[0].name], digits)
        for x in curve.wrong_between(place.high, end.low, falls_short)[:1]:
            yield f"not attained: {value} at {show(x)}, in a constant stretch"
        return
    if curve.fails(place, falls_short):
        yield f"not attained: {value} in {place}"
        return
    hole = curve.hole(place, falls_short)
    if hole is not None:
        sides = [side for side in curve.sides(hole, place) if not all(map(falls_short, side))]
        if all(is_best_first([direction * y for y in side]) for side in sides):
            yield f"not attained: {value} is only approached at {show(hole)}"


def is_best_first(values: list[Value]) -> bool:
    return is_below(values[-1], values[0]) and not any(is_below(values[0], y) for y in values)


def misplaced(
    rows: list[Json], curve: Curve, samples: list[Sample], direction: int, digits: int
) -> Iterator[str]:
    """A point outside the rows must do worse than the best point inside them."""
    name = curve.region.ranges[0].name
    places = [
        Promise(promise(row["at"][name], digits).low, promise(end[name], digits).high)
        for row in rows
        for end in [row.get("to") or row["at"]]
    ]
    outside = [s for s in samples if s.counts() and all(p.excludes(s.point[name]) for p in places)]
    best = None
    for sample in outside:
        if best is None or is_below(direction * best.answer, direction * sample.answer):
            best = sample
    if best is not None and places:
        level = direction * best.answer
        if all(curve.fails(place, lambda y: bool(direction * y <= level)) for place in places):
            yield f"misplaced: no row does better than {best}"
