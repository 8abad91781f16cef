"""Reads the pieces that proofs of solutions and of extrema share, and finds their phases."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import pairwise

from flint import fmpq

from . import limits, transitions
from .boxes import UNIT, Box, Range
from .draws import DrawsProof
from .errors import Undecided
from .forms import Play
from .patch import Piece
from .reading import Value
from .setting import Variable
from .splitting import show_counts, show_order, show_signs, sign_at
from .statement import Statement
from .syntax import read_expression
from .transitions import Phase
from .tree import DEFINED, QUANTITIES, Node, minus, number, variable

KEYS = ("transitions", "cuts", "covers", "hints")


def read_pieces(statement: Statement) -> list[tuple[Piece, Value]]:
    """Each piece with its cover."""
    source = statement.source
    pieces = _Reader(statement, source["transitions"].items()).pieces()
    return list(zip(pieces, source["covers"].counted(len(pieces)), strict=True))


def read_whole(statement: Statement) -> Piece:
    """The one piece of a proof that has neither cuts nor transitions."""
    return _Reader(statement, []).uncut()


def show_values(piece: Piece, box: Box, brackets: list[Range]) -> None:
    """On the box, each variable with a range lies in its bracket."""
    for axis, (lo, hi) in enumerate(brackets):
        show_side(piece, box, axis, lo, 1)
        show_side(piece, box, axis, hi, -1)


def show_side(piece: Piece, box: Box, axis: int, x: fmpq, side: int) -> None:
    """On the box, the variable of a coordinate is at least x (side 1) or at most x (side -1)."""
    v = piece.setting.ranging[axis]
    # This must hold even where a later variable has no value.
    alone = Piece(piece.setting.first(piece.setting.variables.index(v) + 1), bits=piece.bits)
    show_signs(alone, box[: axis + 1], minus(variable(v.name), number(x)), {0, side})


def _with_ends(name: str, start: Node, end: Node) -> Variable:
    """A range with its coordinate."""
    if start.number is not None and end.number is not None:
        return Variable(name, start, end, (start.number, end.number), is_own=True)
    return Variable(name, start, end, (fmpq(0), fmpq(0)) if start == end else UNIT)


class _Reader:
    def __init__(self, statement: Statement, entries: list[Value]) -> None:
        self.statement, self.source = statement, statement.source
        self.source["hints"].only("bits")
        hinted = min(self.source["hints"]["bits"].integer(), limits.HINTED_BITS)
        setting = statement.setting.with_variables()
        # The proofs of transitions, each with the expression for its point.
        self.transitions = [(play.threshold(), p) for play, p in statement.thresholds.items()]
        self.entries = [self._read_entry(item) for item in entries]
        brackets = {n: partial(transitions.bracket, proof) for n, proof in self.transitions}
        continuous = transitions.continuous(self.transitions)
        ranges = (_with_ends(v.name, *v.ends) for v in setting.ranging)
        setting = replace(setting, brackets=brackets, continuous=continuous).with_variables(*ranges)
        texts = [statement.written, *(end for v in setting.variables for end in v.ends)]
        bits = max(hinted, *(text.literal_bits() for text in texts))
        self.whole = Piece(setting, statement.uses_law, bits=bits)

    def _read_entry(self, source: Value) -> Node:
        proof, ranging = self.statement.read_transition(source), self.statement.setting.ranging
        names = [v.name for v in ranging]
        source.require(names == [proof.parameter], "its parameter must be the only range")
        point = Node("transition", index=len(self.transitions))
        for node, other in self.transitions:
            # A proof has one transition in its range, so one that is found there is that one.
            is_alike = (other.play, other.parameter) == (proof.play, proof.parameter)
            if is_alike and (other.spans(*proof.bracket()) or proof.spans(*other.bracket())):
                point = node
        self.transitions.append((point, proof))
        return point

    def _before(self, v: Variable) -> Piece:
        """Where the ends of a range are enclosed."""
        setting = self.whole.setting
        return Piece(setting.first(setting.variables.index(v)), bits=self.whole.bits)

    def pieces(self) -> list[Piece]:
        ranging = self.whole.setting.ranging
        if len(ranging) == 1:
            return self._cut(ranging[0])
        self.source.require(not self.source["cuts"].items(), "only a single range has cuts")
        return [self.uncut()]

    def uncut(self) -> Piece:
        owe = self.statement.theorem.owe
        for v in self.whole.setting.ranging:
            self.source.require(v.side[0] <= v.side[1], f"the range of {v.name} is empty")
            check = partial(show_order, self._before(v), *v.ends)
            owe(self.source, f"that the range of {v.name} is not empty", (), check)
        return self.whole

    def _cut(self, v: Variable) -> list[Piece]:
        source, before, owe = self.source["cuts"], self._before(v), self.statement.theorem.owe
        cuts = [self._read_cut(item, v.name) for item in source.items()]
        ends, pieces = [v.start, *cuts, v.ends[1]], []
        # An end without a value would leave no point in its pieces.
        for end in ends:
            owe(
                source,
                "that each end of a piece has a value",
                (),
                partial(show_counts, before, (), end),
            )
        for start, end in pairwise(ends):
            ranging = _with_ends(v.name, start, end)
            source.require(ranging.side[0] <= ranging.side[1], "they are not in order")
            if start != end:
                check = partial(show_signs, before, (), minus(end, start), {1})
                owe(source, "that they increase", (), check)
            setting = self.whole.setting.with_variables(ranging)
            pieces.append(
                replace(self.whole, setting=setting, phases=self._phases(ranging, before))
            )
        self._check_limits(pieces)
        return pieces

    def _read_cut(self, source: Value, name: str) -> Node:
        if not isinstance(source.data, str):
            return self.entries[source.index(len(self.entries))]
        node = source.read(partial(read_expression, scope=self.statement.scope))
        source.require(not node.mentions(DEFINED), "a cut has no call, and no fixed point")
        parts = node.walk()
        is_plain = not any(part.args and part.kind in (*QUANTITIES, "diff") for part in parts)
        source.require(is_plain, "a cut has no diff, and no quantity with arguments")
        return self.statement.read_term(source, name)

    def _phases(self, v: Variable, before: Piece) -> dict[Play, Phase]:
        phases: dict[Play, Phase] = {}
        for node, proof in self.transitions:
            limits.meter.reset()
            with suppress(Undecided):
                phase = _phase(v, before, node, proof) if proof.parameter == v.name else None
                if phase and (phase.end is not None or proof.play not in phases):
                    phases[proof.play] = phase
        return phases

    def _check_limits(self, pieces: list[Piece]) -> None:
        """A limit is a true point of the piece beside it."""
        limits_at = [piece.is_limit(((u, u),)) for piece in pieces for u in piece.setting.cube[0]]
        # Beyond the range there is no true point either.
        ends = [True, *limits_at, True]
        is_missed = any(a and b for a, b in zip(ends[::2], ends[1::2], strict=True))
        self.source["cuts"].require(not is_missed, "the point of a jump is in no piece")


def _phase(v: Variable, before: Piece, point: Node, proof: DrawsProof) -> Phase | None:
    """That of a piece within the proof's range, and on one side of its transition."""

    def sign(a: Node, b: Node) -> int:
        return 0 if a == b else sign_at(before, (), minus(a, b))

    start, end = v.ends
    if sign(start, number(proof.start)) < 0 or (
        proof.end is not None and sign(end, number(proof.end)) > 0
    ):
        return None
    sides = [sign(start, point), sign(end, point)]
    if sides == [-1, 1]:
        return None
    transition = proof.transition
    draws = sum(sides) * transition.direction > 0 if any(sides) else transition.jump
    return Phase(proof, point, draws, v.side[sides.index(0)] if 0 in sides else None)
