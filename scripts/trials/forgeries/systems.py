"""Forges the solutions of systems. Each forgery contradicts the theorem of the original."""

from __future__ import annotations

from collections.abc import Iterator
from random import Random

from ..brackets import are_apart, interval, written
from ..runs import Json
from .tools import FAR, Forgery, beside


def false_systems(proof: Json, rng: Random) -> Iterator[Forgery]:
    entries, cover = proof["solutions"], proof["cover"]
    if not entries:
        return
    last, axis = len(entries) - 1, rng.randrange(len(entries[0]["at"]))
    entry, own = entries[last], {"solution": last}

    def moved(key: str) -> list[list[str]]:
        near = beside(interval(entry[key][axis]), rng.choice([-1, 1]), rng)
        return [*entry[key][:axis], written(near.low, near.high), *entry[key][axis + 1 :]]

    others: list[Json | str] = [{"solution": i} for i in range(last)[-1:]]
    for name, leaf in zip(["`apart`", "another one"], ["apart", *others], strict=False):
        rest = [leaf if node == own else node for node in cover]
        yield f"a solution dropped as {name}", {"solutions": entries[:last], "cover": rest}
    at = moved("at")
    if all(are_apart(interval(at[axis]), interval(other["at"][axis])) for other in entries):
        yield "a solution moved", {"solutions": [*entries[:last], entry | {"at": at}]}
    # Each entry needs a leaf, so the one that is added gets half of the last one's.
    i = cover.index(own)
    halved = [*cover[:i], axis, own, {"solution": last + 1}, *cover[i + 1 :]]
    invented = {"box": moved("box"), "at": [written(-FAR, FAR)] * len(at)}
    for name, extra in ("a solution repeated", entry), ("a solution invented", invented):
        yield name, {"solutions": [*entries, extra], "cover": halved}
