"""Proofs of claims."""

from functools import partial

from flint import fmpq

from .boxes import Box
from .conditions import Conditions
from .enclose import Hints
from .errors import Rejected
from .forms import Play
from .germs.claims import Ends
from .reading import Value
from .statement import Statement
from .syntax import read_expression


class ClaimProof(Statement):
    SUBJECT = "claim"
    KEYS = ("tail", "cover")

    def read_tail(self, source: Value) -> fmpq:
        if isinstance(source.data, str) or self.version < 2:
            return source.number()
        source.only("rule", "from")
        source["rule"].one_of("end")
        return source["from"].number()

    def may_have_spare_law(self) -> bool:
        return isinstance(self.source["tail"].data, str)

    def read_proof(self) -> None:
        self.asserted, self.ends = self.claim(self.written, self.setting), Ends(self)
        self.read_ranges()
        if self.tail is not None:
            self._owe_tail(self.source["tail"], self.tail)
        rules = ("enclose", "bound") if self.version >= 2 else ("enclose",)
        for leaf, box in self.source["cover"].leaves(self.setting.cube):
            is_bare = isinstance(leaf.data, str)
            if not is_bare and self.version >= 2 and leaf["rule"].data == "end":
                self._owe_end(leaf, box)
                continue
            rule = (leaf if is_bare else leaf["rule"]).one_of(*rules)
            hints = {} if is_bare else self._read_hints(leaf)
            check = partial(self.asserted.check_leaf, box, hints, rule)
            self.theorem.owe(leaf, "the claim", box, check)

    def _owe_tail(self, source: Value, start: fmpq) -> None:
        if not isinstance(source.data, str):
            self.theorem.owe(source, "the claim", (), partial(self.ends.show_tail, start))
            return
        (t, *others), family = self.setting.ranging, self.setting.family
        source.require(not others and self.unbounded[t.name] == [1], "it needs one range, to inf")
        poisson = family is None or family.is_poisson(t.name)
        source.require(poisson, f"it needs the law poisson({t.name}), or none")

        def check() -> None:
            if not self.asserted.holds_on_tail(t.name, start):
                raise Rejected("the tail lemma does not settle it")

        self.theorem.owe(source, "the claim", (), check)

    def _owe_end(self, leaf: Value, box: Box) -> None:
        leaf.only("rule", "axis", "at")
        axis, at = leaf["axis"].index(len(box)), self.read_end_point(leaf["at"])
        self.theorem.owe(leaf, "the claim", box, partial(self.ends.show_leaf, box, axis, at))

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

    def lines(self) -> list[str]:
        on_tail = partial(self.ends.is_met_on_tail, self.tail or fmpq(1))
        clause = Conditions(self.setting).clause([self.asserted.tree], self.uses_law, on_tail)
        return self.opening() + ([f"  provided that {clause}"] if clause else []) + self.closing()
