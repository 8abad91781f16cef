"""The tiles of a phase diagram, from its rows and from its certificate."""

from __future__ import annotations

from itertools import product
from typing import NamedTuple

from flint import fmpq
from oracle.elementary import Point
from oracle.quantities import Gap, Oracle

from .brackets import number
from .runs import Json, Run

NAMES = ["a", "t"]
# Whether there are draws.
Phase = bool | Gap
RULES: dict[str, Phase] = {"finite": False, "contraction": False, "clear": False}
RULES |= {"steep": True, "witness": True, "void": Gap.INVALID, "open": Gap.UNKNOWN}


class Tile(NamedTuple):
    sides: tuple[tuple[fmpq, fmpq], ...]
    phase: Phase = Gap.UNKNOWN

    def area(self) -> fmpq:
        (a, b), (c, d) = self.sides
        return (b - a) * (d - c)

    def overlap(self, other: Tile) -> fmpq:
        pairs = zip(self.sides, other.sides, strict=True)
        common = tuple((max(a, c), min(b, d)) for (a, b), (c, d) in pairs)
        return Tile(common).area() if all(low < high for low, high in common) else fmpq(0)

    def at(self, *shares: fmpq) -> Point:
        places = zip(NAMES, self.sides, shares, strict=True)
        return {name: low + share * (high - low) for name, (low, high), share in places}

    def corners(self) -> list[Point]:
        return [self.at(*shares) for shares in product([fmpq(0), fmpq(1)], repeat=2)]


def tile(sides: list[list[str]], phase: Phase = Gap.UNKNOWN) -> Tile:
    return Tile(tuple((number(low), number(high)) for low, high in sides), phase)


def phase_at(oracle: Oracle, k: int, misere: bool, point: Point) -> Phase:
    phase: Phase = oracle.answer(f"{'m' if misere else 'n'}d_{k} > 0", point)
    return phase


def printed_tiles(run: Run) -> list[Tile]:
    def phase(row: Json) -> Phase:
        return Gap.INVALID if row["void"] else Gap.UNKNOWN if row["draws"] is None else row["draws"]

    return [tile([row["box"][name] for name in NAMES], phase(row)) for row in run.rows]


def certified_tiles(proof: Json) -> dict[int, Tile]:
    """Each with its index in the tree."""
    boxes, tiles = [[[side["from"], side["to"]] for side in proof["parameters"]]], {}
    for i, node in enumerate(proof["tiles"]):
        box = boxes.pop()
        if node["rule"] != "cut":
            tiles[i] = tile(box, RULES[node["rule"]])
            continue
        axis = node["axis"]
        for half in [node["at"], box[axis][1]], [box[axis][0], node["at"]]:
            boxes.append([*box[:axis], half, *box[axis + 1 :]])
    return tiles
