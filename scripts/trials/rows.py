"""What the oracle can tell about the place in a row of `solve` or of an extremum."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from flint import arb, fmpq
from oracle.quantities import Gap
from oracle.values import Value, ends, is_below

from .promises import Promise
from .regions import SHARES, Region, everywhere, spread
from .runs import Run

# Distances from a hole. Only a logarithm gives a drawn text a feature closer than the first.
STEPS = [fmpq(10) ** -n for n in (200, 100, 60, 30, 15)]


def is_ruled_out(answer: Value | Gap, is_wrong: Callable[[Value], bool]) -> bool:
    return answer is not Gap.UNKNOWN if isinstance(answer, Gap) else is_wrong(answer)


def places_left(run: Run, region: Region) -> list[Promise]:
    [span] = region.ranges
    boxes = [left["box"].get(span.name, [span.start, span.end]) for left in run.left]
    return [Promise(*(region.oracle.place(end, region.fixed) for end in box)) for box in boxes]


@dataclass
class Curve:
    """An expression on a region with one range."""

    text: str
    region: Region

    def at(self, x: Value) -> Value | Gap:
        point = {**self.region.fixed, self.region.ranges[0].name: x}
        return self.region.oracle.answer(self.text, point)

    def excludes(self, x: Value) -> bool:
        return self.region.excludes({**self.region.fixed, self.region.ranges[0].name: x})

    def stops(self, place: Promise) -> list[Value]:
        """The ends of a place and the marks in it, as far as they lie in the range."""
        stops = self.region.stops(self.region.ranges[0], self.region.fixed, [place.low, place.high])
        return [x for x in stops if not is_below(x, place.low) and not is_below(place.high, x)]

    def fails(self, place: Promise, is_wrong: Callable[[Value], bool]) -> bool:
        """Whether every point of the place that counts is proved to have a wrong value."""

        def holds(x: Value) -> bool:
            return self.excludes(x) or is_ruled_out(self.at(x), is_wrong)

        return all(map(holds, self.stops(place))) and everywhere(holds, place.low, place.high)

    def wrong_between(self, a: Value, b: Value, is_wrong: Callable[[Value], bool]) -> list[Value]:
        """The samples of a stretch that are ruled out. A single mark in it need not count."""
        points = spread(self.stops(Promise(a, b)), SHARES)
        return [x for x, is_mark in points if not is_mark and is_ruled_out(self.at(x), is_wrong)]

    def hole(self, place: Promise, is_wrong: Callable[[Value], bool]) -> Value | None:
        """The one mark of a place, if it does not count or is a jump to a wrong value."""
        stops = self.stops(place)
        marks = [x for x in stops if x is not place.low and x is not place.high] or stops
        if len(marks) != 1:
            return None
        [mark], transitions = marks, self.region.oracle.transitions.values()
        is_jump = any(mark is t.at and t.jump is not None for t in transitions)
        return mark if is_ruled_out(self.at(mark), lambda y: is_jump and is_wrong(y)) else None

    def sides(self, hole: Value, place: Promise) -> list[list[Value]]:
        """Bisection cannot pass a hole. So each side of it that counts comes as some values, from
        next to the hole to the end of the place. What the oracle cannot tell is NaN."""
        (low, high), stops = ends(hole), self.stops(place)
        steps = [step for step in STEPS if step > high - low]
        below = [low - step for step in steps if is_below(stops[0], low - step)] + stops[:1]
        above = [high + step for step in steps if is_below(high + step, stops[-1])] + stops[-1:]
        sides = [[self.at(x) for x in side] for side in (below, above) if side[-1] is not hole]
        return [
            [arb("nan") if isinstance(y, Gap) else y for y in side]
            for side in sides
            if not all(y in (Gap.UNDEFINED, Gap.INVALID) for y in side)
        ]
