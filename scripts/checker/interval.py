"""Intervals with two ends, each an Arb ball.

A single ball is loose when it is wide, and cannot keep an end at exactly 0. Here a value lies
between the least point of the ball `lo` and the greatest point of the ball `hi`. An end that is
not finite bounds nothing. If `lo is hi`, the interval is one narrow ball, which is faster.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from fractions import Fraction

from flint import arb, fmpq

from . import limits
from .errors import Undecided

NIL = arb(0)
_LARGEST_WHOLE = 1 << 62


class Interval:
    __slots__ = ("lo", "hi", "_side")

    def __init__(self, lo: arb, hi: arb) -> None:
        self.lo = lo
        self.hi = hi
        self._side: int | None = None

    @staticmethod
    def of(value: int | fmpq | arb) -> Interval:
        ball = arb(value)
        return ZERO if ball.is_zero() else Interval(ball, ball)

    @staticmethod
    def between(lo: fmpq, hi: fmpq) -> Interval:
        return Interval.of(lo) if lo == hi else Interval(arb(lo), arb(hi))

    def side(self) -> int:
        """1 if no value is negative, else -1 if none is positive, else 0."""
        if self._side is None:
            self._side = 1 if self.lo >= NIL else -1 if self.hi <= NIL else 0
        return self._side

    def positive(self) -> bool:
        return self.lo > NIL

    def negative(self) -> bool:
        return self.hi < NIL

    def finite(self) -> bool:
        return self.lo.is_finite() and self.hi.is_finite()

    def signs(self) -> frozenset[int]:
        """The signs that a value may have."""
        ruled_out = (self.lo >= NIL, self.positive() or self.negative(), self.hi <= NIL)
        return frozenset(sign for sign in (-1, 0, 1) if not ruled_out[sign + 1])

    def may_be_whole(self) -> bool:
        return not self.finite() or self.lo.union(self.hi).contains_integer()

    def whole(self) -> int | None:
        """The value, if it is exactly a whole number of modest size."""
        is_whole = self.lo == self.hi and self.lo.is_integer() and abs(self.lo) < _LARGEST_WHOLE
        return int(self.lo.fmpz()) if is_whole else None

    def may_have_cancelled(self) -> bool:
        """Whether a positive difference is known to less than a factor of 2."""
        return not 2 * self.lo > self.hi

    def magnitude(self) -> arb:
        return self.lo.abs_upper().max(self.hi.abs_upper())

    def width(self) -> arb:
        return (self.hi.upper() - self.lo.lower()).upper()

    def ends(self) -> tuple[fmpq, fmpq]:
        """Exact outer bounds."""
        return rational(self.lo.lower()), rational(self.hi.upper())

    def __neg__(self) -> Interval:
        if self is ZERO:
            return self
        lo = -self.hi
        return Interval(lo, lo if self.lo is self.hi else -self.lo)

    def __add__(self, other: Interval) -> Interval:
        if other is ZERO:
            return self
        if self is ZERO:
            return other
        lo = self.lo + other.lo
        narrow = self.lo is self.hi and other.lo is other.hi
        return Interval(lo, lo if narrow else self.hi + other.hi)

    def __sub__(self, other: Interval) -> Interval:
        if other is ZERO:
            return self
        lo = self.lo - other.hi
        narrow = self.lo is self.hi and other.lo is other.hi
        return Interval(lo, lo if narrow else self.hi - other.lo)

    def __mul__(self, other: Interval) -> Interval:
        if self is ONE or other is ZERO:
            return other
        if other is ONE or self is ZERO:
            return self
        if self.lo is self.hi and other.lo is other.hi:
            lo = self.lo * other.lo
            return Interval(lo, lo)
        return Interval(*_product(self, other))

    def __truediv__(self, other: Interval) -> Interval:
        """Exact quotients of the ends stay exact, which they would not through the reciprocal."""
        if self is ZERO or not (other.positive() or other.negative()):
            return self * other.reciprocal()
        if other.negative():
            return -self / -other
        if other.lo is other.hi:
            return self.increasing(lambda end: end / other.lo)
        lo, hi = self.lo / other.lo, self.hi / other.lo
        return Interval(lo.min(self.lo / other.hi), hi.max(self.hi / other.hi))

    def over(self, n: int) -> Interval:
        """The quotient by a positive integer."""
        return self if n == 1 or self is ZERO else self.increasing(lambda end: end / n)

    def reciprocal(self) -> Interval:
        if not (self.positive() or self.negative()):
            raise Undecided("a divisor may be 0")
        lo = 1 / self.hi
        return Interval(lo, lo if self.lo is self.hi else 1 / self.lo)

    def increasing(self, function: Callable[[arb], arb]) -> Interval:
        """The image under an increasing function."""
        lo = function(self.lo)
        return Interval(lo, lo if self.lo is self.hi else function(self.hi))

    def exp(self) -> Interval:
        return self.increasing(arb.exp)

    def expm1(self) -> Interval:
        return self.increasing(arb.expm1)

    def log1p(self) -> Interval:
        return self.increasing(arb.log1p)

    def log(self) -> Interval:
        if not self.positive():
            raise Undecided("the argument of a logarithm may not be positive")
        return self.increasing(arb.log)

    def power(self, n: int) -> Interval:
        """The n-th power, for n ≥ 0."""
        if n == 0:
            return ONE
        return (self if n % 2 else abs(self)).increasing(lambda end: _power(end, n))

    def raised(self, exponent: Interval) -> Interval:
        """The power of a positive base, or else a positive power of the part that is at least 0."""
        if self.positive():
            is_root = exponent.lo == exponent.hi == 0.5
            return self.increasing(arb.sqrt) if is_root else (exponent * self.log()).exp()
        top = Interval.of(self.hi.upper())
        return Interval(NIL, NIL if top.side() < 0 or top is ZERO else top.raised(exponent).hi)

    def __abs__(self) -> Interval:
        side = self.side()
        return self if side > 0 else -self if side < 0 else Interval(NIL, self.magnitude())

    def clamped(self) -> Interval:
        """The image under max(0, ·)."""
        side = self.side()
        return self if side > 0 else ZERO if side < 0 else Interval(NIL, self.hi)

    def larger(self, other: Interval) -> Interval:
        """The maximum. Its ends are exact, so that a maximum with 0 is not negative."""
        lo, hi = self.lo.lower().max(other.lo.lower()), self.hi.upper().max(other.hi.upper())
        return Interval(lo, hi)

    def hull(self, other: Interval) -> Interval:
        if self is other:
            return self
        return Interval(self.lo.min(other.lo), self.hi.max(other.hi))

    def meet(self, other: Interval) -> Interval:
        """An enclosure of a value that both enclose."""
        if self is ZERO or other is ZERO:
            return ZERO
        if self.lo is self.hi and other.lo is other.hi:
            return other if other.lo.rad() < self.lo.rad() else self
        keep_lo = self.lo.lower() >= other.lo.lower() or not other.lo.is_finite()
        keep_hi = self.hi.upper() <= other.hi.upper() or not other.hi.is_finite()
        return Interval(self.lo if keep_lo else other.lo, self.hi if keep_hi else other.hi)


ZERO = Interval(NIL, NIL)
ONE = Interval.of(1)
PROBABILITY = Interval(NIL, ONE.hi)
EVERYTHING = Interval(arb("nan"), arb("nan"))


class Intervals:
    """Intervals as the coefficients of Taylor series."""

    zero, one = ZERO, ONE

    def of(self, value: int | fmpq | arb) -> Interval:
        return Interval.of(value)

    def pi(self) -> Interval:
        return Interval.of(arb.pi())


def _product(a: Interval, b: Interval) -> tuple[arb, arb]:
    side_a, side_b = a._side, b._side
    if side_a is None:
        side_a = a.side()
    if side_b is None:
        side_b = b.side()
    if not side_a:
        if not side_b:
            return (a.lo * b.hi).min(a.hi * b.lo), (a.lo * b.lo).max(a.hi * b.hi)
        a, b, side_a, side_b = b, a, side_b, side_a
    if side_a > 0:
        return (a.lo if side_b > 0 else a.hi) * b.lo, (a.lo if side_b < 0 else a.hi) * b.hi
    return (a.hi if side_b < 0 else a.lo) * b.hi, (a.hi if side_b > 0 else a.lo) * b.lo


def dot(pairs: Iterable[tuple[Interval, Interval]]) -> Interval:
    return sum((a * b for a, b in pairs), ZERO)


def _power(ball: arb, n: int) -> arb:
    """Arb's own power is not finite on a ball that holds 0."""
    if ball > NIL or ball < NIL or ball.is_exact():
        return ball**n
    return arb(0, ball.abs_upper() ** n)


def nearest_fraction(x: fmpq, denominator: int) -> fmpq:
    """Among those whose denominator is at most the given one."""
    near = Fraction(int(x.p), int(x.q)).limit_denominator(denominator)
    return fmpq(near.numerator, near.denominator)


def rational(exact: arb) -> fmpq:
    """The value of a ball of radius 0."""
    if not exact.is_finite() or abs(exact.man_exp()[1]) > limits.NUMBER_BITS:
        raise Undecided("a number is too large or too small")
    return exact.fmpq()
