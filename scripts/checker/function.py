"""The facts about a function on one box, without splitting it.

Each fact is about the points at which the function *has a value*. That needs its terms and those
of the variables to be defined, and a valid law if any of them holds a quantity of the game.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial

from .conditions import Conditions
from .contact import contact_trend
from .curve import curves
from .definitions import Definitions
from .errors import Undecided
from .forms import Form, plays_in
from .identities import constant
from .parts import Parts
from .patch import Patch
from .requirements import of_law, of_terms
from .rewriting import has_s
from .signs import ANY, Signs, signs_of_draws, signs_of_probabilities
from .tree import QUANTITIES, SATISFYING, Node, apply, minus

_CORNERS = ("abs", "min", "max")
Goals = Collection[Collection[int]]
Test = Callable[[Patch], bool]


@lru_cache(maxsize=1024)
def plain(patch: Patch, node: Node) -> Node:
    """After the steps "values", "phases" and "branches"."""
    return patch.placed(node).rewritten(partial(_branch, patch))


def _branch(patch: Patch, node: Node) -> Node:
    if node.kind == "abs":
        signs = signs_of(patch, node.args[0], {0, 1}, {-1, 0})
        if -1 not in signs:
            return node.args[0]
        return node if 1 in signs else apply("negate", node.args[0])
    if node.kind not in ("min", "max"):
        return node
    kept, ahead = list(node.args), 1 if node.kind == "max" else -1
    for branch in node.args:
        others = kept.copy()
        others.remove(branch)
        if any(ahead not in signs_of(patch, minus(branch, v), {0, -ahead}) for v in others):
            kept = others
    return kept[0] if len(kept) == 1 else replace(node, args=tuple(kept))


def signs_of(patch: Patch, node: Node, *goals: Collection[int], void: Test | None = None) -> Signs:
    """The signs that a function may have. The search ends once they are among those of a goal.

    `void` tells the faces whose points are of no interest.
    """
    signs = ANY
    with suppress(Undecided):
        for found in _signs(patch, node, goals, void):
            signs &= frozenset(found)
            is_hopeless = all(map(signs.isdisjoint, goals))
            if len(signs) <= 1 or is_hopeless or any(map(signs.issubset, goals)):
                break
    return signs


def _signs(patch: Patch, node: Node, goals: Goals, void: Test | None) -> Iterator[Collection[int]]:
    """What each way to the signs of a function allows, the cheap ones first."""
    if node.mentions(_CORNERS):
        # An enclosure of |u| is not negative, while that of its branch may be.
        with suppress(Undecided):
            placed = patch.placed(node)
            yield patch.scene(patch.box, 0, True)(placed).value.signs()
    f = plain(patch, node)
    enclosures = (found.value.signs() for found in patch.enclosures(f))
    yield next(enclosures, ANY)
    if (q := constant(f, patch.setting)) is not None:
        yield {(q > 0) - (q < 0)}
    yield signs_of_probabilities(Form.of(f)) & signs_of_draws(Form.of(f))
    yield from enclosures
    parts = Parts(patch)
    with suppress(Undecided):
        yield parts.bounds(f).signs
        yield parts.bounds(patch.placed(node)).signs
    for axis in range(len(patch.box)):
        direction = trend_of(patch, f, axis)
        # Away from a face, the function moves one way.
        for end, way in ((0, direction), (1, -direction)) if direction else ():
            face, within_reach = patch.face(axis, end), [goal for goal in goals if way in goal]
            if within_reach and has_value(face, f):
                on_face = signs_of(face, f, *within_reach)
                if -way not in on_face:
                    yield {way} if void and 0 in on_face and void(face) else {way, *on_face}


def trend_of(patch: Patch, node: Node, axis: int) -> int:
    """1 if a function rises along a coordinate of the patch, -1 if it falls, and else 0."""
    f = plain(patch, node)
    for found in patch.enclosures(f):
        if found.gradient and 0 not in found.gradient[axis].signs():
            return found.gradient[axis].side()
    if len(patch.box) == 1 and (direction := contact_trend(patch, f)):
        return direction
    with suppress(Undecided):
        if (signs := Parts(patch).quotients(f, axis).signs) in ({1}, {-1}):
            return min(signs)
    for play in plays_in([f]):
        for curve in curves(patch, play):
            if direction := curve.trend(f):
                return direction
    return 0


def is_continuous(patch: Patch, node: Node) -> bool:
    """On a patch with one coordinate, where the function has a value throughout."""
    f = plain(patch, node)
    for play in plays_in(map(patch.placed, [f, *patch.ends])):
        try:
            patch.jet(play.loss(), 1)
        except Undecided:
            if not any(curve.is_continuous() for curve in curves(patch, play)):
                return False
    return True


def _requirements(patch: Patch, node: Node) -> Iterator[Node]:
    for term in (*patch.ends, node):
        for requirement in of_terms(term, patch.setting.values, all_powers=True):
            if requirement.kind == "defined" and requirement.args[0].kind in ("g", "gamma"):
                yield from of_terms(Definitions().written_out(requirement.args[0]), {}, True)
            else:
                yield requirement


def _needs_law(patch: Patch, node: Node) -> bool:
    return any(term.mentions(QUANTITIES) for term in (*patch.ends, node))


def holds(patch: Patch, requirement: Node) -> bool:
    """Whether a requirement is met, wherever those before it are."""
    kind, args = requirement.kind, requirement.args
    if kind in ("and", "or"):
        return (all if kind == "and" else any)(holds(patch, arg) for arg in args)
    if kind == "defined":
        # A derivative has an enclosure only if it exists.
        with suppress(Undecided):
            return patch.scene(patch.box, 0)(patch.placed(args[0])).value.finite()
        return False
    if kind == "whole":
        value = constant(patch.placed(args[0]), patch.setting)
        return value is not None and value.q == 1
    is_evident = Conditions(patch.setting).is_evident(requirement)
    return is_evident or signs_of(patch, minus(*args), SATISFYING[kind]) <= SATISFYING[kind]


def _fails(patch: Patch, requirement: Node) -> bool:
    kind, args = requirement.kind, requirement.args
    if kind in ("and", "or"):
        return (any if kind == "and" else all)(_fails(patch, arg) for arg in args)
    if kind == "whole":
        return not patch.tightest(patch.placed(args[0])).value.may_be_whole()
    if kind not in SATISFYING or Conditions(patch.setting).is_evident(requirement):
        return False
    return not signs_of(patch, minus(*args), ANY - SATISFYING[kind]) & SATISFYING[kind]


def has_value(patch: Patch, node: Node) -> bool:
    return (not _needs_law(patch, node) or bool(patch.validity())) and is_defined(patch, node)


def is_defined(patch: Patch, node: Node) -> bool:
    """Whether it has a value at every point with a valid law."""
    return all(holds(patch, requirement) for requirement in _requirements(patch, node))


def is_void(patch: Patch, node: Node) -> bool:
    """Whether it has a value at no point."""
    of_its_law = _of_law(patch) if _needs_law(patch, node) else []
    requirements = [*of_its_law, *_requirements(patch, node)]
    return is_lawless(patch, node) or any(_fails(patch, each) for each in requirements)


def is_lawless(patch: Patch, node: Node) -> bool:
    """Whether it needs a valid law, and there is none."""
    return _needs_law(patch, node) and patch.validity() is False


def is_nearly_valid(patch: Patch) -> bool:
    """Whether the law is valid in the middle, and can fail only where a sign that it needs is 0.

    Lemma 16 asks for analytic conditions, so none may have a corner.
    """
    if patch.validity():
        return True
    weak = {">": ">=", "<": "<="}
    signs = [replace(r, kind=weak.get(r.kind, r.kind)) for r in _of_law(patch) if r.kind != "!="]
    if not patch.centre().validity() or any(plain(patch, r).mentions(_CORNERS) for r in signs):
        return False
    return all(holds(patch, each) for each in signs)


def _of_law(patch: Patch) -> list[Node]:
    """The requirements on the law's arguments."""
    family = patch.setting.family
    found = (
        [*of_terms(family.fixed, {}, all_powers=True), *of_law(family.fixed, all_powers=True)]
        if family
        else []
    )
    return [r for r in found if not (has_s(r) or r.mentions(("generates", "chi")))]
