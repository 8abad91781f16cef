"""Draws delicate questions: edges of domains, close roots, identities and error bounds."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from random import Random

from flint import ctx
from oracle.values import rational

from .asking import prove, solve
from .questions import BITS, DIGITS, decimal, draw_claim, draw_equation, draw_extremum, ranked
from .regions import Range, Region
from .runs import Finding, Kjump
from .scenes import Scene
from .texts import Variable, combine

# These have a pole or an infinite slope where E is 0.
SINGULAR = [
    *("log(E)", "sqrt(E)", "(E)*log(E)", "(E)^(E)", "exp(-1/(E))", "exp(-1/(E))/(E)^2"),
    *("log(E)/(E)", "(E)*log(E)^2", "sqrt(E)*log(E)", "(E)^(1/3)", "(log(E) + 1/(E))"),
]
# The two sides, and the number of solutions. All lie within 3W of A, and none is a mark.
CLOSE_ROOTS = [
    ("(V - A - W)*(V - A - 2*W)", "0", 2),
    ("(V - A + W)*(V - A - W)*(V - A - 2*W)", "0", 3),
    ("(V - A)^2", "W^2", 2),
    ("(V - A)^2", "-W^2", 0),
    ("abs(V - A)", "W^3", 2),
    ("exp(V - A) - 1 - (V - A)", "W^2", 2),
    ("1/(V - A)", "1/W", 1),
    ("1/(V - A)^2", "1/W^4", 2),
    ("(V - A - W)/(V - A)", "0", 1),
    ("1/(V - A) + 1/(V - A - 3*W)", "0", 1),
    ("log(V - A)", "3*log(W)", 1),
    ("sqrt(V - A)", "W", 1),
]
# In the normal game. S is the shift.
IDENTITIES = [
    ("G(1)", "1"),
    ("G(0)", "chi(0)"),
    ("nw_K", "1 - F_K(nl_K) + S"),
    ("nd_K", "F_K(nl_K) - nl_K - S"),
    ("nl_K + nw_K + nd_K", "1"),
    ("H_K(nl_K)", "nl_K"),
    ("F_K(c_K)", "c_K + S"),
    ("F_1(1/3)", "G(2/3)"),
]
# Each makes the side B of an identity slightly wrong, the last one only within W of A.
FLAWS = ["B + W", "(B)*(1 - W^2)", "B + W*(V - A)", "B + max(0, W - abs(V - A))"]
# Functions of E, and the terms of their Taylor series.
SERIES = {
    "exp(E)": ["1", "(E)", "(E)^2/2", "(E)^3/6", "(E)^4/24", "(E)^5/120"],
    "log(1 + (E))": ["(E)", "-(E)^2/2", "(E)^3/3", "-(E)^4/4", "(E)^5/5"],
    "sqrt(1 + (E))": ["1", "(E)/2", "-(E)^2/8", "(E)^3/16"],
    "1/(1 - (E))": ["1", "(E)", "(E)^2", "(E)^3"],
}


@dataclass
class Stage(Scene):
    """A scene without a law, whose one term and one range are given."""

    spans: list[Range] = field(default_factory=list)

    def expression(self) -> str:
        return combine(self.terms, self.rng)

    def region(self, may_be_unbounded: bool = False) -> Region:
        return Region(self.oracle, {}, self.spans)


def stage(kjump: Kjump, x: Variable, start: str, end: str) -> Stage:
    span = Range(x.name, start, end, x.marks)
    return Stage(kjump, x.rng, k=1, misere=False, variables=[x], spans=[span])


def try_delicate(kjump: Kjump, rng: Random) -> Iterator[Finding]:
    trials = [try_edge, try_close_roots, try_identity, try_error_bound]
    with ctx.workprec(BITS):
        findings = list(rng.choices(trials, [4, 2, 2, 1])[0](kjump, rng))
    yield from findings


def try_edge(kjump: Kjump, rng: Random) -> Iterator[Finding]:
    x = Variable("x", rng, (10, 300))
    a, length = x.constant(), rng.choice(["0.01", "0.5", "1", "3", "10"])
    edge, start, end = rng.choice(
        [("x", "0", length), (f"x - {a}", a, f"{a} + {length}"), (f"{a} - x", f"{a} - {length}", a)]
    )
    scene = stage(kjump, x, start, end)
    scene.terms = [rng.choice(SINGULAR).replace("E", edge)]
    scene.terms += [x.total() for _ in range(rng.choice([0, 0, 1]))]
    return rng.choice([draw_claim, draw_equation, draw_extremum])(scene)


def try_close_roots(kjump: Kjump, rng: Random) -> Iterator[Finding]:
    x, (left, right, count) = Variable("x", rng, (-100, 300)), rng.choice(CLOSE_ROOTS)
    left, right = x.fill(f"{left} = {right}", ["A", "A - 3*W", "A + 3*W"]).split(" = ")
    scene = stage(kjump, x, rng.choice(["-2", "-pi"]), rng.choice(["4", "2*e"]))
    return solve(scene, scene.region(), (left, right), rng.choice(DIGITS), count)


def try_identity(kjump: Kjump, rng: Random) -> Iterator[Finding]:
    scene = Scene(kjump, rng, k=rng.choice([1, 2]), misere=rng.random() < 0.25)
    scene.variables = [scene.family()]
    sides = (
        side.replace("S", "chi(0)" if scene.misere else "0") for side in rng.choice(IDENTITIES)
    )
    left, right = map(scene.spell, sides)
    is_true = rng.random() < 0.5
    if not is_true:
        right = scene.variables[0].fill(rng.choice(FLAWS), ["A"]).replace("B", right)
    return prove(scene, scene.region(), f"{left} = {right}", is_true)


def try_error_bound(kjump: Kjump, rng: Random) -> Iterator[Finding]:
    x, (function, terms) = Variable("x", rng, (10, 300)), rng.choice(list(SERIES.items()))
    centre, radius = rng.choice(["0", x.constant()]), rng.choice(["0.5", "0.1", "0.01", "1e-4"])
    polynomial = " + ".join(terms[: rng.randint(1, len(terms))])
    error = f"abs({function} - ({polynomial}))".replace("E", f"x - {centre}".removesuffix(" - 0"))
    scene = stage(kjump, x, f"{centre} - {radius}", f"{centre} + {radius}")
    # The error is greatest at an end, which is a sample.
    greatest = ranked(scene.region().samples(error))[-1]
    slack = rational(rng.choice(["1", "0.01", "1e-6", "1e-20", "-0.01", "-1e-20"]))
    return prove(scene, scene.region(), f"{error} <= {decimal(greatest * (1 + slack), 25)}")
