"""The rule `peak`: a function is strictly concave, and has a critical point in a box."""

from __future__ import annotations

from functools import partial

from flint import ctx

from . import limits
from .boxes import (
    Box,
    Doubt,
    Field,
    free_axes,
    hull,
    middle,
    precision_on,
    show,
    taylor,
    units,
)
from .derivatives import vanishes
from .errors import Undecided
from .function import plain
from .interval import ZERO, Interval
from .linear import newton_lands, solve
from .patch import Patch, Piece
from .splitting import lost_bits, show_counts, show_on_parts
from .tree import Node


def show_peak(piece: Piece, box: Box, top: Box, node: Node) -> None:
    both = hull(box, top)
    show_counts(piece, both, node)
    # A branch is chosen once for the whole box, or a corner could hide between two parts.
    with ctx.workprec(precision_on(both, piece.bits)):
        f = plain(Patch(piece, both), node)

    def is_concave(patch: Patch) -> bool:
        solve(_hessian(patch.field(patch.placed(f)), patch.box), [ZERO] * len(patch.box))
        return True

    show_on_parts(piece, both, is_concave)

    def has_critical_point(_: Box) -> Doubt:
        try:
            patch = Patch(piece, top, axes=free_axes(box))
            step = partial(_newton_step, patch, patch.placed(f))
            return None if newton_lands(patch.box, step) else ()
        except Undecided:
            return ()

    show(has_critical_point, (), precision_on(top, piece.bits) + lost_bits(piece, top))


def _newton_step(patch: Patch, f: Node, box: Box) -> list[Interval]:
    field, centre = patch.field(f), middle(box)
    jet, gradient = field(centre, 2), []
    for axis, unit in enumerate(units(len(box))):
        is_zero = 0 in jet[unit].signs() and vanishes(patch, f, axis, 1, centre)
        gradient.append(ZERO if is_zero else jet[unit])
    return solve(_hessian(field, box), gradient)


def _hessian(field: Field, box: Box) -> list[list[Interval]]:
    limits.meter.spend()
    whole, centre, axes = field(box, 3), field(middle(box), 2), units(len(box))
    return [
        [taylor(whole, centre, box, tuple(map(sum, zip(a, b, strict=True))), 1) for b in axes]
        for a in axes
    ]
