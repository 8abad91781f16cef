"""What the forgers share."""

from __future__ import annotations

from random import Random

from flint import fmpq

from ..promises import Promise
from ..runs import Json

# Its name, and the keys of the proof that it replaces.
Forgery = tuple[str, Json]

# Beyond all ranges that are drawn, and their tails.
FAR = fmpq(10) ** 9


def hair(rng: Random) -> fmpq:
    return fmpq(10) ** -rng.choice([2, 12, 40, 120])


def beside(bracket: Promise, direction: int, rng: Random) -> Promise:
    """A bracket that just misses this one, above it if `direction` is 1."""
    gap = hair(rng)
    shift = direction * (bracket.high - bracket.low + gap)
    return Promise(bracket.low + shift - gap / 2, bracket.high + shift + gap / 2)


def spliced(entries: list[Json], start: int, end: int, *new: Json) -> list[Json]:
    return [*entries[:start], *new, *entries[end:]]
