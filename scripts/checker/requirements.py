"""What a point must meet for terms to be defined and a law to be valid, read off the text.

A requirement is a comparison, an `and` or `or` of comparisons, or one of these kinds:
"defined" of a term, and "generates" of the formula in a `pgf`. Each comes after those
that make its own terms defined.

A negative base has no enclosure unless its exponent is written as a whole number, yet its point
is not void if the exponent may be one. `doubtful` adds that case, with the kind "whole".
"""

from collections.abc import Iterator, Mapping

from .family import parts
from .tree import Node, number

_ZERO, _ONE = number(0), number(1)


def _node(kind: str, *args: Node) -> Node:
    return Node(kind, args)


def of_terms(node: Node, values: Mapping[str, Node], doubtful: bool = False) -> Iterator[Node]:
    for arg in node.args:
        yield from of_terms(arg, values, doubtful)
    if node.args and node.kind not in ("+", "-", "*"):
        yield from _of_operation(node.replaced(values), doubtful)


def _of_operation(node: Node, doubtful: bool) -> Iterator[Node]:
    kind, args = node.kind, node.args
    if kind == "/":
        yield _node("!=", args[1], _ZERO)
    elif kind in ("log", "sqrt"):
        yield _node(">" if kind == "log" else ">=", args[0], _ZERO)
    elif kind == "^":
        for each in _of_power(node):
            is_sure = not doubtful or node.whole_exponent() is not None
            whole = _node("and", _node("<", args[0], _ZERO), _node("whole", args[1]))
            yield each if is_sure else _node("or", each, whole)
    elif kind in ("G", "F", "H", "J"):
        yield _node(">=", args[0], _ZERO)
        end = Node("c", index=node.index - 1) if node.index > 1 else _ONE
        yield _node("<=", args[0], end)
        if node.primes:
            yield _node("defined", node)
    elif kind == "diff" or (kind in ("g", "gamma") and node.index > 1):
        yield _node("defined", node)


def _of_power(power: Node) -> Iterator[Node]:
    (x, y), n = power.args, power.whole_exponent()
    if y.number is None:
        at_zero = _node("and", _node(">=", x, _ZERO), _node(">", y, _ZERO))
        yield _node("or", _node(">", x, _ZERO), at_zero)
    elif n is None:
        yield _node(">=" if y.number > 0 else ">", x, _ZERO)
    elif n < 0:
        yield _node("!=", x, _ZERO)


def of_law(law: Node, whole: bool = True, doubtful: bool = False) -> Iterator[Node]:
    """A law that is not `whole` is a part of a `mix`, and may have χ(0) = 0 or 1."""
    kind, last = law.kind, law.args[-1]
    above, below = (">", "<") if whole else (">=", "<=")
    if kind == "pgf":
        yield _node("generates", last)
    elif kind in ("pmf", "mix"):
        for weight, part in parts(law):
            yield from of_terms(weight, {}, doubtful)
            yield _node(">=", weight, _ZERO)
            yield from of_law(part, False, doubtful) if kind == "mix" else ()
    else:
        yield from of_terms(law, {}, doubtful)
        if kind == "negbinomial":
            yield _node(">", law.args[0], _ZERO)
        yield _node(">" if kind in ("geometric", "negbinomial") else above, last, _ZERO)
        if kind != "poisson":
            yield _node(below, last, _ONE)
    if whole and kind in ("pgf", "pmf", "mix"):
        yield _node(">", _node("chi", _ZERO), _ZERO)
        yield _node("<", _node("chi", _ZERO), _ONE)
