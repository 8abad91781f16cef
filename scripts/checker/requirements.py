"""What a point must meet for terms to be defined and a law to be valid, read off the text.

A requirement is a comparison, an `and` or `or` of comparisons, or one of these kinds:
"defined" of a term, and "generates" of the formula in a `pgf`. Each comes after those
that make its own terms defined.

A power has an enclosure on less than its domain, which has 0^0 and (-2)^x at x = 2 too. With
`all_powers` the requirements are those of that whole domain, and need the kind "whole".
"""

from collections.abc import Iterable, Iterator, Mapping

from .calls import arguments_of, substituted
from .definitions import Definitions
from .family import parts
from .rewriting import has_s
from .tree import FIXED_POINTS, Node, number

_ZERO, _ONE = number(0), number(1)


def _node(kind: str, *args: Node) -> Node:
    return Node(kind, args)


def of_terms(node: Node, values: Mapping[str, Node], all_powers: bool = False) -> Iterator[Node]:
    for arg in node.args:
        yield from of_terms(arg, values, all_powers)
    if node.kind in FIXED_POINTS:
        yield _node("defined", node)
    elif node.definition:
        call = node.replaced(values)
        for requirement in of_terms(node.definition.value, values, all_powers):
            yield substituted(requirement, arguments_of(call))
        if node.primes:
            yield _node("defined", call)
    elif node.args and node.kind not in ("+", "-", "*"):
        yield from _of_operation(node.replaced(values), all_powers)


def written_out(requirements: Iterable[Node]) -> Iterator[Node]:
    """With those on the arguments of G in place of each that a g_i or γ_i be defined."""
    for requirement in requirements:
        if requirement.kind == "defined" and requirement.args[0].kind in ("g", "gamma"):
            yield from of_terms(Definitions().written_out(requirement.args[0]), {}, True)
        else:
            yield requirement


def _of_operation(node: Node, all_powers: bool) -> Iterator[Node]:
    kind, args = node.kind, node.args
    if kind == "/":
        yield _node("!=", args[1], _ZERO)
    elif kind in ("log", "sqrt"):
        yield _node(">" if kind == "log" else ">=", args[0], _ZERO)
    elif kind == "^":
        yield from _of_power(node, all_powers)
    elif kind in ("G", "F", "H", "J"):
        yield _node(">=", args[0], _ZERO)
        end = Node("c", index=node.index - 1) if node.index > 1 else _ONE
        yield _node("<=", args[0], end)
        if node.primes:
            yield _node("defined", node)
    elif kind == "diff" or (kind in ("g", "gamma") and node.index > 1):
        yield _node("defined", node)


def _of_power(power: Node, all_powers: bool) -> Iterator[Node]:
    x, y = power.args
    n = y.integer() if all_powers else power.whole_exponent()
    if y.number is None:
        at_zero = _node("and", _node(">=", x, _ZERO), _node(">", y, _ZERO))
        usual = _node("or", _node(">", x, _ZERO), at_zero)
        no_pole = _node("or", _node("!=", x, _ZERO), _node(">=", y, _ZERO))
        yield _node("or", usual, _node("and", _node("whole", y), no_pole)) if all_powers else usual
    elif n is None:
        yield _node(">=" if y.number > 0 else ">", x, _ZERO)
    elif n < 0:
        yield _node("!=", x, _ZERO)


def of_arguments(law: Node) -> list[Node]:
    """Those of a law that are on its arguments alone."""
    found = [*of_terms(law, {}, all_powers=True), *of_law(law, all_powers=True)]
    return [r for r in found if not (has_s(r) or r.mentions(("generates", "chi")))]


def of_law(law: Node, whole: bool = True, all_powers: bool = False) -> Iterator[Node]:
    """A law that is not `whole` is a part of a `mix`, and may have χ(0) = 0 or 1."""
    kind, last = law.kind, law.args[-1]
    above, below = (">", "<") if whole else (">=", "<=")
    if kind == "pgf":
        yield _node("generates", last)
    elif kind in ("pmf", "mix"):
        for weight, part in parts(law):
            yield from of_terms(weight, {}, all_powers)
            yield _node(">=", weight, _ZERO)
            yield from of_law(part, False, all_powers) if kind == "mix" else ()
    else:
        yield from of_terms(law, {}, all_powers)
        if kind == "negbinomial":
            yield _node(">", law.args[0], _ZERO)
        yield _node(">" if kind in ("geometric", "negbinomial") else above, last, _ZERO)
        if kind != "poisson":
            yield _node(below, last, _ONE)
    if whole and kind in ("pgf", "pmf", "mix"):
        yield _node(">", _node("chi", _ZERO), _ZERO)
        yield _node("<", _node("chi", _ZERO), _ONE)
