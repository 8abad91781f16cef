"""The trees of expressions, claims and laws."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from flint import fmpq

from . import limits
from .errors import Undecided

# The signs of A - B for which each relation holds. Only a condition has `!=`.
SATISFYING = {"<": {-1}, "<=": {-1, 0}, "=": {0}, ">=": {0, 1}, ">": {1}, "!=": {-1, 1}}
COMPARISONS = ("<", "<=", "=", ">=", ">")
OUTCOMES = ("nl", "nw", "nd", "ml", "mw", "md")
THRESHOLDS = ("ncrit", "mcrit")
PIVOTS = ("npivot", "mpivot")
PROBABILITIES = (*OUTCOMES, "c", "cm", "chi", "G", "F", "H", "J")
# What needs the law at the current point. A threshold does not.
QUANTITIES = (*PROBABILITIES, *PIVOTS, "g", "gamma")
MISERE = ("ml", "mw", "md", "cm", "mcrit", "mpivot", "J", "gamma")
FIXED_POINTS = ("lfp", "gfp")
# What has a `definition`.
DEFINED = ("call", *FIXED_POINTS)


@dataclass(frozen=True)
class Definition:
    """No parameter has the name of a variable, or of a parameter of another definition."""

    parameters: tuple[str, ...]
    value: Node

    @cached_property
    def variables(self) -> set[str]:
        return self.value.variables() - set(self.parameters)

    @cached_property
    def evaluated(self) -> Definition:
        return Definition(self.parameters, self.value.evaluated())


@dataclass(frozen=True)
class Node:
    """`kind` is an operator, a name without its subscript, "number" or "variable".

    `index` is the subscript. For a power it is 1 if the exponent was written with variables, so
    that a negative base has no value even where the exponent is whole. For a fixed point it is the
    j of the domain [0, c_j]. What a `definition` holds occurs in the node, but is never rewritten.
    """

    kind: str
    args: tuple[Node, ...] = ()
    index: int = 0
    primes: int = 0
    name: str = ""
    number: fmpq | None = None
    definition: Definition | None = None
    size: int = field(init=False, compare=False, repr=False)
    depth: int = field(init=False, compare=False, repr=False)
    _hash: int = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        key = (self.kind, self.args, self.index, self.primes, self.name, self.number)
        size, depth = 1, 1
        if self.definition:
            size, depth = 1 + self.definition.value.size, 1 + self.definition.value.depth
        object.__setattr__(self, "_hash", hash((key, self.definition)))
        object.__setattr__(self, "size", size + sum(arg.size for arg in self.args))
        object.__setattr__(self, "depth", depth + max((arg.depth for arg in self.args), default=0))
        if self.size > limits.EXPRESSION_SIZE or self.depth > limits.EXPRESSION_DEPTH:
            raise Undecided("an expression is too large or too deeply nested")

    def __hash__(self) -> int:
        return self._hash

    def walk(self, into_definitions: bool = True) -> Iterator[Node]:
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            stack += node.args
            if node.definition and into_definitions:
                stack.append(node.definition.value)

    def variables(self) -> set[str]:
        names = set()
        for node in self.walk(into_definitions=False):
            if node.kind in ("variable", "diff"):
                names.add(node.name)
            elif node.definition:
                names |= node.definition.variables
        return names

    def mentions(self, kinds: tuple[str, ...]) -> bool:
        return any(node.kind in kinds for node in self.walk())

    def literal_bits(self) -> int:
        """The precision that it may take to tell its numbers from others."""
        return max((n.number.height_bits() for n in self.walk() if n.number is not None), default=0)

    def is_probability(self) -> bool:
        """Whether it lies in [0, 1] wherever it is defined."""
        return (self.kind in PROBABILITIES and not self.primes) or self.kind in FIXED_POINTS

    def integer(self) -> int | None:
        return int(self.number.p) if self.number is not None and self.number.q == 1 else None

    def whole_exponent(self) -> int | None:
        """That of a power which allows a base of any sign."""
        return None if self.index else self.args[1].integer()

    def evaluated(self) -> Node:
        """With its constants folded, inside every `diff` too."""
        if self.kind == "c" and self.index == 0:
            return number(1)
        args = tuple(arg.evaluated() for arg in self.args)
        definition = self.definition and self.definition.evaluated
        return folded(replace(self, args=args, definition=definition))

    def rewritten(self, rule: Callable[[Node], Node]) -> Node:
        """Applies a rule from the leaves up, outside every `diff`, and folds constants."""
        if self.kind == "diff":
            return self
        if not self.args:
            return rule(self)
        args = tuple(arg.rewritten(rule) for arg in self.args)
        node = Node(self.kind, args, self.index, self.primes, self.name, None, self.definition)
        return rule(folded(node))

    def replaced(self, values: Mapping[str, Node]) -> Node:
        return self.rewritten(lambda n: values.get(n.name, n) if n.kind == "variable" else n)


def number(value: int | fmpq) -> Node:
    return Node("number", number=fmpq(value))


def variable(name: str) -> Node:
    return Node("variable", name=name)


def apply(kind: str, *args: Node) -> Node:
    return folded(Node(kind, args))


def minus(a: Node, b: Node) -> Node:
    return a if b.number == 0 else apply("-", a, b)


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


def _is_real_power(base: fmpq, exponent: fmpq) -> bool:
    return base > 0 or (base == 0 and exponent > 0)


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
    values = [arg.number for arg in node.args if arg.number is not None]
    if node.kind not in _EXACT or len(values) < len(node.args):
        return node
    if node.kind == "^" and node.index and not _is_real_power(*values):
        return node
    value = _EXACT[node.kind](*values)
    return node if value is None or value.height_bits() > limits.NUMBER_BITS else number(value)
