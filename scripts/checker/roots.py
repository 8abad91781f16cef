"""Roots of equations in z = log x that move with the law: above all, the centre."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, partial

from flint import arb, ctx

from .boxes import Box, bisected, lowest_face, middle, offsets, samples, units, variables
from .errors import Undecided
from .game import Game, Model
from .interval import NIL, ONE, ZERO, Interval, dot
from .jet import Jet, Shape, total
from .scalar import C

# A function of z that is positive left of the root.
Equation = Callable[[Game, Jet], Jet]

_LINE = total(1, 1)
_VALUE = total(0, 0)
_FAR = 32


def centre_equation(game: Game, z: Jet) -> Jet:
    return game.log_unshifted(game.last_argument(z.exp())) - z


def _clamped_equation(game: Game, z: Jet) -> Jet:
    return game.log_unshifted(game.last_argument(z.exp(), clamp=True)) - z


def phi(game: Game, z: Jet) -> Jet:
    return game.log_h(z) - z


def approximate(model: Model, at: Box, equation: Equation, lo: arb, hi: arb) -> arb:
    """A guess at the equation's first root in [lo, hi], for one law."""
    game = model.held(at, _LINE)
    return newton(lambda z: equation(game, _LINE.variable(Interval.of(z), 0)).terms, lo, hi)


def newton(function: Callable[[arb], Sequence[Interval]], lo: arb, hi: arb) -> arb:
    """A guess at the first root in [lo, hi], by Newton's method from the left, with bisection.

    The function gives its value, which is positive left of the root, and its slope.
    """
    z = lo = lo.mid()
    hi = hi.mid()
    older = old = 2 * (hi - lo)
    for _ in range(200):
        try:
            value, slope = (term.lo for term in function(z))
        except Undecided:
            value, slope = arb(-1), NIL
        if not (value > 0 or value < 0):
            break
        lo, hi = (z, hi) if value > 0 else (lo, z)
        step = (-value / slope).mid()
        if abs(step).max(abs(value)) < arb(2) ** (24 - ctx.prec):
            break
        if not (lo < z + step < hi and 2 * abs(step) < older):
            step = (lo + hi) / 2 - z
        z, older, old = (z + step).mid(), old, abs(step)
    return z


