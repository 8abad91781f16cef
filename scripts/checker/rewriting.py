"""Rewrites the formula in a `pgf` as a rational function of s, as Lemma 15 allows."""

from __future__ import annotations

from contextlib import suppress
from functools import lru_cache

from flint import fmpq_mpoly

from . import limits
from .algebra import is_zero
from .errors import Undecided
from .rational import Ring, power_of, product_of, sum_of
from .tree import Node, apply, number, variable


@lru_cache(maxsize=1 << 14)
def at(node: Node, s: int) -> Node:
    return node.replaced({"s": number(s)})


@lru_cache(maxsize=1 << 14)
def has_s(node: Node) -> bool:
    return node == variable("s") or any(map(has_s, node.args))


class _Quotient:
    """An expression as a quotient of two polynomials in s."""

    def __init__(self, node: Node) -> None:
        self.ring = Ring(node)
        self.top, self.bottom = self.ring.expand(node)
        self.s = self.ring.context.gen(0)
        # Such a symbol may have no value for some s, so no rewriting may drop it.
        self.kept = set(filter(has_s, self.ring.symbols[1:]))

    def coefficients(self, polynomial: fmpq_mpoly) -> dict[int, fmpq_mpoly]:
        if len(polynomial) > limits.TERMS:
            raise Undecided("there are too many terms")
        found: dict[int, fmpq_mpoly] = {}
        for (n, *others), factor in zip(polynomial.monoms(), polynomial.coeffs(), strict=True):
            term = self.ring.context.from_dict({(0, *others): factor})
            found[int(n)] = term + found.get(int(n), 0)
        return found

    def _collected(self, polynomial: fmpq_mpoly) -> Node:
        terms = sorted(self.coefficients(polynomial).items(), key=lambda term: term[0])
        s = variable("s")
        return sum_of([product_of(self.ring.written(c), power_of(s, n)) for n, c in terms])

    def written(self, *fractions: tuple[fmpq_mpoly, fmpq_mpoly]) -> Node:
        """The sum of fractions that add up to this one."""
        parts = [map(self._collected, pair) for pair in fractions if not pair[0].is_zero()]
        node = sum_of([apply("/", *pair) for pair in parts])
        if not self.kept <= set(node.walk()):
            raise Undecided("a part would be dropped")
        return node

    def cancel(self) -> bool:
        """Cancels common factors 1 - s, and tells whether there were any."""
        before, factor = self.bottom, 1 - self.s
        if max(self.top.degrees()[0], self.bottom.degrees()[0]) > limits.TERMS:
            raise Undecided("the degree is too high")
        while (self.top % factor).is_zero() and (self.bottom % factor).is_zero():
            self.top, self.bottom = self.top / factor, self.bottom / factor
        return self.bottom != before

    def divided(self, upwards: bool) -> Node:
        """A polynomial plus a rest, by long division from the lowest power or the highest."""
        times, divisor = self.ring.times, self.coefficients(self.bottom)
        whole, rest, scale = self.ring.one * 0, self.top, self.ring.one
        if rest.degrees()[0] > limits.DIVISION_DEGREE:
            raise Undecided("the degree is too high")
        degree = min(divisor) if upwards else max(divisor)
        lead, powers = divisor[degree], range(int(rest.degrees()[0]) - max(divisor) + 1)
        # Throughout, scale * top = whole * bottom + rest.
        for n in powers if upwards else reversed(powers):
            step = self.s**n * self.coefficients(rest).get(n + degree, 0)
            whole, scale = times(whole, lead) + step, times(scale, lead)
            rest = times(rest, lead) - times(step, self.bottom)
        return self.written((whole, scale), (rest, times(scale, self.bottom)))


def _divides_by_zero(node: Node) -> bool:
    """Whether the last operation does so at s = 1."""
    if node.kind == "^" and (node.args[1].integer() or 0) < 0:
        return bool(is_zero(at(node.args[0], 1)))
    return node.kind == "/" and bool(is_zero(at(node.args[1], 1)))


def cancelled(formula: Node) -> Node:
    """The formula, with each part that is 0/0 at s = 1 rewritten."""

    def rule(node: Node) -> Node:
        if any(map(_divides_by_zero, node.walk())):
            with suppress(Undecided):
                quotient = _Quotient(node)
                if quotient.cancel():
                    return quotient.written((quotient.top, quotient.bottom))
        return node

    return formula.rewritten(rule) if any(map(_divides_by_zero, formula.walk())) else formula


@lru_cache(maxsize=1 << 12)
def rewritings(node: Node) -> list[Node]:
    """The expression multiplied out, and then divided out in both directions."""
    found = []
    with suppress(Undecided):
        quotient = _Quotient(node)
        found.append(quotient.written((quotient.top, quotient.bottom)))
        if quotient.bottom.degrees()[0] > 0:
            found += map(quotient.divided, (False, True))
    return found


@lru_cache(maxsize=1 << 8)
def coefficients(node: Node) -> list[Node]:
    """Those of a polynomial in s. Any other expression has none."""
    with suppress(Undecided):
        quotient = _Quotient(node)
        if not quotient.kept and quotient.bottom.degrees()[0] == 0:
            tops = quotient.coefficients(quotient.top).values()
            return [quotient.ring.written(top, quotient.bottom) for top in tops]
    return []
