"""Proofs of which tiles of a rectangle have draws."""

from functools import partial
from math import prod

from flint import fmpq

from .boxes import Box, Refuted, middle, samples
from .conditions import Conditions
from .draws import heading, read_model
from .function import is_void
from .patch import Patch, Piece
from .reading import Value
from .regions import KEYS, WITH_DRAWS, Region
from .segments import read_end
from .setting import Setting, Variable
from .splitting import show_on_parts
from .syntax import read_name
from .theorem import Theorem, read_labels
from .tree import apply, number

_KEYS = {**KEYS, "void": (), "open": ()}
_DRAWS, _NO_DRAWS, _VOID, _OPEN = "draws", "no draws", "no valid law", "no verdict"


class PhasesProof:
    def __init__(self, source: Value, _version: int, assume: bool) -> None:
        source.only("theorem", "law", "k", "game", "parameters", "tiles", "assumptions")
        read_labels(source)
        self.source, self.model = source, read_model(source, assume)
        if len(source["parameters"].items()) != 2:
            raise source["parameters"].error("there must be exactly two")
        parameters = [_read_parameter(item) for item in source["parameters"].items()]
        family, names = self.model.family, [v.name for v in parameters]
        source.require(sorted(names) == family.names, "the law's variables must be the parameters")
        self.setting = Setting(family, parameters, {}, {})
        self.theorem = Theorem(self._lines, bool(family.formulas), family.assumptions)
        self.tiles: dict[str, list[Box]] = {kind: [] for kind in (_DRAWS, _NO_DRAWS, _VOID, _OPEN)}
        for item, rule, box in source["tiles"].rules([self.setting.cube], _KEYS):
            self._read_tile(
                Region(item, rule, self.model, self.theorem, names != family.names), box
            )
        is_empty = not (self.tiles[_DRAWS] or self.tiles[_NO_DRAWS])
        source["tiles"].require(not is_empty, "no tile says whether there are draws")

    def _read_tile(self, tile: Region, box: Box) -> None:
        if tile.rule == "open":
            self.tiles[_OPEN].append(box)
        elif tile.rule == "void":
            self.tiles[_VOID].append(box)
            check = partial(show_on_parts, Piece(self.setting), box, _is_lawless)
            self.theorem.owe(tile.source, "that the law is valid nowhere", box, check)
        else:
            self.tiles[_DRAWS if tile.rule in WITH_DRAWS else _NO_DRAWS].append(box)
            tile.show_valid(middle(box))
            tile.without_transition(box)

    def _lines(self) -> list[str]:
        conditions = Conditions(self.setting).clause([], uses_law=True)
        lines = [heading(self.source, self.model, conditions)]
        for kind, boxes in self.tiles.items():
            share = sum(map(_area, boxes), fmpq(0)) / _area(self.setting.cube)
            count = f"{len(boxes)} tile" + "s" * (len(boxes) != 1)
            lines += [f"  {kind} on {count}, with {_percent(share)} of the area"] * bool(boxes)
        sides = (
            f"{item['from'].shown()} <= {item['name'].text()} <= {item['to'].shown()}"
            for item in self.source["parameters"].items()
        )
        return [*lines, f"  among the tiles that the file lists for {' and '.join(sides)}"]


def _read_parameter(source: Value) -> Variable:
    source.only("name", "from", "to")
    name, start = source["name"].read(read_name), source["from"].number()
    end = read_end(source["to"])
    source.require(end is not None and start < end, "`from` must be below `to`, which is a number")
    assert end is not None
    return Variable(name, number(start), number(end), (start, end), is_own=True)


def _is_lawless(patch: Patch) -> bool:
    if any(Patch(patch.piece, at).validity() for at in samples(patch.whole)):
        raise Refuted("the law is valid at some point")
    return is_void(patch, apply("chi", number(0)))


def _area(box: Box) -> fmpq:
    return prod((hi - lo for lo, hi in box), start=fmpq(1))


def _percent(share: fmpq) -> str:
    """Rounded down, and then marked as that."""
    hundredths = share * 10_000
    whole, places = divmod(int(hundredths.floor()), 100)
    return "over " * (hundredths.q != 1) + f"{whole}.{places:02}%"
