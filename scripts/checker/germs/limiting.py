"""The limit of an expression at an end, and Lemma 26."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from flint import fmpq

from ..errors import Undecided
from ..quantities import inputs
from ..tree import Node, variable
from .arithmetic import Germ, Stretch
from .reals import Constant, enclosure
from .scene import Approach, GermScene
from .stretches import fewest_terms

_STARTS = [fmpq(2) ** n for n in (64, 1024, 1_000_000)]


def limit_of(
    approach: Approach,
    node: Node,
    bits: int,
    is_allowed: Callable[[GermScene], bool] = lambda _: True,
) -> tuple[int, Constant]:
    """The sign of an infinite limit, or 0 and a finite one. The expression has values near it."""
    found: list[tuple[int, Constant]] = []

    def attempt(stretch: Stretch) -> bool:
        scene = approach.scene(stretch)
        if scene.counts() and scene.has_values(node) and is_allowed(scene):
            for jet in scene.jets(node):
                with suppress(Undecided):
                    found.append(_limit(jet.value))
                    return True
        return False

    for start in _STARTS:
        with suppress(Undecided):
            fewest_terms(attempt, start, bits)
            return found[0]
    raise Undecided("germs show no limit")


def _limit(germ: Germ) -> tuple[int, Constant]:
    return (sign, fmpq(0)) if (sign := germ.divergence()) else (0, germ.limit())


def has_kink(approach: Approach, derivative: Node, bits: int) -> bool:
    """Whether a `diff` in the variable of a finite end has no value there.

    The limits tell of the derivative at that point only if all else stays as it is on the way.
    """
    end, held = approach.end, inputs(derivative, approach.setting.family)

    def is_held(scene: GermScene) -> bool:
        return all(scene(variable(v)).value.constant() is not None for v in held - {end.name})

    finite = []
    for side in (1, -1):
        with suppress(Undecided):
            from_side = replace(approach, end=replace(end, side=side))
            sign, limit = limit_of(from_side, derivative, bits, is_held)
            if sign:
                return True
            finite.append(enclosure(limit))
    return len(finite) == 2 and 0 not in (finite[0] - finite[1]).signs()
