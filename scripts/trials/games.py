"""Tries `outcomes`, `eval` and `fixed-points` on one law."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from random import Random

from flint import arb
from oracle.game import Exhausted, Game, taylor

from .cases import Case, random_case
from .families import substitute
from .promises import faults, promise
from .runs import UNCHECKED, Finding, Json, Kjump


def try_law(kjump: Kjump, rng: Random) -> Iterator[Finding]:
    case = random_case(kjump, rng)
    t, text = parameter(case, rng), case.family.text
    law = rng.choice([[text, "--at", f"t={t}"], [substitute(text, "t", f"{t}")]])
    share, order = rng.choice(["1e-9", "0.01", "0.3", "0.75", "0.999"]), rng.randint(1, 4)
    h, c, loss = ("J_k", "cm_k", "ml_k") if case.misere else ("H_k", "c_k", "nl_k")
    x, primes = f"{share}*c_{{k-1}}", "'" * order
    terms = [c, loss, f"F_k({x})", f"{h}({x})", f"{h}{primes}({x})", f"{h}'({c})"]
    # Where G' is infinite at 1, the end of the domain would take the whole budget.
    budget = ["--max-boxes", "300"] * (case.misere and "sqrt" in text)
    runs = [
        case.run("outcomes", "--law", *law),
        case.run("eval", *terms, "--law", *law),
        case.run("fixed-points", "--law", *law, *budget),
    ]
    outcomes, values, points = (run.rows for run in runs)

    def judge(game: Game) -> list[list[str]]:
        at = arb(share) * game.c[-2]
        series = taylor(game.H, at, order + 1)
        truths = [game.centre, game.least(), taylor(game.F, at, 1)[0], series[0]]
        truths += [series[order] * math.factorial(order), taylor(game.H, game.centre, 2)[1]]
        named = dict(zip(terms, truths, strict=True))
        return [
            compare_outcomes(outcomes, game, case.digits),
            [fault for row in values for fault in compare(row["values"], named, case.digits)],
            list(compare_points(points, game, case.digits)),
        ]

    try:
        found = case.on_arb(t, judge)
    except Exhausted:
        yield from ((UNCHECKED, run.line) for run in runs)
        return
    for run, its_faults in zip(runs, found, strict=True):
        is_empty = run.status == "certified" and not run.rows
        yield run.finding(its_faults + ["there is no row"] * is_empty)


def parameter(case: Case, rng: Random) -> Decimal:
    """One in six is next to a transition. kjump says where, and the oracle need not agree."""
    if rng.random() < 1 / 6:
        rough = replace(case, digits=30)
        for row in rough.run("critical", "--local", "--law", case.family.text, *case.span()).rows:
            t, offset = row["at"]["t"]["value"], Decimal(10) ** -rng.choice([2, 4, 7, 12, 20])
            if t is not None:
                room = min(Decimal(t), abs(1 - Decimal(t)))
                return Decimal(t) + rng.choice([-1, 1]) * offset * room
    return case.anywhere(rng)


def compare(row: Json, truths: dict[str, arb], digits: int) -> Iterator[str]:
    for key, truth in truths.items():
        yield from (f"{key}: {fault}" for fault in faults(row[key], truth, digits))


def compare_outcomes(rows: list[Json], game: Game, digits: int) -> list[str]:
    chances = dict(zip(["lose", "win", "draw"], game.outcomes(game.least()), strict=True))
    return [fault for row in rows for fault in compare(row, chances, digits)]


def compare_points(rows: list[Json], game: Game, digits: int) -> Iterator[str]:
    roots = game.fixed_points()
    if all(row["simple"] for row in rows) and len(rows) == len(roots):
        for row, x in zip(rows, roots, strict=True):
            yield from compare(row, {"x": x, "slope": taylor(game.H, x, 2)[1]}, digits)
            if row["centre"] != x.overlaps(game.centre):
                yield f"centre is wrong at {x.str(10)}"
    elif rows and all(row["simple"] for row in rows):
        yield f"there are {len(roots)} fixed points, not {len(rows)}"
    elif rows:
        lost = [x for x in roots if all(promise(row["x"], digits).excludes(x) for row in rows)]
        yield from (f"no row holds the fixed point {x.str(10)}" for x in lost)
