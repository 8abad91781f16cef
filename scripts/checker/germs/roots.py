"""The phase of a game on a stretch, and the germs of its roots: Lemmas 24 and 25."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property, partial

from flint import ctx, fmpq

from ..boxes import Box
from ..errors import Undecided
from ..game import Game, Model
from ..interval import PROBABILITY, ZERO, Interval, nearest_fraction, rational
from ..jet import Jet
from ..laws import Poisson
from ..least import draw_sign, narrowed
from ..roots import centre, followed
from . import reals
from .arithmetic import Germ, Stretch
from .monomials import UNIT

Equation = Callable[[Jet[Germ]], Jet[Germ]]

# The multiples of H(0) that are tried as a witness.
_MULTIPLES = (fmpq(2), fmpq(9, 8), fmpq(4), fmpq(32), fmpq(1024))
_SPARE_ROUNDS = 8
_FEW_TERMS = 4
_SHORT_DENOMINATOR = 1 << 16


def centre_equation(game: Game[Germ], x: Jet[Germ]) -> Jet[Germ]:
    """log(F(x) - s) - log x. The logarithm undoes the exponential of a Poisson law."""
    return game.log_unshifted(game.last_argument(x)) - x.log()


def least_equation(game: Game[Germ], x: Jet[Germ]) -> Jet[Germ]:
    return game.h(x) - x


def slope_of(equation: Equation, x: Jet[Germ]) -> Germ:
    return equation(x.stepped(1)).top(x.shape).value


def root_jet(equation: Equation, game: Game[Germ], x: Germ) -> Jet[Germ]:
    """The Taylor series of a root, in the variables of the game."""
    shape = game.law.shape
    if shape.size == 1:
        return shape.constant(x)
    return followed(equation, shape, x, slope_of(equation, shape.constant(x)))


def is_witness(game: Game[Germ], multiple: fmpq) -> bool:
    with suppress(Undecided):
        return all(margin.value.positive() for margin in game.witness_margins(multiple))
    return False


def contracts(game: Game[Germ]) -> bool:
    with suppress(Undecided):
        return game.contraction_margin().value.positive()
    return False


def improved(x: Germ, step: Callable[[Germ], Germ]) -> Germ:
    """Applies a map that takes a germ of a function to another, as long as that gains."""
    with suppress(Undecided):
        for _ in range(x.stretch.length + _SPARE_ROUNDS):
            if not x.rest or len(x.terms) >= x.stretch.length or not (new := step(x)).is_sharper(x):
                break
            x = new
    return x


class Roots:
    """The law is valid on the stretch, and `values` are its variables. The phase may be given."""

    def __init__(
        self, stretch: Stretch, model: Model, values: Sequence[Germ], draws: bool | None
    ) -> None:
        self.stretch, self.model, self.values, self._draws = stretch, model, values, draws
        self.jet = stretch.shape.constant
        self.game = model.at([self.jet(value) for value in values], stretch.shape)

    @cached_property
    def laws(self) -> Box:
        """A box that holds the law's variables, if they are bounded."""
        return tuple(value.values().ends() for value in self.values)

    @cached_property
    def _rough(self) -> Game[Germ]:
        """The game on short germs, which are cheap, and enough for a strict inequality."""
        short = Stretch(
            self.stretch.start, min(self.stretch.length, _FEW_TERMS), self.stretch.plain
        )
        values = [short.germ(dict(value.terms), value.rests) for value in self.values]
        return self.model.at([short.shape.constant(value) for value in values], short.shape)

    @cached_property
    def _witness(self) -> fmpq | None:
        return next((y for y in _MULTIPLES if is_witness(self._rough, y)), None)

    @cached_property
    def draws(self) -> bool | None:
        if self._draws is not None:
            return self._draws
        if contracts(self._rough):
            return False
        if self._witness:
            return True
        with suppress(Undecided):
            sign = draw_sign(self.model, self.laws)
            return None if sign is None else sign > 0
        return None

    @cached_property
    def centre(self) -> Germ:
        game = self.game
        return self._refined(
            self._for_large_means() or game.floor().value.hull(self.stretch.one),
            lambda x: game.unshifted(game.last_argument(x)),
            partial(centre_equation, game),
            lambda: centre(self.model, self.laws),
        )

    @cached_property
    def least(self) -> Germ:
        game, floor = self.game, self.game.floor().value
        first = floor.hull(self.stretch.one)
        if self._witness:
            first = floor * self.stretch.rest(Interval.between(fmpq(1), self._witness))
        return self._refined(
            first,
            game.h,
            partial(least_equation, game),
            lambda: narrowed(self.model, self.laws, PROBABILITY, thorough=True),
        )

    def _for_large_means(self) -> Germ | None:
        """The centre of a Poisson law lies between k/2 and 2k times (log λ)/λ^k."""
        game, k = self.game, self.game.k
        if not isinstance(game.law, Poisson):
            return None
        rate: Germ = game.law.rate.value
        with suppress(Undecided):
            unit, ends = rate.log() / rate.power(k), (fmpq(k, 2), fmpq(2 * k))
            left, right = (game.lead(self.jet(unit * self.stretch.of(y))).value for y in ends)
            if rate.lead > UNIT and unit.positive() and left.positive() and right.negative():
                return unit * self.stretch.rest(Interval.between(*ends))
        return None

    def _refined(
        self, x: Germ, step: Equation, equation: Equation, on_box: Callable[[], Interval]
    ) -> Germ:
        """From a germ of a fixed point of `step`, which is a root of the equation."""
        x = improved(x, lambda x: step(self.jet(x)).value)
        if not x.terms and x.lead is UNIT:
            with suppress(Undecided):
                x = x.meet(self.stretch.rest(on_box()))
            with suppress(Undecided):
                x = from_limit(equation, x)
        return improved(x, partial(newton_step, equation))


