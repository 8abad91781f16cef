"""Proofs that a claim is false at a point."""

from contextlib import suppress
from functools import partial

from . import limits
from .boxes import succeeds
from .errors import Rejected, Undecided
from .germs.claims import Ends
from .patch import Piece
from .setting import Variable
from .signs import FALSE, comparisons, with_comparisons
from .splitting import show_counts, show_order
from .statement import Statement
from .tree import Node, minus, number, variable

# From here on germs are tried first, as χ(0) may take thousands of bits.
_FAR = 1000


class CounterexampleProof(Statement):
    SUBJECT = "claim"
    KEYS = ("point",)

    def read_proof(self) -> None:
        ranging, owe = self.setting.ranging, self.theorem.owe
        self.point = list(zip(ranging, self.source["point"].counted(len(ranging)), strict=True))
        self.values = [Variable(v.name, self.read_term(item, v.name)) for v, item in self.point]
        self.piece = Piece(self.setting.with_variables(*self.values), uses_law=self.uses_law)
        owe(self.source, "that the point counts", (), partial(show_counts, self.piece, ()))
        for v, item in self.point:
            owe(item, "that it lies in its range", (), partial(self._check_range, v))
        owe(self.source, "that the claim is false", (), self._check_claim)

    def _check_range(self, v: Variable) -> None:
        x = variable(v.name)
        for side, a, b in (-1, v.start, x), (1, x, v.ends[1]):
            if side not in self.unbounded.get(v.name, ()):
                show_counts(self.piece, (), minus(b, a))
                show_order(self.piece, a, b)

    def _check_claim(self) -> None:
        ways = [self._show_by_enclosures]
        if len(self.values) == 1 and (t := self.values[0].start.number):
            ways.insert(0 if abs(t) > _FAR else 1, partial(Ends(self).show_false, t))
        for way in ways[:-1]:
            with suppress(Undecided, Rejected), limits.meter.apart():
                return way()
        ways[-1]()

    def _show_by_enclosures(self) -> None:
        """A comparison that is not proved to have a value gives way to one of any truth."""
        unknowns = {
            node: Node("<", (variable(f"?{n}"), number(0)))
            for n, node in enumerate(comparisons(self.written))
            if not succeeds(partial(show_counts, self.piece, (), node.evaluated()))
        }
        negation = Node("implies", (with_comparisons(self.written, unknowns), FALSE))
        self.claim(negation, self.piece.setting).check_leaf((), {}, "bound")

    def lines(self) -> list[str]:
        point = ", ".join(f"{v.name} = {item.shown()}" for v, item in self.point)
        verdict = f"  is false at {point}" if point else "  is false"
        return [*self.opening("the claim "), verdict, *self.closing()]
