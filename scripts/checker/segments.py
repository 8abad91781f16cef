"""The rules for one segment of a proof about draws."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from itertools import pairwise

from flint import fmpq

from . import fields
from .boxes import Range, middle, narrowness, point
from .game import Model
from .germs.segments import EndSegment, show_not_valid
from .germs.stretches import End
from .reading import Value
from .regions import KEYS, WITH_DRAWS, Region
from .theorem import Theorem
from .tree import number

_KEYS = {
    **KEYS,
    "tail": (),
    "continuous": ("draws", "bracket", "start", "beyond", "edge", "strip", "rest"),
    "jump": ("draws", "bracket", "window", "touch", "edge", "strip", "left", "right"),
}
_FROM_VERSION_2 = {"damped": (), "geometric": (), "end": ("at", "by", "multiples")}
_AT_AN_END = ("contraction", "witness", "clear", "expanding")


@dataclass(frozen=True)
class Transition:
    bracket: Range
    shown: str
    # 1 if the draws are above, and -1 if they are below.
    direction: int
    segment: Range
    window: Range | None

    @property
    def jump(self) -> bool:
        return self.window is not None


class Segment(Region):
    """Adds the obligations of a segment to a theorem. `end` is None for infinity."""

    def __init__(self, source: Value, version: int, model: Model, theorem: Theorem) -> None:
        keys = _KEYS | _FROM_VERSION_2 if version >= 2 else _KEYS
        super().__init__(source, source["rule"].one_of(*keys), model, theorem)
        source.only("from", "to", "rule", *keys[self.rule])
        self.by = source["by"].one_of(*_AT_AN_END) if self.rule == "end" else self.rule
        self.start, self.end = source["from"].number(), read_end(source["to"])
        self.transition: Transition | None = None
        if self.end is not None:
            source.require(self.start < self.end, "`from` must be below `to`")
            self.show_valid(middle(((self.start, self.end),)))
        if self.rule == "tail":
            self.tail()
        elif self.rule == "end":
            self.at_end()
        elif self.rule == "geometric":
            self.geometric()
        elif self.end is None:
            source.require(False, "this rule cannot end in inf")
        elif self.rule == "damped":
            self.show("the damped sum < 1", ((self.start, self.end),), fields.damped(model))
        elif self.rule in ("continuous", "jump"):
            self.with_transition((self.start, self.end))
        else:
            self.without_transition(((self.start, self.end),))

    def draws_at_ends(self) -> tuple[bool, bool]:
        if self.transition:
            return self.direction < 0, self.direction > 0
        return (self.by in (*WITH_DRAWS, "tail"),) * 2

    def tail(self) -> None:
        family, require = self.model.family, self.source.require
        require(family.is_poisson(family.names[0]), "a tail needs the law poisson(t)")
        require(fields.tail_holds(self.model.k, self.start), "the tail lemma does not apply yet")

    def geometric(self) -> None:
        """Lemma 28."""
        model, law = self.model, self.model.family.law
        r = {"geometric": fmpq(1), "negbinomial": law.args[0].number}.get(law.kind)
        applies = r is not None and (r == model.k == 1 if model.misere else r <= 1)
        self.source.require(applies, "the lemma on geometric laws does not apply")
        if self.end is None:
            self.show_valid(point(self.start + 1))

    def at_end(self) -> None:
        source, family, (name,) = self.source, self.model.family, self.model.family.names
        is_lower = source["at"].one_of("from", "to") == "from"
        multiples = [item.number() for item in source["multiples"].items()]
        rises = all(a < b for a, b in pairwise([fmpq(0), *multiples]))
        fits = {
            "contraction": not multiples,
            "witness": len(multiples) == 1,
            "clear": len(multiples) > 1 and multiples[0] == 1,
            "expanding": len(multiples) > 1,
        }
        source["multiples"].require(rises and fits[self.by], f"they do not suit `{self.by}`")
        if self.end is None:
            source.require(not is_lower and self.start > 0, "it is no stretch of inf")
            end, start = End(name, 1), self.start
        else:
            t = self.start if is_lower else self.end
            end, start = End(name, 1 if is_lower else -1, number(t)), 1 / (self.end - self.start)
            check = partial(show_not_valid, family, t)
            self.theorem.owe(source, "that the law is not valid", point(t), check)
        segment = EndSegment(self.model, end, start, self.by, multiples)
        self.theorem.owe(source, f"`{self.by}` on its stretch", (), segment.check)

    def with_transition(self, span: Range) -> None:
        source, (start, end) = self.source, span
        self.direction = 1 if source["draws"].one_of("above", "below") == "above" else -1
        a, b = source["bracket"].pair()
        source.require(start <= a < b <= end, "the bracket must be a range within the segment")
        window = source["window"].pair() if self.rule == "jump" else None
        self.transition = Transition(
            (a, b), source["bracket"].shown_pair(), self.direction, span, window
        )
        self.show_valid((span,))
        near, far = ((start, b), (a, end))[:: self.direction]
        if self.rule == "jump":
            self.jump((a, b), near, span)
        else:
            self.continuous((a, b), near, far)

    def continuous(self, bracket: Range, near: Range, far: Range) -> None:
        model, bits, one = self.model, narrowness((bracket,)), fmpq(1)
        w0 = self.source["start"].number()
        self.source.require(0 <= w0 < 1, "`start` must lie in [0, 1)")
        near_end, far_end = bracket[:: self.direction]
        self.show("q > 0", point(near_end), fields.q(model), bits=bits)
        self.show("q < 0", point(far_end), fields.negated(fields.q(model)), bits=bits)
        self.show("d q' < 0", (bracket,), fields.signed(-self.direction, fields.q(model, 1)))
        if model.k > 1:
            # Either will do on any part of the bracket, since they agree at the transition.
            convex = fields.at_centre(fields.phi_in_w(model, 2))
            self.show("convexity at the centre", (bracket,), fields.curvature(model), convex)
        self.cover("beyond", (far,), "steep", "steepening")
        self.cover("edge", ((w0, one), bracket), "convex", "bending")
        self.cover("strip", ((w0, one), near), "flat", "rising")
        if w0 > 0:
            self.cover("rest", ((fmpq(0), w0), near), "flat", "clear")
        else:
            self.source.require(not self.source["rest"].items(), "`rest` must be empty")

    def jump(self, bracket: Range, near: Range, span: Range) -> None:
        bits = narrowness((bracket,))
        (w0, w1), touch = self.source["window"].pair(), self.source["touch"].number()
        self.source.require(0 < w0 < touch < w1 < 1, "`touch` must lie inside the window")
        near_end, far_end = bracket[:: self.direction]
        phi, slope = fields.phi_in_w(self.model, 0), fields.phi_in_w(self.model, 0, in_w=1)
        for side in (slope, fields.negated(slope)):
            self.show("phi > |dphi/dw|", point(touch, near_end), fields.added(phi, side), bits=bits)
        self.show("phi < 0", point(touch, far_end), fields.negated(phi), bits=bits)
        self.cover("edge", ((w0, w1), bracket), "convex")
        self.cover("strip", ((w0, w1), span), "clear", "sinking")
        self.cover("left", ((fmpq(0), w0), near), "flat", "clear")
        self.cover("right", ((w1, fmpq(1)), near), "flat", "clear")


def read_end(source: Value) -> fmpq | None:
    return None if source.text() == "inf" else source.number()
