"""Generating functions, on jets. Each formula avoids the cancellations that it can."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cached_property, reduce
from typing import Generic

from flint import arb

from . import limits
from .errors import Undecided
from .jet import Jet, Shape
from .scalar import C

# An enclosure of something that must be positive (True), or not negative (False).
Condition = tuple[C, bool]


def _fit(parameter: Jet[C], y: Jet[C]) -> Jet[C]:
    """A parameter, in the shape of an argument that may have more variables."""
    return parameter if parameter.shape is y.shape else parameter.lifted(y.shape)


def _sum(jets: Iterable[Jet[C]]) -> Jet[C]:
    return reduce(lambda a, b: a + b, jets)


class Law(ABC, Generic[C]):
    def __init__(self, shape: Shape[C]) -> None:
        self.shape = shape

    @abstractmethod
    def value(self, y: Jet[C]) -> Jet[C]:
        """G(y)."""

    @abstractmethod
    def conditions(self) -> list[Condition[C]]:
        """What makes this a probability law."""

    def increment(self, y: Jet[C], h: Jet[C]) -> Jet[C]:
        """G(y + h) - G(y)."""
        return self.value(y + h) - self.value(y)

    def growth(self, y: Jet[C], h: Jet[C], value: Jet[C]) -> Jet[C]:
        """The increment, given G(y)."""
        return self.increment(y, h)

    def excess(self, y: Jet[C]) -> Jet[C]:
        """G(y) - G(0)."""
        return self.increment(y.like(0), y)

    def log_value(self, y: Jet[C]) -> Jet[C]:
        return self.value(y).log()

    def log_excess(self, y: Jet[C]) -> Jet[C]:
        return self.excess(y).log()

    def slope(self, y: Jet[C], value: Jet[C]) -> Jet[C]:
        """G'(y), given G(y)."""
        return self.value(y.stepped(1)).top(y.shape)

    def inverse(self, value: Jet[C]) -> Jet[C]:
        """The y with that G(y), where a formula gives it."""
        raise Undecided("G has no known inverse")

    def chi(self, n: int) -> Jet[C]:
        return self.value(self.shape.number(0).stepped(n)).top(self.shape)

    @cached_property
    def childless(self) -> Jet[C]:
        """χ(0)."""
        return self.value(self.shape.number(0))

    def validity(self) -> bool | None:
        """Whether the law is valid at every point, or at none. None if neither is shown."""
        fertile = self.shape.one - self.childless.value
        # A formula whose mass is assumed may have no value at 1.
        with suppress(Undecided):
            fertile = self.excess(self.shape.constant(self.shape.one)).value.meet(fertile)
        verdict: bool | None = True
        for value, strict in [*self.conditions(), (self.childless.value, True), (fertile, True)]:
            wanted = {1} if strict else {0, 1}
            if not value.signs() & wanted:
                return False
            if not value.signs() <= wanted:
                verdict = None
        return verdict


class Poisson(Law[C]):
    def __init__(self, rate: Jet[C]) -> None:
        super().__init__(rate.shape)
        self.rate = rate

    def conditions(self) -> list[Condition[C]]:
        return [(self.rate.value, False)]

    def log_value(self, y: Jet[C]) -> Jet[C]:
        return _fit(self.rate, y) * (y - 1)

    def value(self, y: Jet[C]) -> Jet[C]:
        return self.log_value(y).exp()

    def increment(self, y: Jet[C], h: Jet[C]) -> Jet[C]:
        return self.growth(y, h, self.value(y))

    def growth(self, y: Jet[C], h: Jet[C], value: Jet[C]) -> Jet[C]:
        return value * (_fit(self.rate, y) * h).expm1()

    def _share(self, y: Jet[C]) -> Jet[C]:
        """1 - G(0) / G(y)."""
        return -(-_fit(self.rate, y) * y).expm1()

    def excess(self, y: Jet[C]) -> Jet[C]:
        return self.value(y) * self._share(y)

    def log_excess(self, y: Jet[C]) -> Jet[C]:
        return self.log_value(y) + self._share(y).log()

    def slope(self, y: Jet[C], value: Jet[C]) -> Jet[C]:
        return _fit(self.rate, y) * value

    def inverse(self, value: Jet[C]) -> Jet[C]:
        return value.log() / _fit(self.rate, value) + 1

    def chi(self, n: int) -> Jet[C]:
        return self.rate.power(n) * self.childless / self.shape.number(arb.fac_ui(n))


def _power_increment(y: Jet[C], h: Jet[C], n: int) -> Jet[C]:
    """(y + h)ⁿ - yⁿ, by doubling, with no subtraction."""
    if n == 0 or y.is_constant() and y.value.signs() == {0}:
        return h.power(n) if n else h.like(0)
    top, gap, done = y + h, h, 1
    for bit in bin(n)[3:]:
        gap *= top.power(done) + y.power(done)
        done *= 2
        if bit == "1":
            gap = gap * top + y.power(done) * h
            done += 1
    return gap


