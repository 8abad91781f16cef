"""The trees of expressions, claims and laws."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

from flint import fmpq

from . import limits
from .errors import Malformed

OUTCOMES = ("nl", "nw", "nd", "ml", "mw", "md")
THRESHOLDS = ("ncrit", "mcrit")
# What needs the law at the current point. A threshold does not.
QUANTITIES = (*OUTCOMES, "c", "cm", "chi", "G", "F", "H", "J", "g", "gamma")
MISERE = ("ml", "mw", "md", "cm", "mcrit", "J", "gamma")


@dataclass(frozen=True)
class Node:
    """`kind` is an operator, a name without its subscript, "number" or "variable"."""

    kind: str
    args: tuple[Node, ...] = ()
    index: int = 0
    primes: int = 0
    name: str = ""
    number: fmpq | None = None
    size: int = field(init=False, compare=False, repr=False)
    depth: int = field(init=False, compare=False, repr=False)
    _hash: int = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        key = (self.kind, self.args, self.index, self.primes, self.name, self.number)
        object.__setattr__(self, "_hash", hash(key))
        object.__setattr__(self, "size", 1 + sum(arg.size for arg in self.args))
        object.__setattr__(self, "depth", 1 + max((arg.depth for arg in self.args), default=0))
        if self.size > limits.EXPRESSION_SIZE or self.depth > limits.EXPRESSION_DEPTH:
            raise Malformed("an expression is too large or too deeply nested")

    def __hash__(self) -> int:
        return self._hash

    def walk(self) -> Iterator[Node]:
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            stack += node.args

    def variables(self) -> set[str]:
        return {node.name for node in self.walk() if node.kind in ("variable", "diff")}

    def mentions(self, kinds: tuple[str, ...]) -> bool:
        return any(node.kind in kinds for node in self.walk())

    def integer(self) -> int | None:
        return int(self.number.p) if self.number is not None and self.number.q == 1 else None

    def rewritten(self, rule: Callable[[Node], Node]) -> Node:
        """Applies a rule from the leaves up, outside every `diff`, and folds constants."""
        if self.kind == "diff":
            return self
        if not self.args:
            return rule(self)
        args = tuple(arg.rewritten(rule) for arg in self.args)
        return rule(folded(Node(self.kind, args, self.index, self.primes, self.name)))

    def replaced(self, values: Mapping[str, Node]) -> Node:
        return self.rewritten(lambda n: values.get(n.name, n) if n.kind == "variable" else n)


def number(value: int | fmpq) -> Node:
    return Node("number", number=fmpq(value))


def variable(name: str) -> Node:
    return Node("variable", name=name)


def apply(kind: str, *args: Node) -> Node:
    return folded(Node(kind, args))


def _power(base: fmpq, exponent: fmpq) -> fmpq | None:
    if base == 0:
        return None if exponent < 0 else fmpq(int(exponent == 0))
    if exponent.height_bits() > 20 or base.height_bits() * abs(exponent.p) > limits.NUMBER_BITS:
        return None
    if exponent.q != 1:
        if base < 0:
            return None
        degree = int(exponent.q)
        root = fmpq(base.p.root(degree), base.q.root(degree))
        if root**degree != base:
            return None
        base = root
    return base ** int(exponent.p)


_EXACT: dict[str, Callable[..., fmpq | None]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda a, b: a / b if b != 0 else None,
    "^": _power,
    "negate": operator.neg,
    "abs": abs,
    "min": min,
    "max": max,
    "sqrt": lambda a: _power(a, fmpq(1, 2)),
    "exp": lambda a: fmpq(1) if a == 0 else None,
    "log": lambda a: fmpq(0) if a == 1 else None,
}


def folded(node: Node) -> Node:
    """The node's exact value, if its arguments are numbers and it has a rational one."""
    values = [arg.number for arg in node.args]
    if node.kind not in _EXACT or any(value is None for value in values):
        return node
    value = _EXACT[node.kind](*values)
    return node if value is None or value.height_bits() > limits.NUMBER_BITS else number(value)
