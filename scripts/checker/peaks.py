"""The rule `peak`: a function is strictly concave, and has a critical point in a box."""

from __future__ import annotations

from collections.abc import Sequence

from flint import ctx

from . import limits
from .boxes import (
    Box,
    Doubt,
    Field,
    free_axes,
    is_inside,
    middle,
    precision_on,
    show,
    taylor,
    units,
)
from .derivatives import vanishes
from .errors import Undecided
from .function import plain
from .interval import ZERO, Interval, dot
from .patch import Patch, Piece
from .splitting import lost_bits, show_counts, show_on_parts
from .tree import Node


def show_peak(piece: Piece, box: Box, top: Box, node: Node) -> None:
    hull = tuple((min(a, c), max(b, d)) for (a, b), (c, d) in zip(box, top, strict=True))
    show_counts(piece, hull, node)
    # A branch is chosen once for the whole box, or a corner could hide between two parts.
    with ctx.workprec(precision_on(hull, piece.bits)):
        f = plain(Patch(piece, hull), node)

    def is_concave(patch: Patch) -> bool:
        _solve(_hessian(patch.field(patch.placed(f)), patch.box), [ZERO] * len(patch.box))
        return True

    show_on_parts(piece, hull, is_concave)

    def has_critical_point(_: Box) -> Doubt:
        try:
            patch = Patch(piece, top, axes=free_axes(box))
            return None if _newton_lands(patch, patch.placed(f)) else ()
        except Undecided:
            return ()

    show(has_critical_point, (), precision_on(top, piece.bits) + lost_bits(piece, top))


def _newton_lands(patch: Patch, f: Node) -> bool:
    """Each step that does not land within its box still narrows it, for the next."""
    field, box = patch.field(f), patch.box
    for _ in range(limits.NEWTON_STEPS):
        centre = middle(box)
        jet, gradient = field(centre, 2), []
        for axis, unit in enumerate(units(len(box))):
            is_zero = 0 in jet[unit].signs() and vanishes(patch, f, axis, 1, centre)
            gradient.append(ZERO if is_zero else jet[unit])
        steps = (step.ends() for step in _solve(_hessian(field, box), gradient))
        image = tuple((x - hi, x - lo) for (x, _), (lo, hi) in zip(centre, steps, strict=True))
        if is_inside(image, box):
            return True
        box = tuple((max(a, c), min(b, d)) for (a, b), (c, d) in zip(box, image, strict=True))
        if any(lo > hi for lo, hi in box):
            break
    return False


def _hessian(field: Field, box: Box) -> list[list[Interval]]:
    limits.meter.spend()
    whole, centre, axes = field(box, 3), field(middle(box), 2), units(len(box))
    return [
        [taylor(whole, centre, box, tuple(map(sum, zip(a, b, strict=True))), 1) for b in axes]
        for a in axes
    ]


def _solve(matrix: list[list[Interval]], vector: Sequence[Interval]) -> list[Interval]:
    """Gaussian elimination. A symmetric matrix is negative definite if its pivots are negative."""
    if not matrix:
        return []
    (pivot, *row), others = matrix[0], matrix[1:]
    if not pivot.negative():
        raise Undecided("the Hessian may not be negative definite")
    factors = [other[0] / pivot for other in others]
    rest = _solve(
        [
            [a - m * b for a, b in zip(other[1:], row, strict=True)]
            for other, m in zip(others, factors, strict=True)
        ],
        [a - m * vector[0] for a, m in zip(vector[1:], factors, strict=True)],
    )
    return [(vector[0] - dot(zip(row, rest, strict=True))) / pivot, *rest]
