"""The arithmetic of bounds, which may be infinite and speak only of the points with a value."""

from __future__ import annotations

from collections.abc import Collection
from functools import reduce

from flint import arb, fmpq

from .interval import EVERYTHING, NIL, ZERO, Interval
from .signs import ANY

_INFINITE = EVERYTHING.hi
# Beyond this Arb's exponential may bound nothing.
_HUGE = arb(2) ** 100


class Bounds:
    """An interval, and the signs that a value in it may have. Each sharpens the other."""

    def __init__(self, value: Interval = EVERYTHING, signs: Collection[int] = ANY) -> None:
        self.signs = value.signs() & frozenset(signs)
        # Where no point has a value anything is true, and to say nothing is the safest.
        if not self.signs:
            value, self.signs = EVERYTHING, ANY
        lo = value.lo if -1 in self.signs or value.lo >= NIL else NIL
        hi = value.hi if 1 in self.signs or value.hi <= NIL else NIL
        self.value = ZERO if self.signs == {0} else Interval(lo, hi)

    @staticmethod
    def of(value: int | fmpq) -> Bounds:
        return Bounds(Interval.of(value))

    @staticmethod
    def unit(signs: Collection[int]) -> Bounds:
        """1 or -1, with one of these signs."""
        lo, hi = min(signs, default=-1), max(signs, default=1)
        return Bounds(Interval.between(fmpq(lo), fmpq(hi)), (-1, 1))

    def where(self, *signs: int) -> Bounds:
        """Those of the values that have one of these signs."""
        return Bounds(self.value, self.signs & set(signs))

    def meet(self, other: Bounds) -> Bounds:
        return Bounds(self.value.meet(other.value), self.signs & other.signs)

    def hull(self, other: Bounds) -> Bounds:
        signs = self.signs | other.signs
        return Bounds(self.value.hull(other.value), range(min(signs), max(signs) + 1))

    def __neg__(self) -> Bounds:
        return Bounds(-self.value, [-sign for sign in self.signs])

    def __add__(self, other: Bounds) -> Bounds:
        pairs = [(a, b) for a in self.signs for b in other.signs]
        signs = ANY if any(a * b < 0 for a, b in pairs) else [a or b for a, b in pairs]
        return Bounds(self.value + other.value, signs)

    def __mul__(self, other: Bounds) -> Bounds:
        return Bounds(self.value * other.value, [a * b for a in self.signs for b in other.signs])

    def __abs__(self) -> Bounds:
        return Bounds(abs(self.value), [abs(sign) for sign in self.signs])

    def larger(self, other: Bounds) -> Bounds:
        # A lower bound of either is one of the larger.
        hi = self.value.hi.max(other.value.hi)
        signs = [max(a, b) for a in self.signs for b in other.signs]
        return Bounds(Interval(self.value.lo, hi), signs).meet(Bounds(Interval(other.value.lo, hi)))

    def reciprocal(self) -> Bounds:
        x, signs = self.value, self.signs - {0}
        if len(signs) != 1:
            return Bounds(EVERYTHING, (-1, 1))
        if signs == {-1}:
            return -(-self).reciprocal()
        return Bounds(Interval(1 / x.hi.upper(), 1 / x.lo if x.positive() else _INFINITE), signs)

    def exp(self) -> Bounds:
        lo, hi = self.value.lo, self.value.hi
        lo, hi = _HUGE if lo > _HUGE else lo, -_HUGE if hi < -_HUGE else hi
        return Bounds(Interval(lo.exp(), hi.exp()), (1,))

    def log(self) -> Bounds:
        x = self.value
        return Bounds(Interval(x.lo.log() if x.positive() else _INFINITE, x.hi.upper().log()))

    def power(self, p: fmpq) -> Bounds:
        if p.q != 1:
            return self.raised((Bounds.of(p) * self.log()).exp(), {1} if p > 0 else ())
        if p < 0:
            return self.reciprocal().power(-p)
        return Bounds(self.value.power(int(p.p)), [sign ** int(p.p) for sign in self.signs])

    def raised(self, where_positive: Bounds, at_zero: Collection[int]) -> Bounds:
        """A power, from its bounds where this base is positive and the exponent's signs at 0."""
        values = [Bounds.of(0**sign) for sign in at_zero if 0 in self.signs]
        values += [where_positive] if 1 in self.signs or not values else []
        return reduce(Bounds.hull, values)

    def power_log(self, r: fmpq) -> Bounds:
        """y^r log y for r > 0, which falls from 0 to -1/(e r) at e^(-1/r), and then rises."""
        y, turn = self.where(1).value, arb(-1 / r).exp()

        def at(end: arb) -> Interval:
            return ZERO if end.is_zero() else Interval.of(end ** arb(r) * end.log())

        lo, hi = y.lo.lower().max(NIL), y.hi.upper()
        value = at(lo).hull(at(hi))
        if not (hi < turn or lo > turn):
            value = Interval(-1 / (arb.const_e() * r), value.hi)
        return Bounds(value, self.log().signs)
