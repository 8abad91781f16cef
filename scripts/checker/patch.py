"""A piece of the ranges, and the enclosures of expressions on one box of it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, lru_cache

from flint import fmpq

from . import limits
from .boxes import ORDERS, Box, Enclosure, Field, enclosures, face, free_axes, middle
from .errors import Undecided
from .forms import Form, Play, plays_in, without_draws
from .interval import PROBABILITY
from .jet import Jet
from .least import draw_sign, narrowed
from .scene import Knowledge, Scene
from .setting import Setting
from .transitions import Phase
from .tree import FIXED_POINTS, OUTCOMES, QUANTITIES, Node

# For an elementary expression in one variable.
_HIGH_ORDER = 12
# The widest and the narrowest cells of the grids, as shares of a piece.
_COARSEST, _FINEST = fmpq(1, 4**3), fmpq(1, 4**16)


@dataclass(frozen=True, eq=False)
class Piece:
    setting: Setting
    # Whether a point needs a valid law to count.
    uses_law: bool = False
    phases: Mapping[Play, Phase] = field(default_factory=dict)
    # The precision that the proof may need, beyond that of its boxes.
    bits: int = 0

    def is_limit(self, box: Box) -> bool:
        return any(phase.is_limit(box) for phase in self.phases.values())


class Patch:
    """A box of a piece. A side that is one point is no coordinate: its variable has a value.

    `outer` is known on a box around this one. `axes` are the coordinates, if not the usual ones.
    """

    def __init__(
        self, piece: Piece, whole: Box, outer: Knowledge | None = None, axes: Sequence[int] = ()
    ) -> None:
        self.piece, self.whole = piece, whole
        self.around = None if outer else _around(piece, whole)
        self.outer = outer or (self.around.known if self.around else Knowledge())
        self.axes = list(axes) or free_axes(whole)
        self.box = tuple(whole[axis] for axis in self.axes)
        sides = enumerate(zip(piece.setting.ranging, whole, strict=True))
        points = (v.at(lo) for axis, (v, (lo, _)) in sides if axis not in self.axes)
        self.setting = piece.setting.with_variables(*points)
        self.ends = [end for v in piece.setting.variables for end in v.ends]
        self.known: Knowledge = Knowledge(self.outer.box)
        with suppress(Undecided):
            self.known.box = Scene.on(self.setting, self.known, self.box, 0, only_law=True).law_box
        self.scene = cache(self._scene)
        self.learn = cache(self._learn_game)

    def face(self, axis: int, end: int) -> Patch:
        return Patch(self.piece, face(self.whole, self.axes[axis], end), self.known)

    def centre(self) -> Patch:
        return Patch(self.piece, middle(self.whole), self.known)

    def validity(self) -> bool | None:
        family, laws = self.setting.family, self.known.box
        return family.validity(laws) if family and laws is not None else None

    def _scene(self, box: Box, order: int, everywhere: bool = False) -> Scene:
        for play in plays_in(self.ends):
            self.learn(play)
        return Scene.on(self.setting, self.known, box, order, everywhere=everywhere)

    def _learn_game(self, play: Play) -> None:
        """Finds that the game has no draws on the box, or else an enclosure of ℓ."""
        phase, laws = self.piece.phases.get(play), self.known.box
        if phase and not phase.has_draws(self.whole):
            self.known.drawless.add(play)
            return
        if laws is None:
            return
        is_at_jump = phase and phase.is_at_transition(self.whole)
        if self.around and not is_at_jump:
            self.around.learn(play)
        model, least = self.setting.model(play), self.outer.least.get(play, PROBABILITY)
        with suppress(Undecided):
            if play in self.outer.drawless or (not phase and draw_sign(model, laws) == 0):
                self.known.drawless.add(play)
                return
            if phase:
                scene = Scene.on(self.setting, self.known, self.box, 0, only_law=True)
                least = least.meet(phase.least(self.whole, scene.range_of(phase.proof.parameter)))
            if not is_at_jump:
                least = narrowed(model, laws, least, thorough=True)
        self.known.least[play] = least

    def placed(self, node: Node) -> Node:
        """After the steps "values", "thresholds" and "phases"."""
        node = self.setting.placed(node)
        for play in plays_in([node]):
            self.learn(play)
        return without_draws(node, self.known.drawless)

    def field(self, node: Node) -> Field:
        """The jets of an expression that is `placed`."""
        if node.mentions((*OUTCOMES, "c", "cm")):
            tight = Form.of(node).for_enclosing()
            return lambda box, order: self.scene(box, order).form(tight)
        return lambda box, order: self.scene(box, order)(node)

    def enclosures(self, node: Node) -> Iterator[Enclosure]:
        is_cheap = len(self.box) == 1 and not node.mentions((*QUANTITIES, *FIXED_POINTS))
        return enclosures(
            self.field(node), self.box, (*ORDERS, _HIGH_ORDER) if is_cheap else ORDERS
        )

    def tightest(self, node: Node) -> Enclosure:
        return [Enclosure(), *self.enclosures(node)][-1]

    def jet(self, node: Node, order: int) -> Jet:
        limits.meter.spend()
        return self.field(node)(self.box, order)


def _around(piece: Piece, box: Box) -> Patch | None:
    """Two cells of a grid that hold the box. To find ℓ is dear, and neighbours share that work.

    Next to a transition ℓ turns faster, so the grid is finer.
    """
    if not piece.uses_law or len(box) != 1 or not free_axes(piece.setting.cube):
        return None
    (lo, hi), (start, end) = box[0], piece.setting.cube[0]
    distances = [abs(lo - phase.end) for phase in piece.phases.values() if phase.end is not None]
    cell = _COARSEST * (end - start)
    if hi - lo > cell / 2:
        return None
    least = max(8 * (hi - lo), min(distances, default=end - start) / 16, _FINEST * (end - start))
    while cell > least:
        cell /= 4
    first = min(start + ((lo - start) / cell).floor() * cell, end - 2 * cell)
    return _shared(piece, ((first, first + 2 * cell),))


_shared = lru_cache(maxsize=1024)(Patch)
