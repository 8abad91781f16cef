"""Draws one question, puts it to kjump, and has the answer judged."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from random import Random

from flint import ctx
from oracle.quantities import Gap
from oracle.values import Value, ends, inexact, rational

from .claims import check_faults, proof_faults
from .extrema import extremum_faults
from .families import substitute
from .points import try_tie, try_validity
from .regions import Region, Sample
from .rows import Curve
from .runs import UNCHECKED, Finding, Kjump, Run
from .scenes import Scene, random_scene
from .solutions import solution_faults
from .texts import tie

BITS = 768
SECONDS = 2
DIGITS = [1, 2, 3, 6, 15, 15, 15, 30]
# The digits of a constant that is drawn close to a value.
CLOSENESS = [2, 2, 4, 4, 12, 25, 45]
GUARDED = ["{guard} implies {claim}", "{guard} or {claim}", "{claim} or {guard}"]
GUARDED += ["{guard} implies {claim}", "{guard} and {claim}"]


def try_question(kjump: Kjump, rng: Random) -> Iterator[Finding]:
    trials = [try_prove, try_solve, try_extremum, try_check, try_tie, try_validity]
    with ctx.workprec(BITS):
        finding = rng.choices(trials, [5, 5, 5, 2, 1, 1])[0](kjump, rng)
    yield finding


def decimal(x: Value, digits: int) -> str:
    return str(inexact(x).mid().str(digits, radius=False))


def ranked(samples: list[Sample]) -> list[Value]:
    """The values in increasing order, or just 1 if there is none."""
    values = [sample.answer for sample in samples if sample.counts()]
    return sorted(values, key=lambda y: ends(y)[0]) or [rational("1")]


def ask(scene: Scene, region: Region, command: str, text: str, *options: str) -> Run:
    return scene.kjump.run(command, text, *scene.options(region), *options, seconds=SECONDS)


def conclude(
    run: Run, faults: Iterable[str], region: Region, samples: list[Sample], errors: list[Gap]
) -> Finding:
    """`errors` are the gaps of which a stretch makes the question an error. All ends of such
    stretches are marks, so the samples between the marks show whether there is one."""
    if region.is_empty():
        is_answered = run.status in ("certified", "proved", "refuted")
        return run.finding([f"{run.status}, but the range is empty"] * is_answered, may_refuse=True)
    if run.status != "error":
        return run.finding(faults)
    between = [sample for sample in samples if not sample.is_at_mark] or samples
    is_bad = all(s.answer in (Gap.UNDEFINED, Gap.INVALID) for s in between)
    if samples and (is_bad or any(sample.answer in errors for sample in between)):
        return run.finding([], may_refuse=True)
    if not samples or any(sample.answer is Gap.UNKNOWN for sample in between):
        return UNCHECKED, f"{run.line}\n    {run.message}"
    return run.finding([])


def try_prove(kjump: Kjump, rng: Random) -> Finding:
    scene = random_scene(kjump, rng, most_ranges=2)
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
    run, samples = ask(scene, region, "prove", claim), region.samples(claim)
    faults = proof_faults(run, claim, region, samples)
    return conclude(run, faults, region, samples, [Gap.UNDEFINED, Gap.INVALID])


def try_solve(kjump: Kjump, rng: Random) -> Finding:
    scene = random_scene(kjump, rng, most_ranges=1)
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
    level = rng.choice(levels)
    run = ask(scene, region, "solve", f"{text} = {level}", "--digits", str(digits))
    curve = Curve(f"({text}) - ({level})", region)
    faults = solution_faults(run, curve, digits)
    return conclude(run, faults, region, region.samples(curve.text), [])


def has_gap(region: Region, text: str, place: str) -> bool:
    return isinstance(Curve(text, region).at(region.oracle.place(place, region.fixed)), Gap)


def try_extremum(kjump: Kjump, rng: Random) -> Finding:
    scene = random_scene(kjump, rng, most_ranges=2)
    text, digits = scene.expression(), rng.choice(DIGITS)
    region = scene.region()
    command, direction = rng.choice([("maximize", 1), ("minimize", -1)])
    if rng.random() < 0.25:
        extreme = ranked(region.samples(text))[-1 if direction > 0 else 0]
        text += f" - ({decimal(extreme, 45)}) + {tie(rng, digits)}"
    run, samples = ask(scene, region, command, text, "--digits", str(digits)), region.samples(text)
    faults = extremum_faults(run, text, region, samples, direction, digits)
    # A stretch with neither a valid law nor a value may be skipped or refused.
    errors = [Gap.UNDEFINED] + [Gap.INVALID] * scene.has_partial_term
    return conclude(run, faults, region, samples, errors)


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
    run = ask(scene, Region(oracle, point, []), "check", claim, "--digits", str(digits))
    truth = oracle.answer(claim, point)
    if truth is Gap.UNKNOWN and run.status in ("proved", "refuted", "error"):
        return UNCHECKED, run.line
    faults = check_faults(run, claim, oracle, point, digits)
    return run.finding(faults, may_refuse=isinstance(truth, Gap))
