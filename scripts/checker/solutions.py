"""Proofs that an equation has these solutions and no others."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import groupby, pairwise

from flint import ctx

from . import pieces
from .boxes import Box, Range, face, free_axes, is_inside, precision_on, succeeds
from .errors import Undecided
from .function import plain
from .germs.claims import Ends
from .patch import Patch, Piece
from .reading import Value
from .reductions import REDUCTIONS, reduced
from .splitting import (
    show_continuous,
    show_counts,
    show_has_value,
    show_level,
    show_signs,
    show_trend,
    sign_at,
)
from .statement import Statement
from .tree import Node

_OF_POINTS = ("apart", "zero", "open", "crossing")


@dataclass(frozen=True)
class Step:
    source: Value
    piece: Piece
    rule: str
    box: Box
    # Where the solution of a `root` lies. For any other rule it is the box.
    bracket: Box


class SolutionsProof(Statement):
    SUBJECT = "equation"
    KEYS = ("tail", "reduction", "solutions", *pieces.KEYS)

    def read_proof(self) -> None:
        source, sides = self.source, self.written.args
        if self.written.kind != "=":
            raise source["equation"].error("expected one comparison A = B")
        source.require(len(self.setting.ranging) == 1, "there must be exactly one range")
        self.read_ranges()
        self.text = Node("-", sides).evaluated()
        if self.tail is not None:
            check = partial(Ends(self).show_tail_signs, self.tail, self.text, "!=")
            self.theorem.owe(source["tail"], "that it holds no solution", (), check)
        reduction = source["reduction"].one_of(*REDUCTIONS)
        self.g = source["reduction"].within(reduced, self.text, reduction, self.setting)
        steps = [step for each in pieces.read_pieces(self) for step in _read_steps(*each)]
        for step in _not_implied(steps):
            check = partial(self._check_step, step)
            self.theorem.owe(step.source, f"the rule `{step.rule}`", step.box, check)
        findings = list(_findings(steps))
        for run in findings:
            if run[0].rule == "crossing":
                check = partial(self._show_change_of_sign, run)
                self.theorem.owe(run[0].source, "the run of `crossing` steps", (), check)
        entries = zip(source["solutions"].counted(len(findings)), findings, strict=True)
        self.rows = [self._read_entry(entry, finding) for entry, finding in entries]

    def _check_step(self, step: Step) -> None:
        piece, box = step.piece, step.box
        if step.rule == "apart" and not piece.is_limit(box):
            show_signs(piece, box, self.g, {-1, 1}, self.text)
        elif step.rule == "zero":
            show_level(piece, box, self.g, self.text)
        elif step.rule == "steady":
            self._show_steady(piece, box)
        elif step.rule == "crossing":
            self._show_continuous(step)
        elif step.rule == "root":
            self._show_continuous(step)
            if free_axes(step.bracket):
                self._show_change_of_sign([step])
            else:
                show_signs(piece, step.bracket, self.g, {0}, self.text)
            show_trend(piece, box, self.g, 0)

    def _show_steady(self, piece: Piece, box: Box) -> None:
        # Without its phases g may have a value where it had none, as at an end with no valid law.
        with ctx.workprec(precision_on(box, piece.bits)):
            g = plain(Patch(piece, box), self.g)
        direction = show_trend(piece, box, g, 0)

        def show_end(end: int, sign: int) -> None:
            show_signs(piece, face(box, 0, end), g, {0, sign})
            show_has_value(piece, face(box, 0, end), g)

        ends = [partial(show_end, 0, direction), partial(show_end, 1, -direction)]
        if direction and not any(map(succeeds, ends)):
            raise Undecided("neither end has the sign that is needed")

    def _show_continuous(self, step: Step) -> None:
        show_counts(step.piece, step.bracket, self.text)
        if free_axes(step.bracket):
            show_continuous(step.piece, step.bracket, self.g)

    def _show_change_of_sign(self, run: list[Step]) -> None:
        ends = ((run[0], 0), (run[-1], 1))
        first, last = (sign_at(step.piece, face(step.bracket, 0, n), self.g) for step, n in ends)
        if first * last >= 0:
            raise Undecided("its ends do not have opposite signs")

    def _read_entry(self, entry: Value, finding: list[Step]) -> str:
        """Owes that the entry holds its finding, and says what that is."""
        entry.only("at", "to")
        at, to = entry["at"].pair(), entry["to"].bracket_or_none()
        name = self.setting.ranging[0].name
        zeros = [step for step in finding if step.rule == "zero"]
        is_interval = any(free_axes(step.box) for step in zeros)
        entry.require((to is not None) == is_interval, "`to` is for a finding with a zero stretch")

        def owe(bracket: Range, *ends: tuple[Step, int]) -> None:
            for step, end in ends:
                check = partial(
                    pieces.show_values, step.piece, face(step.bracket, 0, end), [bracket]
                )
                self.theorem.owe(entry, "that it holds its finding", (), check)

        if to is None:
            owe(at, (finding[0], 0), (finding[-1], 1))
            is_single = all(step.rule in ("root", "zero") for step in finding)
            count = "one solution" if is_single else "one solution or more"
            return f"{count}, with {name} in {entry['at'].shown_pair()}"
        owe(at, (finding[0], 0), (zeros[0], 0))
        owe(to, (zeros[-1], 1), (finding[-1], 1))
        between = f"{entry['at'].shown_pair()} and {entry['to'].shown_pair()}"
        return f"every {name} strictly between {between}, and perhaps points of those two"

    def lines(self) -> list[str]:
        verdict = "has these solutions and no others" if self.rows else "has no solution"
        head = f"  {verdict}, {self.among()}" + ":" * bool(self.rows)
        return [
            *self.opening("the equation "),
            head,
            *(f"    {row}" for row in self.rows),
            *self.closing(),
        ]


def _read_steps(piece: Piece, cover: Value) -> Iterator[Step]:
    items = cover.items()
    is_point = [isinstance(item.data, dict) and "at" in item.data for item in items]
    rules = [_read_rule(*each) for each in zip(items, is_point, strict=True)]
    in_turn = [n % 2 == 0 for n in range(len(items))]
    cover.require(
        is_point == in_turn and len(items) % 2 == 1, "points and stretches must alternate"
    )
    points = [item["at"].number() for item in items[::2]]
    cover.require((points[0], points[-1]) == piece.setting.cube[0], "it must span its piece")
    cover.require(all(a < b for a, b in pairwise(points)), "its points must increase")
    for n, (item, rule) in enumerate(zip(items, rules, strict=True)):
        box: Box = ((points[n // 2], points[(n + 1) // 2]),)
        bracket = (item["bracket"].pair(),) if rule == "root" else box
        is_at_end = rule == "root" and bracket in (face(box, 0, 0), face(box, 0, 1))
        item.require(
            is_inside(bracket, box) and not is_at_end, "the bracket must lie in the stretch"
        )
        item.require(rule == "apart" or not piece.is_limit(box), "a limit must be `apart`")
        yield Step(item, piece, rule, box, bracket)


def _read_rule(item: Value, is_point: bool) -> str:
    if isinstance(item.data, str):
        return item.one_of(*_OF_POINTS, "steady")
    item.only("rule", "at" if is_point else "bracket")
    return item["rule"].one_of(*_OF_POINTS if is_point else ("root",))


def _not_implied(steps: list[Step]) -> Iterator[Step]:
    """The condition of a stretch holds at its ends too."""
    for n, step in enumerate(steps):
        row = [each for each in steps[max(n - 1, 0) : n + 2] if each.piece is step.piece]
        if free_axes(step.box) or [each.rule for each in row] != ["apart"] * 3:
            yield step


def _findings(steps: list[Step]) -> Iterator[list[Step]]:
    # A limit ends a run of `crossing` steps. Other runs pass over it.
    kept = [
        step
        for before, step in zip([steps[0], *steps], steps, strict=False)
        if not step.piece.is_limit(step.box) or before.rule == "crossing"
    ]
    for rule, group in groupby(kept, lambda step: "zero" if step.rule == "open" else step.rule):
        run = list(group)
        if rule == "zero":
            rows = [each for each, _ in groupby(step.rule for step in run)]
            run[0].source.require(rows.count("zero") == 1, "a run needs one row of `zero` steps")
        if rule in ("zero", "root", "crossing"):
            yield run
