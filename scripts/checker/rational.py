"""Rational functions, in which any other part of an expression is a symbol."""

from __future__ import annotations

from collections.abc import Sequence

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from . import limits
from .errors import Undecided
from .tree import Node, apply, number, variable

# A numerator and a monic denominator, which is not 0 wherever the expression is defined.
Fraction = tuple[fmpq_mpoly, fmpq_mpoly]
_ARITHMETIC = ("number", "+", "-", "*", "/", "negate")


def sum_of(nodes: Sequence[Node]) -> Node:
    """A balanced sum, since trees are limited in depth."""
    if len(nodes) < 2:
        return nodes[0] if nodes else number(0)
    half = len(nodes) // 2
    return apply("+", sum_of(nodes[:half]), sum_of(nodes[half:]))


def product_of(a: Node, b: Node) -> Node:
    return b if a.number == 1 else a if b.number == 1 else apply("*", a, b)


def power_of(base: Node, n: int) -> Node:
    return number(1) if n == 0 else base if n == 1 else apply("^", base, number(n))


class Ring:
    """The algebra of one expression. Its first symbol is s. Past its budget it is Undecided."""

    def __init__(self, node: Node) -> None:
        parts = {part for part in node.walk() if part.kind not in _ARITHMETIC}
        self.context = fmpq_mpoly_ctx.get(("x", min(8 + 4 * len(parts), limits.SYMBOLS)), "lex")
        self.one = self.context.constant(1)
        self.symbols = [variable("s")]
        self.products_left = limits.PRODUCTS

    def symbol(self, node: Node) -> Fraction:
        if node not in self.symbols:
            if len(self.symbols) == self.context.nvars():
                raise Undecided("there are too many symbols")
            self.symbols.append(node)
        return self.context.gen(self.symbols.index(node)), self.one

    def times(self, a: fmpq_mpoly, b: fmpq_mpoly) -> fmpq_mpoly:
        bits = sum(max((c.height_bits() for c in p.coeffs()), default=0) for p in (a, b))
        cost = len(a) * len(b) * (1 + bits // 64)
        if cost > self.products_left // 4:
            raise Undecided("it is too large to expand")
        self.products_left -= cost
        return a * b

    def add(self, left: Fraction, right: Fraction) -> Fraction:
        (a, b), (c, d) = left, right
        return (a + c, b) if b == d else (self.times(a, d) + self.times(c, b), self.times(b, d))

    def multiply(self, left: Fraction, right: Fraction) -> Fraction:
        return self.times(left[0], right[0]), self.times(left[1], right[1])

    def power(self, base: Fraction, n: int) -> Fraction:
        if n < 0:
            if base[0].is_zero():
                raise Undecided("a divisor is 0")
            lead = base[0].leading_coefficient()
            base = base[1] / lead, base[0] / lead
        result = self.one, self.one
        for bit in f"{abs(n):b}":
            result = self.multiply(result, result)
            if bit == "1":
                result = self.multiply(result, base)
        return result

    def expand(self, node: Node) -> Fraction:
        if node.number is not None:
            return self.one * node.number, self.one
        if node.kind == "^" and (n := node.args[1].integer()) is not None:
            try:
                return self.power(self.expand(node.args[0]), n)
            except Undecided:
                return self.symbol(node)
        if node.kind not in _ARITHMETIC:
            return self.other(node)
        left, *rest = map(self.expand, node.args)
        if node.kind == "negate":
            return -left[0], left[1]
        right = rest[0]
        if node.kind in "+-":
            return self.add(left, right if node.kind == "+" else (-right[0], right[1]))
        return self.multiply(left, right if node.kind == "*" else self.power(right, -1))

    def other(self, node: Node) -> Fraction:
        """A part that is no sum, product, quotient or whole power."""
        return self.symbol(node)

    def written(self, top: fmpq_mpoly, bottom: fmpq_mpoly | None = None) -> Node:
        """A polynomial or a fraction, as an expression."""
        if bottom is not None and bottom != self.one:
            return apply("/", self.written(top), self.written(bottom))
        if len(top) > limits.TERMS:
            raise Undecided("there are too many terms")
        terms = []
        for exponents, coefficient in zip(top.monoms(), top.coeffs(), strict=True):
            term = number(fmpq(coefficient))
            for symbol, n in zip(self.symbols, exponents, strict=False):
                term = product_of(term, power_of(symbol, int(n)))
            terms.append(term)
        return sum_of(terms)