def newton_step(equation: Equation, x: Germ) -> Germ:
    """A step of interval Newton, from the terms of x, or else from the middle of its rest."""
    stretch, (order, rest) = x.stretch, x.rest or (UNIT, ZERO)
    if x.terms:
        start = Germ(stretch, x.terms, None)
        around = Germ(stretch, x.terms, (order, rest.hull(ZERO)))
    else:
        start = stretch.term(_middle(rest), order)
        around = stretch.rest(rest.hull(start.relative), order)
    slope = slope_of(equation, stretch.shape.constant(around))
    # The residual is the slope times a step of that order. Rounding may hide its zero terms.
    residual = equation(stretch.shape.constant(start)).value.without(
        lambda m: m > slope.lead * order
    )
    return start - residual / slope


def from_limit(equation: Equation, x: Germ) -> Germ:
    """A first term for a root with a limit, given an interval that holds it.

    If the equation converges at each point of the interval, and its slope is bounded and stays
    away from 0, then the root tends to the one zero of the equation's limit.
    """
    stretch, around = x.stretch, x.relative
    slope = slope_of(equation, stretch.shape.constant(x))
    if slope.lead is not UNIT or 0 in slope.signs():
        raise Undecided("a root may not be simple")

    def at(interval: Interval) -> Jet[Germ]:
        return stretch.shape.constant(stretch.term(reals.Real(interval)))

    equation(at(around)).value.limit()
    for _ in range(ctx.prec.bit_length() + _SPARE_ROUNDS):
        middle = Interval.of(((around.lo + around.hi) / 2).mid())
        value = equation(at(middle)).value.limit()
        steepness = slope_of(equation, at(around.hull(middle))).limit()
        old = around
        around = around.meet(middle - reals.enclosure(value) / reals.enclosure(steepness))
        if not 8 * around.width() < 7 * old.width():
            break
    guess = _short_fraction(around)
    is_exact = guess and equation(stretch.shape.number(guess)).value.limit() == 0
    limit = stretch.term(guess if guess and is_exact else reals.symbol(around))
    return limit - equation(stretch.shape.constant(limit)).value.vanishing() / slope


def _short_fraction(interval: Interval) -> fmpq | None:
    lo, hi = interval.ends()
    return x if lo <= (x := nearest_fraction(lo, _SHORT_DENOMINATOR)) <= hi else None


def _middle(interval: Interval) -> fmpq:
    """A short number near the middle."""
    with ctx.workprec(16):
        return rational(((interval.lo + interval.hi) / 2).mid())
