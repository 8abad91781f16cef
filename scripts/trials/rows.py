"""What the oracle can tell about the place in a row of `solve` or of an extremum."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from flint import fmpq
from oracle.quantities import Gap
from oracle.values import Value, ends, is_below

from .promises import Promise
from .regions import Region, everywhere

# No drawn text has a feature this small, unless it takes a logarithm.
HAIR = fmpq(10) ** -200


def is_ruled_out(answer: Value | Gap, is_wrong: Callable[[Value], bool]) -> bool:
    return answer is not Gap.UNKNOWN if isinstance(answer, Gap) else is_wrong(answer)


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

    def holes(self, place: Promise) -> list[tuple[Value, list[tuple[Value, Value]]]]:
        """The one mark of a place, if it does not count. Each side of it that counts comes as
        its values a hair from the mark and at the end of the place."""
        stops = self.stops(place)
        marks = [x for x in stops if self.at(x) in (Gap.UNDEFINED, Gap.INVALID)]
        others = [x for x in stops if all(x is not y for y in (*marks, place.low, place.high))]
        if len(marks) != 1 or others:
            return []
        low, high = ends(marks[0])
        sides = [(low - HAIR, stops[0]), (high + HAIR, stops[-1])]
        values = [(self.at(near), self.at(far)) for near, far in sides if far is not marks[0]]
        if any(isinstance(y, Gap) for side in values for y in side):
            return []
        return [(marks[0], values)]
