"""Writes expressions and conditions as text."""

from .calls import written_name
from .tree import FIXED_POINTS, OUTCOMES, PIVOTS, THRESHOLDS, Node

# How tightly each operator binds.
_RANKS = {"or": 0, "and": 1, "+": 3, "-": 3, "*": 4, "/": 4, "negate": 5, "^": 6}
_RANKS |= dict.fromkeys(("<", "<=", "!=", ">=", ">"), 2)
_INDEXED = (*OUTCOMES, *PIVOTS, *THRESHOLDS, "c", "cm", "F", "H", "J", "g", "gamma")


def text(node: Node, least: int = 0) -> str:
    """In parentheses, if it binds less tightly than `least`."""
    kind, args = node.kind, node.args
    if node.number is not None:
        bare = least < 4 or (node.number.q == 1 and node.number >= 0)
        return str(node.number) if bare else f"({node.number})"
    if kind in FIXED_POINTS:
        return f"{kind}({node.name})"
    if node.definition and not node.name:
        pairs = zip(node.definition.parameters, args, strict=True)
        point = ", ".join(f"{written_name(name)} = {text(arg)}" for name, arg in pairs)
        return f"({text(node.definition.value)} at {point})"
    if kind not in _RANKS:
        name = written_name(node.name) if kind in ("variable", "call") else kind
        name += (f"_{node.index}" if kind in _INDEXED else "") + "'" * node.primes
        listed = [*map(text, args), *([written_name(node.name)] if kind == "diff" else [])]
        return f"{name}({', '.join(listed)})" if listed else name
    rank = _RANKS[kind]
    if kind == "negate":
        words = f"-{text(args[0], rank)}"
    else:
        operator = kind if rank > 3 else f" {kind} "
        words = text(args[0], rank + (kind == "^")) + operator + text(args[1], rank + 1)
    return words if rank >= least else f"({words})"
