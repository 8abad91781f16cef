"""Shows that an expression is constant, by the steps of rewriting from algebra on."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from flint import fmpq

from . import limits
from .algebra import simplified
from .calls import fixed_points_in, residual_at, without_calls
from .definitions import Definitions, at, formula_of
from .errors import Undecided
from .forms import Form, Play, plays_in
from .setting import Setting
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
        argument = _tidied(argument)
        for key, value in self.table:
            if key.variables() == argument.variables() and by_algebra(minus(key, argument)) == 0:
                return value
        if len(self.table) > limits.SYMBOLS:
            raise Undecided("there are too many symbols")
        value = at(self.formula, argument) if self.formula else variable(f"#{len(self.table)}")
        self.table.append((argument, value))
        return value

    def equations(self, node: Node) -> Iterator[tuple[Node, Node]]:
        """F(c) = c + s and H(ℓ) + s = ℓ + s, each as an argument of G and its value there."""
        definitions = self.definitions
        for c in dict.fromkeys(part for part in node.walk() if part.kind in ("c", "cm")):
            play = Play.of(c)
            argument = minus(definitions.chain(c, play.k - 1)[-1], c)
            yield argument, apply("+", c, definitions.shift(play))
        for play in plays_in([node]):
            if play.k <= limits.WRITTEN_OUT:
                argument = definitions.last_argument(play.loss(), play)
                yield argument, apply("+", play.loss(), definitions.shift(play))

    def learn(self, argument: Node, value: Node) -> None:
        self.table.append((_tidied(argument), value))


def constant(node: Node, setting: Setting) -> fmpq | None:
    """The rational value that an expression has at every point that counts, if that is shown."""
    formula = formula_of(setting) if node.mentions(QUANTITIES) else None
    value = _constant(node, formula)
    for fixed_point in fixed_points_in([node]) if value is None else ():
        with suppress(Undecided):
            zero = without_calls(residual_at(fixed_point)).replaced(setting.values)
            if _is_multiple(node, zero, formula):
                return fmpq(0)
    return value


@lru_cache(maxsize=1 << 12)
def _constant(node: Node, formula: Node | None) -> fmpq | None:
    found = (value for value in _attempts(node, formula) if value is not None)
    return next(found, None)


def _attempts(node: Node, formula: Node | None) -> Iterator[fmpq | None]:
    yield Form.of(node).constant()
    yield by_algebra(node)
    for law in (None, formula) if formula else ():
        # With the known values, from which H(c) = c follows too.
        with suppress(Undecided):
            values = _Values(law)
            for equation in values.equations(node):
                values.learn(*equation)
            yield by_algebra(values.definitions.written_out(node))
        # Without them, since the expression may hold the formula of one.
        with suppress(Undecided):
            values = _Values(law)
            written = values.definitions.written_out(node)
            yield by_algebra(written)
            for argument, value in values.equations(node):
                if by_algebra(apply("/", written, minus(values.g(argument), value))) is not None:
                    yield fmpq(0)


@lru_cache(maxsize=1 << 12)
def _is_multiple(node: Node, other: Node, formula: Node | None) -> bool:
    """Whether it is a rational multiple of the other, once both are written out."""
    ratio = apply("/", node, other)
    writers = (_Values(law).definitions for law in dict.fromkeys((None, formula)))
    return any(by_algebra(writer.written_out(ratio)) is not None for writer in writers)


def branch(signs_of: Callable[..., frozenset[int]], node: Node) -> Node:
    """Drops the branches that a corner never takes. `signs_of` takes an expression and goals."""
    if node.kind == "abs":
        signs = signs_of(node.args[0], {0, 1}, {-1, 0})
        if -1 not in signs:
            return node.args[0]
        return node if 1 in signs else apply("negate", node.args[0])
    if node.kind not in ("min", "max"):
        return node
    kept, ahead = list(node.args), 1 if node.kind == "max" else -1
    for arg in node.args:
        others = kept.copy()
        others.remove(arg)
        if any(ahead not in signs_of(minus(arg, v), {0, -ahead}) for v in others):
            kept = others
    return kept[0] if len(kept) == 1 else replace(node, args=tuple(kept))


def _tidied(node: Node) -> Node:
    return simplified(node, is_enclosed=False) or node


def by_algebra(node: Node) -> fmpq | None:
    """The rational value that algebra alone gives an expression."""
    return _tidied(node).number
