"""Truncated Taylor series in several variables, with interval coefficients.

A jet encloses the Taylor coefficients of a function at every point of a box.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import product
from math import perm, prod

from flint import arb, fmpq

from . import limits
from .errors import Rejected, Undecided
from .interval import ONE, ZERO, Interval, convolution

Monomial = tuple[int, ...]


class Shape:
    """The monomials that a jet keeps. Each comes after all of its divisors."""

    def __init__(self, monomials: Sequence[Monomial]) -> None:
        self.monomials = monomials
        self.size = len(monomials)
        self.index = {monomial: i for i, monomial in enumerate(monomials)}
        self.degrees = [sum(monomial) for monomial in monomials]
        self.weights = [ONE if degree == 1 else Interval.of(degree) for degree in self.degrees]
        self.factors = [list(self._factors(monomial)) for monomial in monomials]

    def _factors(self, monomial: Monomial) -> Iterator[tuple[int, int]]:
        for left in product(*(range(n + 1) for n in monomial)):
            right = tuple(n - i for n, i in zip(monomial, left, strict=True))
            yield self.index[left], self.index[right]

    def constant(self, value: Interval) -> Jet:
        return Jet(self, [value] + [ZERO] * (self.size - 1))

    def variable(self, value: Interval, axis: int) -> Jet:
        jet = self.constant(value)
        for i, monomial in enumerate(self.monomials):
            if self.degrees[i] == 1 and monomial[axis] == 1:
                jet.terms[i] = ONE
        return jet


_integer = cache(Interval.of)


def _allow(size: int) -> None:
    if size > limits.COEFFICIENTS:
        raise Rejected(f"a series would need more than {limits.COEFFICIENTS} coefficients")


@cache
def shape_for(derivative: Monomial, order: int) -> Shape:
    """What it takes to expand the given partial derivative up to the given order."""
    kept: list[tuple[Monomial, int]] = [((), order)]
    for free in derivative:
        kept = [
            ((*monomial, n), left - max(0, n - free))
            for monomial, left in kept
            for n in range(free + left + 1)
        ]
        _allow(len(kept))
    return Shape([monomial for monomial, _ in kept])


def total(variables: int, order: int) -> Shape:
    return shape_for((0,) * variables, order)


@cache
def extended(shape: Shape, order: int) -> Shape:
    """The shape with one more variable, whose n-th power has the n-th block of coefficients."""
    _allow(shape.size * (order + 1))
    return Shape([(*monomial, n) for n in range(order + 1) for monomial in shape.monomials])


class Jet:
    __slots__ = ("shape", "terms")

    def __init__(self, shape: Shape, terms: list[Interval]) -> None:
        self.shape = shape
        self.terms = terms

    @property
    def value(self) -> Interval:
        return self.terms[0]

    def __getitem__(self, monomial: Monomial) -> Interval:
        return self.terms[self.shape.index[monomial]]

    def is_constant(self) -> bool:
        return all(term is ZERO for term in self.terms[1:])

    def like(self, value: int | fmpq | arb) -> Jet:
        return self.shape.constant(Interval.of(value))

    def with_value(self, value: Interval) -> Jet:
        return Jet(self.shape, [value, *self.terms[1:]])

    def zipped(self, other: Jet, function: Callable[[Interval, Interval], Interval]) -> Jet:
        assert self.shape is other.shape
        return Jet(self.shape, list(map(function, self.terms, other.terms)))

    def __neg__(self) -> Jet:
        return Jet(self.shape, [-term for term in self.terms])

    def __add__(self, other: Jet | int) -> Jet:
        if isinstance(other, int):
            return self.with_value(self.value + _integer(other))
        return self.zipped(other, Interval.__add__)

    def __sub__(self, other: Jet | int) -> Jet:
        return self + -other if isinstance(other, int) else self.zipped(other, Interval.__sub__)

    def __rsub__(self, other: int) -> Jet:
        return -self + other

    def __mul__(self, other: Jet) -> Jet:
        assert self.shape is other.shape
        a, b = self.terms, other.terms
        return Jet(self.shape, [convolution(a, b, pairs) for pairs in self.shape.factors])

    def __truediv__(self, other: Jet) -> Jet:
        inverse, b = other.value.reciprocal(), other.terms
        quotient: list[Interval] = []
        for term, pairs in zip(self.terms, self.shape.factors, strict=True):
            quotient.append((term - convolution(b, quotient, pairs[1:])) * inverse)
        return Jet(self.shape, quotient)

    def scaled(self, factor: Interval) -> Jet:
        return Jet(self.shape, [term * factor for term in self.terms])

    def meet(self, other: Jet) -> Jet:
        return self.zipped(other, Interval.meet)

    def _euler(self) -> list[Interval]:
        """The coefficients of Σ xᵢ ∂/∂xᵢ, a derivation that keeps the shape."""
        return list(map(Interval.__mul__, self.terms, self.shape.weights))

    def exp(self) -> Jet:
        # The widest factor comes last, so that it enters each coefficient once.
        slopes, shape = self._euler(), self.shape
        terms = [ONE]
        for n in range(1, shape.size):
            mixed = convolution(slopes, terms, shape.factors[n][1:-1])
            terms.append(self.terms[n] + mixed.over(shape.degrees[n]))
        return Jet(shape, terms).scaled(self.value.exp())

    def expm1(self) -> Jet:
        return self.exp().with_value(self.value.increasing(arb.expm1))

    def log(self) -> Jet:
        value = self.value.log()
        slopes = Jet(self.shape, self._euler()) / self
        terms = map(Interval.over, slopes.terms[1:], self.shape.degrees[1:])
        return Jet(self.shape, [value, *terms])

    def log1p(self) -> Jet:
        return (self + 1).log().with_value(self.value.increasing(arb.log1p))

    def power(self, n: int) -> Jet:
        """The n-th power, by the binomial theorem."""
        if n < 0:
            return (self.like(1) / self).power(-n)
        result = self.shape.constant(self.value.power(n))
        rest = step = self.with_value(ZERO)
        binomial = 1
        for i in range(1, min(n, 0 if rest.is_constant() else max(self.shape.degrees)) + 1):
            binomial = binomial * (n - i + 1) // i
            step = step * rest if i > 1 else rest
            result += step.scaled(Interval.of(binomial) * self.value.power(n - i))
        return result

    def clamped(self) -> Jet:
        """max(0, ·), where that is smooth or no derivative is kept."""
        if self.value.positive():
            return self
        if not (self.is_constant() or self.value.negative()):
            raise Undecided("there may be a kink")
        return self.shape.constant(self.value.clamped())

    def lifted(self, shape: Shape) -> Jet:
        """The same function in an extended shape."""
        return Jet(shape, self.terms + [ZERO] * (shape.size - self.shape.size))

    def stepped(self, order: int) -> Jet:
        """This function plus a new variable, which is kept up to the given order."""
        shape = extended(self.shape, order)
        jet = self.lifted(shape)
        if order > 0:
            jet.terms[self.shape.size] = ONE
        return jet

    def top(self, shape: Shape) -> Jet:
        """The coefficient of the highest power of the variable that extends `shape`."""
        return Jet(shape, self.terms[-shape.size :])

    def partial(self, derivative: Monomial, shape: Shape) -> Jet:
        """A partial derivative, in a shape that this one determines."""
        terms = []
        for monomial in shape.monomials:
            source = tuple(m + d for m, d in zip(monomial, derivative, strict=True))
            terms.append(self[source] * Interval.of(prod(map(perm, source, derivative))))
        return Jet(shape, terms)
