"""Encloses expressions without quantities of the game."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import reduce

from flint import arb, fmpq

from .errors import Undecided
from .interval import NIL, Interval
from .jet import Jet, Shape
from .tree import Node

_ARITHMETIC = {"+": Jet.__add__, "-": Jet.__sub__, "*": Jet.__mul__}
_UNARY = {"negate": Jet.__neg__, "exp": Jet.exp, "log": Jet.log}
_CONSTANTS = {"e": arb.const_e, "pi": arb.pi}
_LARGEST_EXPONENT = 1 << 62


@dataclass
class Evaluator:
    shape: Shape
    values: Mapping[str, Jet]
    # Whether to fail if a root may be undefined somewhere, instead of leaving those points out.
    everywhere: bool = False
    # Whether the jets serve only as Lipschitz bounds, which a kink does not spoil.
    lipschitz: bool = False

    def __call__(self, node: Node) -> Jet:
        kind = node.kind
        if node.number is not None:
            return self.shape.constant(Interval.of(node.number))
        if kind == "variable":
            if node.name not in self.values:
                raise Undecided(f"{node.name} has no enclosure")
            return self.values[node.name]
        if kind in _CONSTANTS:
            return self.shape.constant(Interval.of(_CONSTANTS[kind]()))
        if kind in _ARITHMETIC:
            return _ARITHMETIC[kind](self(node.args[0]), self(node.args[1]))
        if kind == "/":
            a, b = map(self, node.args)
            return (a / b).with_value(a.value / b.value)
        if kind in _UNARY:
            return _UNARY[kind](self(node.args[0]))
        if kind in ("^", "sqrt"):
            base = self(node.args[0])
            if kind == "sqrt":
                return self.power(base, base.like(fmpq(1, 2)))
            exponent = self(node.args[1])
            # An exponent that is whole only at this point does not widen the domain.
            usual = base.value.positive() or (base.value.side() > 0 and exponent.value.positive())
            if self.everywhere and not usual and node.whole_exponent() is None:
                raise Undecided("a power may be undefined")
            return self.power(base, exponent)
        if kind == "abs":
            jet = self(node.args[0])
            return self.larger(jet, -jet).with_value(abs(jet.value))
        if kind == "max":
            return reduce(self.larger, map(self, node.args))
        if kind == "min":
            return -reduce(self.larger, (-self(arg) for arg in node.args))
        return self.quantity(node)

    def quantity(self, node: Node) -> Jet:
        raise Undecided(f"{node.kind} is not elementary")

    def larger(self, a: Jet, b: Jet) -> Jet:
        lead = a.value - b.value
        if lead.positive() or lead.negative() or (self.lipschitz and lead.side()):
            return a if lead.side() > 0 else b
        if not (self.lipschitz or (a.is_constant() and b.is_constant())):
            raise Undecided("there may be a kink")
        # Exact ends, so that a maximum with 0 is not negative.
        lo = a.value.lo.lower().max(b.value.lo.lower())
        hi = a.value.hi.upper().max(b.value.hi.upper())
        return a.zipped(b, Interval.hull).with_value(Interval(lo, hi))

    def power(self, base: Jet, exponent: Jet) -> Jet:
        x, y = base.value, exponent.value
        steady = exponent.is_constant()
        if steady and y.lo == y.hi and y.lo.is_integer() and abs(y.lo) < _LARGEST_EXPONENT:
            return base.power(int(y.lo.fmpz()))
        if x.positive():
            jet = (exponent * base.log()).exp()
            if steady and y.lo == y.hi == 0.5:
                return jet.with_value(x.increasing(arb.sqrt))
            return jet
        undefined = x.negative() or (self.everywhere and x.side() <= 0)
        if undefined or not y.positive() or self.shape.size > 1:
            raise Undecided("a power may be undefined, or not smooth")
        top = Interval.of(x.hi.upper())
        hi = NIL if top.side() < 0 or top.hi.is_zero() else (y * top.log()).exp().hi
        return self.shape.constant(Interval(NIL, hi))
