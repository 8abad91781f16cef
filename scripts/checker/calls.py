"""The trees of calls and of fixed points."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace

from .tree import FIXED_POINTS, Definition, Node, apply, folded, minus, variable


def parameter_name(name: str, owner: str) -> str:
    """The name of a parameter in a tree, which nothing outside its definition can have."""
    return f"{name}@{owner}"


def written_name(name: str) -> str:
    return name.partition("@")[0]


def of_game(kind: str, name: str, function: Node) -> Node:
    """A fixed point of a function f of the game. Its map is u ↦ f(c u)/c, for the domain [0, c]."""
    u, j = variable(parameter_name("u", name)), max(function.index - 1, 0)
    value = replace(function, args=(u,))
    if j > 0:
        c = Node("c", index=j)
        value = apply("/", replace(function, args=(apply("*", c, u),)), c)
    return Node(kind, index=j, name=name, definition=Definition((u.name,), value))


def fixed_points_in(nodes: Iterable[Node]) -> list[Node]:
    return list(dict.fromkeys(n for node in nodes for n in node.walk() if n.kind in FIXED_POINTS))


def arguments_of(call: Node) -> dict[str, Node]:
    assert call.definition
    return dict(zip(call.definition.parameters, call.args, strict=True))


def substituted(node: Node, arguments: Mapping[str, Node]) -> Node:
    """With arguments for parameters. A `diff` would move them, so it becomes a nameless call."""
    if node.kind == "variable":
        return arguments.get(node.name, node)
    if node.kind != "diff":
        return folded(replace(node, args=tuple(substituted(arg, arguments) for arg in node.args)))
    used = tuple(sorted(node.variables() & arguments.keys()))
    args = tuple(arguments[name] for name in used)
    return Node("call", args, definition=Definition(used, node)) if used else node


def residual_at(z: Node) -> Node:
    """f(z) - z, for a fixed point z of the map f."""
    assert z.definition
    (parameter,), value = z.definition.parameters, z.definition.value
    if z.index == 0:
        return minus(substituted(value, {parameter: z}), z)
    c = Node("c", index=z.index)
    return minus(apply("*", c, substituted(value, {parameter: apply("/", z, c)})), z)


def without_calls(expression: Node) -> Node:
    """With the calls written out that have no primes. It may have a value where they had none."""

    def rule(node: Node) -> Node:
        if node.kind != "call" or node.primes or not node.definition:
            return node
        return substituted(without_calls(node.definition.value), arguments_of(node))

    return expression.rewritten(rule)
