"""Forges claims and counterexamples. The oracle shows that each forgery is false."""

from __future__ import annotations

import re
from collections.abc import Iterator
from random import Random

from flint import fmpq
from oracle.quantities import Gap

from ..regions import Region
from ..runs import Json
from ..texts import nudged
from .tools import Forgery

COMPARISON = re.compile("[<>]=?|=")
OPPOSITES = {"<": ">=", "<=": ">", "=": "<", ">=": "<", ">": "<="}
MARGINS = ["0", "1e-100", "1e-40", "1e-20", "1e-9", "1e-3", "0.1", "10"]


def false_claims(proof: Json, region: Region, rng: Random) -> Iterator[Forgery]:
    claim = proof["claim"]
    points = [s.point for s in region.samples(claim) if region.contains(s.point)]
    match = rng.choice(list(COMPARISON.finditer(claim)))
    old, sign = match[0], "+" if "<" in match[0] else "-"
    # The first that is false is taken, since it is the hardest to refuse.
    changes = {
        "a tighter claim": [f"{sign} {margin} {old[0]}" for margin in MARGINS],
        "the opposite claim": [OPPOSITES[old]],
    }
    for name, comparisons in changes.items():
        for comparison in comparisons:
            forged = claim[: match.start()] + comparison + claim[match.end() :]
            if any(region.oracle.answer(forged, point) is False for point in points):
                yield name, {"claim": forged}
                break


def false_counterexamples(proof: Json, region: Region, rng: Random) -> Iterator[Forgery]:
    """Moves the point along the last range, on which no other one depends."""
    span, (*others, _) = region.ranges[-1], proof["point"]
    point = dict(region.fixed)
    for earlier, text in zip(region.ranges, others, strict=False):
        point[earlier.name] = region.oracle.place(text, point)
    places = [place for place in (span.start, span.end, *span.marks) if place != "inf"]
    places += [nudged(place, rng) for place in places * 2]
    samples = [sample.point[span.name] for sample in region.samples(proof["claim"])]
    places += [str(x) for x in dict.fromkeys(x for x in samples if isinstance(x, fmpq))]
    found: dict[str, list[str]] = {}
    for place in places:
        point[span.name] = region.oracle.place(place, point)
        answer = region.oracle.answer(proof["claim"], point)
        # Each has just one fault, so that no other check hides the one that it tries.
        if region.excludes(point):
            if answer is False:
                found.setdefault("a point outside the range", []).append(place)
        elif answer is True:
            found.setdefault("a point at which the claim holds", []).append(place)
        elif answer in (Gap.UNDEFINED, Gap.INVALID):
            found.setdefault(f"a point at which {answer.value}", []).append(place)
    for name, choices in found.items():
        yield name, {"point": [*others, rng.choice(choices)]}
