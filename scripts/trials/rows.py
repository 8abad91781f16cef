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

    def holes(
        self, place: Promise, is_wrong: Callable[[Value], bool]
    ) -> list[tuple[Value, list[tuple[Value, Value]]]]:
        """The one mark of a place, if it does not count or is a jump to a wrong value. Bisection
        cannot pass it, so each side comes as its values a hair from it and at the place's end."""
        stops = self.stops(place)
        marks = [x for x in stops if x is not place.low and x is not place.high] or stops
        if len(marks) != 1:
            return []
        [mark], transitions = marks, self.region.oracle.transitions.values()
        is_jump = any(mark is t.at and t.jump is not None for t in transitions)
        if not is_ruled_out(self.at(mark), lambda y: is_jump and is_wrong(y)):
            return []
        low, high = ends(mark)
        hair = HAIR + (high - low) * 10**10
        sides = [(low - hair, stops[0]), (high + hair, stops[-1])]
        values = [(self.at(near), self.at(far)) for near, far in sides if far is not mark]
        if any(y is Gap.UNKNOWN for side in values for y in side):
            return []
        return [(mark, [side for side in values if not any(isinstance(y, Gap) for y in side)])]
