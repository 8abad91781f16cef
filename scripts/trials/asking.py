"""Puts a question on ranges to kjump, and has its answer and its certificate judged."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from oracle.quantities import Gap

from .certificates import try_certificate
from .claims import proof_faults
from .extrema import extremum_faults
from .regions import Region, Sample
from .rows import Curve
from .runs import UNCHECKED, Finding, Run
from .scenes import Scene
from .solutions import solution_faults
from .statements import Question

SECONDS = 2


def ask(scene: Scene, region: Region, question: Question) -> Run:
    words = [question.command, question.text, *scene.options(region)]
    if question.digits:
        words += ["--digits", str(question.digits)]
    if question.command == "check":
        return scene.kjump.run(*words, seconds=SECONDS)
    return scene.kjump.certify(*words, seconds=SECONDS)


def prove(scene: Scene, region: Region, claim: str, is_true: bool = False) -> Iterator[Finding]:
    """`is_true` is for an identity, which the oracle's balls can never confirm."""
    question = Question("prove", claim)
    run, samples = ask(scene, region, question), region.samples(claim)
    faults = list(proof_faults(run, claim, region, samples))
    if is_true and run.status == "refuted":
        faults.append("refuted, but it is an identity")
    yield conclude(run, faults, region, samples, [Gap.UNDEFINED, Gap.INVALID])
    yield from try_certificate(run, question, scene, region)


def solve(
    scene: Scene, region: Region, sides: tuple[str, str], digits: int, count: int | None = None
) -> Iterator[Finding]:
    """`count` is the number of solutions, for those that the printed bounds may not separate."""
    question = Question("solve", "{} = {}".format(*sides), digits)
    run, curve = ask(scene, region, question), Curve("({}) - ({})".format(*sides), region)
    faults = list(solution_faults(run, curve, digits))
    if run.status == "certified" and count not in (None, len(run.rows)):
        faults.append(f"{len(run.rows)} solutions, but there are {count}")
    yield conclude(run, faults, region, region.samples(curve.text), [])
    yield from try_certificate(run, question, scene, region)


def optimize(
    scene: Scene, region: Region, text: str, direction: int, digits: int
) -> Iterator[Finding]:
    question = Question("maximize" if direction > 0 else "minimize", text, digits)
    run, samples = ask(scene, region, question), region.samples(text)
    faults = extremum_faults(run, text, region, samples, direction, digits)
    # A stretch with neither a valid law nor a value may be skipped or refused.
    errors = [Gap.UNDEFINED] + [Gap.INVALID] * scene.has_partial_term
    yield conclude(run, faults, region, samples, errors)
    yield from try_certificate(run, question, scene, region)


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
