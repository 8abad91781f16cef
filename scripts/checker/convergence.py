"""Proofs of limits."""

from flint import ctx, fmpq

from .boxes import working_precision
from .errors import Undecided
from .germs.claims import Ends
from .germs.limiting import limit_of
from .germs.reals import enclosure
from .germs.stretches import End
from .statement import Statement

_INFINITE: dict[tuple[str, ...], int] = {("inf", "inf"): 1, ("-inf", "-inf"): -1}
# About 100 digits, beyond twice those of the value.
_SPARE_BITS = 340


class LimitProof(Statement):
    SUBJECT = "expression"
    KEYS = ("end", "value")

    def read_proof(self) -> None:
        source, key = self.source, self.source["end"].one_of("from", "to")
        if len(self.setting.ranging) != 1:
            raise source["variables"].error("there must be exactly one range")
        value, name = source["value"], self.setting.ranging[0].name
        texts = tuple(item.text() for item in value.items())
        self.divergence = _INFINITE.get(texts, 0)
        self.bracket = (fmpq(0), fmpq(0)) if self.divergence else value.pair()
        outwards = 1 if key == "to" else -1
        self.written_end = source["variables"].items()[list(self.declared).index(name)][key]
        if outwards in self.unbounded.get(name, ()):
            self.end = End(name, outwards)
        else:
            self.end = End(name, -outwards, self.read_end_point(self.written_end))
        self.theorem.owe(source, "the limit", (), self._check)

    def _check(self) -> None:
        ends, (lo, hi) = Ends(self), self.bracket
        bits = ends.bits + 2 * max(lo.height_bits(), hi.height_bits()) + _SPARE_BITS
        sign, limit = limit_of(ends.approach(self.end), self.written.evaluated(), bits)
        with ctx.workprec(working_precision(bits)):
            least, most = (limit, limit) if isinstance(limit, fmpq) else enclosure(limit).ends()
        if sign != self.divergence or not lo <= least <= most <= hi:
            raise Undecided("the limit that germs show is not within `value`")

    def lines(self) -> list[str]:
        end, value = self.end, self.source["value"]
        way = "" if end.at is None else " from above" if end.side > 0 else " from below"
        limit = value.items()[0].text() if self.divergence else f"a limit in {value.shown_pair()}"
        verdict = f"  tends to {limit} as {end.name} tends to {self.written_end.shown()}{way}"
        return [*self.opening(), verdict, *self.closing()]
