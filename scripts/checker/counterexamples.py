"""Proofs that a claim is false at a point."""

from functools import partial
from itertools import count, pairwise

from .boxes import succeeds
from .patch import Piece
from .setting import Variable
from .splitting import show_counts, show_order
from .statement import Statement
from .tree import COMPARISONS, Node, minus, number, variable

_FALSE = Node("<", (number(0), number(0)))


class CounterexampleProof(Statement):
    SUBJECT = "claim"
    KEYS = ("point",)

    def read_proof(self) -> None:
        ranging, owe = self.setting.ranging, self.theorem.owe
        self.point = list(zip(ranging, self.source["point"].counted(len(ranging)), strict=True))
        values = [Variable(v.name, self.read_term(item, v.name)) for v, item in self.point]
        self.piece = Piece(self.setting.with_variables(*values), uses_law=self.uses_law)
        owe(self.source, "that the point counts", (), partial(show_counts, self.piece, ()))
        for v, item in self.point:
            owe(item, "that it lies in its range", (), partial(self._check_range, v))
        owe(self.source, "that the claim is false", (), self._check_claim)

    def _check_range(self, v: Variable) -> None:
        x = variable(v.name)
        order = [v.start, x] if v.name in self.unbounded else [v.start, x, v.ends[1]]
        for a, b in pairwise(order):
            show_counts(self.piece, (), minus(b, a))
            show_order(self.piece, a, b)

    def _check_claim(self) -> None:
        unknowns = (variable(f"?{n}") for n in count())

        def decisive(node: Node) -> Node:
            """A comparison that is not proved to have a value gives way to one of any truth."""
            if node.kind not in COMPARISONS:
                return Node(node.kind, tuple(map(decisive, node.args)))
            has_value = succeeds(partial(show_counts, self.piece, (), node.evaluated()))
            return node if has_value else Node("<", (next(unknowns), number(0)))

        negation = Node("implies", (decisive(self.written), _FALSE))
        self.claim(negation, self.piece.setting).check_leaf((), {}, "bound")

    def lines(self) -> list[str]:
        point = ", ".join(f"{v.name} = {item.shown()}" for v, item in self.point)
        verdict = f"  is false at {point}" if point else "  is false"
        return [*self.opening("the claim "), verdict, *self.closing()]
