"""Encloses expressions with quantities of the game, on a box of a claim's cover."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from . import fields, limits
from .boxes import Box, Range
from .errors import Undecided
from .forms import Play
from .interval import ONE, PROBABILITY, Interval
from .jet import Jet, Shape, total
from .least import narrowed
from .perron import between_slopes, rate_within
from .quantities import Quantities
from .renewal import Renewal
from .roots import centre_jet, phi, root_jet
from .setting import Setting, Variable
from .tree import FIXED_POINTS, SATISFYING, Node, variable


@dataclass
class Knowledge:
    """What is proved on a whole box, and so on its parts: enclosures of ℓ, and no draws."""

    # The laws of that box.
    box: Box | None = None
    least: dict[Play, Interval] = field(default_factory=dict)
    drawless: set[Play] = field(default_factory=set)


@dataclass(kw_only=True)
class Scene(Quantities):
    """With `everywhere` it gives plain enclosures, of order 0, which no Taylor form may use."""

    known: Knowledge
    box: Box
    # The exact ranges of the variables that have them.
    ranges: dict[str, Range]

    @staticmethod
    def on(
        setting: Setting,
        known: Knowledge,
        box: Box,
        order: int,
        only_law: bool = False,
        everywhere: bool = False,
        shape: Shape | None = None,
    ) -> Scene:
        """With `only_law`, it stops at the law's last variable. A `shape` may keep fewer terms."""
        shape = shape or total(len(box), order)
        values: dict[str, Jet] = {}
        scene = Scene(
            shape, values, everywhere, order == 1, setting=setting, known=known, box=box, ranges={}
        )
        sides = iter(enumerate(box))
        for v in setting.variables:
            if only_law and set(scene.family.names) <= set(values):
                break
            # A variable without an enclosure spoils only what uses it.
            with suppress(Undecided):
                values[v.name] = scene._ranging(v, v.end, *next(sides)) if v.end else scene(v.start)
            if v.end is None and v.start.number is not None:
                scene.ranges[v.name] = (v.start.number, v.start.number)
        return scene

    def _ranging(self, variable: Variable, end: Node, axis: int, side: Range) -> Jet:
        u = self.shape.variable(Interval.between(*side), axis)
        if variable.is_own:
            self.ranges[variable.name] = side
            return u
        first, last = self(variable.start), self(end)
        jet = (first + u * (last - first)).meet((1 - u) * first + u * last)
        a, b = variable.start.number, end.number
        if a is None or b is None:
            return jet
        lo, hi = sorted(a + at * (b - a) for at in side)
        self.ranges[variable.name] = (lo, hi)
        return jet.with_value(Interval.between(lo, hi))

    def power(self, base: Jet, exponent: Jet) -> Jet:
        """Negative bases are left out only if the exponent is proved not to be whole."""
        y = exponent.value
        if base.value.side() <= 0 and y.may_be_whole() and not (y.lo == y.hi and y.lo.is_integer()):
            raise Undecided("a power of a negative base may have a value")
        return super().power(base, exponent)

    def range_of(self, name: str) -> Range:
        return self.ranges.get(name) or self(variable(name)).value.ends()

    @cached_property
    def law_box(self) -> Box:
        """The law's variables, kept within the box on which something is known."""
        box = tuple(self.range_of(name) for name in self.family.names)
        pairs = zip(box, self.known.box or box, strict=True)
        return tuple((max(a, c), min(b, d)) for (a, b), (c, d) in pairs)

    def quantity(self, node: Node) -> Jet:
        if node not in self.memory:
            # An enclosure of a fixed point says that there is one.
            is_probability = node.is_probability() and node.kind not in FIXED_POINTS
            clamp = self.everywhere and not self.outer and is_probability
            self.memory[node] = self._probability(node) if clamp else super().quantity(node)
        return self.memory[node]

    def _probability(self, node: Node) -> Jet:
        """It lies in [0, 1] even where the law has no enclosure, if its arguments have one."""
        for arg in node.args:
            self(arg)
        value = PROBABILITY
        with suppress(Undecided):
            value = super().quantity(node).value
        if value.negative() or (value - ONE).positive():
            raise Undecided("a probability is not defined")
        return self.shape.constant(value.meet(PROBABILITY))

    def refutes(self, requirement: Node) -> bool:
        """Whether a requirement of a term is shown to fail on the whole box."""
        kind, args = requirement.kind, requirement.args
        if kind in ("and", "or"):
            return (any if kind == "and" else all)(map(self.refutes, args))
        with suppress(Undecided):
            if kind == "whole":
                return not self(args[0]).value.may_be_whole()
            if kind != "defined":
                return not (self(args[0]) - self(args[1])).value.signs() & SATISFYING[kind]
            if args[0].kind in FIXED_POINTS:
                return self._is_absent(args[0])
            if args[0].kind in ("g", "gamma"):
                row = [self(arg) for arg in args[0].args]
                return self.game(Play.of(args[0])).is_outside(row)
        return False

    def transition(self, node: Node) -> Interval:
        return Interval.between(*self.setting.brackets[node]())

    def centre(self, play: Play) -> Jet:
        return centre_jet(self.setting.model(play), self.law_box, self.law_values, self.shape)

    def least(self, play: Play) -> Jet:
        model, box = self.setting.model(play), self.law_box
        x = self.known.least.get(play, PROBABILITY)
        if box != self.known.box:
            x = narrowed(model, box, x)
        return root_jet(model, box, self.law_values, self.shape, phi, x)

    def fixed_point(self, node: Node) -> Jet:
        # The search for it rests on scenes, so its module cannot be imported before this one.
        from .fixed import jet_of

        return jet_of(self, node)

    def _is_absent(self, fixed_point: Node) -> bool:
        from .fixed import is_absent

        return is_absent(self, fixed_point)

    def rate(self, renewal: Renewal) -> Jet:
        first, rate = renewal.slopes[0], between_slopes(renewal)
        is_constant = all(value.is_constant() for value in self.law_values)
        is_large = len(renewal.slopes) > limits.RENEWAL_ROWS
        if is_constant and (is_large or not first.value.positive()):
            return self.shape.constant(rate)
        relative = renewal.relative()
        share = rate_within(relative, lambda x: x)
        jet = first * (self.shape.constant(share) if is_constant else relative.jet(share))
        return jet.with_value(jet.value.meet(rate))

    def is_drawless(self, play: Play) -> bool:
        return play in self.known.drawless

    def is_flat_at_centre(self, play: Play) -> bool:
        return fields.q(self.setting.model(play))(self.law_box, 0).value.positive()

    def outcome(self, node: Node) -> Jet:
        jet = super().outcome(node)
        is_plain = jet.is_constant() and node != Play.of(node).loss()
        return jet.with_value(jet.value.meet(PROBABILITY)) if is_plain else jet