def widening(guesses: Sequence[arb], direction: int, tries: int) -> Iterator[arb]:
    """Exact points ever further below (-1) or above (1) the guesses."""
    lo, hi = min(guesses), max(guesses)
    for n in range(tries):
        pad = (hi - lo) * arb(2) ** (2 * n - 3) + arb(2) ** (8 * n - ctx.prec // 2)
        yield (lo - pad if direction < 0 else hi + pad).mid()


def _slope(model: Model, box: Box, equation: Equation, z: Interval) -> Interval:
    """The equation's slope in z, which must be negative: then z holds one root at most."""
    slope = equation(model.held(box, _LINE), _LINE.variable(z, 0)).terms[1]
    if not slope.negative():
        raise Undecided("a root may not be simple")
    return slope


def implicit(
    model: Model, box: Box, values: Sequence[Jet], shape: Shape, equation: Equation, z: Interval
) -> Jet:
    """The jet of the root in z, where the law's variables are the given jets and lie in the box."""
    if all(value.is_constant() for value in values):
        return shape.constant(z)
    if not model.family.validity(box):
        raise Undecided("the law may not be valid on the whole box")
    slope = _slope(model, box, equation, z)
    return followed(partial(equation, model.at(values, shape)), shape, z, slope)


def followed(equation: Callable[[Jet[C]], Jet[C]], shape: Shape[C], value: C, slope: C) -> Jet[C]:
    """The jet of a root, from its value and the equation's slope there."""
    root, factor = shape.constant(value), -slope.reciprocal()
    # A coefficient of the root enters that of the equation through the slope alone.
    for degree in range(1, max(shape.degrees) + 1):
        residual = equation(root)
        for i, term in enumerate(residual.terms):
            if shape.degrees[i] == degree:
                root.terms[i] = term * factor
    return root


def contracted(
    model: Model, box: Box, equation: Equation, z: Interval, guess: Callable[[Box], arb]
) -> Interval:
    """A tight enclosure of the root in z, from its values at corners and its gradient."""
    slope = _slope(model, box, equation, z)

    def at(corner: Box) -> Interval:
        start = Interval.of(guess(corner).max(z.lo.lower()).min(z.hi.upper()))
        return start - equation(model.held(corner, _VALUE), _VALUE.constant(start)).value / slope

    if box == middle(box):
        return at(box)
    shape = total(len(box), 1)
    jet = implicit(model, box, variables(box, shape), shape, equation, z)
    gradient = [jet[unit] for unit in units(len(box))]
    lo, hi = (
        at(middle(face)) + dot(zip(gradient, offsets(face), strict=True))
        for face in (lowest_face(box, gradient), lowest_face(box, [-g for g in gradient]))
    )
    return z.meet(Interval(lo.lo, hi.hi))


def centre_guess(model: Model, at: Box) -> arb:
    return _centre_guess(model, at, ctx.prec)


@lru_cache(maxsize=4096)
def _centre_guess(model: Model, at: Box, precision: int) -> arb:
    lo = arb(-precision)
    with suppress(Undecided):
        game = model.held(at, _VALUE)
        lo, near = game.log_floor().value.lo, arb(-_FAR)
        # For a large mean, H(0) is too far below the centre for bisection.
        while near > lo and not _clamped_equation(game, _VALUE.number(near)).value.positive():
            near *= 2
        lo = near if near > lo else lo
    return approximate(model, at, _clamped_equation, lo, NIL)


def centre(model: Model, box: Box) -> Interval:
    """Encloses c at each point of the box where the law is valid."""
    return _centre(model, box, ctx.prec)


@lru_cache(maxsize=4096)
def _centre(model: Model, box: Box, _precision: int) -> Interval:
    game = model.held(box, _VALUE)
    guesses = [centre_guess(model, at) for at in samples(box)]

    def is_end(direction: int, x: arb) -> bool:
        with suppress(Undecided):
            return x < 1 and game.lead(_VALUE.constant(Interval.of(x))).value.signs() == {
                -direction
            }
        return False

    def end(direction: int, fallback: Interval) -> arb:
        points = (z.exp().mid() for z in widening(guesses, direction, 8))
        return next((x for x in points if is_end(direction, x)), fallback.lo)

    x = Interval(end(-1, ZERO), end(1, ONE)).meet(Interval(game.floor().value.lo, ONE.hi))
    with suppress(Undecided):
        for _ in range(1 if box == middle(box) else 2):
            z = contracted(model, box, centre_equation, x.log(), lambda at: centre_guess(model, at))
            x = z.exp()
        return x
    # Next to an invalid law or an infinite slope, only the signs are of use.
    lo, hi = x.lo.lower(), x.hi.upper()
    return Interval(bisected(partial(is_end, -1), lo, hi), bisected(partial(is_end, 1), hi, lo))


def log_centre(model: Model, box: Box, values: Sequence[Jet], shape: Shape) -> Jet:
    return implicit(model, box, values, shape, centre_equation, centre(model, box).log())


def centre_jet(model: Model, box: Box, values: Sequence[Jet], shape: Shape) -> Jet:
    return root_jet(model, box, values, shape, centre_equation, centre(model, box))


def root_jet(
    model: Model, box: Box, values: Sequence[Jet], shape: Shape, equation: Equation, x: Interval
) -> Jet:
    """The jet of the root in x. Without derivatives it needs no logarithm, so x may reach 0."""
    if all(value.is_constant() for value in values):
        return shape.constant(x)
    return implicit(model, box, values, shape, equation, x.log()).exp()
