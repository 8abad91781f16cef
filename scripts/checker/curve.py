"""Follows ℓ along its curve, where it is not simple: Lemma 14, in the coordinates (w, t).

The lemma needs of Q only that it is 0 at ℓ and positive left of it. Next to a jump φ is such a
function. Next to the centre we take φ / (1 - w), which is the mean of -∂φ/∂w over [w, 1]. So its
derivatives are weighted means of those of φ there.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from flint import fmpq

from . import fields
from .boxes import Box, Range, enclosures, tightest
from .calls import fixed_points_in
from .errors import Undecided
from .forms import Play, plays_in
from .interval import Interval
from .patch import Patch
from .roots import log_centre
from .scene import Scene
from .transitions import Phase
from .tree import Node, variable


@dataclass(frozen=True)
class Curve:
    """ℓ on a patch with one coordinate, as a zero of one of the two functions Q."""

    patch: Patch
    phase: Phase
    w: Range
    t: Range
    is_deflated: bool

    def _q(self, in_w: int, in_t: int = 0) -> Interval:
        """Encloses a derivative of Q."""
        model = self.phase.proof.model
        if not self.is_deflated:
            return tightest(fields.phi_in_w(model, 0, in_t, in_w), (self.w, self.t)).value
        onwards = ((self.w[0], fmpq(1)), self.t)
        return -tightest(fields.phi_in_w(model, 0, in_t, in_w + 1), onwards).value.over(in_w + 1)

    def is_continuous(self) -> bool:
        return self._q(1).negative() or self._q(2).positive()

    def trend(self, node: Node) -> int:
        """1 if the expression rises, -1 if it falls, and 0 if neither is shown."""
        patch, in_t = self.patch, self._q(0, 1)
        # The search for a fixed point knows only the true ℓ, not the points beside its curve.
        if 0 in in_t.signs() or plays_in(fixed_points_in([node])):
            return 0
        # A step along the curve is a positive multiple of this one.
        speed = patch.jet(variable(self.phase.proof.parameter), 1).terms[1]
        step_u, step_w = (-self._q(1)).clamped(), in_t * speed
        plane = (*patch.box, self.w)
        for found in enclosures(lambda box, order: self._scene(box, order)(node), plane):
            if found.gradient:
                change = step_u * found.gradient[0] + step_w * found.gradient[1]
                if 0 not in change.signs():
                    return change.side()
        return 0

    def _scene(self, box: Box, order: int) -> Scene:
        """One on a box of (u, w), in which x(w, t) stands for ℓ."""
        proof, scene = self.phase.proof, Scene.on(self.patch.setting, self.patch.known, box, order)
        t, shape = [scene(variable(proof.parameter))], scene.shape
        floor = proof.model.at(t, shape).log_floor()
        centre = log_centre(proof.model, (scene.range_of(proof.parameter),), t, shape)
        w = shape.variable(Interval.between(*box[1]), 1)
        # Nothing may be left of what the variables' values made of the true ℓ.
        scene.memory = {proof.play.loss(): ((1 - w) * floor + w * centre).exp()}
        return scene


def curves(patch: Patch, play: Play) -> Iterator[Curve]:
    """The ways to follow ℓ, if the patch lies in a piece with draws and has a valid law."""
    phase, least = patch.piece.phases.get(play), patch.known.least.get(play)
    if not (phase and phase.draws and least and len(patch.box) == 1 and patch.validity()):
        return
    with suppress(Undecided):
        t = patch.scene(patch.box, 0).range_of(phase.proof.parameter)
        floor, centre = (jet.value for jet in fields.log_ends(phase.proof.model, (t,), 0))
        lo, hi = ((least.log() - floor) / (centre - floor)).ends()
        w = max(lo, fmpq(0)), min(hi, fmpq(1))
        if 1 - w[1] <= 4 * (w[1] - w[0]):
            yield Curve(patch, phase, w, t, is_deflated=True)
        if w[1] < 1:
            yield Curve(patch, phase, w, t, is_deflated=False)
