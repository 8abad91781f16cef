"""The functions of the game written out in G, and G written out by its formula."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from .algebra import simplified
from .errors import Undecided
from .family import Family, parts
from .forms import Play, is_outcome
from .rational import sum_of
from .setting import Setting
from .tree import Node, apply, minus, number, variable

_ZERO, _ONE = number(0), number(1)
# The argument of G in a formula. No variable of a statement has this name.
_ARGUMENT = variable("#")


@dataclass(frozen=True)
class Definitions:
    """`g` gives the expression that stands for G at an argument."""

    g: Callable[[Node], Node] = lambda argument: Node("G", (argument,))

    def shift(self, play: Play) -> Node:
        return self.g(_ZERO) if play.misere else _ZERO

    def chain(self, x: Node, length: int) -> list[Node]:
        """F_0(x), ..., F_length(x)."""
        row = [_ONE]
        for _ in range(length):
            row.append(self.g(minus(row[-1], x)))
        return row

    def nested(self, row: Sequence[Node], play: Play) -> Node:
        """g_i or γ_i, by the triangle."""
        while len(row) > 2:
            row = [self.g(minus(entry, minus(row[-1], self.shift(play)))) for entry in row[:-1]]
        return minus(*row)

    def last_argument(self, x: Node, play: Play) -> Node:
        """The argument at which G is H(x) + s."""
        return apply("+", self.shift(play), self.nested(self.chain(x, play.k), play))

    def written_out(self, expression: Node) -> Node:
        return expression.rewritten(self._rule)

    def _rule(self, node: Node) -> Node:
        kind, play = node.kind, Play.of(node)
        if node.primes:
            return node
        if kind == "G" or (kind == "chi" and node.args[0] == _ZERO):
            return self.g(node.args[0])
        if kind == "F":
            return self.chain(node.args[0], play.k)[-1]
        if kind in ("g", "gamma"):
            return self.nested(node.args, play)
        if kind in ("H", "J"):
            return minus(self.g(self.last_argument(node.args[0], play)), self.shift(play))
        if is_outcome(node) and node != play.loss():
            survival = minus(self.chain(play.loss(), play.k)[-1], self.shift(play))
            return minus(_ONE, survival) if node == play.win() else minus(survival, play.loss())
        return node


def formula_of(setting: Setting) -> Node | None:
    """G, with the values of the variables in place."""
    return _formula(setting.family.computed).replaced(setting.values) if setting.family else None


@lru_cache(maxsize=64)
def is_linear(family: Family) -> bool:
    """Whether algebra shows that G is linear in every law of the family."""
    with suppress(Undecided):
        formula = _formula(family.computed)
        start, end = at(formula, _ZERO), at(formula, _ONE)
        chord = apply("+", start, apply("*", _ARGUMENT, minus(end, start)))
        return simplified(minus(formula, chord), is_enclosed=False) == _ZERO
    return False


def at(formula: Node, argument: Node) -> Node:
    return formula.replaced({_ARGUMENT.name: argument})


def _formula(law: Node) -> Node:
    kind, args, s = law.kind, law.args, _ARGUMENT
    if kind == "number":
        return apply("^", s, law)
    if kind == "pgf":
        return args[0].replaced({"s": s})
    if kind == "poisson":
        return apply("exp", apply("*", args[0], minus(s, _ONE)))
    if kind in ("binary", "pmf", "mix"):
        return sum_of([apply("*", weight, _formula(part)) for weight, part in parts(law)])
    p = args[-1]
    if kind == "binomial":
        return apply("^", apply("+", minus(_ONE, p), apply("*", p, s)), args[0])
    geometric = apply("/", p, minus(_ONE, apply("*", minus(_ONE, p), s)))
    return geometric if kind == "geometric" else apply("^", geometric, args[0])
