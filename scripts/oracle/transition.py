"""Confirms a transition that someone else has located."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from flint import arb, fmpq

from .game import Game, patiently, taylor
from .values import Blurred, Value, hull


@dataclass(frozen=True)
class Transition:
    at: arb
    # The least fixed point there, if that is not the centre.
    jump: arb | None


def confirm(game_at: Callable[[Value], Game], dry: fmpq, wet: fmpq) -> Transition:
    """The transition between `dry`, which must have no draws, and `wet`, which must have some."""

    def attempt() -> Transition:
        at = hull(dry, wet)
        before, after, between = game_at(dry), game_at(wet), game_at(at)
        if before.least() is not before.centre or after.least() is after.centre:
            raise Blurred
        if taylor(between.H, between.centre, 2)[1].contains(1):
            return Transition(at, None)
        # The double root lies between the pair that it splits into.
        first, second = after.fixed_points()[:2]
        if not taylor(between.H, first, 2)[1] < 1 < taylor(between.H, second, 2)[1]:
            raise Blurred
        return Transition(at, hull(first, second))

    return patiently(attempt, 1200)
