#!/usr/bin/env python3
"""Compares kjump with an oracle on Arb, on seeded random laws. Exits with 1 if a result misses."""

from __future__ import annotations

import argparse
import decimal
import json
import math
import shlex
import subprocess
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from random import Random
from typing import Any, TypeVar

from flint import arb, ctx
from oracle.game import Blurred, Exhausted, Game, taylor
from oracle.laws import Family, random_family, substitute

T = TypeVar("T")
Json = dict[str, Any]
# A verdict, and what it is about.
Finding = tuple[str, str]

MISS, UNDECIDED, UNCHECKED = "MISS", "undecided", "unchecked"
HIGHEST_BITS = 30_000
TIMEOUT = "60"

# Arithmetic on decimals is exact.
decimal.setcontext(decimal.Context(prec=5000, Emin=decimal.MIN_EMIN, Emax=decimal.MAX_EMAX))


def faults(number: Json | None, truth: arb, digits: int) -> Iterator[str]:
    """How a certified number breaks its promises."""
    if number is None:
        return
    middle, radius, exponent = (int(n) for n in truth.mid_rad_10exp(digits + 30))
    low, high = (Decimal(middle + n).scaleb(exponent) for n in (-radius, radius))
    lo, hi = Decimal(number["lo"]), Decimal(number["hi"])
    if hi < low or high < lo:
        yield f"[{lo}, {hi}] misses {truth.str(digits + 10)}"
    elif number["value"] == "0":
        if not truth.contains(0) or lo != hi:
            yield f"{truth.str(10)} is not 0"
    elif number["value"] is not None:
        if truth.rel_accuracy_bits() < 3.33 * digits + 40:
            raise Blurred
        value, context = Decimal(number["value"]), decimal.getcontext().copy()
        context.prec = digits
        # The two differ only at a tie.
        if value not in (context.plus(low), context.plus(high)):
            yield f"{value} is not the rounding of {truth.str(digits + 10)}"
        if not hi - lo < Decimal(1).scaleb(value.adjusted() + 1 - digits):
            yield f"[{lo}, {hi}] is too wide for {value}"


def overlaps(number: Json, truth: arb) -> bool:
    return arb(number["lo"]).union(arb(number["hi"])).overlaps(truth)


