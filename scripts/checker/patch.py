"""A piece of the ranges, and the enclosures of expressions on one box of it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache

from . import limits
from .boxes import ORDERS, Box, Enclosure, Field, enclosures, face, free_axes
from .errors import Undecided
from .forms import Form, Play, plays_in, without_draws
from .jet import Jet
from .least import draw_sign, narrowed
from .scene import PROBABILITY, Knowledge, Scene, Setting
from .transitions import Phase
from .tree import OUTCOMES, QUANTITIES, Node

# For an elementary expression in one variable.
_HIGH_ORDER = 12


@dataclass(frozen=True)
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
        self.piece, self.whole, self.outer = piece, whole, outer or Knowledge()
        self.axes = list(axes) or free_axes(whole)
        self.box = tuple(whole[axis] for axis in self.axes)
        sides = enumerate(zip(piece.setting.ranging, whole, strict=True))
        points = (v.at(lo) for axis, (v, (lo, _)) in sides if axis not in self.axes)
        self.setting = piece.setting.with_variables(*points)
        self.ends = [end for v in piece.setting.variables for end in v.ends]
        self.known = Knowledge(self.outer.box)
        with suppress(Undecided):
            self.known.box = Scene.on(self.setting, self.known, self.box, 0, only_law=True).law_box
        self.scene = cache(self._scene)
        self._learn = cache(self._learn_game)

    def face(self, axis: int, end: int) -> Patch:
        return Patch(self.piece, face(self.whole, self.axes[axis], end), self.known)

    def validity(self) -> bool | None:
        family, laws = self.setting.family, self.known.box
        return family.validity(laws) if family and laws is not None else None

    def _scene(self, box: Box, order: int, everywhere: bool = False) -> Scene:
        for play in plays_in(self.ends):
            self._learn(play)
        return Scene.on(self.setting, self.known, box, order, everywhere=everywhere)

    def _learn_game(self, play: Play) -> None:
        """Finds that the game has no draws on the box, or else an enclosure of ℓ."""
        phase, laws = self.piece.phases.get(play), self.known.box
        if play in self.outer.drawless or (phase and not phase.has_draws(self.whole)):
            self.known.drawless.add(play)
        elif laws is not None:
            model, least = self.setting.model(play), self.outer.least.get(play, PROBABILITY)
            with suppress(Undecided):
                if not phase and draw_sign(model, laws) == 0:
                    self.known.drawless.add(play)
                    return
                if phase:
                    scene = Scene.on(self.setting, self.known, self.box, 0, only_law=True)
                    least = least.meet(
                        phase.least(self.whole, scene.range_of(phase.proof.parameter))
                    )
                if not (phase and phase.is_at_transition(self.whole)):
                    least = narrowed(model, laws, least, thorough=True)
            self.known.least[play] = least

    def placed(self, node: Node) -> Node:
        """After the steps "values" and "phases"."""
        node = node.replaced(self.setting.values)
        for play in plays_in([node]):
            self._learn(play)
        return without_draws(node, self.known.drawless)

    def field(self, node: Node) -> Field:
        """The jets of an expression that is `placed`."""
        if node.mentions((*OUTCOMES, "c", "cm")):
            tight = Form.of(node).for_enclosing()
            return lambda box, order: self.scene(box, order).form(tight)
        return lambda box, order: self.scene(box, order)(node)

    def enclosures(self, node: Node) -> Iterator[Enclosure]:
        is_cheap = len(self.box) == 1 and not node.mentions(QUANTITIES)
        return enclosures(
            self.field(node), self.box, (*ORDERS, _HIGH_ORDER) if is_cheap else ORDERS
        )

    def tightest(self, node: Node) -> Enclosure:
        return [Enclosure(), *self.enclosures(node)][-1]

    def jet(self, node: Node, order: int) -> Jet:
        limits.meter.spend()
        return self.field(node)(self.box, order)
