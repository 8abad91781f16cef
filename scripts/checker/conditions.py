"""The conditions of a theorem: the requirements that are not proved on its whole range.

A theorem is empty if one of them fails on the whole range.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from flint import ctx

from . import limits
from .boxes import Box, Doubt, Field, Refuted, positive, show
from .definitions import is_linear
from .errors import Rejected, Undecided
from .family import Family
from .forms import Form
from .requirements import of_law, of_terms
from .scene import Knowledge, Scene
from .setting import Setting
from .signs import comparisons, signs_of_probabilities
from .tree import FIXED_POINTS, OUTCOMES, PIVOTS, QUANTITIES, SATISFYING, Node, apply, minus, number
from .writing import text

_KINKS = ("abs", "min", "max", "sqrt", *OUTCOMES, *FIXED_POINTS)
# A kink of ℓ is dear to approach, and no halving gets past it.
_KINK_DEPTH = 16


@dataclass(frozen=True)
class Conditions:
    """Each requirement is proved given those before it, which are proved or named in turn."""

    setting: Setting

    def clause(
        self,
        terms: Sequence[Node],
        uses_law: bool,
        on_tail: Callable[[Node], bool] = lambda _: True,
    ) -> str:
        """Such as "t > 0 and t < 1", or nothing. `on_tail` proves a requirement past the ranges."""
        proved: dict[Node, bool] = {}
        for count, requirement in self._requirements(terms, uses_law):
            if requirement not in proved:
                proved[requirement] = self._is_smooth(requirement) or (
                    self._before(count)._holds(requirement) and on_tail(requirement)
                )
        return " and ".join(_words(each) for each, holds in proved.items() if not holds)

    def _before(self, count: int) -> Conditions:
        return replace(self, setting=self.setting.first(count))

    def _requirements(self, terms: Sequence[Node], uses_law: bool) -> Iterator[tuple[int, Node]]:
        """Each with the number of variables that come before it."""
        variables, family = self.setting.variables, self.setting.family if uses_law else None
        stages = [v.ends for v in variables] + [list(terms)]
        for count, stage in enumerate(stages):
            if family and set(family.names) <= {v.name for v in variables[:count]}:
                yield from ((count, each) for each in of_law(family.fixed))
                family = None
            for node in stage:
                yield from ((count, each) for each in of_terms(node, self.setting.values))

    def _holds(self, requirement: Node) -> bool:
        kind, args = requirement.kind, requirement.args
        if kind in ("and", "or"):
            return (all if kind == "and" else any)(map(self._holds, args))
        if kind == "generates":
            return self._shown(lambda box: self._generates(args[0], box))
        if kind == "defined":
            return self._is_defined(args[0])
        return self.is_evident(requirement) or self._has_sign(apply("-", *args), SATISFYING[kind])

    def is_evident(self, comparison: Node) -> bool:
        """Whether it asks that a term be at least 0, or at most 1 or c_j, as its form shows."""
        a, b = comparison.args
        if comparison.kind == "<=" and b.kind == "c":
            return self._is_within(a, b.index)
        is_edge = (comparison.kind, b) in ((">=", number(0)), ("<=", number(1)))
        return is_edge and self.signs_by_form(minus(a, b)) <= SATISFYING[comparison.kind]

    def signs_by_form(self, node: Node) -> set[int]:
        """Those that the range of its form allows."""
        form = Form.of(node.replaced(self.setting.values))
        return signs_of_probabilities(form, lambda piece: self._piece_is_within(piece, 0))

    def _is_within(self, node: Node, j: int) -> bool:
        """Whether its form puts it in [0, c_j], as a mean of 0 and of pieces that lie there."""
        if j == 0:
            return all(-1 not in self.signs_by_form(u) for u in (node, minus(number(1), node)))
        terms = Form.of(node.replaced(self.setting.values)).terms
        if any(factor < 0 for _, factor in terms) or sum(factor for _, factor in terms) > 1:
            return False
        return all(self._piece_is_within(piece, j) for piece, _ in terms)

    def _piece_is_within(self, piece: Node, j: int) -> bool:
        for count, v in enumerate(self.setting.variables):
            if piece.kind == "variable" and piece.name == v.name and v.end:
                ends = self._before(count)
                return ends._is_within(v.start, j) and ends._is_within(v.end, j)
        if piece.kind == "*" and j > 0:
            return self._is_within(piece.args[0], j) and self._is_within(piece.args[1], 0)
        if piece.kind in ("c", "cm", "nl", "ml"):
            return piece.index >= j
        return j == 0 and piece.is_probability()

    def _has_sign(self, node: Node, wanted: set[int]) -> bool:
        if node.number is not None:
            return (node.number > 0) - (node.number < 0) in wanted
        fields = [self._field(apply("*", number(sign), node)) for sign in wanted - {0}]
        return self._shown(lambda box: positive([(f, box) for f in fields], 0 not in wanted))

    def _field(self, node: Node) -> Field:
        return lambda box, order: Scene.on(self.setting, Knowledge(), box, order)(node)

    def _is_smooth(self, requirement: Node) -> bool:
        """Whether it asks for a derivative, of what has no kink by its form."""
        node = requirement.args[0]
        if requirement.kind != "defined" or node.kind in ("g", "gamma", *FIXED_POINTS):
            return False
        # A named law is smooth in s, but a formula need not be at 1.
        family = self.setting.family if node.mentions(QUANTITIES) else None
        if node.kind in ("diff", "call"):
            if family and _may_be_multiple_root(node, family):
                return False
            sources = [node, family.law] if family else [node]
        else:
            sources = list(family.formulas) if family else []
        return not any(map(_may_have_kink, sources))

    def _is_defined(self, node: Node) -> bool:
        field = self._field(node)
        return node.kind not in ("g", "gamma") and self._shown(
            lambda box: None if field(box, 0).value.finite() else (), _KINK_DEPTH
        )

    def _generates(self, formula: Node, box: Box) -> Doubt:
        scene = Scene.on(self.setting, Knowledge(), box, 0)
        on = scene.family.constants(scene.law_box)
        return None if scene.family.generates(formula, on) else ()

    def _shown(self, test: Callable[[Box], Doubt], depth: int = limits.SPLIT_DEPTH) -> bool:
        def attempt(box: Box) -> Doubt:
            try:
                return test(box)
            except Refuted:
                raise
            except Undecided:
                return ()

        limits.meter.reset()
        try:
            show(attempt, self.setting.cube, boxes=limits.CONDITION_BOXES, depth=depth)
        except (Undecided, Rejected):
            return False
        return True


def show_not_empty(setting: Setting, subject: Node, uses_law: bool, all_powers: bool) -> None:
    """Refuses a theorem on a claim or an expression if a plain enclosure shows it empty."""
    terms = [end for v in setting.variables for end in v.ends]
    terms += (comparisons(subject) or [subject]) if len(comparisons(subject)) <= 1 else []
    requirements = [each for term in terms for each in of_terms(term, setting.values, all_powers)]
    requirements += [Node("<=", tuple(v.ends)) for v in setting.ranging]
    with ctx.workprec(limits.EMPTINESS_PRECISION):
        scene = Scene.on(setting, Knowledge(), setting.cube, 0, everywhere=True)
        for requirement in filter(scene.refutes, requirements):
            raise Rejected(f"no point counts, as it is never true that {_words(requirement)}")
        with suppress(Undecided):
            if uses_law and scene.family.validity(scene.law_box) is False:
                raise Rejected("no point counts, as the law is never valid")


def _may_have_kink(node: Node) -> bool:
    powers = (part.args[1] for part in node.walk() if part.kind == "^")
    return node.mentions(_KINKS) or any(exponent.integer() is None for exponent in powers)


def _may_be_multiple_root(node: Node, family: Family) -> bool:
    """Whether it holds a pivot rate that need not be analytic, as G is linear in just some laws."""
    has_rate = any(part.kind in PIVOTS and part.index > 2 for part in node.walk())
    return has_rate and family.law.kind in ("pmf", "mix", "pgf") and not is_linear(family)


def _words(requirement: Node) -> str:
    if requirement.kind == "generates":
        return f"{text(requirement.args[0])} is a generating function"
    if requirement.mentions(("whole",)):
        return "a power has a value"
    if requirement.kind == "defined":
        return f"{text(requirement.args[0])} is defined"
    return text(requirement, 1)