@dataclass
class Case:
    kjump: str
    family: Family
    k: int
    misere: bool
    digits: int

    def run(self, command: str, *arguments: str) -> tuple[str, Json]:
        """The command line, and its report. Anything but a report has the status `error`."""
        game = ["--game", "misere"] * (self.misere and command != "eval")
        words = [self.kjump, command, *arguments, "-k", str(self.k), *game]
        words += ["--digits", str(self.digits)]
        line = " ".join(f'"{word}"' if "'" in word else shlex.quote(word) for word in words)
        options = ["--format", "json", "--threads", "1", "--timeout", TIMEOUT]
        done = subprocess.run(words + options, capture_output=True, text=True, check=False)
        if done.returncode not in (0, 3):
            return f"{line}: {done.stderr.strip()}", {"status": "error", "rows": []}
        return line, json.loads(done.stdout)

    def on_arb(self, t: Decimal, judge: Callable[[Game], T]) -> T:
        """Calls `judge` on the game at t, with ever more precision."""
        bits = 5 * self.digits + 200
        while bits < HIGHEST_BITS:
            ctx.prec = bits
            try:
                return judge(Game(partial(self.family.G, arb(str(t))), self.k, self.misere))
            except Blurred:
                bits *= 2
        raise Exhausted

    def parameter(self, rng: Random) -> Decimal:
        """One in six is next to a transition. kjump says where, and the oracle need not agree."""
        if rng.random() < 1 / 6:
            rough = Case(self.kjump, self.family, self.k, self.misere, 30)
            _, report = rough.run("critical", "--local", "--law", self.family.text, *self.span())
            for row in report["rows"]:
                t, offset = row["at"]["t"]["value"], Decimal(10) ** -rng.choice([2, 4, 7, 12, 20])
                if t is not None:
                    room = min(Decimal(t), abs(1 - Decimal(t)))
                    return Decimal(t) + rng.choice([-1, 1]) * offset * room
        return self.anywhere(rng)

    def anywhere(self, rng: Random) -> Decimal:
        """H_1 of a geometric law tends to the identity as t → 0, and is then dear on both sides."""
        is_flat = self.k == 1 and self.family.text.startswith("geometric")
        return max(self.family.parameter(rng), Decimal("0.01" if is_flat else 0))

    def span(self) -> list[str]:
        """A `pgf` has no natural range."""
        over = "t=0.001..0.999" if self.family.is_bounded else "t=0.01..30"
        return ["--over", over] if self.family.text.startswith("pgf") else []

    def check_law(self, rng: Random) -> Iterator[Finding]:
        t = self.parameter(rng)
        law = rng.choice(
            [[self.family.text, "--at", f"t={t}"], [substitute(self.family.text, f"{t}")]]
        )
        share, order = rng.choice(["1e-9", "0.01", "0.3", "0.75", "0.999"]), rng.randint(1, 4)
        h, c, loss = ("J_k", "cm_k", "ml_k") if self.misere else ("H_k", "c_k", "nl_k")
        x, primes = f"{share}*c_{{k-1}}", "'" * order
        terms = [c, loss, f"F_k({x})", f"{h}({x})", f"{h}{primes}({x})", f"{h}'({c})"]
        # Where G' is infinite at 1, the end of the domain would take the whole budget.
        budget = ["--max-boxes", "300"] * (self.misere and "sqrt" in self.family.text)
        runs = [
            self.run("outcomes", "--law", *law),
            self.run("eval", *terms, "--law", *law),
            self.run("fixed-points", "--law", *law, *budget),
        ]
        outcomes, values, points = (report["rows"] for _, report in runs)

        def judge(game: Game) -> list[list[str]]:
            roots, at = game.fixed_points(), arb(share) * game.c[-2]
            series = taylor(game.H, at, order + 1)
            truths = [game.centre, roots[0], taylor(game.F, at, 1)[0], series[0]]
            truths += [series[order] * math.factorial(order), taylor(game.H, game.centre, 2)[1]]
            chances = dict(zip(["lose", "win", "draw"], game.outcomes(roots[0]), strict=True))
            return [
                [f for row in outcomes for f in self.compare(row, chances)],
                [
                    f
                    for row in values
                    for f in self.compare(row["values"], dict(zip(terms, truths, strict=True)))
                ],
                list(self.compare_points(points, roots, game)),
            ]

        try:
            misses = self.on_arb(t, judge)
        except Exhausted:
            yield from ((UNCHECKED, line) for line, _ in runs)
            return
        for (line, report), found in zip(runs, misses, strict=True):
            is_empty = report["status"] == "certified" and not report["rows"]
            yield verdict(line, report, found + ["there is no row"] * is_empty)

    def compare(self, row: Json, truths: dict[str, arb]) -> Iterator[str]:
        for key, truth in truths.items():
            yield from (f"{key}: {fault}" for fault in faults(row[key], truth, self.digits))

    def compare_points(self, rows: list[Json], roots: list[arb], game: Game) -> Iterator[str]:
        if all(row["simple"] for row in rows) and len(rows) == len(roots):
            for row, x in zip(rows, roots, strict=True):
                yield from self.compare(row, {"x": x, "slope": taylor(game.H, x, 2)[1]})
                if row["centre"] != x.overlaps(game.centre):
                    yield f"centre is wrong at {x.str(10)}"
        elif rows and all(row["simple"] for row in rows):
            yield f"there are {len(roots)} fixed points, not {len(rows)}"
        elif rows:
            lost = [x for x in roots if not any(overlaps(row["x"], x) for row in rows)]
            yield from (f"no row holds the fixed point {x.str(10)}" for x in lost)

    def check_transitions(self, rng: Random) -> Iterator[Finding]:
        """Tests the phases that `critical` reports: next to each transition, and at random."""
        line, report = self.run("critical", "--law", self.family.text, *self.span())
        rows = [row for row in report["rows"] if row["at"]["t"]["value"]]
        places = [Decimal(row["at"]["t"]["value"]) for row in rows]
        boxes = [left["box"] for left in report.get("left", [])]
        gaps = [[number(end) for end in box.get("t", ["0", "inf"])] for box in boxes]
        if span := self.span():
            start, end = span[1][2:].split("..")
            gaps += [[Decimal(0), Decimal(start)], [Decimal(end), Decimal("inf")]]
        claims: list[tuple[Decimal, bool]] = []
        for t, row in zip(places, rows, strict=True):
            unit = Decimal(1).scaleb(t.adjusted() + 1 - self.digits)
            claims += [(t + unit, row["draws"] == "above"), (t - unit, row["draws"] == "below")]
        for t in (self.anywhere(rng) for _ in range(4)):
            # A transition tells the phase up to the next one, or up to a region that is left.
            reach = [
                (abs(t - at), (t > at) == (row["draws"] == "above"))
                for at, row in zip(places, rows, strict=True)
                if not any(lo <= max(t, at) and min(t, at) <= hi for lo, hi in gaps)
            ]
            if reach:
                claims.append((t, min(reach)[1]))
            elif report["status"] == "certified" and not any(lo <= t <= hi for lo, hi in gaps):
                claims.append((t, "no draws" not in " ".join(report["notes"])))
        misses = []
        for t, draws in claims:
            try:
                if draws != self.on_arb(t, lambda game: game.fixed_points()[0] < game.centre):
                    misses.append(f"the phase at t = {t} is wrong")
            except Exhausted:
                yield UNCHECKED, f"{line}: t = {t}"
        yield verdict(line, report, misses)


def number(text: str) -> Decimal:
    top, _, bottom = text.partition("/")
    return Decimal(top) / Decimal(bottom or 1)


def verdict(line: str, report: Json, misses: list[str]) -> Finding:
    if misses or report["status"] == "error":
        return MISS, "\n    ".join([line, *misses])
    if report["status"] == "certified":
        return "certified", line
    return UNDECIDED, "\n    ".join([line, *(f"{x['box']} {x['reason']}" for x in report["left"])])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kjump", help="the binary")
    parser.add_argument("--cases", type=int, default=300, help="laws, each for three commands")
    parser.add_argument("--families", type=int, default=0, help="families of laws, for `critical`")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    counts: Counter[str] = Counter()
    for check, count in (Case.check_law, options.cases), (Case.check_transitions, options.families):
        for i in range(count):
            rng = Random(f"{options.seed} {i}")
            k = rng.choice([1, 1, 1, 2, 2, 2, 3, 3, 4, 5, rng.randint(6, 12)])
            digits = rng.choice([rng.randint(1, 26), 15, 15, 26, rng.randint(27, 60), 50, 200])
            digits = digits if check is Case.check_law else 15
            case = Case(options.kjump, random_family(rng), k, rng.random() < 0.5, digits)
            for kind, text in check(case, rng):
                counts[kind] += 1
                if kind != "certified":
                    print(f"{kind}: {text}", flush=True)
    print(", ".join(f"{counts[kind]} {kind}" for kind in ("certified", UNDECIDED, UNCHECKED, MISS)))
    return 1 if counts[MISS] else 0


if __name__ == "__main__":
    sys.exit(main())
