"""Proves or refutes, on a box of a law's variables, that a formula is a generating function."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from typing import Generic

from flint import fmpq

from . import limits
from .algebra import is_zero, simplified
from .elementary import Evaluator
from .errors import Undecided
from .jet import Jet, Shape
from .rewriting import at, cancelled, coefficients
from .scalar import C
from .series import Series, Signs
from .tree import Node, number

_POINTS = [fmpq(0), fmpq(5, 16), fmpq(1, 2), fmpq(11, 16), fmpq(15, 16), 1 - fmpq(1, 1 << 30)]


class Constants(Generic[C]):
    """The law's variables on a box or a stretch. Some may have `exact` values."""

    def __init__(self, values: Mapping[str, C], shape: Shape[C], exact: Mapping[str, Node]) -> None:
        self.values = {name: shape.constant(value) for name, value in values.items()}
        self.shape, self.exact = shape, exact
        self.known: dict[Node, Signs] = {}

    def series(self, node: Node, s: fmpq, order: int = 0) -> Jet[C]:
        """The Taylor series at s. It is Undecided unless it is defined on the whole box."""
        argument = self.shape.number(s).stepped(order)
        values = {name: value.lifted(argument.shape) for name, value in self.values.items()}
        return Evaluator(argument.shape, values | {"s": argument}, everywhere=True)(node)

    def is_defined(self, node: Node, s: fmpq) -> bool:
        with suppress(Undecided):
            return self.series(node, s).value.finite()
        return False

    def signs(self, node: Node) -> Signs:
        """Those that an expression without s may have. None, unless it is defined throughout."""
        if node not in self.known:
            signs = self._enclosed(node) or self._enclosed(node.rewritten(self._zero_if_so))
            if len(signs) > 1 and (plain := simplified(node)):
                signs &= self._enclosed(plain) or signs
            self.known[node] = signs
        return self.known[node]

    def _zero_if_so(self, node: Node) -> Node:
        """No enclosure shows that sqrt(t - t) is defined."""
        return number(0) if is_zero(node) and self._enclosed(node) else node

    def _enclosed(self, node: Node) -> Signs:
        with suppress(Undecided):
            signs = self.series(node, fmpq(0)).value.signs()
            exact = node.replaced(self.exact).number if len(signs) > 1 else None
            return signs if exact is None else frozenset({(exact > 0) - (exact < 0)})
        return frozenset()


class Formula:
    """The formula in a `pgf`. Its mass is left to the family."""

    def __init__(self, typed: Node) -> None:
        self.typed, self.node = typed, cancelled(typed)

    def is_defined(self, on: Constants[C]) -> bool:
        """Rewriting may drop a part that has no value."""
        return any(on.is_defined(self.typed, s) for s in _POINTS[1:])

    def is_proved(self, on: Constants[C]) -> bool:
        start = on.signs(at(self.node, 0))
        starts_well = bool(start) and -1 not in start
        return starts_well and self.is_defined(on) and Series(on.signs).rises(self.node)

    def is_refuted(self, on: Constants[C]) -> bool:
        """Whether it fails at every point of the box."""
        if any(on.signs(coefficient) == {-1} for coefficient in coefficients(self.node)):
            return True
        expansions = [(s, limits.FEW_COEFFICIENTS) for s in _POINTS]
        if len(on.exact) == len(on.values):
            expansions.append((fmpq(0), limits.MANY_COEFFICIENTS))
        for s, order in expansions:
            with suppress(Undecided):
                jet = on.series(self.node, s, order)
                if (jet - 1).value.positive() or any(term.negative() for term in jet.terms):
                    return True
        return False
