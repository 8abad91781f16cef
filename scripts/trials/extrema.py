"""Judges the answers of `maximize` and `minimize`."""

from __future__ import annotations

from collections.abc import Iterator

from flint import fmpq
from oracle.quantities import Gap
from oracle.values import Value, hull, inexact, is_below, show

from .promises import Promise, flaws, is_infinite, promise
from .regions import Region, Sample
from .rows import Curve, is_ruled_out, places_left
from .runs import Json, Run

# How far the oracle looks beyond the place of a limit, and how close it must come to the value.
MARGIN, TOLERANCE = fmpq(10) ** -40, fmpq(10) ** -20


def extremum_faults(
    run: Run, text: str, region: Region, samples: list[Sample], direction: int, digits: int
) -> Iterator[str]:
    """`direction` is 1 for a maximum, and -1 for a minimum."""
    if run.status == "certified":
        if not run.rows:
            yield "there is no row"
        if sample := region.stretches(text, samples).get(Gap.UNDEFINED):
            yield f"certified, but {Gap.UNDEFINED.value} around {sample}"
    is_approached = any("approached" in note for note in run.notes)
    for row in (row for row in run.rows if row["value"]):
        for number in (row["value"], *row["at"].values()):
            yield from flaws(number, digits)
        if is_infinite(row["value"]):
            yield from pole_faults(row, Curve(text, region), direction, digits)
            return
        value = promise(row["value"], digits)
        is_beaten = value.is_below if direction > 0 else value.is_above
        for sample in samples:
            if sample.counts() and is_beaten(sample.answer):
                yield f"beaten: {value} by {show(sample.answer)} at {sample}"
        # The oracle cannot look at an infinite place.
        if any(map(is_infinite, row["at"].values())):
            return
        if run.status == "certified":
            yield from place_faults(row, text, region, direction, digits, is_approached)
    if len(region.ranges) == 1:
        places = named_places(run, region, digits)
        places = [widened(place) if is_approached else place for place in places]
        yield from misplaced(places, Curve(text, region), samples, direction)


def pole_faults(row: Json, curve: Curve, direction: int, digits: int) -> Iterator[str]:
    """An infinite extremum has the right sign, and the values get ever better towards its place."""
    if row["value"]["value"] != ("inf" if direction > 0 else "-inf"):
        yield f"the extremum cannot be {row['value']['value']}"
    [at] = row["at"].values()
    if is_infinite(at):
        return
    place = widened(promise(at, digits))
    hole = curve.hole(place, lambda _: True)
    sides = [] if hole is None else curve.sides(hole, place)
    if sides and not any(is_best_first([direction * y for y in side]) for side in sides):
        yield f"not approached: {row['value']['value']} in {place}"


def place_faults(
    row: Json, text: str, region: Region, direction: int, digits: int, is_approached: bool
) -> Iterator[str]:
    value = promise(row["value"], digits)
    falls_short = value.is_above if direction > 0 else value.is_below
    places = {span.name: promise(row["at"][span.name], digits) for span in region.ranges}
    if is_approached:
        places = {name: widened(place) for name, place in places.items()}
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
    if hole is None:
        return
    sides = curve.sides(hole, place)
    if not is_approached:
        sides = [side for side in sides if not all(map(falls_short, side))]
    if not all(is_best_first([direction * y for y in side]) for side in sides):
        return
    limits = [inexact(side[0]) for side in sides]
    if not is_approached:
        yield f"not attained: {value} is only approached at {show(hole)}"
    elif all(falls_short(y + direction * TOLERANCE * (1 + abs(y))) for y in limits):
        yield f"not approached: {value} at {show(hole)}"


def widened(place: Promise) -> Promise:
    """The place of a limit may be just the point that does not count."""
    return Promise(place.low - MARGIN, place.high + MARGIN)


def is_best_first(values: list[Value]) -> bool:
    return is_below(values[-1], values[0]) and not any(is_below(values[0], y) for y in values)


def named_places(run: Run, region: Region, digits: int) -> list[Promise]:
    """Those outside which the answer says that the extremum is not attained."""
    name = region.ranges[0].name
    if run.status == "certified":
        return [
            Promise(promise(row["at"][name], digits).low, promise(end[name], digits).high)
            for row in run.rows
            for end in [row.get("to") or row["at"]]
        ]
    # One row holds all the places that cannot be told apart, so `left` says more.
    is_confined = any("not attained outside" in note for note in run.notes)
    return places_left(run, region) if is_confined else []


def misplaced(
    places: list[Promise], curve: Curve, samples: list[Sample], direction: int
) -> Iterator[str]:
    """A point outside the places must do worse than the best point inside them."""
    name = curve.region.ranges[0].name
    outside = [s for s in samples if s.counts() and all(p.excludes(s.point[name]) for p in places)]
    best = None
    for sample in outside:
        if best is None or is_below(direction * best.answer, direction * sample.answer):
            best = sample
    if best is not None and places:
        level = direction * best.answer
        if all(curve.fails(place, lambda y: bool(direction * y <= level)) for place in places):
            yield f"misplaced: no place does better than {best}"
