"""The rules that a segment and a tile share."""

from __future__ import annotations

from functools import partial

from flint import fmpq

from . import fields
from .boxes import UNIT, Box, Field
from .game import Model
from .least import show_cases, show_positive
from .reading import Value
from .theorem import Theorem

# The keys of the rules without a transition.
KEYS = {"finite": (), "contraction": (), "clear": ("cover",), "steep": (), "witness": ("x",)}
WITH_DRAWS = ("steep", "witness")
_LEAVES = ("flat", "clear", "steep", "steepening", "convex", "bending", "rising", "sinking")


class Region:
    """Adds the obligations of a rule to a theorem. Its boxes are in the order of the file."""

    def __init__(
        self, source: Value, rule: str, model: Model, theorem: Theorem, is_swapped: bool = False
    ) -> None:
        self.source, self.rule, self.model, self.theorem = source, rule, model, theorem
        # Whether the family has the two parameters of a tile in the other order.
        self.is_swapped = is_swapped
        # The d of a transition.
        self.direction = 1

    def ordered(self, box: Box) -> Box:
        """In the order of the family."""
        return (*box[:-2], box[-1], box[-2]) if self.is_swapped else box

    def show_valid(self, box: Box) -> None:
        check = partial(self.model.family.show_valid, self.ordered(box))
        self.theorem.owe(self.source, "the validity of the law", box, check)

    def show(self, statement: str, box: Box, *alternatives: Field, bits: int = 0) -> None:
        strict = self.rule != "finite"
        laws = self.ordered(box)
        check = partial(show_positive, self.model, laws, *alternatives, strict=strict, bits=bits)
        self.theorem.owe(self.source, statement, box, check)

    def cover(self, key: str, box: Box, *admitted: str) -> None:
        for leaf, part in self.source[key].leaves(box):
            rule = leaf.one_of(*_LEAVES)
            leaf.require(rule in admitted, f"the cover `{key}` does not admit the leaf `{rule}`")
            check = partial(show_cases, self.model, self.ordered(part), partial(self.cases, rule))
            self.theorem.owe(leaf, f"the leaf `{rule}`", part, check)

    def cases(self, leaf: str, box: Box) -> list[tuple[Field, Box]]:
        """Fields of which one, if it is positive on its box, confirms the leaf on this box."""
        model, d = self.model, self.direction
        if leaf == "clear":
            # If σ < 1 all the way to the centre, then φ > 0 before it and Q > 0 at it.
            (lo, hi), onwards = box[0], self.cases("flat", ((box[0][0], fmpq(1)), *box[1:]))
            above = [(fields.phi_in_w(model, 0), box)]
            return (onwards if 1 - hi <= hi - lo else []) + above
        sign, field = {
            "flat": (-1, fields.phi_in_w(model, 1)),
            "convex": (1, fields.phi_in_w(model, 2)),
            "bending": (-1, fields.phi_in_w(model, 3)),
            "rising": (d, fields.phi_in_w(model, 1, in_t=1)),
            "sinking": (-d, fields.phi_in_w(model, 0, in_t=1)),
            "steep": (-1, fields.q(model)),
            "steepening": (-d, fields.q(model, 1)),
        }[leaf]
        return [(fields.signed(sign, field), box)]

    def without_transition(self, box: Box) -> None:
        model = self.model
        if self.rule == "finite":
            self.show("G'(1) <= 1", box, fields.finite(model))
        elif self.rule == "contraction":
            self.show("-F'(H(0)) < 1", box, fields.contraction(model))
        elif self.rule == "clear":
            self.cover("cover", (UNIT, *box), "flat", "clear")
        elif self.rule == "steep":
            self.show("q < 0", box, fields.negated(fields.q(model)))
        else:
            x = self.source["x"].number()
            self.source.require(0 < x < 1, "a witness must lie between 0 and the centre")
            self.show("x < c", box, fields.room(model, x))
            self.show("H(x) < x", box, fields.shortfall(model, x))
