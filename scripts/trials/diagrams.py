"""Draws rectangles of laws, and judges the tiles of `phases`."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations
from random import Random

from flint import ctx, fmpq
from oracle.quantities import Gap, Oracle

from .certificates import try_certificate
from .regions import Range, Region
from .runs import UNCHECKED, Finding, Kjump
from .scenes import Scene
from .statements import Question
from .tiles import NAMES, Tile, phase_at, printed_tiles, tile

# Each law with windows for a and t, in hundredths. Most reach to where it is not valid.
LAWS = {
    "pmf(0: 1-t, 2: a*t, 10: (1-a)*t)": [(-10, 110), (70, 102)],
    "pmf(0: 1-t, 1: a*t, 4: (1-a)*t)": [(-10, 60), (60, 102)],
    "pmf(0: a, 2: t, 5: 1-a-t)": [(-2, 30), (0, 100)],
    "poisson(a*t)": [(-20, 200), (100, 400)],
    "poisson(4 - (a - 1)^2 - t^2)": [(-100, 300), (-200, 200)],
    "negbinomial(a, t)": [(200, 900), (20, 90)],
    "mix(a: poisson(t), 1-a: binary(0.9))": [(0, 110), (50, 600)],
    "pgf((1-t+t*s)^3*exp(a*(s-1)))": [(0, 300), (10, 99)],
}
# So many tiles are examined, half of them the smallest, which lie next to a transition.
TILES = 12
BITS = 256


def try_diagram(kjump: Kjump, rng: Random) -> Iterator[Finding]:
    law, windows = rng.choice(list(LAWS.items()))
    scene = Scene(kjump, rng, rng.choice([1, 2, 2, 3]), rng.random() < 0.3, law, Oracle(law))
    region = Region(scene.oracle, {}, [])
    for name, (low, high) in zip(NAMES, windows, strict=True):
        start, end = (rng.choice([0, rng.randint(0, (high - low) // 3)]) for _ in range(2))
        region.ranges.append(Range(name, str((low + start) / 100), str((high - end) / 100), []))
    options = ["-k", str(scene.k), "--game", "misere" if scene.misere else "normal"]
    options += ["--resolution", str(rng.randint(8, 24))]
    run = kjump.certify("phases", *scene.options(region), *options, seconds=10)
    tiles = printed_tiles(run)
    faults = list(tiling_faults(tiles, region)) if run.status not in ("error", "crash") else []
    decided = [one for one in tiles if one.phase is not Gap.UNKNOWN]
    rng.shuffle(decided)
    findings: list[Finding] = []
    with ctx.workprec(BITS):
        for one in decided[: TILES // 2] + sorted(decided, key=Tile.area)[: TILES // 2]:
            inner = one.at(*(fmpq(rng.randint(1, 999), 1000) for _ in NAMES))
            for point in [*one.corners(), inner]:
                phase = phase_at(scene.oracle, scene.k, scene.misere, point)
                if phase is Gap.UNKNOWN:
                    findings.append((UNCHECKED, f"{run.line}: {point}"))
                # A tile speaks only of its valid laws.
                elif phase not in (one.phase, Gap.INVALID):
                    faults.append(f"the tile says {one.phase}, but draws are {phase} at {point}")
        findings.append(run.finding(faults))
        findings += try_certificate(run, Question("phases", law), scene, region)
    yield from findings


def tiling_faults(tiles: list[Tile], region: Region) -> Iterator[str]:
    whole = tile([[span.start, span.end] for span in region.ranges])
    if not all(0 < one.area() == one.overlap(whole) for one in tiles):
        yield "a tile is empty, or leaves the rectangle"
    if any(a.overlap(b) > 0 for a, b in combinations(tiles, 2)):
        yield "two tiles overlap"
    if sum(one.area() for one in tiles) != whole.area():
        yield "the tiles do not have the area of the rectangle"
