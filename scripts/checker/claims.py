"""Proofs of claims."""

from functools import partial

from .conditions import Conditions
from .enclose import Hints
from .forms import Form, Play
from .reading import Value
from .statement import Statement
from .syntax import read_expression
from .tree import Node


class ClaimProof(Statement):
    SUBJECT = "claim"
    KEYS = ("tail", "cover")

    def read_proof(self) -> None:
        self.asserted = self.claim(self.written, self.setting)
        self.read_ranges(self.written)
        rules = ("enclose", "bound") if self.version >= 2 else ("enclose",)
        for leaf, box in self.source["cover"].leaves(self.setting.cube):
            is_bare = isinstance(leaf.data, str)
            rule = (leaf if is_bare else leaf["rule"]).one_of(*rules)
            hints = {} if is_bare else self._read_hints(leaf)
            check = partial(self.asserted.check_leaf, box, hints, rule)
            self.theorem.owe(leaf, "the claim", box, check)

    def _read_hints(self, leaf: Value) -> Hints:
        leaf.only("rule", "least")
        hints = {}
        for name, bracket in leaf["least"].entries().items():
            play = Play.of(Value(name, bracket.place).read(read_expression))
            if name != f"{play.loss().kind}_{play.k}":
                raise bracket.error("expected nl_k or ml_k")
            hints[play] = bracket.pair()
            bracket.require(self.law is not None, "a bracket needs a law")
        return hints

    def _tail_signs(self, node: Node) -> frozenset[int]:
        name = self.setting.ranging[0].name
        return self.asserted.tail_signs(name, self.source["tail"].number(), Form.of(node))

    def lines(self) -> list[str]:
        conditions = Conditions(self.setting, None if self.tail is None else self._tail_signs)
        clause = conditions.clause([self.asserted.tree], self.uses_law)
        return self.opening() + ([f"  provided that {clause}"] if clause else []) + self.closing()
