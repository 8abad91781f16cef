"""Tries near ties in rounding, and formulas and weights that may not be laws."""

from __future__ import annotations

import math
from decimal import Decimal
from random import Random

from oracle.game import Exhausted, patiently
from oracle.quantities import Gap, Oracle

from .cases import Case
from .families import Family
from .games import compare_outcomes
from .promises import faults
from .runs import UNCHECKED, Finding, Kjump
from .texts import nudged, tie

# Enough to see the differences below, which kjump's default budget does not.
TIE_BITS = 12_000
NEAR_TIES = [
    "T",
    "0 - T",
    "T + exp(-4000)",
    "T - exp(-4000)",
    "T*(1 - 1e-1900)",
    "sqrt(T^2 + 1e-1900)",
]
# Each is a law by kjump's rules if D is 0. Otherwise Arb can tell whether it is none.
LAWS = [
    "pgf((1 - s^N)/((N + D)*(1 - s)))",
    "pgf(1/2 + (1/2 + D)*s^N)",
    "pgf(1/2 + (1/2 + abs(D))*s^2 - abs(D)*s^N)",
    "pgf(exp(s - 1) - abs(D)*s^150*(1 - s))",
    "pgf(exp(2*(s - 1) + D))",
    "pgf(exp(s^2 - 1 + abs(D)*(1 - s)))",
    "pgf(1/(2 - s + D))",
    "pgf((1/(3 - 2*s))^(5/2) + D)",
    "pgf(1 + D - sqrt(1 - s)/2)",
    "pgf(1/2 + D + log(1 - s/2)/log(1/2)/2)",
    "pgf((1 + s)/2 + abs(D)*(1 + 1/(1 - 9*s)*8))",
    "pgf(((1 + s^2)/2)^(3 + D))",
    "pgf((1 + s^N)*(2 + s + D)/6)",
    "pmf(0: 1/3, 1: 1/3 + D, N: 1/3)",
    "pmf(0: 1/e, N: 1 - 1/e + D)",
    "pmf(0: 1/2, 1: -abs(D), N: 1/2 + abs(D))",
    "mix(1/4: poisson(2), 3/4 + D: binary(1/2))",
    "mix(1/2: poisson(2), 1/2: pmf(1: 1/2, N: 1/2 + D))",
]
DEFECTS = ["0", "0", "0", "1", "(-0.1)", "1e-9", "(-1e-30*e)", "1e-160*e", "(-1e-170)"]


def try_tie(kjump: Kjump, rng: Random) -> Finding:
    digits = rng.choice([1, 2, 3, 15])
    t = tie(rng, digits)
    if rng.random() < 0.7:
        text = rng.choice([*NEAR_TIES, *[nudged("T", rng)] * 2]).replace("T", t)
        run = kjump.run("eval", text, "--digits", str(digits))

        def judge() -> list[str]:
            truth = Oracle("poisson(1)").place(text, {})
            return [f for row in run.rows for f in faults(row["values"][text], truth, digits)]

    else:
        # A win is a little less likely than t, by about t to the power of the children.
        children = int(rng.choice([50, 500, 4500]) / -math.log(float(t)))
        case = Case(kjump, Family(f"pmf(0: 1-t, {children}: t)"), 1, False, digits)
        run = case.run("outcomes", "--law", case.family.text, "--at", f"t={t}")

        def judge() -> list[str]:
            return case.on_arb(
                Decimal(t), lambda g: compare_outcomes(run.rows, g, digits), TIE_BITS
            )

    try:
        return run.finding(patiently(judge, TIE_BITS))
    except Exhausted:
        return UNCHECKED, run.line


def try_validity(kjump: Kjump, rng: Random) -> Finding:
    defect = rng.choice(DEFECTS)
    law = rng.choice(LAWS).replace("N", rng.choice(["3", "11", "40"])).replace("D", defect)
    run = kjump.run("eval", "G(1/3)", "--law", law)
    truth = Oracle(law).answer("G(1/3)", {})
    if truth is Gap.INVALID:
        return run.finding(["taken for a law, but it is none"] * bool(run.rows), may_refuse=True)
    if truth is Gap.UNKNOWN:
        return UNCHECKED, run.line
    found = [f for row in run.rows for f in faults(row["values"]["G(1/3)"], truth, 15)]
    return run.finding(found, may_refuse=defect != "0")
