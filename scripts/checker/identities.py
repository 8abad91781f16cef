"""Shows that an expression is constant, by algebra, definitions, known values and the law."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from flint import fmpq

from . import limits
from .algebra import is_zero, simplified
from .definitions import Definitions, at, formula_of
from .errors import Undecided
from .forms import Form, Play, plays_in
from .scene import Setting
from .tree import QUANTITIES, Node, apply, minus, number, variable


class _Values:
    """The values of G, as they are asked for. Arguments that are equal by algebra share one.

    A value that is not known is that of the formula, or without a formula a new symbol.
    """

    def __init__(self, formula: Node | None) -> None:
        self.formula = formula
        self.table = [(number(1), number(1))]
        self.definitions = Definitions(self.g)

    def g(self, argument: Node) -> Node:
        argument = simplified(argument) or argument
        for key, value in self.table:
            if key.variables() == argument.variables() and is_zero(minus(key, argument)):
                return value
        if len(self.table) > limits.SYMBOLS:
            raise Undecided("there are too many symbols")
        value = at(self.formula, argument) if self.formula else variable(f"#{len(self.table)}")
        self.table.append((argument, value))
        return value

    def learn_roots(self, node: Node) -> None:
        """F(c) = c + s and H(ℓ) = ℓ, written out in G. H(c) = c follows from the first."""
        for c in dict.fromkeys(part for part in node.walk() if part.kind in ("c", "cm")):
            play = Play.of(c)
            self._learn(minus(self.definitions.chain(c, play.k - 1)[-1], c), c, play)
        if node.mentions(("G", "H", "J", "g", "gamma")):
            for play in plays_in([node]):
                self._learn(self.definitions.last_argument(play.loss(), play), play.loss(), play)

    def _learn(self, argument: Node, root: Node, play: Play) -> None:
        value = apply("+", root, self.definitions.shift(play))
        self.table.append((simplified(argument) or argument, value))


def constant(node: Node, setting: Setting) -> fmpq | None:
    """The rational value that an expression has at every point that counts, if that is shown."""
    return _constant(node, formula_of(setting) if node.mentions(QUANTITIES) else None)


@lru_cache(maxsize=1 << 12)
def _constant(node: Node, formula: Node | None) -> fmpq | None:
    if (value := Form.of(node).constant()) is not None:
        return value
    for each in _rewritten(node, formula):
        if (plain := simplified(each)) and plain.number is not None:
            return plain.number
    return None


def _rewritten(node: Node, formula: Node | None) -> Iterator[Node]:
    yield node
    if formula is None:
        return
    # The other side of an identity may hold the formula of a value that is known.
    for values, with_roots in ((None, True), (formula, True), (formula, False)):
        with suppress(Undecided):
            table = _Values(values)
            if with_roots:
                table.learn_roots(node)
            yield table.definitions.written_out(node)
