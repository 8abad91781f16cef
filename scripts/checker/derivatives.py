"""Shows that a derivative is exactly 0 at a point, which rounding may hide from an enclosure."""

from __future__ import annotations

from functools import partial

from .algebra import is_zero, simplified
from .boxes import Box
from .definitions import Definitions, at, formula_of
from .errors import Undecided
from .patch import Patch
from .setting import Setting
from .tree import DEFINED, QUANTITIES, Node, apply, minus, number

_ZERO, _ONE = number(0), number(1)


def vanishes(patch: Patch, node: Node, axis: int, order: int, point: Box) -> bool:
    """Whether that derivative is 0 at a point of the patch at which the expression is smooth."""
    ranging = patch.setting.ranging
    # Only where the ends are constants is a coordinate a multiple of its variable, plus a constant.
    if len(ranging) > 1 and not all(v.is_own for v in ranging):
        return False
    try:
        node = derivative(patch.setting, node, ranging[axis].name, order)
        values = {v.name: v.at(u).start for v, (u, _) in zip(ranging, point, strict=True)}
        return bool(is_zero(node.replaced(values)))
    except Undecided:
        return False


def derivative(setting: Setting, node: Node, name: str, order: int) -> Node:
    """That of an expression with its values in place, which the law's formula makes elementary."""
    if formula := formula_of(setting):
        node = Definitions(partial(at, formula)).written_out(node)
    for _ in range(order):
        node = _derivative(node, name)
        node = simplified(node) or node
    return node


def _derivative(node: Node, name: str) -> Node:
    if node.mentions((*QUANTITIES, *DEFINED, "diff")):
        raise Undecided("it is not elementary")
    if name not in node.variables():
        return _ZERO
    if node.kind == "variable":
        return _ONE
    kind, u, du = node.kind, node.args[0], _derivative(node.args[0], name)
    v, dv = node.args[-1], _derivative(node.args[1], name) if node.args[1:] else _ZERO
    if kind in ("+", "-"):
        return apply(kind, du, dv)
    if kind == "negate":
        return apply(kind, du)
    if kind == "*":
        return apply("+", apply("*", du, v), apply("*", u, dv))
    if kind == "/":
        return apply("/", minus(du, apply("*", node, dv)), v)
    if kind == "exp":
        return apply("*", node, du)
    if kind == "log":
        return apply("/", du, u)
    if kind == "sqrt":
        return apply("/", du, apply("*", number(2), node))
    if kind != "^":
        raise Undecided("there may be a kink")
    through_base = apply("*", apply("*", v, apply("^", u, minus(v, _ONE))), du)
    log = _ONE if u.kind == "e" else apply("log", u)
    return apply("+", through_base, apply("*", apply("*", node, log), dv))
