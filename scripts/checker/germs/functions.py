"""The sign of a function of one range, or of its slope, next to a point of a piece."""

from __future__ import annotations

from contextlib import suppress
from functools import lru_cache

from flint import fmpq

from ..errors import Undecided
from ..patch import Patch, Piece
from ..tree import FIXED_POINTS, Node, minus
from .arithmetic import Stretch
from .scene import Approach
from .stretches import End, widest_stretch

_WIDEST = fmpq(1, 2)


def sign_near(patch: Patch, node: Node, u: fmpq, order: int) -> int:
    """The sign of a function, or of its slope in the coordinate, on a patch beside or up to u.

    It says nothing of the point u itself. It is 0 if germs show no strict sign.
    """
    if node.mentions(FIXED_POINTS):
        return 0
    (t,), ((lo, hi),) = patch.piece.setting.ranging, patch.box
    at, far = t.at(u).start, t.at(hi if u <= lo else lo).start
    with suppress(Undecided):
        way = patch.scene(patch.box, 0)(patch.placed(minus(far, at))).value
        if 0 not in way.signs():
            end = End(t.name, way.side(), patch.placed(at))
            sign, start = _sign_at_end(patch.piece, node, end, order)
            if way.magnitude() <= 1 / start:
                return sign * end.side * (1 if u <= lo else -1) if order else sign
    return 0


@lru_cache(maxsize=1024)
def _sign_at_end(piece: Piece, node: Node, end: End, order: int) -> tuple[int, fmpq]:
    """The sign of a derivative in the variable, or 0, and the stretch on which it has it."""
    proofs = {phase.point: phase.proof for phase in piece.phases.values()}
    approach = Approach(piece.setting, end, piece.setting.cube, piece.uses_law, proofs)
    sign = 0

    def attempt(stretch: Stretch) -> bool:
        nonlocal sign
        scene = approach.scene(stretch, order)
        for jet in scene.jets(node):
            if 0 not in (signs := jet.terms[order].signs()):
                sign = min(signs)
                return True
        return False

    with suppress(Undecided):
        start = widest_stretch(attempt, end, _WIDEST, max(piece.bits, node.literal_bits()))
        return sign, start
    return 0, _WIDEST
