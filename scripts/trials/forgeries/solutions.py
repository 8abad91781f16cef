"""Forges solutions. Each forgery contradicts the theorem of the original."""

from __future__ import annotations

from collections.abc import Iterator
from copy import deepcopy
from itertools import groupby
from random import Random

from ..brackets import are_apart, interval, isolated, number, solution_extents, written
from ..runs import Json
from .tools import FAR, Forgery, beside, spliced

# The piece of a step, and its index in that cover. The points have even ones.
Step = tuple[int, int]
Covers = list[list[Json | str]]

# Neighbouring steps of one kind are one finding.
KINDS = {"root": "root", "crossing": "crossing", "zero": "zero", "open": "zero"}


def false_solutions(proof: Json, rng: Random) -> Iterator[Forgery]:
    yield from invented(proof, rng)
    entries, extents = proof["solutions"], solution_extents(proof)
    # An entry that meets another may hold no solution that the other lacks.
    if not (choices := isolated(extents)):
        return
    i = rng.choice(choices)
    rest, runs = spliced(entries, i, i + 1), findings(proof["covers"])
    yield "a solution dropped", {"solutions": rest}
    for rule in ("apart", "steady"):
        covers = deepcopy(proof["covers"])
        for piece, j in runs[i]:
            covers[piece][j] = rule if j % 2 else {**covers[piece][j], "rule": "apart"}
        yield f"a solution dropped as `{rule}`", {"solutions": rest, "covers": covers}
    moved = beside(extents[i], rng.choice([-1, 1]), rng)
    if all(are_apart(moved, extent) for extent in extents):
        entry = {"at": written(moved.low, moved.high), "to": None}
        yield "a solution moved", {"solutions": spliced(entries, i, i + 1, entry)}
    if entries[i]["to"]:
        start, end = interval(entries[i]["at"]).high, interval(entries[i]["to"]).low
        if start < end:
            entry = {**entries[i], "to": written(start, (start + end) / 2)}
            yield "an interval cut short", {"solutions": spliced(entries, i, i + 1, entry)}


def steps(covers: Covers) -> Iterator[tuple[Step, str]]:
    for piece, cover in enumerate(covers):
        for j, step in enumerate(cover):
            yield (piece, j), step if isinstance(step, str) else step["rule"]


def findings(covers: Covers) -> list[list[Step]]:
    """The steps of each. An interval that passes a limit comes as two, which only makes the
    forgery easier to refuse."""
    runs = groupby(steps(covers), lambda step: KINDS.get(step[1]))
    return [[step for step, _ in run] for kind, run in runs if kind]


def invented(proof: Json, rng: Random) -> Iterator[Forgery]:
    """Takes a step without a solution for one. Its entry nearly fills the gap between two true
    ones, so it holds that step in any coordinates, and no solution."""
    empty = [step for step, rule in steps(proof["covers"]) if rule not in KINDS]
    if not empty:
        return
    (piece, j), covers = rng.choice(empty), deepcopy(proof["covers"])
    extents = solution_extents(proof)
    i = sum(run[0] < (piece, j) for run in findings(covers))
    low = max((extent.high for extent in extents[:i]), default=-FAR)
    high = min((extent.low for extent in extents[i:]), default=FAR)
    if not low < high:
        return
    cover, margin = covers[piece], min(high - low, 1 / FAR) / FAR
    if j % 2 == 0:
        cover[j]["rule"] = "zero"
    else:
        start, end = number(cover[j - 1]["at"]), number(cover[j + 1]["at"])
        inset = (end - start) / 1024
        cover[j] = {"rule": "root", "bracket": written(start + inset, end - inset)}
    entry = {"at": written(low + margin, high - margin), "to": None}
    solutions = spliced(proof["solutions"], i, i, entry)
    yield "a solution invented", {"solutions": solutions, "covers": covers}
