"""Forges phase diagrams. Each contradicts the original, or the oracle at a corner of a tile."""

from __future__ import annotations

from collections.abc import Iterator
from random import Random

from oracle.quantities import Gap

from ..regions import Region
from ..runs import Json
from ..tiles import certified_tiles, phase_at
from .tools import Forgery

WET: list[Json] = [{"rule": "steep"}, *({"rule": "witness", "x": x} for x in ("0.05", "0.2"))]
DRY: list[Json] = [{"rule": "finite"}, {"rule": "contraction"}]
DRY.append({"rule": "clear", "cover": ["flat"]})


def false_diagrams(proof: Json, region: Region, rng: Random) -> Iterator[Forgery]:
    tiles = certified_tiles(proof)
    decided = [i for i, tile in tiles.items() if isinstance(tile.phase, bool)]
    undecided = [i for i, tile in tiles.items() if tile.phase is Gap.UNKNOWN]

    def with_tile(i: int, rule: Json) -> Json:
        """All tiles but one more are opened, so that a checker soon reaches the false one."""
        opened = dict.fromkeys(tiles.keys() - {rng.choice(decided)}, {"rule": "open"}) | {i: rule}
        return {"tiles": [opened.get(j, node) for j, node in enumerate(proof["tiles"])]}

    i = rng.choice(decided)
    yield "a tile in the other phase", with_tile(i, rng.choice(DRY if tiles[i].phase else WET))
    yield "a tile made void", with_tile(i, {"rule": "void"})
    for i in rng.sample(undecided, min(2, len(undecided))):
        game = proof["k"], proof["game"] == "misere"
        phases = [phase_at(region.oracle, *game, point) for point in tiles[i].corners()]
        # The rarer phase is the harder to notice.
        if found := [draws for draws in (True, False) if draws in phases]:
            rules = DRY if min(found, key=phases.count) else WET
            yield "an open tile decided", with_tile(i, rng.choice(rules))
