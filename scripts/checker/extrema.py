"""Proofs of a maximum or a minimum, and of its places: Lemma 22."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial

from flint import ctx, fmpq

from . import limits, pieces
from .boxes import Box, face, free_axes, is_inside, point, precision_on, succeeds
from .errors import Rejected, Undecided
from .function import plain
from .germs.claims import Ends
from .parts import Parts
from .patch import Patch, Piece
from .peaks import show_peak
from .reading import Value
from .splitting import (
    lost_bits,
    show_counts,
    show_level,
    show_nearly_counts,
    show_signs,
    show_trend,
)
from .statement import Statement
from .tree import apply, minus, number

_KEYS = {
    "face": ("axis", "end"),
    "peak": ("box",),
    "below": (),
    "place": ("index",),
}


@dataclass(frozen=True)
class Leaf:
    """A `place` leaf, in the piece with that number."""

    number: int
    piece: Piece
    box: Box


class Place:
    def __init__(self, source: Value, ranges: int) -> None:
        source.only("at", "to")
        self.source, self.leaves = source, list[Leaf]()
        self.at = [item.pair() for item in source["at"].counted(ranges)]
        self.to = source["to"].bracket_or_none()
        source.require(self.to is None or ranges == 1, "only a place in one range has `to`")
        self.brackets = [(self.at[0][0], self.to[1])] if self.to else self.at


class ExtremumProof(Statement):
    SUBJECT = "expression"
    KEYS = ("tail", "value", "places", "witness", *pieces.KEYS)

    def read_proof(self) -> None:
        source, ranges, owe = self.source, len(self.setting.ranging), self.theorem.owe
        source.require(ranges > 0, "there must be a range")
        self.read_ranges()
        self.f, (self.lower, self.upper) = self.written.evaluated(), source["value"].pair()
        if source["theorem"].text() == "minimum":
            self.f, self.lower, self.upper = apply("negate", self.f), -self.upper, -self.lower
        self.places = [Place(item, ranges) for item in source["places"].items()]
        covers = pieces.read_pieces(self)
        self._read_witness([piece for piece, _ in covers])
        if self.tail is not None:
            owe(
                source["tail"],
                "that it stays below the witness",
                (),
                partial(self._show_tail, self.tail),
            )
        for n, (piece, cover) in enumerate(covers):
            self._read_cover(n, piece, cover)
        for place in self.places:
            place.source.require(bool(place.leaves), "no leaf names it")
            if len(self.places) > 1 or place.to:
                owe(place.source, "that it has the value", (), partial(self._show_attained, place))

    def _read_witness(self, all_pieces: list[Piece]) -> None:
        source = self.source["witness"]
        source.only("piece", "at")
        piece = all_pieces[source["piece"].index(len(all_pieces))]
        at = point(*(item.number() for item in source["at"].counted(len(piece.setting.cube))))
        source.require(is_inside(at, piece.setting.cube), "it must lie in its piece")

        def check() -> None:
            show_counts(piece, at, self.f)
            show_signs(piece, at, minus(self.f, number(self.lower)), {0, 1})

        @cache
        def height() -> fmpq:
            """A number that f at the witness is not below."""
            bits = 2 * precision_on(at, piece.bits + self.lower.height_bits())
            with ctx.workprec(bits + lost_bits(piece, at)), suppress(Undecided):
                patch = Patch(piece, at)
                value = Parts(patch).bounds(plain(patch, self.f)).value
                return max(self.lower, value.ends()[0])
            return self.lower

        self.height = height
        self.theorem.owe(source, "that it counts and reaches the value", at, check)

    def _read_cover(self, n: int, piece: Piece, cover: Value) -> None:
        stack = [piece.setting.cube]
        for item, rule, box in cover.rules(stack, _KEYS):
            owe = partial(self.theorem.owe, item, f"the rule `{rule}`", box)
            if rule == "face":
                axis, end = item["axis"].index(len(box)), item["end"].index(2)
                stack.append(face(box, axis, end))
                owe(partial(show_counts, piece, stack[-1], self.f))
                owe(partial(show_trend, piece, box, self.f, axis, 1 if end else -1))
            elif rule == "peak":
                stack.append(_read_top(item["box"], piece, box))
                owe(partial(show_peak, piece, box, stack[-1], self.f))
            elif rule == "below":
                owe(partial(self._show_below, piece, box))
            else:
                place = self.places[item["index"].index(len(self.places))]
                place.leaves.append(Leaf(n, piece, box))
                owe(partial(pieces.show_values, piece, box, place.brackets))
                owe(partial(show_signs, piece, box, minus(self.f, number(self.upper)), {-1, 0}))

    def _show_tail(self, start: fmpq) -> None:
        Ends(self).show_tail_signs(start, minus(self.f, number(self.height())), "<")

    def _show_below(self, piece: Piece, box: Box) -> None:
        show_signs(piece, box, minus(self.f, number(self.height())), {-1})

    def _show_attained(self, place: Place) -> None:
        """The place has a level leaf, and with `to` such leaves leave no gap in it."""
        is_flat = len(self.places) == len(place.leaves) == 1 and self._is_flat(place.leaves[0])
        place.source.require(is_flat or self.lower == self.upper, "`value` must be one number")
        level = []
        for leaf in place.leaves:
            if is_flat or self._is_level(leaf):
                level.append(leaf)
                if not place.to or _spans(level, place.at[0][1], place.to[0]):
                    return
        raise Undecided("too few of its leaves are level")

    def _is_flat(self, leaf: Leaf) -> bool:
        """Whether the derivative of f is exactly 0 on a leaf that counts as a level one does."""
        with ctx.workprec(precision_on(leaf.box, leaf.piece.bits)):
            patch = Patch(leaf.piece, leaf.box)
            f = plain(patch, self.f)
            is_flat = len(patch.box) == 1 and Parts(patch).quotients(f, 0).signs == {0}
        return is_flat and succeeds(partial(show_nearly_counts, leaf.piece, leaf.box, self.f))

    def _is_level(self, leaf: Leaf) -> bool:
        """Not every leaf need be, so each has a budget of its own."""
        excess = minus(self.f, number(self.upper))
        with suppress(Undecided, Rejected), limits.meter.apart():
            show_level(leaf.piece, leaf.box, excess, self.f, limits.LEVEL_BOXES)
            return True
        return False

    def lines(self) -> list[str]:
        kind = "supremum" if self.source["theorem"].text() == "maximum" else "infimum"
        lines = self.opening(f"the {kind} of ")
        lines.append(f"  {self.among()}, lies in {self.source['value'].shown_pair()}.")
        lines.append(
            f"  It is the {kind} over each of these places, and no other point attains it:"
        )
        for place in self.places:
            words = self.brackets(place.source["at"])
            if place.to:
                to = place.source["to"].shown_pair()
                words += f", in {to}, or strictly between them, where every point attains it"
            lines.append(f"    {words}")
        return lines + self.closing()


def _read_top(source: Value, piece: Piece, box: Box) -> Box:
    top = tuple(item.pair() for item in source.counted(len(box)))
    source.require(bool(free_axes(box)), "a peak needs a free side")
    source.require(is_inside(top, piece.setting.cube), "it must lie in its piece")
    agrees = all(top[axis] == side for axis, side in enumerate(box) if side[0] == side[1])
    source.require(agrees, "it must agree with the current box on the sides that are not free")
    return top


def _spans(leaves: list[Leaf], start: fmpq, end: fmpq) -> bool:
    """Whether some of these leaves of one range, not all points, reach from start to end."""
    runs: list[list[Leaf]] = []
    for leaf in sorted(leaves, key=lambda leaf: (leaf.number, leaf.box)):
        if not (runs and _meets(runs[-1][-1], leaf)):
            runs.append([leaf])
        elif (leaf.number, leaf.box[0][1]) > (runs[-1][-1].number, runs[-1][-1].box[0][1]):
            runs[-1].append(leaf)

    def reaches(leaf: Leaf, end: int, x: fmpq) -> bool:
        at = face(leaf.box, 0, end)
        return succeeds(partial(pieces.show_side, leaf.piece, at, 0, x, 1 if end else -1))

    return any(
        any(free_axes(leaf.box) for leaf in run)
        and reaches(run[0], 0, start)
        and reaches(run[-1], 1, end)
        for run in runs
    )


def _meets(a: Leaf, b: Leaf) -> bool:
    """Whether there is no gap between a leaf and one that starts no earlier."""
    end, start = a.box[0][1], b.box[0][0]
    if a.number == b.number:
        return start <= end
    return (
        b.number == a.number + 1
        and end == a.piece.setting.cube[0][1]
        and start == b.piece.setting.cube[0][0]
    )
