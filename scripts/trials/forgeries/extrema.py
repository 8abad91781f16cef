"""Forges maxima and minima. Each forgery contradicts the theorem of the original."""

from __future__ import annotations

from collections.abc import Iterator
from copy import deepcopy
from random import Random

from ..brackets import interval, isolated, place_extents, written
from ..promises import Promise
from ..runs import Json
from .tools import FAR, Forgery, beside, hair, spliced


def false_extrema(proof: Json, rng: Random) -> Iterator[Forgery]:
    for name, direction in ("a lower value", -1), ("a higher value", 1):
        value = beside(interval(proof["value"]), direction, rng)
        yield name, {"value": written(value.low, value.high)}
    yield from moved(proof, rng)
    if len(proof["places"]) > 1 and (choices := isolated(place_extents(proof, 0))):
        i = rng.choice(choices)
        places = spliced(proof["places"], i, i + 1)
        yield "a place dropped", {"places": places, "covers": without_place(proof["covers"], i)}


def moved(proof: Json, rng: Random) -> Iterator[Forgery]:
    """Each has one place, which lies to one side of all the true ones."""
    at, direction = proof["places"][0]["at"], rng.choice([-1, 1])
    axis = rng.randrange(len(at))
    extents = place_extents(proof, axis)
    true = Promise(min(e.low for e in extents), max(e.high for e in extents))
    covers = deepcopy(proof["covers"])
    leaves = [leaf for cover in covers for leaf in cover if leaf["rule"] in ("place", "below")]
    if len(extents) == 1:
        near = beside(true, direction, rng)
        box = [*at[:axis], written(near.low, near.high), *at[axis + 1 :]]
        yield "a place moved", {"places": [{"at": box, "to": None}]}
    # The outermost leaf is then likely to lie in the place, so only `below` is wrong.
    outermost = leaves[-1 if direction > 0 else 0]
    if outermost["rule"] == "below":
        for leaf in leaves:
            leaf.clear()
            leaf |= {"rule": "place", "index": 0} if leaf is outermost else {"rule": "below"}
        box = [written(-FAR, FAR)] * len(at)
        side = (true.high + hair(rng), FAR) if direction > 0 else (-FAR, true.low - hair(rng))
        box[axis] = written(*side)
        places = [{"at": box, "to": None}]
        yield "a place swapped with `below`", {"places": places, "covers": covers}


def without_place(covers: list[list[Json]], index: int) -> list[list[Json]]:
    def renumbered(node: Json) -> Json:
        if node["rule"] != "place" or node["index"] < index:
            return node
        return {"rule": "below"} if node["index"] == index else {**node, "index": node["index"] - 1}

    return [[renumbered(node) for node in cover] for cover in covers]
