"""Changes a proof so that its theorem is false."""

from __future__ import annotations

from collections.abc import Iterator
from random import Random

from ..regions import Region
from ..runs import Json
from .claims import false_claims, false_counterexamples
from .diagrams import false_diagrams
from .extrema import false_extrema
from .solutions import false_solutions
from .systems import false_systems
from .tools import Forgery


def forgeries(proof: Json, region: Region, rng: Random) -> Iterator[Forgery]:
    match proof["theorem"]:
        case "claim":
            return false_claims(proof, region, rng)
        case "counterexample":
            return false_counterexamples(proof, region, rng)
        case "solutions":
            return false_solutions(proof, rng)
        case "system":
            return false_systems(proof, rng)
        case "phases":
            return false_diagrams(proof, region, rng)
        case "limit":
            other = "0" if "inf" in proof["value"][0] else "inf"
            return iter([("another limit", {"value": [other, other]})])
    return false_extrema(proof, rng)
