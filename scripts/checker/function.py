"""The facts about a function on one box, without splitting it.

Each fact is about the points at which the function *has a value*. That needs its terms and those
of the variables to be defined, and a valid law if any of them holds a quantity of the game.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial

from flint import ctx, fmpq

from .calls import fixed_points_in
from .conditions import Conditions
from .contact import contact_trend
from .curve import curves
from .errors import Undecided
from .forms import Form, plays_in
from .germs.functions import sign_near
from .identities import branch, constant
from .parts import Parts
from .patch import Patch, Piece
from .requirements import of_arguments, of_terms, written_out
from .signs import ANY, Signs, signs_of_draws, signs_of_probabilities
from .tree import FIXED_POINTS, QUANTITIES, SATISFYING, Node, minus

_CORNERS = ("abs", "min", "max")
# In widths of a patch: how far away an end of its piece may be for its germs to be tried.
_REACH = 64
Goals = Collection[Collection[int]]
Test = Callable[[Patch], bool]


@lru_cache(maxsize=1024)
def plain(patch: Patch, node: Node) -> Node:
    """After the steps "values", "phases", "branches" and "fixed points"."""
    f = patch.placed(node).rewritten(partial(branch, partial(signs_of, patch)))
    found = fixed_points_in([f])
    # The step gains nothing unless both occur.
    pairs = ((z, replace(z, kind="lfp")) for z in found if z.kind == "gfp")
    same = {z: least for z, least in pairs if least in found and _are_one(patch, least, z)}
    return f.rewritten(lambda part: same.get(part, part)) if same else f


def _are_one(patch: Patch, least: Node, greatest: Node) -> bool:
    """Whether f(x) - x is strictly monotone from one fixed point of f to the other."""
    assert least.definition
    (parameter,), value = least.definition.parameters, least.definition.value
    with suppress(Undecided):
        scene = patch.scene(patch.box, 0)
        # Without its index, a fixed point is in the units of its map.
        a, b = (scene(replace(z, index=0)).value for z in (least, greatest))
        x = scene.shape.constant(a.hull(b)).stepped(1)
        return 0 not in (scene.inside({parameter: x})(value) - x).terms[1].signs()
    return False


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
    for u, point in _anchors(patch):
        is_absent = is_void(point, f) or bool(void and void(point))
        if (is_absent or _is_transition(point)) and (sign := sign_near(patch, f, u, 0)):
            yield {sign} if is_absent or u not in patch.box[0] else {sign, *signs_of(point, f)}


def _anchors(patch: Patch) -> Iterator[tuple[fmpq, Patch]]:
    """The points from which a germ may reach over a patch of one range."""
    if len(patch.whole) == len(patch.box) == 1:
        (lo, hi), cube = patch.box[0], patch.piece.setting.cube
        for u in dict.fromkeys((*cube[0], lo, hi)):
            if min(abs(u - lo), abs(u - hi)) <= _REACH * (hi - lo):
                yield u, _point(patch.piece, u, ctx.prec)


@lru_cache(maxsize=1024)
def _point(piece: Piece, u: fmpq, _precision: int) -> Patch:
    return Patch(piece, ((u, u),))


def _is_transition(point: Patch) -> bool:
    return any(phase.is_at_transition(point.whole) for phase in point.piece.phases.values())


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
    return next(filter(None, (_trend_from(patch, f, *anchor) for anchor in _anchors(patch))), 0)


def _trend_from(patch: Patch, f: Node, u: fmpq, point: Patch) -> int:
    """By a germ of the slope, if the point has no clear slope of its own."""
    if not _is_transition(point) and _has_clear_slope(point, f):
        return 0
    direction = sign_near(patch, f, u, 1)
    if not direction or u not in patch.box[0]:
        return direction
    if has_value(point, f):
        return direction if has_value(patch, f) and is_continuous(patch, f) else 0
    return direction if is_void(point, f) else 0


@lru_cache(maxsize=1024)
def _has_clear_slope(point: Patch, f: Node) -> bool:
    line = Patch(point.piece, point.whole, axes=(0,))
    with suppress(Undecided):
        return 0 not in line.jet(line.placed(f), 1).terms[1].signs()
    return False


def is_continuous(patch: Patch, node: Node) -> bool:
    """On a patch with one coordinate, where the function has a value throughout."""
    f = plain(patch, node)
    for play in plays_in(map(patch.placed, [f, *patch.ends])):
        try:
            patch.jet(play.loss(), 1)
        except Undecided:
            if not any(curve.is_continuous() for curve in curves(patch, play)):
                return False
    try:
        for fixed_point in fixed_points_in([f, *patch.ends]):
            value = patch.jet(patch.placed(fixed_point), 0).value
            if value.whole() is None:  # a constant is continuous
                patch.jet(patch.placed(fixed_point), 1)
    except Undecided:
        return False
    return True


def _requirements(patch: Patch, node: Node) -> Iterator[Node]:
    for term in (*patch.ends, node):
        yield from written_out(of_terms(term, patch.setting.values, all_powers=True))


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
    if kind == "defined" and args[0].kind in FIXED_POINTS:
        return patch.scene(patch.box, 0).refutes(patch.placed(requirement))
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
    return of_arguments(family.fixed) if family else []
