"""Monomials exp(Σ qᵢ Lᵢ) of the scale z, their order, and their bounds on a stretch."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache, cached_property
from itertools import pairwise

from flint import arb, fmpq

from ..errors import Undecided
from ..interval import NIL
from .reals import Constant, Real, enclosure


class Monomial:
    """`exponents` has the constant of each level. Each monomial exists once.

    A level is a monomial too. So z is exp(log z), where log z is exp(log log z), and so on without
    end. These have a `depth`, which counts their logarithms.
    """

    def __init__(self, exponents: Mapping[Monomial, Constant], depth: int | None = None) -> None:
        self._exponents, self.depth = exponents, depth

    @cached_property
    def exponents(self) -> Mapping[Monomial, Constant]:
        return self._exponents if self.depth is None else {iterated_log(self.depth + 1): fmpq(1)}

    def __mul__(self, other: Monomial) -> Monomial:
        return _product(self, other)

    def __truediv__(self, other: Monomial) -> Monomial:
        return _quotient(self, other)

    def __pow__(self, q: Constant) -> Monomial:
        return monomial({level: p * q for level, p in self.exponents.items()})

    def __lt__(self, other: Monomial) -> bool:
        """Whether it is negligible beside the other. That is Undecided if an exponent's sign is."""
        return _is_less(self, other)


@cache
def iterated_log(depth: int) -> Monomial:
    return Monomial({}, depth)


def monomial(exponents: Mapping[Monomial, Constant]) -> Monomial:
    return _monomial(frozenset((m, q) for m, q in exponents.items() if isinstance(q, Real) or q))


@cache
def _monomial(exponents: frozenset[tuple[Monomial, Constant]]) -> Monomial:
    for level, q in exponents:
        if len(exponents) == 1 and level.depth and isinstance(q, fmpq) and q == 1:
            return iterated_log(level.depth - 1)
    return Monomial(dict(exponents))


UNIT, Z = monomial({}), iterated_log(0)


@cache
def _product(a: Monomial, b: Monomial) -> Monomial:
    exponents = dict(a.exponents)
    for level, q in b.exponents.items():
        exponents[level] = q + exponents.get(level, fmpq(0))
    return monomial(exponents)


@cache
def _quotient(a: Monomial, b: Monomial) -> Monomial:
    return UNIT if a is b else a * b ** fmpq(-1)


@cache
def _is_less(a: Monomial, b: Monomial) -> bool:
    if a is b:
        return False
    if a.depth is not None and b.depth is not None:
        return a.depth > b.depth
    exponents = (a / b).exponents
    signs = enclosure(exponents[max(exponents)]).signs() if exponents else {0}
    if 0 in signs:
        raise Undecided("two monomials cannot be ordered")
    return -1 in signs


class Extent:
    """Bounds of monomials on the stretch z ≥ `start`."""

    def __init__(self, start: fmpq) -> None:
        self.start = start
        self.most, self.at_start = cache(self._most), cache(self._at_start)

    def _at_start(self, m: Monomial) -> arb:
        if m.depth is not None:
            return self.at_start(iterated_log(m.depth - 1)).log() if m.depth else arb(self.start)
        logs = (_ball(q) * self.at_start(level) for level, q in m.exponents.items())
        return sum(logs, NIL).exp()

    def least(self, level: Monomial) -> arb:
        """A lower bound of a level."""
        return self.at_start(level) if level.depth is not None else 1 / self.most(UNIT / level)

    def _most(self, m: Monomial) -> arb:
        """An exact upper bound of a monomial that is 1 or tends to 0.

        Each level with a positive coefficient passes it on to the next larger one.
        """
        levels = sorted(m.exponents)
        factors = {level: enclosure(q).hi.upper() for level, q in m.exponents.items()}
        # The largest exponent gives the largest value only where its level is not negative.
        log = sum(
            (
                enclosure(q).width() * NIL.max(-self.least(level))
                for level, q in m.exponents.items()
                if level.depth
            ),
            NIL,
        )
        for level, above in pairwise(levels):
            if (q := factors[level]) <= 0:
                log += q * self.least(level)
                continue
            room = -factors[above] / q if above is levels[-1] else None
            slope, offset = self._line(level, above, room)
            factors[above], log = (factors[above] + q * slope).upper(), log + q * offset
        for top in levels[-1:]:
            log += factors[top] * self.least(top) if factors[top] <= 0 else arb("nan")
        if not (bound := log.upper().exp().upper()).is_finite():
            raise Undecided("a monomial has no bound on the stretch")
        return bound

    def _line(self, level: Monomial, above: Monomial, room: arb | None) -> tuple[arb, arb]:
        """Numbers with level ≤ slope · above + offset. The slope should be less than `room`."""
        top = max(above.exponents)
        if top < level:
            return self.most(level / above), NIL
        # y = exp(p · level) is at most a multiple of `above`, and log y lies below its tangents.
        p = above.exponents.get(level, fmpq(1)) if top is level else fmpq(1)
        if above < monomial({level: p}):
            p *= fmpq(1, 2)
        multiple, power = self.most(monomial({level: p}) / above), _ball(p)
        y = multiple * self.least(above)
        if room is not None:
            y = y.max(multiple / (power * room) * fmpq(1025, 1024))
        y = y.upper()
        return multiple / (y * power), (y.log() - 1) / power


def _ball(q: Constant) -> arb:
    value = enclosure(q)
    return value.lo.union(value.hi)
