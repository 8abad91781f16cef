"""Truncated Taylor series in several variables, whose coefficients are intervals or germs.

A jet encloses the Taylor coefficients of a function at every point of a box, or of a stretch.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import product
from math import perm, prod
from typing import Generic

from flint import arb, fmpq

from . import limits
from .errors import Rejected, Undecided
from .interval import Intervals
from .scalar import C, Scalars

Monomial = tuple[int, ...]


class Shape(Generic[C]):
    """The monomials that a jet keeps. Each comes after all of its divisors."""

    def __init__(self, monomials: Sequence[Monomial], scalars: Scalars[C]) -> None:
        self.monomials, self.scalars = monomials, scalars
        self.zero, self.one, self.integer = scalars.zero, scalars.one, cache(scalars.of)
        self.extended = cache(self._extended)
        self.size = len(monomials)
        self.index = {monomial: i for i, monomial in enumerate(monomials)}
        self.degrees = [sum(monomial) for monomial in monomials]
        self.weights = [self.one if degree == 1 else scalars.of(degree) for degree in self.degrees]
        self.factors = [list(self._factors(monomial)) for monomial in monomials]

    def _factors(self, monomial: Monomial) -> Iterator[tuple[int, int]]:
        for left in product(*(range(n + 1) for n in monomial)):
            right = tuple(n - i for n, i in zip(monomial, left, strict=True))
            yield self.index[left], self.index[right]

    def _extended(self, order: int) -> Shape[C]:
        """With one more variable, whose n-th power has the n-th block of coefficients."""
        _allow(self.size * (order + 1))
        monomials = [(*monomial, n) for n in range(order + 1) for monomial in self.monomials]
        return Shape(monomials, self.scalars)

    def constant(self, value: C) -> Jet[C]:
        return Jet(self, [value] + [self.zero] * (self.size - 1))

    def number(self, value: int | fmpq | arb) -> Jet[C]:
        return self.constant(self.scalars.of(value))

    def variable(self, value: C, axis: int) -> Jet[C]:
        jet = self.constant(value)
        for i, monomial in enumerate(self.monomials):
            if self.degrees[i] == 1 and monomial[axis] == 1:
                jet.terms[i] = self.one
        return jet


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
    return Shape([monomial for monomial, _ in kept], Intervals())


def total(variables: int, order: int) -> Shape:
    return shape_for((0,) * variables, order)


class Jet(Generic[C]):
    __slots__ = ("shape", "terms")

    def __init__(self, shape: Shape[C], terms: list[C]) -> None:
        self.shape = shape
        self.terms = terms

    @property
    def value(self) -> C:
        return self.terms[0]

    def __getitem__(self, monomial: Monomial) -> C:
        return self.terms[self.shape.index[monomial]]

    def is_constant(self) -> bool:
        return all(term is self.shape.zero for term in self.terms[1:])

    def like(self, value: int | fmpq | arb) -> Jet[C]:
        return self.shape.number(value)

    def with_value(self, value: C) -> Jet[C]:
        return Jet(self.shape, [value, *self.terms[1:]])

    def zipped(self, other: Jet[C], function: Callable[[C, C], C]) -> Jet[C]:
        assert self.shape is other.shape
        return Jet(self.shape, list(map(function, self.terms, other.terms)))

    def __neg__(self) -> Jet[C]:
        return Jet(self.shape, [-term for term in self.terms])

    def __add__(self, other: Jet[C] | int) -> Jet[C]:
        if isinstance(other, int):
            return self.with_value(self.value + self.shape.integer(other))
        return self.zipped(other, operator.add)

    def __sub__(self, other: Jet[C] | int) -> Jet[C]:
        return self + -other if isinstance(other, int) else self.zipped(other, operator.sub)

    def __rsub__(self, other: int) -> Jet[C]:
        return -self + other

    def __mul__(self, other: Jet[C]) -> Jet[C]:
        assert self.shape is other.shape
        a, b, zero = self.terms, other.terms, self.shape.zero
        return Jet(self.shape, [_convolution(a, b, pairs, zero) for pairs in self.shape.factors])

    def __truediv__(self, other: Jet[C]) -> Jet[C]:
        inverse, b, zero = other.value.reciprocal(), other.terms, self.shape.zero
        quotient: list[C] = []
        for term, pairs in zip(self.terms, self.shape.factors, strict=True):
            quotient.append((term - _convolution(b, quotient, pairs[1:], zero)) * inverse)
        return Jet(self.shape, quotient)

    def scaled(self, factor: C) -> Jet[C]:
        return Jet(self.shape, [term * factor for term in self.terms])

    def meet(self, other: Jet[C]) -> Jet[C]:
        return self.zipped(other, lambda a, b: a.meet(b))

    def _euler(self) -> list[C]:
        """The coefficients of Σ xᵢ ∂/∂xᵢ, a derivation that keeps the shape."""
        return list(map(operator.mul, self.terms, self.shape.weights))

    def exp(self) -> Jet[C]:
        # The widest factor comes last, so that it enters each coefficient once.
        slopes, shape = self._euler(), self.shape
        terms = [shape.one]
        for n in range(1, shape.size):
            mixed = _convolution(slopes, terms, shape.factors[n][1:-1], shape.zero)
            terms.append(self.terms[n] + mixed.over(shape.degrees[n]))
        return Jet(shape, terms).scaled(self.value.exp())

    def expm1(self) -> Jet[C]:
        return self.exp().with_value(self.value.expm1())

    def log(self) -> Jet[C]:
        value = self.value.log()
        slopes = Jet(self.shape, self._euler()) / self
        terms = (a.over(n) for a, n in zip(slopes.terms[1:], self.shape.degrees[1:], strict=True))
        return Jet(self.shape, [value, *terms])

    def log1p(self) -> Jet[C]:
        return (self + 1).log().with_value(self.value.log1p())

    def power(self, n: int) -> Jet[C]:
        """The n-th power, by the binomial theorem."""
        if n < 0:
            return (self.like(1) / self).power(-n)
        result = self.shape.constant(self.value.power(n))
        rest = step = self.with_value(self.shape.zero)
        binomial = 1
        for i in range(1, min(n, 0 if rest.is_constant() else max(self.shape.degrees)) + 1):
            binomial = binomial * (n - i + 1) // i
            step = step * rest if i > 1 else rest
            result += step.scaled(self.shape.scalars.of(binomial) * self.value.power(n - i))
        return result

    def clamped(self) -> Jet[C]:
        """max(0, ·), where that is smooth or no derivative is kept."""
        if self.value.positive():
            return self
        if not (self.is_constant() or self.value.negative()):
            raise Undecided("there may be a kink")
        return self.shape.constant(self.value.clamped())

    def lifted(self, shape: Shape[C]) -> Jet[C]:
        """The same function in an extended shape."""
        return Jet(shape, self.terms + [shape.zero] * (shape.size - self.shape.size))

    def stepped(self, order: int) -> Jet[C]:
        """This function plus a new variable, which is kept up to the given order."""
        shape = self.shape.extended(order)
        jet = self.lifted(shape)
        if order > 0:
            jet.terms[self.shape.size] = shape.one
        return jet

    def top(self, shape: Shape[C]) -> Jet[C]:
        """The coefficient of the highest power of the variable that extends `shape`."""
        return Jet(shape, self.terms[-shape.size :])

    def coefficients(self, shape: Shape[C]) -> list[Jet[C]]:
        """Those of all powers of that variable."""
        starts = range(0, self.shape.size, shape.size)
        return [Jet(shape, self.terms[i : i + shape.size]) for i in starts]

    def partial(self, derivative: Monomial, shape: Shape[C]) -> Jet[C]:
        """A partial derivative, in a shape that this one determines."""
        terms = []
        for monomial in shape.monomials:
            source = tuple(m + d for m, d in zip(monomial, derivative, strict=True))
            terms.append(self[source] * self.shape.scalars.of(prod(map(perm, source, derivative))))
        return Jet(shape, terms)


def _convolution(a: Sequence[C], b: Sequence[C], pairs: Iterable[tuple[int, int]], zero: C) -> C:
    """The sum of a[i] b[j] over the pairs. Most of the checker's time is spent here."""
    result = zero
    for i, j in pairs:
        x, y = a[i], b[j]
        if x is not zero and y is not zero:
            result = x * y if result is zero else result + x * y
    return result
