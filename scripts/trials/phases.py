"""Tries the phases that `critical` reports: next to each transition, and at random."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from random import Random

from oracle.game import Exhausted

from .cases import random_case
from .runs import UNCHECKED, Finding, Kjump


def try_family(kjump: Kjump, rng: Random) -> Iterator[Finding]:
    case = replace(random_case(kjump, rng), digits=15)
    run = case.run("critical", "--law", case.family.text, *case.span())
    rows = [row for row in run.rows if row["at"]["t"]["value"]]
    places = [Decimal(row["at"]["t"]["value"]) for row in rows]
    gaps = [[number(end) for end in left["box"].get("t", ["0", "inf"])] for left in run.left]
    if span := case.span():
        start, end = span[1][2:].split("..")
        gaps += [[Decimal(0), Decimal(start)], [Decimal(end), Decimal("inf")]]
    claims: list[tuple[Decimal, bool]] = []
    for t, row in zip(places, rows, strict=True):
        unit = Decimal(1).scaleb(t.adjusted() + 1 - case.digits)
        claims += [(t + unit, row["draws"] == "above"), (t - unit, row["draws"] == "below")]
    for t in (case.anywhere(rng) for _ in range(4)):
        # A transition tells the phase up to the next one, or up to a region that is left.
        reach = [
            (abs(t - at), (t > at) == (row["draws"] == "above"))
            for at, row in zip(places, rows, strict=True)
            if not any(lo <= max(t, at) and min(t, at) <= hi for lo, hi in gaps)
        ]
        if reach:
            claims.append((t, min(reach)[1]))
        elif run.status == "certified" and not any(lo <= t <= hi for lo, hi in gaps):
            claims.append((t, "no draws" not in " ".join(run.notes)))
    faults = []
    for t, draws in claims:
        try:
            if draws != case.on_arb(t, lambda game: game.least() is not game.centre):
                faults.append(f"the phase at t = {t} is wrong")
        except Exhausted:
            yield UNCHECKED, f"{run.line}: t = {t}"
    yield run.finding(faults)


def number(text: str) -> Decimal:
    top, _, bottom = text.partition("/")
    return Decimal(top) / Decimal(bottom or 1)
