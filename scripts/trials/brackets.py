"""The brackets of a certificate, as exact intervals."""

from __future__ import annotations

from flint import fmpq
from oracle.values import is_below, rational

from .promises import Promise
from .runs import Json


def number(text: str) -> fmpq:
    numerator, _, denominator = text.partition("/")
    return rational(numerator) / int(denominator or 1)


def interval(bracket: list[str]) -> Promise:
    return Promise(number(bracket[0]), number(bracket[1]))


def written(low: fmpq, high: fmpq) -> list[str]:
    return [str(low), str(high)]


def extent(start: list[str], end: list[str] | None) -> Promise:
    """All of a solution or a place, which is an interval if it has an end."""
    return interval([start[0], (end or start)[1]])


def solution_extents(proof: Json) -> list[Promise]:
    return [extent(entry["at"], entry["to"]) for entry in proof["solutions"]]


def place_extents(proof: Json, axis: int) -> list[Promise]:
    return [extent(entry["at"][axis], entry["to"]) for entry in proof["places"]]


def are_apart(a: Promise, b: Promise) -> bool:
    return is_below(a.high, b.low) or is_below(b.high, a.low)


def isolated(extents: list[Promise]) -> list[int]:
    """The indices of those that meet no other."""
    return [i for i, a in enumerate(extents) if all(a is b or are_apart(a, b) for b in extents)]
