"""Encloses expressions without quantities of the game."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import reduce
from typing import Generic

from flint import fmpq

from .errors import Undecided
from .jet import Jet, Shape
from .scalar import C
from .tree import Node


@dataclass
class Evaluator(Generic[C]):
    shape: Shape[C]
    values: Mapping[str, Jet[C]]
    # Whether to fail if a root may be undefined somewhere, instead of leaving those points out.
    everywhere: bool = False
    # Whether the jets serve only as Lipschitz bounds, which a kink does not spoil.
    lipschitz: bool = False

    def __call__(self, node: Node) -> Jet[C]:
        kind = node.kind
        if node.number is not None:
            return self.shape.number(node.number)
        if kind == "variable":
            if node.name not in self.values:
                raise Undecided(f"{node.name} has no enclosure")
            return self.values[node.name]
        if kind in ("e", "pi"):
            scalars = self.shape.scalars
            return self.shape.constant(scalars.one.exp() if kind == "e" else scalars.pi())
        if kind in ("+", "-", "*"):
            a, b = map(self, node.args)
            return a + b if kind == "+" else a - b if kind == "-" else a * b
        if kind == "/":
            a, b = map(self, node.args)
            return (a / b).with_value(a.value / b.value)
        if kind in ("negate", "exp", "log"):
            a = self(node.args[0])
            return -a if kind == "negate" else a.exp() if kind == "exp" else a.log()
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
            size = self.larger(jet, -jet)
            return size.with_value(size.value.clamped())
        if kind == "max":
            return reduce(self.larger, map(self, node.args))
        if kind == "min":
            return -reduce(self.larger, (-self(arg) for arg in node.args))
        return self.quantity(node)

    def quantity(self, node: Node) -> Jet[C]:
        raise Undecided(f"{node.kind} is not elementary")

    def larger(self, a: Jet[C], b: Jet[C]) -> Jet[C]:
        lead = a.value - b.value
        if lead.positive() or lead.negative() or (self.lipschitz and lead.side()):
            return a if lead.side() > 0 else b
        if not (self.lipschitz or (a.is_constant() and b.is_constant())):
            raise Undecided("there may be a kink")
        return a.zipped(b, lambda x, y: x.hull(y)).with_value(a.value.larger(b.value))

    def power(self, base: Jet[C], exponent: Jet[C]) -> Jet[C]:
        x, y = base.value, exponent.value
        if exponent.is_constant() and (n := y.whole()) is not None:
            return base.power(n)
        if x.positive():
            return (exponent * base.log()).exp().with_value(x.raised(y))
        undefined = x.negative() or (self.everywhere and x.side() <= 0)
        if undefined or not y.positive() or self.shape.size > 1:
            raise Undecided("a power may be undefined, or not smooth")
        return self.shape.constant(x.raised(y))
