"""The functions whose signs the rules ask for. Each is positive where its rule holds.

A box is the law's, with the coordinate w or z before it where the function has one.
"""

from __future__ import annotations

from functools import lru_cache

from flint import arb, ctx, fmpq

from .boxes import Box, Field, enclosures, point, variables
from .errors import Undecided
from .game import Model
from .interval import EVERYTHING, ONE, ZERO, Interval
from .jet import Jet, Shape, shape_for, total
from .roots import centre_jet, log_centre, phi


def negated(field: Field) -> Field:
    return lambda box, order: -field(box, order)


def signed(sign: int, field: Field) -> Field:
    return field if sign > 0 else negated(field)


def added(a: Field, b: Field) -> Field:
    return lambda box, order: a(box, order) + b(box, order)


def finite(model: Model) -> Field:
    """1 - G'(1)."""

    def field(box: Box, order: int) -> Jet:
        law = model.on(box, order).law
        one = law.shape.constant(ONE)
        return 1 - law.slope(one, one)

    return field


def contraction(model: Model) -> Field:
    return lambda box, order: model.on(box, order).contraction_margin()


def damped(model: Model) -> Field:
    return lambda box, order: model.on(box, order).damped_margin()


def q(model: Model, derivative: int = 0) -> Field:
    """q, or a derivative of it in the law's only variable."""

    def field(box: Box, order: int) -> Jet:
        shape = total(len(box), order + derivative)
        values = variables(box, shape)
        jet = model.at(values, shape).q(centre_jet(model, box, values, shape))
        return jet.partial((derivative,), total(1, order)) if derivative else jet

    return field


def curvature(model: Model) -> Field:
    """H''(c) / 2."""

    def field(box: Box, order: int) -> Jet:
        shape = total(len(box), order)
        values = variables(box, shape)
        centre = centre_jet(model, box, values, shape)
        return model.at(values, shape).h(centre.stepped(2)).top(shape)

    return field


def at_centre(field: Field) -> Field:
    """A field of (w, t), at w = 1."""

    def restricted(box: Box, order: int) -> Jet:
        jet, shape = field((*point(fmpq(1)), *box), order), total(len(box), order)
        return Jet(shape, [jet[(0, *monomial)] for monomial in shape.monomials])

    return restricted


def room(model: Model, x: fmpq) -> Field:
    """c - x."""

    def field(box: Box, order: int) -> Jet:
        shape = total(len(box), order)
        centre = centre_jet(model, box, variables(box, shape), shape)
        return centre - centre.like(x)

    return field


def shortfall(model: Model, x: fmpq) -> Field:
    """x - H(x)."""

    def field(box: Box, order: int) -> Jet:
        game = model.on(box, order)
        return game.shift.like(x) - game.h(game.shift.like(x))

    return field


def phi_in_z(model: Model, derivative: int = 0) -> Field:
    """φ, or its derivative σ - 1, with the coordinate z = log x."""

    def field(box: Box, order: int) -> Jet:
        if order == 0 and _is_rough(model, box[1:], ctx.prec):
            return _phi_held(model, box[1:], Interval.between(*box[0]), derivative)
        wanted = (derivative,) + (0,) * (len(box) - 1)
        shape = shape_for(wanted, order)
        z, *values = variables(box, shape)
        return phi(model.at(values, shape), z).partial(wanted, total(len(box), order))

    return field


def log_ends(model: Model, box: Box, order: int) -> tuple[Jet, Jet]:
    """log H(0) and log c. Many leaves share them."""
    return _log_ends(model, box, order, ctx.prec)


@lru_cache(maxsize=1024)
def _log_ends(model: Model, box: Box, order: int, _precision: int) -> tuple[Jet, Jet]:
    shape = total(len(box), order)
    values = variables(box, shape)
    return model.at(values, shape).log_floor(), log_centre(model, box, values, shape)


@lru_cache(maxsize=1024)
def _is_rough(model: Model, laws: Box, precision: int) -> bool:
    """Whether there is no derivative in the law's variables, as next to an infinite slope."""
    try:
        _log_ends(model, laws, 1, precision)
    except Undecided:
        return True
    return False


def _phi_held(model: Model, laws: Box, z: Interval, derivative: int) -> Jet:
    """Encloses a derivative of φ in z, by Taylor forms in z alone."""

    def field(box: Box, order: int) -> Jet:
        shape = shape_for((derivative,), order)
        jet = phi(model.held(laws, shape), *variables(box, shape))
        return jet.partial((derivative,), total(1, order))

    value = EVERYTHING
    for found in enclosures(field, (z.ends(),)):
        value = found.value
        if 0 not in value.signs():
            break
    return total(1 + len(laws), 0).constant(value)


def _spread(jet: Jet, shape: Shape) -> Jet:
    """A function of the law's variables, as one of w too."""
    return Jet(shape, [ZERO if m[0] else jet[m[1:]] for m in shape.monomials])


def _in_w(jet: Jet, length: Jet) -> Jet:
    """Changes the first variable from a step in z to one in w, which is `length` times longer."""
    shape, terms, power = jet.shape, list(jet.terms), length
    for n in range(1, max(m[0] for m in shape.monomials) + 1):
        scaled = jet * power
        terms = [
            new if m[0] == n else old
            for m, old, new in zip(shape.monomials, terms, scaled.terms, strict=True)
        ]
        power *= length
    return Jet(shape, terms)


def phi_in_w(model: Model, in_z: int, in_t: int = 0, in_w: int = 0) -> Field:
    """φ at x(w, t), differentiated in z, and then in the law's only variable and in w.

    Once in z gives σ - 1. Twice and three times give the signs of ∂σ/∂w and ∂²σ/∂w².
    """

    def field(box: Box, order: int) -> Jet:
        count = len(box) - 1
        first, then = (in_z,) + (0,) * count, (in_w,) + (in_t,) * count
        shape, inner = shape_for((in_z + in_w, *then[1:]), order), shape_for(then, order)
        floor, centre = log_ends(model, box[1:], order + in_t)
        w = Interval.between(*box[0])
        # z is linear in w, so each of its coefficients is extreme at an end.
        ends = [floor.scaled(ONE - end) + centre.scaled(end) for end in map(Interval.of, box[0])]
        z = ends[0] if w.lo is w.hi else ends[0].zipped(ends[1], Interval.hull)
        if order == in_t == in_w == 0 and _is_rough(model, box[1:], ctx.prec):
            return _phi_held(model, box[1:], z.value, in_z)
        _, *values = variables(box, shape)
        jet = phi(model.at(values, shape), _spread(z, shape) + shape.variable(ZERO, 0))
        jet = _in_w(jet.partial(first, inner), _spread(centre - floor, inner))
        return jet.partial(then, total(len(box), order))

    return field


def tail_holds(k: int, rate: fmpq) -> bool:
    """The condition of the tail lemma."""
    with ctx.workprec(256):
        x = arb(rate)
        powers = sum((x**i for i in range(1, k + 1)), arb(0))
        return rate >= k + 1 and x * (-x).exp() * (1 + arb.const_e() * powers) < 1
