"""Germs on a stretch: Lemma 23."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property
from math import factorial, prod

from flint import arb, fmpq

from .. import limits
from ..errors import Rejected, Undecided
from ..interval import NIL, ONE, PROBABILITY, ZERO, Interval, rational
from ..jet import Shape
from . import reals
from .monomials import UNIT, Extent, Monomial, Z, monomial
from .reals import Constant, Real, enclosure

Term = tuple[Monomial, Constant]
Rest = tuple[Monomial, Interval]

_HIGHEST_MULTIPLIED_POWER = 32
_IRRATIONAL_COST = 10
_EXPONENT_GRID = 1 << 20


class Stretch:
    """The points z ≥ `start`, and the germs on them that keep up to `length` terms.

    With `plain`, the exponents of monomials are rational, so that any two can be ordered.
    """

    def __init__(self, start: fmpq, length: int, plain: bool = False) -> None:
        self.start, self.length, self.plain = start, length, plain
        self._products_left = limits.GERM_PRODUCTS
        # What tells whether another attempt may do better: the leads of the germs that were asked
        # for, with None for each that was not found, and whether `plain` would change anything.
        self.leads: list[Monomial | None] = []
        self.has_irrational_exponents = False
        self.extent = Extent(start)
        self.zero, self.one = Germ(self, [], None), Germ(self, [(UNIT, fmpq(1))], None)
        self.z = Germ(self, [(Z, fmpq(1))], None)
        self.ratio = cache(self._ratio)
        self.shape = Shape([()], self)

    def _ratio(self, m: Monomial, larger: Monomial) -> Interval:
        return ONE if m is larger else Interval(NIL, self.extent.most(m / larger))

    def spend(self, terms: Iterable[Term], products: int) -> None:
        is_dear = any(isinstance(c, Real) for _, c in terms)
        self._products_left -= products * (_IRRATIONAL_COST if is_dear else 1)
        if self._products_left < 0:
            raise Rejected(f"germs do not show it in {limits.GERM_PRODUCTS} products of terms")

    def germ(self, terms: Mapping[Monomial, Constant], rests: Iterable[Rest] = ()) -> Germ:
        """The sum of all these. What it cannot keep as terms it moves into the rest."""
        kept = [(m, c) for m, c in terms.items() if isinstance(c, Real) or c]
        if any(isinstance(c, fmpq) and c.height_bits() > limits.NUMBER_BITS for _, c in kept):
            raise Undecided("a number is too large or too small")
        kept.sort(key=lambda term: term[0], reverse=True)
        rests = [(m, r) for m, r in rests if r is not ZERO]
        bounds = [m for m, _ in [*rests, *kept[self.length : self.length + 1]]]
        if not bounds:
            return Germ(self, kept, None) if kept else self.zero
        order = max(bounds)
        while kept and not order < kept[-1][0]:
            m, c = kept.pop()
            rests.append((m, enclosure(c)))
        rest = sum((r * self.ratio(m, order) for m, r in rests), ZERO)
        if not rest.finite():
            raise Undecided("the rest of a germ has no bound")
        return Germ(self, kept, (order, rest))

    def term(self, c: Constant, m: Monomial = UNIT) -> Germ:
        return self.germ({m: c})

    def rest(self, r: Interval, m: Monomial = UNIT) -> Germ:
        return self.germ({}, [(m, r)])

    def of(self, value: int | fmpq | arb) -> Germ:
        if isinstance(value, arb):
            return self.term(rational(value) if value.is_exact() else Real(Interval.of(value)))
        return self.one if value == 1 else self.term(fmpq(value))

    def pi(self) -> Germ:
        return self.term(reals.pi())


class Germ:
    """The monomials of the terms decrease, and all are larger than that of the rest."""

    def __init__(self, stretch: Stretch, terms: Sequence[Term], rest: Rest | None) -> None:
        self.stretch, self.terms, self.rest = stretch, terms, rest
        self.rests = [rest] if rest else []

    # What it says of its function.

    @cached_property
    def lead(self) -> Monomial:
        return self.terms[0][0] if self.terms else self.rest[0] if self.rest else UNIT

    @cached_property
    def relative(self) -> Interval:
        """Encloses the function over its `lead`."""
        parts = [*((m, enclosure(c)) for m, c in self.terms), *self.rests]
        ratio = self.stretch.ratio
        flat = sum((r * ratio(m, self.lead) for m, r in parts), ZERO)
        # Nested, each term can make up for the next.
        nested, below = ZERO, None
        with suppress(Undecided):
            for m, r in reversed(parts):
                nested, below = r + nested * ratio(below or m, m), m
            return flat.meet(nested)
        return flat

    def values(self) -> Interval:
        if self.lead > UNIT:
            raise Undecided("a germ is not bounded")
        return self.relative * self.stretch.ratio(self.lead, UNIT)

    def signs(self) -> frozenset[int]:
        return self.relative.signs()

    def signs_at_start(self) -> frozenset[int]:
        """Those at the one point z = Λ."""
        parts = [*((m, enclosure(c)) for m, c in self.terms), *self.rests]
        at = self.stretch.extent.at_start
        value = sum((r * Interval.of(at(m / self.lead)) for m, r in parts), ZERO)
        return value.signs() & self.signs()

    def side(self) -> int:
        return self.relative.side()

    def positive(self) -> bool:
        return self.relative.positive()

    def negative(self) -> bool:
        return self.relative.negative()

    def finite(self) -> bool:
        return self.relative.finite()

    def may_have_cancelled(self) -> bool:
        return False

    def constant(self) -> Constant | None:
        """Its value, if it is the same on the whole stretch."""
        if self.rest or any(m is not UNIT for m, _ in self.terms):
            return None
        return self.terms[0][1] if self.terms else fmpq(0)

    def whole(self) -> int | None:
        c = self.constant()
        return int(c.p) if isinstance(c, fmpq) and c.q == 1 else None

    def limit(self) -> Constant:
        """Its limit, if that is shown to be finite."""
        if self.lead > UNIT or (self.rest and self.rest[0] is UNIT):
            raise Undecided("a germ shows no finite limit")
        return dict(self.terms).get(UNIT, fmpq(0))

    def divergence(self) -> int:
        """1 or -1 if it is shown to tend to that infinity, and else 0."""
        signs = enclosure(self.terms[0][1]).signs() if self.terms else self.signs()
        return min(signs) if self.lead > UNIT and 0 not in signs else 0

    # What is known of its function from elsewhere.

    def without(self, is_too_large: Callable[[Monomial], bool]) -> Germ:
        """Without the first terms, which the function is known to lack."""
        if any(is_too_large(m) and 0 not in enclosure(c).signs() for m, c in self.terms):
            raise Undecided("a term that must vanish does not")
        return self.stretch.germ({m: c for m, c in self.terms if not is_too_large(m)}, self.rests)

    def vanishing(self) -> Germ:
        """Given that the function tends to 0."""
        return self.without(lambda m: not m < UNIT)

    def is_sharper(self, other: Germ) -> bool:
        """Whether its rest is of a smaller order, or less than half as wide."""
        if not (self.rest and other.rest):
            return other.rest is not None
        (m, a), (n, b) = self.rest, other.rest
        return 2 * a.width() < b.width() if m is n else m < n

    def meet(self, other: Germ) -> Germ:
        if self.rest and other.rest and not (self.terms or other.terms) and self.lead is other.lead:
            return self.stretch.rest(self.rest[1].meet(other.rest[1]), self.lead)
        return other if other.is_sharper(self) else self

    # Operations.

    def __neg__(self) -> Germ:
        return self._scaled(fmpq(-1))

    def __add__(self, other: Germ) -> Germ:
        zero = self.stretch.zero
        if self is zero or other is zero:
            return other if self is zero else self
        terms = dict(self.terms)
        for m, c in other.terms:
            terms[m] = terms[m] + c if m in terms else c
        return self.stretch.germ(terms, self.rests + other.rests)

    def __sub__(self, other: Germ) -> Germ:
        return self + -other

    def __mul__(self, other: Germ) -> Germ:
        stretch = self.stretch
        if self is stretch.one or other is stretch.zero:
            return other
        if other is stretch.one or self is stretch.zero:
            return self
        stretch.spend([*self.terms, *other.terms], (len(self.terms) + 1) * (len(other.terms) + 1))
        terms: dict[Monomial, Constant] = {}
        for m, a in self.terms:
            for n, b in other.terms:
                product = m * n
                terms[product] = terms[product] + a * b if product in terms else a * b
        rests = [(m * other.lead, r * other.relative) for m, r in self.rests]
        if self.terms and other.rest:
            exact = Germ(stretch, self.terms, None)
            rests.append((other.rest[0] * self.lead, other.rest[1] * exact.relative))
        return stretch.germ(terms, rests)

    def __truediv__(self, other: Germ) -> Germ:
        return self * other.reciprocal()

    def _scaled(self, c: Constant, m: Monomial = UNIT) -> Germ:
        rests = [(n * m, r * enclosure(c)) for n, r in self.rests]
        return self.stretch.germ({n * m: a * c for n, a in self.terms}, rests)

    def over(self, n: int) -> Germ:
        return self._scaled(fmpq(1, n))

    def hull(self, other: Germ) -> Germ:
        """A germ of all that lies between the two functions."""
        if not (self.terms or other.terms) and self.lead is other.lead:
            return self.stretch.rest(self.relative.hull(other.relative), self.lead)
        return other + (self - other) * self.stretch.rest(PROBABILITY)

    def clamped(self) -> Germ:
        return self if self.side() > 0 else self.stretch.rest(self.relative.clamped(), self.lead)

    def larger(self, other: Germ) -> Germ:
        lead = self - other
        return self if lead.side() > 0 else other + lead.clamped()

    def _taylor(self, a: Callable[[int], fmpq], bend: Callable[[Interval], Interval]) -> Germ:
        """Σ a(n) δⁿ, for this δ. From any n on it is a(n) δⁿ bend(y), with y between 0 and δ."""
        stretch = self.stretch
        total, power, n = stretch.of(a(0)), self, 1
        while n <= stretch.length and not (total.rest and power.lead < total.rest[0]):
            total, power, n = total + power._scaled(a(n)), power * self, n + 1
        return total + power._scaled(a(n)) * stretch.rest(bend(self.values().hull(ZERO)))

    def _split(self) -> tuple[Constant, Germ]:
        """The c and δ with f = c m (1 + δ), where m is the `lead`."""
        (m, c), *others = self.terms
        return c, Germ(self.stretch, others, self.rest)._scaled(reals.reciprocal(c), UNIT / m)

    def reciprocal(self) -> Germ:
        whole = self.stretch.rest(self.relative.reciprocal(), UNIT / self.lead)
        with suppress(Undecided):
            if self.terms:
                c, delta = self._split()
                series = delta._taylor(lambda n: fmpq((-1) ** n), _over_successor)
                return series._scaled(reals.reciprocal(c), UNIT / self.lead)
        return whole

    def log(self) -> Germ:
        stretch, levels = self.stretch, self.lead.exponents
        factor = stretch.rest(self.relative.log())
        if not all(level.depth is None or stretch.extent.least(level) > 0 for level in levels):
            raise Undecided("a level is not positive on the stretch")
        with suppress(Undecided):
            if self.terms:
                c, delta = self._split()
                series = delta._taylor(
                    lambda n: fmpq(n and (-1) ** (n + 1), n or 1), _over_successor
                )
                factor = stretch.term(reals.log(c)) + series
        return stretch.germ(levels) + factor

    def log1p(self) -> Germ:
        return (self.stretch.one + self).log()

    def exp(self) -> Germ:
        stretch, rests = self.stretch, self.rests
        growing = {m: c for m, c in self.terms if m > UNIT}
        for m, c in growing.items():
            if isinstance(c, Real):
                if stretch.plain or 0 in c.value.signs():
                    others = {n: a for n, a in self.terms if n is not m}
                    return stretch.germ(others, [*rests, (m, c.value)]).exp()
                stretch.has_irrational_exponents = True
        factor = monomial({m: reals.named(c) for m, c in growing.items()})
        if self.rest and self.rest[0] is UNIT:
            return stretch.rest(self.rest[1].exp(), factor)
        if self.rest and self.rest[0] > UNIT:
            most = fmpq(rational((self.rest[1].hi * _EXPONENT_GRID).upper().ceil().upper()))
            return stretch.rest(
                PROBABILITY, factor * monomial({self.rest[0]: most / _EXPONENT_GRID})
            )
        delta = stretch.germ({m: c for m, c in self.terms if m < UNIT}, rests)
        series = delta._taylor(lambda n: fmpq(1, factorial(n)), Interval.exp)
        return series._scaled(reals.exp(dict(self.terms).get(UNIT, fmpq(0))), factor)

    def expm1(self) -> Germ:
        return self.exp() - self.stretch.one

    def power(self, n: int) -> Germ:
        stretch = self.stretch
        if n == 0 or self is stretch.zero:
            return self if n else stretch.one
        if self.terms and n <= _HIGHEST_MULTIPLIED_POWER:
            half = self.power(n // 2)
            return prod([half, half, *[self] * (n % 2)], start=stretch.one)
        if self.terms and self.positive():
            return self.raised(stretch.of(n))
        if self.terms and self.negative():
            return (-self).power(n)._scaled(fmpq(-1 if n % 2 else 1))
        return stretch.rest(self.relative.power(n), self.lead ** fmpq(n))

    def raised(self, exponent: Germ) -> Germ:
        """The power of a positive base, or else a positive power of one that is not negative."""
        stretch = self.stretch
        if self.positive():
            return (exponent * self.log()).exp()
        if not (self.side() > 0 and exponent.positive()):
            raise Undecided("a power may be undefined")
        if self is stretch.zero:
            return self
        top = stretch.rest(Interval.of(self.relative.hi.upper()), self.lead)
        return top.raised(exponent) * stretch.rest(PROBABILITY) if top.positive() else top


def _over_successor(y: Interval) -> Interval:
    if not (ONE + y).positive():
        raise Undecided("a series is used past its pole")
    return (ONE + y).reciprocal()
