"""Draws systems of equations whose solutions are known, and judges those of `solve`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from random import Random

from flint import ctx
from oracle.elementary import Point
from oracle.quantities import Oracle
from oracle.values import show

from .asking import ask
from .certificates import try_certificate
from .promises import Promise, flaws, promise
from .questions import BITS, DIGITS
from .regions import Range, Region
from .runs import Finding, Kjump, Run
from .scenes import Scene
from .statements import Question
from .texts import Variable, nudged

LAW = "poisson(2)"
# Each term in U, with all its real zeros.
TERMS = {
    "U - A": ["A"],
    "U": ["0"],
    "(U - A)/(U + A)": ["A"],
    "exp(U) - exp(A)": ["A"],
    "(U)^2 - A^2": ["A", "-A"],
    "(U)^3 - (U)": ["-1", "0", "1"],
    "(U - A)*(U - A - W)": ["A", "A + W"],
    "(U - A)^2 - W^2": ["A - W", "A + W"],
    "((U - A)^2 + W^2)*(U + A)": ["-A"],
    # The logarithm takes away the other zero.
    "(U + A)*(U - A) + 0*log(U)": ["A"],
}
# U is a variable less one of these, where P is the variable before it.
SHIFTS = ["P", "-P/2", "P^2/3", "P/(1 + P^2)", "exp(-P^2)", "G(1/(2 + P^2))"]


def try_system(kjump: Kjump, rng: Random) -> Iterator[Finding]:
    scene = Scene(kjump, rng, k=1, misere=False, oracle=Oracle(LAW))
    sides, solutions = system("xyzw"[: rng.choice([2, 2, 2, 3, 3, 4])], rng)
    ranges = [span(name, text, rng) for name, text in rng.choice(solutions).items()]
    region = Region(scene.oracle, {}, ranges)
    text = " and ".join(f"{side} = 0" for side in sides)
    scene.law = LAW if "G" in text else ""
    question = Question("solve", text, rng.choice(DIGITS))
    with ctx.workprec(BITS):
        points = [{name: scene.oracle.place(x, {}) for name, x in s.items()} for s in solutions]
        run = ask(scene, region, question)
        # The ranges may leave no point at which a logarithm has a value.
        may_refuse = "log" in text and not any(map(region.contains, points))
        findings = [run.finding(system_faults(run, region, points, question.digits), may_refuse)]
        findings += try_certificate(run, question, scene, region)
    yield from findings


def system(names: str, rng: Random) -> tuple[list[str], list[dict[str, str]]]:
    """Terms that are 0 together at just these points. They start out triangular."""
    sides: list[str] = []
    solutions: list[dict[str, str]] = [{}]
    for before, name in zip("0" + names, names, strict=False):
        term, zeros = rng.choice(list(TERMS.items()))
        term, *zeros = Variable(name, rng, (10, 150)).fill(";".join([term, *zeros]), []).split(";")
        shift = rng.choice(SHIFTS) if sides else "0"
        inner = f"{name} - ({shift})".replace("P", before) if sides else name
        sides.append(term.replace("U", inner))
        solutions = [
            {**s, name: f"({zero} + ({shift}))".replace("P", s.get(before, ""))}
            for s in solutions
            for zero in zeros
        ]
    # To add a multiple of one term to another keeps the solutions.
    for _ in range(rng.randint(0, 2)):
        i, j = rng.sample(range(len(names)), 2)
        sides[i] += f" + {rng.choice(['1/3', '(-2)', rng.choice(names)])}*({sides[j]})"
    return sides, solutions


def span(name: str, place: str, rng: Random) -> Range:
    """One in four ends at a solution, or just to either side of it."""
    ends = [rng.choice(["-4", "-3", "-pi"]), rng.choice(["4", "5", "2*e"])]
    if rng.random() < 0.25:
        edge = rng.choice([place, nudged(place, rng)])
        ends = rng.choice([[edge, f"{edge} + 2"], [f"{edge} - 2", edge]])
    return Range(name, ends[0], ends[1], [])


def system_faults(run: Run, region: Region, points: Sequence[Point], digits: int) -> Iterator[str]:
    def holds(box: dict[str, Promise], point: Point) -> bool:
        return not any(side.excludes(point[name]) for name, side in box.items())

    def side(ends: list[str]) -> Promise:
        return Promise(*(region.oracle.place(end, {}) for end in ends))

    if run.status in ("error", "crash"):
        return
    # Of a solution on an irrational edge, the oracle may know only that it is not far outside.
    sure = [point for point in points if region.contains(point)]
    possible = [point for point in points if not region.excludes(point)]
    rows = [{name: promise(x, digits) for name, x in row["at"].items()} for row in run.rows]
    left = [{name: side(ends) for name, ends in part["box"].items()} for part in run.left]
    for row, box in zip(run.rows, rows, strict=True):
        yield from (flaw for number in row["at"].values() for flaw in flaws(number, digits))
        if rows.count(box) > sum(holds(box, point) for point in possible):
            yield f"a solution is invented in {' × '.join(map(str, box.values()))}"
    for point in sure:
        if not any(holds(box, point) for box in rows + left):
            yield f"the solution ({', '.join(map(show, point.values()))}) is missing"
    if run.status == "certified" and len(rows) < len(sure):
        yield f"{len(rows)} solutions, but there are {len(sure)}"
