"""Judges the answers of `prove` and `check`."""

from __future__ import annotations

from collections.abc import Iterator

from flint import fmpq
from oracle.elementary import Point
from oracle.quantities import Gap, Oracle
from oracle.values import inexact, minus

from .regions import Region, Sample
from .runs import Run


def proof_faults(run: Run, claim: str, region: Region, samples: list[Sample]) -> Iterator[str]:
    if run.status == "proved":
        yield from (f"proved, but false at {s}" for s in samples if s.answer is False)
        for gap, sample in region.stretches(claim, samples).items():
            yield f"proved, but {gap.value} around {sample}"
        if samples and all(s.answer in (Gap.UNDEFINED, Gap.INVALID) for s in samples):
            yield "proved, but no point counts"
    elif run.status == "refuted":
        point = dict(region.fixed)
        for span in region.ranges:
            point[span.name] = region.oracle.place(run.rows[0]["counterexample"][span.name], point)
        sample = Sample(point, region.oracle.answer(claim, point), is_at_mark=False)
        if region.excludes(point):
            yield f"refuted outside the ranges, at {sample}"
        elif sample.answer is True:
            yield f"refuted, but true at {sample}"
        elif sample.answer in (Gap.UNDEFINED, Gap.INVALID):
            yield f"refuted, but {sample.answer.value} at {sample}"


def check_faults(run: Run, claim: str, oracle: Oracle, point: Point, digits: int) -> Iterator[str]:
    truth = oracle.answer(claim, point)
    if run.status not in ("proved", "agrees", "refuted") or truth is Gap.UNKNOWN:
        return
    if isinstance(truth, Gap):
        yield f"{run.status}, but {truth.value}"
    elif " = " not in claim:
        if truth == (run.status == "refuted"):
            yield f"{run.status}, but it is {truth}"
    elif run.status == "proved":
        yield "an equation is proved at a point"
    else:
        yield from equation_faults(
            run, [oracle.place(s, point) for s in claim.split(" = ")], digits
        )


def equation_faults(run: Run, sides: list[fmpq], digits: int) -> Iterator[str]:
    """A unit in the last place is between 10^-digits and 10^(1 - digits) of a side."""
    gap, sizes = abs(inexact(minus(*sides))), [abs(inexact(side)) for side in sides]
    half_unit = fmpq(10) ** -digits / 2
    if run.status == "refuted" and (gap == 0 or all(gap < half_unit * size for size in sizes)):
        yield f"refuted, but the sides differ by only {gap.str(5)}"
    may_be_zero = not all(size > 0 for size in sizes) and not gap > 2 * half_unit
    if run.status == "agrees" and not may_be_zero and all(gap > 10 * half_unit * s for s in sizes):
        yield f"agrees, but the sides differ by {gap.str(5)}"
