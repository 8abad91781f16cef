"""The arithmetic of docs/expressions.md, with the domain of each function."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping
from functools import lru_cache

from flint import arb, arb_series, ctx, fmpq

from .syntax import Tree, heads
from .values import Blurred, Undefined, Value, hull, inexact, minus, rational, sign

Point = Mapping[str, Value]
# Gives a value to what is not elementary.
Extension = Callable[[Tree, Point], Value]


def divide(x: Value, y: Value) -> Value:
    if sign(y) == 0:
        raise Undefined
    return x / y


def log(x: Value) -> Value:
    if sign(x) <= 0:
        raise Undefined
    return fmpq(0) if x == 1 else inexact(x).log()


def exp(x: Value) -> Value:
    return fmpq(1) if x == 0 else inexact(x).exp()


def whole_power(x: Value, n: int) -> Value:
    """Arb has no power of a ball around 0, but has one of a series."""
    return (arb_series([x], prec=1) ** n)[0] if isinstance(x, arb) else x**n


def power(x: Value, y: Value) -> Value:
    if isinstance(y, fmpq) and y.q == 1:
        return whole_power(x, int(y.p)) if y > 0 else divide(fmpq(1), whole_power(x, int(-y.p)))
    if sign(x) > 0:
        return exp(y * log(x))
    if not isinstance(y, fmpq):
        raise Blurred
    if sign(x) < 0 or y < 0:
        raise Undefined
    if isinstance(x, arb_series):
        raise Blurred
    return fmpq(0)


def greater(x: Value, y: Value) -> Value:
    gap = minus(x, y)
    if isinstance(gap, arb_series):
        # At a kink the derivative is unknown.
        if sign(gap) == 0:
            raise Blurred
        return x if sign(gap) > 0 else y
    return x if gap >= 0 else y if gap < 0 else hull(x, y)


FUNCTIONS: dict[str, Callable[..., Value]] = {
    "+": operator.add,
    "-": minus,
    "*": operator.mul,
    "/": divide,
    "^": power,
    "exp": exp,
    "log": log,
    "sqrt": lambda x: power(x, fmpq(1, 2)),
    "abs": lambda x: greater(x, -x),
    "max": greater,
    "min": lambda x, y: -greater(-x, -y),
    "e": lambda: arb(1).exp(),
    "pi": arb.pi,
}


def evaluate(tree: Tree, point: Point, extension: Extension | None = None) -> Value:
    if is_constant(tree):
        return constant(tree, ctx.prec)
    if tree.head in point:
        return point[tree.head]
    if tree.head in FUNCTIONS:
        return FUNCTIONS[tree.head](*(evaluate(part, point, extension) for part in tree.parts))
    if extension is None:
        raise NameError(tree.head)
    return extension(tree, point)


@lru_cache(maxsize=4096)
def is_constant(tree: Tree) -> bool:
    return all(head in FUNCTIONS or head[0].isdigit() for head in heads(tree))


@lru_cache(maxsize=4096)
def constant(tree: Tree, bits: int) -> Value:
    """The same object each time, so that `x - pi` is exactly 0 at x = pi."""
    if tree.head[0].isdigit():
        return rational(tree.head)
    return FUNCTIONS[tree.head](*(constant(part, bits) for part in tree.parts))
