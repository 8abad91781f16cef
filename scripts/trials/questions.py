"""Draws one question about a random expression."""

from __future__ import annotations

from collections.abc import Iterator
from random import Random

from flint import ctx
from oracle.quantities import Gap
from oracle.values import Value, inexact, rational

from .asking import ask, optimize, prove, solve
from .claims import check_faults
from .families import substitute
from .points import try_tie, try_validity
from .regions import Region, Sample
from .rows import Curve
from .runs import UNCHECKED, Finding, Kjump
from .scenes import Scene, random_scene
from .statements import Question
from .texts import tie

BITS = 768
KINDS = ["claim", "equation", "extremum", "check", "tie", "validity"]
DIGITS = [1, 2, 3, 6, 15, 15, 15, 30]
# The digits of a constant that is drawn close to a value.
CLOSENESS = [2, 2, 4, 4, 12, 25, 45]
GUARDED = ["{guard} implies {claim}", "{guard} or {claim}", "{claim} or {guard}"]
GUARDED += ["{guard} implies {claim}", "{guard} and {claim}"]


def try_question(kjump: Kjump, rng: Random) -> Iterator[Finding]:
    with ctx.workprec(BITS):
        match rng.choices(KINDS, [5, 5, 5, 2, 1, 1])[0]:
            case "claim":
                findings = list(draw_claim(random_scene(kjump, rng, most_ranges=2)))
            case "equation":
                findings = list(draw_equation(random_scene(kjump, rng, most_ranges=1)))
            case "extremum":
                findings = list(draw_extremum(random_scene(kjump, rng, most_ranges=2)))
            case kind:
                trial = {"check": try_check, "tie": try_tie, "validity": try_validity}[kind]
                findings = [trial(kjump, rng)]
    yield from findings


def decimal(x: Value, digits: int) -> str:
    middle = inexact(x).mid()
    # Next to 0, exp(-1/x) is too small to write as a fraction.
    return "0" if abs(middle) < rational("1e-1000") else str(middle.str(digits, radius=False))


def ranked(samples: list[Sample]) -> list[Value]:
    """The values in increasing order, or just 1 if there is none."""
    values = [sample.answer for sample in samples if sample.counts()]
    return sorted(values, key=lambda y: inexact(y).lower()) or [rational("1")]


def draw_claim(scene: Scene) -> Iterator[Finding]:
    rng = scene.rng
    text, guard = scene.expression(), rng.choice(scene.variables).guard()
    region = scene.region(may_be_unbounded=True)
    values = ranked(region.samples(text))
    comparison = rng.choice(["<", "<=", ">", ">=", "<=", ">=", "="])
    direction, closeness = (1 if "<" in comparison else -1), rng.choice(CLOSENESS)
    extreme = values[-1] if direction > 0 else values[0]
    # Most claims are true, or nearly so.
    margin = rng.choice([0, 1, 1]) * rational(f"1e{1 - closeness}") * (1 + abs(inexact(extreme)))
    level = rng.choice([decimal(extreme + direction * margin, closeness + 1)] * 4 + ["0", "0", "1"])
    claim = f"{text} {comparison} {level}"
    claim = rng.choice([claim, claim, rng.choice(GUARDED).format(guard=guard, claim=claim)])
    return prove(scene, region, claim)


def draw_equation(scene: Scene) -> Iterator[Finding]:
    rng = scene.rng
    text, digits = scene.expression(), rng.choice(DIGITS)
    region = scene.region(may_be_unbounded=True)
    span, samples = region.ranges[0], region.samples(text)
    values = ranked(samples)
    levels = ["0", decimal(rng.choice(values), rng.choice(CLOSENESS))]
    levels.append(decimal((rng.choice(values) + rng.choice(values)) / 2, 4))
    # A solution at a tie, or next to one.
    y = Curve(text, region).at(rational(tie(rng, digits)))
    if not isinstance(y, Gap):
        levels.append(decimal(y, 45))
    # A solution exactly at a mark or at an end.
    mark = rng.choice([span.start, span.end, *span.marks])
    if not scene.law and "diff" not in text and not has_gap(region, text, mark):
        levels.append(substitute(text, span.name, f"({mark})"))
    # A solution of the bare formulas, where the text does not count.
    if gaps := [s.point[span.name] for s in samples if not s.counts() and not s.is_at_mark]:
        line = f"({span.name} - ({decimal(rng.choice(gaps), 40)}))"
        levels += [f"{line}/1000", f"{line}/1000", f"{line}*1000"]
    return solve(scene, region, (text, rng.choice(levels)), digits)


def has_gap(region: Region, text: str, place: str) -> bool:
    return isinstance(Curve(text, region).at(region.oracle.place(place, region.fixed)), Gap)


def draw_extremum(scene: Scene) -> Iterator[Finding]:
    rng = scene.rng
    text, digits = scene.expression(), rng.choice(DIGITS)
    region = scene.region()
    direction = rng.choice([1, -1])
    if rng.random() < 0.25:
        extreme = ranked(region.samples(text))[-1 if direction > 0 else 0]
        text += f" - ({decimal(extreme, 45)}) + {tie(rng, digits)}"
    return optimize(scene, region, text, direction, digits)


def try_check(kjump: Kjump, rng: Random) -> Finding:
    scene = random_scene(kjump, rng, most_ranges=2)
    text, guard = scene.expression(), rng.choice(scene.variables).guard()
    oracle, digits = scene.oracle, rng.choice(DIGITS)
    scene.fixed |= {variable.name: variable.place() for variable in scene.variables}
    point = scene.point()
    y = oracle.answer(text, point)
    closeness = rng.choice([*CLOSENESS, digits, digits + 1, 120])
    comparison = rng.choice(["<", "<=", "=", ">=", ">"])
    claim = f"{text} {comparison} {'1' if isinstance(y, Gap) else decimal(y, closeness)}"
    # With values for both of its variables, a law has no transition.
    may_guard = comparison != "=" and not ("crit" in guard and "a" in scene.fixed)
    if may_guard and rng.random() < 0.4:
        claim = rng.choice(GUARDED).format(guard=guard, claim=claim)
    run = ask(scene, Region(oracle, point, []), Question("check", claim, digits))
    truth = oracle.answer(claim, point)
    if truth is Gap.UNKNOWN and run.status in ("proved", "refuted", "error"):
        return UNCHECKED, run.line
    faults = check_faults(run, claim, oracle, point, digits)
    return run.finding(faults, may_refuse=isinstance(truth, Gap))
