"""Shows a fact on a whole stretch: by germs far enough out, and by boxes up to there."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from flint import fmpq

from .. import limits
from ..boxes import UNIT, Box, Refuted, free_axes, halves, with_side
from ..errors import Undecided
from ..setting import Setting, Variable
from .scene import Approach, GermScene
from .stretches import widest_stretch


def show_on_stretch(
    approach: Approach,
    start: fmpq,
    bits: int,
    by_germs: Callable[[GermScene], bool],
    by_boxes: Callable[[Setting, Box], None],
    halvings: int = limits.GERM_DEPTH,
) -> None:
    """For z ≥ `start`. If germs fail, the other coordinates are halved."""
    setting, end = approach.setting, approach.end
    axis = [v.name for v in setting.ranging].index(end.name)
    box = with_side(approach.box, axis, *UNIT)
    try:
        stop = widest_stretch(lambda s: by_germs(approach.scene(s)), end, start, bits)
    except Undecided as error:
        others = [n for n in free_axes(box) if n != axis]
        if isinstance(error, Refuted) or not (others and halvings):
            raise
        for half in halves(box, max(others, key=lambda n: box[n][1] - box[n][0])):
            part = replace(approach, box=half)
            show_on_stretch(part, start, bits, by_germs, by_boxes, halvings - 1)
        return
    for lo, hi in end.octaves(start, stop):
        with limits.meter.apart():
            by_boxes(setting.with_variables(Variable(end.name, lo, hi)), box)
