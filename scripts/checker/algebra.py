"""The algebra that proves a mass or an identity: rational functions, and the rules for powers."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache

from flint import fmpq

from . import limits
from .errors import Undecided
from .rational import Fraction, Ring, product_of
from .tree import Node, apply, folded, number

_E = Node("e")
# Above this degree, cancelling could make far more terms than there were.
_LOW_DEGREE = 24


class _Algebra(Ring):
    """A power is a product, over the terms c m of its exponent, of whole powers of x^(unit m)."""

    def __init__(self, node: Node, units: dict[tuple[Node, Node], fmpq], is_enclosed: bool) -> None:
        super().__init__(node)
        self.units, self.is_enclosed = units, is_enclosed

    def reduced(self, fraction: Fraction) -> Fraction:
        top, bottom = fraction
        if not top.is_zero() and not _is_low(fraction):
            return fraction
        common = top.gcd(bottom)
        return top / common, bottom / common

    def simplified(self, node: Node) -> Node:
        return self.written(*self.reduced(self.expand(node)))

    def other(self, node: Node) -> Fraction:
        if node.kind in ("e", "exp"):
            return self._raised(_E, node.args[0] if node.args else number(1))
        if node.kind in ("^", "sqrt"):
            exponent = node.args[1] if node.kind == "^" else number(fmpq(1, 2))
            base = node.args[0]
            return self._raised(base if base == _E else self.simplified(base), exponent)
        if node.kind == "diff":
            return self.symbol(node)
        plain = folded(replace(node, args=tuple(map(self.simplified, node.args))))
        return self.symbol(plain) if plain.number is None else self.expand(plain)

    def _raised(self, base: Node, exponent: Node) -> Fraction:
        # Where 0^a has an enclosure, a is positive. Elsewhere it may be 0^0, which is 1.
        if base.number == 1 or (base.number == 0 and self.is_enclosed):
            return self.expand(base)
        if base.number == 0:
            power = apply("^", base, self.simplified(exponent))
            return self.symbol(power) if power.number is None else self.expand(power)
        top, bottom = self.reduced(self.expand(exponent))
        whole, rest = divmod(top, bottom) if _is_low((top, bottom)) else (self.one * 0, top)
        result = self.one, self.one
        for polynomial, divisor in ((whole, self.one), (rest, bottom)):
            for monomial, factor in zip(polynomial.monoms(), polynomial.coeffs(), strict=True):
                term = self.context.from_dict({monomial: 1}), divisor
                share = self._term(base, self.written(*self.reduced(term)), factor)
                result = self.multiply(result, share)
        return result

    def _term(self, base: Node, monomial: Node, factor: fmpq) -> Fraction:
        exact = apply("^", base, product_of(number(factor), monomial))
        if exact.number is not None or (base != _E and exact.args[1].integer() is not None):
            return self.expand(exact)
        unit = self.units.get((base, monomial), abs(factor))
        unit = self.units[base, monomial] = unit / (factor / unit).q
        root = self.symbol(apply("^", base, product_of(number(unit), monomial)))
        return self.power(root, int((factor / unit).p))


def _is_low(fraction: Fraction) -> bool:
    return all(part.total_degree() <= _LOW_DEGREE for part in fraction)


@lru_cache(maxsize=1 << 14)
def simplified(node: Node, is_enclosed: bool = True) -> Node | None:
    """An expression that equals the given one wherever both are defined. None if too large."""
    units: dict[tuple[Node, Node], fmpq] = {}
    try:
        # exp(t/2) after exp(t) makes a unit finer, and the earlier part must then be done again.
        for _ in range(limits.ALGEBRA_ROUNDS):
            before, result = dict(units), _Algebra(node, units, is_enclosed).simplified(node)
            if units == before:
                break
    except Undecided:
        return None
    return result


def is_zero(node: Node) -> bool | None:
    """Whether an expression is 0 identically. None if algebra shows neither."""
    plain = simplified(node)
    if plain is None:
        return None
    if plain.number is not None:
        return plain.number == 0
    return False if all(map(_is_rational, plain.walk())) else None


def _is_rational(part: Node) -> bool:
    if part.kind == "^":
        return part.args[0].kind == "variable" and part.args[1].integer() is not None
    return part.kind in ("number", "variable", "+", "*", "/")
