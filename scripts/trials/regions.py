"""The points that a question ranges over, and samples of them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from flint import arb, fmpq
from oracle.elementary import Point
from oracle.quantities import Gap, Oracle
from oracle.values import Value, ends, hull, inexact, is_below, minus, rational, show

# Where the samples lie between two neighbouring marks.
SHARES = [rational(s) for s in ("1e-18", "0.001", "0.13", "0.31", "0.52", "0.77", "0.999")]
SHARES.append(1 - SHARES[0])
HALVINGS = 400
# How much of an unbounded range is sampled.
REACH = 40


@dataclass
class Range:
    name: str
    start: str
    end: str
    # Every place at which the text or the law may gain or lose its value, and others of interest.
    marks: list[str]


@dataclass
class Sample:
    point: Point
    # A number, a truth or a `Gap`.
    answer: Value
    # In the last range.
    is_at_mark: bool

    def counts(self) -> bool:
        return not isinstance(self.answer, Gap)

    def __str__(self) -> str:
        return ", ".join(f"{name} = {show(x)}" for name, x in self.point.items())


@dataclass
class Region:
    oracle: Oracle
    fixed: Point
    ranges: list[Range]

    def limits(self, span: Range, point: Point) -> tuple[Value, Value]:
        return self.oracle.place(span.start, point), self.oracle.place(span.end, point)

    def is_empty(self) -> bool:
        start, end = self.limits(self.ranges[0], self.fixed)
        return is_below(end, start)

    def margins(self, point: Point) -> Iterator[Value]:
        for span in self.ranges:
            start, end = self.limits(span, point)
            yield from (minus(point[span.name], start), minus(end, point[span.name]))

    def contains(self, point: Point) -> bool:
        return all(margin >= 0 for margin in self.margins(point))

    def excludes(self, point: Point) -> bool:
        return any(margin < 0 for margin in self.margins(point))

    def stops(self, span: Range, point: Point, extra: list[Value]) -> list[Value]:
        """The ends of a range and the marks between them, in order."""
        start, end = self.limits(span, point)
        if span.end == "inf":
            end = ends(start)[1] + REACH
        if not is_below(start, end):
            return [start] if minus(start, end) == 0 else []
        stops = [start, end]
        for x in [self.oracle.place(mark, point) for mark in span.marks] + extra:
            for i, (a, b) in enumerate(pairwise(stops)):
                if is_below(a, x) and is_below(x, b):
                    stops.insert(i + 1, x)
                    break
        return stops

    def samples(self, text: str) -> list[Sample]:
        """With one range they are in order."""
        shares = SHARES if len(self.ranges) == 1 else SHARES[1::3]
        points = [(self.fixed, False)]
        for span in self.ranges:
            points = [
                ({**point, span.name: x}, is_at_mark)
                for point, _ in points
                # Where the law is not valid, a range that ends at a centre has no stops.
                for x, is_at_mark in list(spread(self.stops(span, point, []), shares))
                or [(arb("nan"), False)] * (span is not self.ranges[0])
            ]
        return [Sample(p, self.oracle.answer(text, p), is_at_mark) for p, is_at_mark in points]

    def stretches(self, text: str, samples: list[Sample]) -> dict[Gap, Sample]:
        """The gaps that are proved to fill a whole box, each with a point of it."""
        found: dict[Gap, Sample] = {}
        blur = arb(0, arb(2) ** -600)
        for sample in samples:
            gap = sample.answer
            if isinstance(gap, Gap) and gap is not Gap.UNKNOWN and gap not in found:
                box = {span.name: inexact(sample.point[span.name]) + blur for span in self.ranges}
                point = {**self.fixed, **box}
                if self.contains(point) and self.oracle.answer(text, point) is gap:
                    found[gap] = sample
        return found


def spread(stops: list[Value], shares: list[fmpq]) -> Iterator[tuple[Value, bool]]:
    """The stops, and rational points between them."""
    for a, b in pairwise(stops):
        low, high = ends(a)[1], ends(b)[0]
        yield a, True
        yield from ((low + share * (high - low), False) for share in shares)
    yield from ((x, True) for x in stops[-1:])


def everywhere(holds: Callable[[Value], bool], low: fmpq, high: fmpq) -> bool:
    """Whether bisection proves `holds` on all of [low, high]."""
    boxes = [(low, high)]
    for _ in range(HALVINGS):
        if not boxes:
            return True
        a, b = boxes.pop()
        if not holds(hull(a, b)):
            middle = (a + b) / 2
            if not holds(middle):
                return False
            boxes += [(middle, b), (a, middle)]
    return False
