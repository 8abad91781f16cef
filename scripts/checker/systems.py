"""Proofs that several equations have these solutions and no others."""

from functools import partial
from itertools import combinations

from . import limits, pieces
from .boxes import Box, hull, is_inside
from .jacobian import show_apart, show_regular, show_zero
from .reading import Value
from .statement import Statement
from .tree import Node


class SystemProof(Statement):
    SUBJECT = "equations"
    KEYS = ("solutions", "hints", "cover")

    def read_proof(self) -> None:
        source, equations = self.source, _conjuncts(self.written)
        if any(e.kind != "=" for e in equations) or not 2 <= len(equations) <= limits.EQUATIONS:
            raise source["equations"].error(f"expected 2 to {limits.EQUATIONS} equations A = B")
        self.functions = [Node("-", equation.args).evaluated() for equation in equations]
        source.require(len(self.setting.ranging) == len(equations), "each equation needs a range")
        source.require(not self.unbounded, "the ranges must be bounded")
        self.owe_not_empty()
        self.piece, self.entries = pieces.read_whole(self), source["solutions"].items()
        source.require(len(self.entries) <= limits.SOLUTIONS, "there are too many solutions")
        boxes = [self._read_entry(entry) for entry in self.entries]
        are_apart = not any(_meet(a, b) for a, b in combinations(boxes, 2))
        source["solutions"].require(are_apart, "two boxes have a point in common")
        self._read_cover(boxes)

    def _read_entry(self, entry: Value) -> Box:
        entry.only("box", "at")
        piece, owe, n = self.piece, self.theorem.owe, len(self.functions)
        box, at = ([item.pair() for item in entry[key].counted(n)] for key in ("box", "at"))
        sides = tuple(box)
        entry["box"].require(is_inside(sides, piece.setting.cube), "it must lie in the ranges")
        owe(entry, "that `at` holds its box", sides, partial(pieces.show_values, piece, sides, at))
        check = partial(show_zero, piece, sides, self.functions)
        owe(entry, "that it holds a solution", sides, check)
        return sides

    def _read_cover(self, boxes: list[Box]) -> None:
        piece, named = self.piece, set()
        for leaf, box in self.source["cover"].leaves(piece.setting.cube):
            if isinstance(leaf.data, str):
                leaf.one_of("apart")
                check = partial(show_apart, piece, box, self.functions)
                self.theorem.owe(leaf, "the leaf `apart`", box, check)
                continue
            leaf.only("solution")
            named.add(index := leaf["solution"].index(len(boxes)))
            both = hull(box, boxes[index])
            check = partial(show_regular, piece, both, self.functions)
            self.theorem.owe(leaf, "that the system is regular", both, check)
        for index, entry in enumerate(self.entries):
            entry.require(index in named, "no leaf names it")

    def lines(self) -> list[str]:
        verdict = "has these solutions and no others" if self.entries else "has no solution"
        lines = [*self.opening("the system "), f"  {verdict}, {self.among()}"]
        lines[-1] += ":" * bool(self.entries)
        lines += [f"    one solution, with {self.brackets(entry['at'])}" for entry in self.entries]
        return lines + self.closing()


def _conjuncts(claim: Node) -> list[Node]:
    return [e for arg in claim.args for e in _conjuncts(arg)] if claim.kind == "and" else [claim]


def _meet(a: Box, b: Box) -> bool:
    return all(lo <= end and start <= hi for (lo, hi), (start, end) in zip(a, b, strict=True))