class Binomial(Law[C]):
    def __init__(self, n: int, p: Jet[C]) -> None:
        super().__init__(p.shape)
        self.n, self.p = n, p

    def conditions(self) -> list[Condition[C]]:
        return [(self.p.value, False), (self.shape.one - self.p.value, False)]

    def _base(self, y: Jet[C]) -> Jet[C]:
        return _fit(self.p, y) * (y - 1) + 1

    def value(self, y: Jet[C]) -> Jet[C]:
        return self._base(y).power(self.n)

    def increment(self, y: Jet[C], h: Jet[C]) -> Jet[C]:
        return _power_increment(self._base(y), _fit(self.p, y) * h, self.n)

    def chi(self, n: int) -> Jet[C]:
        if n > self.n:
            return self.p.like(0)
        ways = self.shape.scalars.of(arb(self.n).bin(n))
        return (self.p.power(n) * (1 - self.p).power(self.n - n)).scaled(ways)


class NegativeBinomial(Law[C]):
    """G(y) = (1 + odds (1 - y))^-r, with odds = (1 - p) / p."""

    def __init__(self, r: Jet[C], p: Jet[C]) -> None:
        super().__init__(p.shape)
        self.r, self.p = r, p
        self.odds = p.like(1) / p - 1

    def conditions(self) -> list[Condition[C]]:
        return [(self.r.value, True), (self.p.value, True), (self.shape.one - self.p.value, False)]

    def log_value(self, y: Jet[C]) -> Jet[C]:
        return -_fit(self.r, y) * (_fit(self.odds, y) * (1 - y)).log1p()

    def value(self, y: Jet[C]) -> Jet[C]:
        return self.log_value(y).exp()

    def increment(self, y: Jet[C], h: Jet[C]) -> Jet[C]:
        odds = _fit(self.odds, y)
        ratio = odds * h / (odds * (1 - y - h) + 1)
        return self.value(y) * (_fit(self.r, y) * ratio.log1p()).expm1()

    def chi(self, n: int) -> Jet[C]:
        if n > limits.ROUNDS:
            raise Undecided("there are too many children")
        factors = ((self.r + i) / self.shape.number(i + 1) for i in range(n))
        return reduce(lambda a, b: a * b, factors, self.childless * (1 - self.p).power(n))


class Fixed(Law[C]):
    """Exactly n children."""

    def __init__(self, n: int, shape: Shape[C]) -> None:
        super().__init__(shape)
        self.n = n

    def conditions(self) -> list[Condition[C]]:
        return []

    def value(self, y: Jet[C]) -> Jet[C]:
        return y.power(self.n)

    def increment(self, y: Jet[C], h: Jet[C]) -> Jet[C]:
        return _power_increment(y, h, self.n)

    def chi(self, n: int) -> Jet[C]:
        return self.shape.number(int(n == self.n))


class Mixture(Law[C]):
    """That the weights add up to 1 is left to the family."""

    def __init__(self, parts: Sequence[tuple[Jet[C], Law[C]]]) -> None:
        super().__init__(parts[0][0].shape)
        self.parts = parts

    def conditions(self) -> list[Condition[C]]:
        own = [(weight.value, False) for weight, _ in self.parts]
        return own + [condition for _, law in self.parts for condition in law.conditions()]

    def value(self, y: Jet[C]) -> Jet[C]:
        return _sum(_fit(weight, y) * law.value(y) for weight, law in self.parts)

    def increment(self, y: Jet[C], h: Jet[C]) -> Jet[C]:
        return _sum(_fit(weight, y) * law.increment(y, h) for weight, law in self.parts)

    def chi(self, n: int) -> Jet[C]:
        return _sum(weight * law.chi(n) for weight, law in self.parts)


class Formula(Law[C]):
    """That the formula is a generating function is left to the family."""

    def __init__(self, formula: Callable[[Jet[C]], Jet[C]], shape: Shape[C]) -> None:
        super().__init__(shape)
        self.formula = formula

    def conditions(self) -> list[Condition[C]]:
        return []

    def value(self, y: Jet[C]) -> Jet[C]:
        return self.formula(y)

    def increment(self, y: Jet[C], h: Jet[C]) -> Jet[C]:
        jet = super().increment(y, h)
        if jet.value.may_have_cancelled():
            # The mean value theorem needs no difference.
            with suppress(Undecided):
                between = y.shape.constant(y.value.hull((y + h).value))
                slope = self.value(between.stepped(1)).top(y.shape)
                return jet.with_value(jet.value.meet(slope.value * h.value))
        return jet
