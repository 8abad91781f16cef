"""The segments at an end of a proof about draws."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

from flint import fmpq

from .. import fields, limits
from ..boxes import UNIT, Box, Doubt, Field, Refuted, point, show
from ..errors import Undecided
from ..family import Family
from ..formulas import Constants
from ..game import Game, Model
from ..interval import Interval
from ..jet import Jet
from ..least import show_positive
from ..requirements import of_arguments
from ..scene import Knowledge, Scene
from ..setting import Setting
from ..tree import number
from .arithmetic import Germ, Stretch
from .roots import contracts, is_witness, least_equation, slope_of
from .stretches import End, widest_stretch

_HALVINGS = 8


@dataclass(frozen=True)
class EndSegment:
    """The stretch z ≥ `start` of an end, which is infinite or a number."""

    model: Model
    end: End
    start: fmpq
    by: str
    multiples: Sequence[fmpq]

    def check(self) -> None:
        bits = max(self.model.family.law.literal_bits(), self.end.point(self.start).literal_bits())
        stop = widest_stretch(
            self._holds_by_germs, self.end, self.start, bits, limits.FEW_GERM_TERMS
        )
        for lo, hi in self.end.octaves(self.start, stop):
            assert lo.number is not None and hi.number is not None
            with limits.meter.apart():
                self._show_on(((lo.number, hi.number),))

    def _holds_by_germs(self, stretch: Stretch) -> bool:
        shape = stretch.shape
        t = self.end.germ(stretch, lambda at: stretch.of(at.number or 0))
        validity = self.model.family.validity_on(Constants({self.end.name: t}, shape, {}))
        if validity is False:
            raise Refuted("the law is not valid on a stretch of the end")
        if not validity:
            return False
        game = self.model.at([shape.constant(t)], shape)
        if self.by == "contraction":
            return contracts(game)
        if self.by == "witness":
            return is_witness(game, self.multiples[0])
        unit, points = game.floor() if self.by == "clear" else shape.number(1), self.multiples
        if self.by == "expanding" and not _on_parts(
            lambda a, b: _slope(game, unit, a, b).positive(), fmpq(0), points[0]
        ):
            return False
        is_past = game.lead(unit * unit.like(points[-1])).value.negative()
        is_clear = partial(_is_clear, game, unit)
        return is_past and all(_on_parts(is_clear, *pair) for pair in pairwise(points))

    def _show_on(self, box: Box) -> None:
        model = self.model
        model.family.show_valid(box)
        if self.by == "contraction":
            show_positive(model, box, fields.contraction(model))
        elif self.by == "witness":
            show_positive(model, box, self._witness_margin(0))
            show_positive(model, box, self._witness_margin(1))
        else:
            flat, above = fields.negated(fields.phi_in_w(model, 1)), fields.phi_in_w(model, 0)
            show_positive(model, (UNIT, *box), flat, above)

    def _witness_margin(self, n: int) -> Field:
        return lambda box, order: self.model.on(box, order).witness_margins(self.multiples[0])[n]


def show_not_valid(family: Family, t: fmpq) -> None:
    """A law whose arguments have no value has no enclosure, but its requirements tell."""
    box, values = point(t), {name: number(t) for name in family.names}
    requirements = [each.replaced(values) for each in of_arguments(family.fixed)]

    def test(_: Box) -> Doubt:
        scene = Scene.on(Setting(None, [], {}, {}), Knowledge(), (), 0)
        return (
            None if family.validity(box) is False or any(map(scene.refutes, requirements)) else ()
        )

    show(test, box, t.height_bits())


def _on_parts(
    test: Callable[[fmpq, fmpq], bool], a: fmpq, b: fmpq, halvings: int = _HALVINGS
) -> bool:
    with suppress(Undecided):
        if test(a, b):
            return True
    parts = pairwise((a, (a + b) / 2, b))
    return halvings > 0 and all(_on_parts(test, *part, halvings - 1) for part in parts)


def _slope(game: Game[Germ], unit: Jet[Germ], a: fmpq, b: fmpq) -> Germ:
    """That of H(x) - x, for x from a to b units."""
    x = unit.scaled(unit.value.stretch.rest(Interval.between(a, b)))
    return slope_of(partial(least_equation, game), x)


def _is_clear(game: Game[Germ], unit: Jet[Germ], a: fmpq, b: fmpq) -> bool:
    """Whether H(x) - x is positive or decreases there."""
    with suppress(Undecided):
        if (game.h(unit * unit.like(a)) - unit * unit.like(b)).value.positive():
            return True
    return _slope(game, unit, a, b).negative()
