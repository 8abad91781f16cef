"""The least fixed point ℓ on a box of laws, and whether there are draws."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial

from flint import arb, ctx, fmpq

from . import fields, limits
from .boxes import (
    UNIT,
    Box,
    Doubt,
    Enclosure,
    Field,
    bisected,
    enclosures,
    face,
    point,
    positive,
    samples,
    show,
    succeeds,
    tightest,
)
from .errors import Undecided
from .game import Model
from .interval import EVERYTHING, NIL, Interval, rational
from .jet import Jet
from .roots import approximate, centre, centre_guess, contracted, phi, widening

# Boxes for a fact that may be false, or that a split of the caller's box makes easier.
_FEW = 24
_SOME = 400


def show_positive(
    model: Model,
    box: Box,
    *alternatives: Field,
    strict: bool = True,
    bits: int = 0,
    boxes: int = limits.STEPS,
) -> None:
    """Shows that one of the fields is positive, on each part of the box that may have a law."""
    show_cases(model, box, lambda part: [(f, part) for f in alternatives], strict, bits, boxes)


def show_cases(
    model: Model,
    box: Box,
    cases: Callable[[Box], list[tuple[Field, Box]]],
    strict: bool = True,
    bits: int = 0,
    boxes: int = limits.STEPS,
) -> None:
    start = len(box) - len(model.family.names)

    def test(part: Box) -> Doubt:
        lawless = model.family.validity(part[start:]) is False
        return None if lawless else positive(cases(part), strict)

    show(test, box, bits + model.scale_bits(box[start:]), boxes)


def _falling_to_cusp(model: Model) -> Field:
    """1 - σ. At the cusp of k = 1 it has a double root, which needs ever smaller boxes."""
    falling, curvature, bending = (fields.negated(fields.phi_in_z(model, n)) for n in (1, 2, 3))

    def field(box: Box, order: int) -> Jet:
        jet, top = falling(box, order), face(box, 0, 1)
        # If it is convex, and decreases at the upper end, then it is least there.
        is_convex = order == 1 and bending(box, 0).value.positive()
        if is_convex and tightest(curvature, top).value.negative():
            least = Interval(tightest(falling, top).value.lo, EVERYTHING.hi)
            return jet.with_value(jet.value.meet(least))
        return jet

    return field


def show_at_least(
    model: Model, box: Box, x: fmpq, known: arb | None = None, thorough: bool = False
) -> None:
    """Shows ℓ ≥ x. With a lower bound that is `known`, it starts there, and gives up early."""
    boxes = limits.STEPS if known is None else _SOME if thorough else _FEW
    above, falling = fields.phi_in_z(model), fields.negated(fields.phi_in_z(model, 1))
    falling = _falling_to_cusp(model) if thorough and model.k == 1 else falling
    bits = ctx.prec - 128

    def test(part: Box) -> Doubt:
        try:
            floor = model.on(part, 0).floor().value
            floor = floor if known is None else floor.meet(Interval(known, EVERYTHING.hi))
            start, end = floor.log().ends()[0], Interval.of(x).log().ends()[1]
        except Undecided:
            return ()
        if start < end:
            show_positive(model, (*point(end), *part), above, bits=bits, boxes=boxes)
            show_positive(model, ((start, end), *part), above, falling, bits=bits, boxes=boxes)
        return None

    if x > 0:
        show(test, box, bits, boxes)


def show_at_most(model: Model, box: Box, *points: fmpq, boxes: int = limits.STEPS) -> None:
    """Shows that each law has ℓ ≤ x for one of the points x.

    Where H's formula is outside its domain, x is past the centre anyway.
    """
    if min(points) <= 0:
        raise Undecided("the least fixed point is positive")
    if max(points) < 1:
        witnesses = [fields.shortfall(model, x) for x in points]
        past_centre = fields.negated(fields.room(model, max(points)))
        show_positive(model, box, *witnesses, past_centre, bits=ctx.prec - 128, boxes=boxes)


def narrowed(model: Model, box: Box, known: Interval, thorough: bool = False) -> Interval:
    """A tight enclosure of ℓ on the box, given any enclosure. `thorough` costs more."""
    x = known.meet(Interval(model.on(box, 0).floor().value.lo, centre(model, box).hi))

    def is_above(end: arb) -> bool:
        return succeeds(lambda: show_at_most(model, box, rational(end), boxes=_FEW))

    if not x.positive():
        return Interval(x.lo, bisected(is_above, x.hi.upper(), NIL))
    z = x.log()

    @lru_cache
    def guess(at: Box) -> arb:
        return approximate(model, at, phi, z.lo, z.hi.min(centre_guess(model, at)))

    with suppress(Undecided):
        return contracted(model, box, phi, z, guess).exp()
    guesses = [guess(at) for at in samples(box)]
    lo, hi = x.lo, x.hi
    for end in (z.exp().mid() for z in widening(guesses, -1, 3)):
        if end > lo and succeeds(partial(show_at_least, model, box, rational(end), lo, thorough)):
            lo = end
    for end in (z.exp().mid() for z in widening(guesses, 1, 3)):
        if end < hi and is_above(end):
            hi = end
    with suppress(Undecided):
        return contracted(model, box, phi, Interval(lo, hi).log(), guess).exp()
    return Interval(lo, hi)


def draw_sign(model: Model, box: Box) -> int | None:
    """0 if no law of the box is shown to have draws, and 1 if all are steep. Otherwise None."""
    return _draw_sign(model, box, ctx.prec)


@lru_cache(maxsize=1024)
def _draw_sign(model: Model, box: Box, precision: int) -> int | None:
    def shown(box: Box, *alternatives: Field) -> bool:
        bits = precision - 128
        return succeeds(lambda: show_positive(model, box, *alternatives, bits=bits, boxes=_SOME))

    q = fields.q(model)
    with suppress(Undecided):
        if positive([(fields.finite(model), box), (fields.damped(model), box)]) is None:
            return 0
    with suppress(Undecided):
        if positive([(fields.finite(model), box)], strict=False) is None:
            return 0
    signs = {next(enclosures(q, at), Enclosure()).value.signs() for at in samples(box)}
    if signs != {frozenset({1})}:
        return 1 if signs == {frozenset({-1})} and shown(box, fields.negated(q)) else None
    flat, above = fields.negated(fields.phi_in_w(model, 1)), fields.phi_in_w(model, 0)
    return 0 if shown((UNIT, *box), flat, above) else None
