"""Establishes the facts about a function on the parts of a box, one by one.

Each function raises Undecided unless it confirms its fact.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from itertools import islice

from flint import arb, ctx, fmpq

from . import limits
from .boxes import (
    Box,
    Doubt,
    Refuted,
    free_axes,
    middle,
    point,
    precision_on,
    show,
    with_side,
)
from .errors import Undecided
from .forms import plays_in
from .function import (
    has_value,
    holds,
    is_continuous,
    is_defined,
    is_lawless,
    is_nearly_valid,
    is_void,
    plain,
    signs_of,
    trend_of,
)
from .interval import NIL
from .patch import Patch, Piece
from .tree import FIXED_POINTS, Node, number

_NOTHING = number(0)
# How many halvings of its piece may lie between a limit and the points that count next to it.
_NEIGHBOURHOODS = (8, 32, 128, 512)


def show_on_parts(
    piece: Piece,
    box: Box,
    test: Callable[[Patch], bool],
    steering: Node | None = None,
    boxes: int = limits.STEPS,
    depth: int = limits.FUNCTION_DEPTH,
) -> None:
    """The slopes of `steering` decide which coordinate is halved."""

    def attempt(part: Box) -> Doubt:
        patch = Patch(piece, part)
        try:
            return None if test(patch) else _doubt(patch, steering)
        except Refuted:
            raise
        except Undecided:
            return ()

    show(attempt, box, piece.bits + lost_bits(piece, box), boxes, depth)


def lost_bits(piece: Piece, box: Box) -> int:
    """The precision that is lost to the game's small numbers."""
    with ctx.workprec(precision_on(box, piece.bits)):
        laws = Patch(piece, middle(box)).known.box if piece.uses_law else None
    return 0 if laws is None else piece.setting.lost_bits(laws, misere=True)


def _doubt(patch: Patch, node: Node | None) -> Sequence[arb]:
    if node is None or len(patch.box) < 2:
        return ()
    doubt = patch.tightest(plain(patch, node)).doubt(patch.box)
    shares = dict(zip(patch.axes, doubt, strict=False))
    is_informed = any(share > 0 for share in doubt)
    return [shares.get(axis, NIL) for axis in range(len(patch.whole))] if is_informed else ()


def show_signs(
    piece: Piece,
    box: Box,
    node: Node,
    wanted: Collection[int],
    text: Node | None = None,
    boxes: int = limits.STEPS,
) -> None:
    """The function has one of these signs wherever `text` has a value, by default its own text."""
    text = text or node
    void = partial(is_void, node=text)

    def test(patch: Patch) -> bool:
        if is_lawless(patch, text) or _holds_around(patch.around, node, frozenset(wanted)):
            return True
        if signs_of(patch, node, wanted, void=void).issubset(wanted) or void(patch):
            return True
        centre = patch.centre()
        if signs_of(centre, node, wanted).isdisjoint(wanted) and has_value(centre, text):
            raise Refuted("it is false at some point")
        return False

    show_on_parts(piece, box, test, node, boxes)


@lru_cache(maxsize=1024)
def _holds_around(patch: Patch | None, node: Node, wanted: frozenset[int]) -> bool:
    """Whether the signs are shown on a larger box, which settles many small ones at once."""
    if patch is None or not plays_in([node]):
        return False
    if _holds_around(patch.around, node, wanted):
        return True
    with suppress(Undecided):
        cheap = islice(patch.enclosures(plain(patch, node)), 2)
        return any(found.value.signs() <= wanted for found in cheap)
    return False


def sign_at(piece: Piece, box: Box, node: Node) -> int:
    """The sign of a function at a point, if it has a value there."""
    signs: set[int] = set()

    def test(patch: Patch) -> bool:
        signs.clear()
        signs.update(signs_of(patch, node, {-1}, {0}, {1}))
        return len(signs) == 1

    show_on_parts(piece, box, test)
    return signs.pop()


def show_order(piece: Piece, a: Node, b: Node) -> None:
    """a ≤ b on the whole piece, wherever both have values."""
    order = Node("<=", (a, b))

    def test(patch: Patch) -> bool:
        return holds(patch, order) or is_void(patch, order)

    show_on_parts(piece, piece.setting.cube, test)


def show_counts(piece: Piece, box: Box, text: Node = _NOTHING) -> None:
    """The text has a value on the whole box, and the law is valid if the statement needs it."""
    if piece.is_limit(box):
        return _show_approached(piece, box, text)

    def test(patch: Patch) -> bool:
        if (not piece.uses_law or patch.validity()) and has_value(patch, text):
            return True
        for end in (0, 1):
            corner = Patch(piece, point(*(side[end] for side in patch.whole)), patch.known)
            if (piece.uses_law and corner.validity() is False) or is_void(corner, text):
                raise Refuted("some point does not count")
        return False

    show_on_parts(piece, box, test)


def show_has_value(piece: Piece, box: Box, node: Node) -> None:
    """Unlike counting, this asks for a law only if the function or a variable does."""
    show_on_parts(piece, box, lambda patch: has_value(patch, node))


def _show_approached(piece: Piece, limit: Box, text: Node) -> None:
    """A limit is the limit of values only if the points next to it count, and nothing jumps."""
    (lo, hi), end = piece.setting.cube[0], limit[0][0]
    for halvings in _NEIGHBOURHOODS:
        reach = (hi - lo) / 2**halvings
        near = ((max(lo, end - reach), min(hi, end + reach)),)
        with suppress(Undecided):
            show_counts(piece, near, text)
            if _may_jump(piece, text):
                show_on_parts(piece, near, partial(is_continuous, node=text), depth=0)
            return
    raise Undecided("the points next to the limit may not count")


def show_nearly_counts(piece: Piece, box: Box, text: Node) -> None:
    """The box counts, except that the law may fail to be valid at single points."""
    if not free_axes(box):
        return show_counts(piece, box, text)

    def test(patch: Patch) -> bool:
        if piece.uses_law and patch.validity() is False:
            raise Refuted("the law is not valid on a stretch")
        return (not piece.uses_law or is_nearly_valid(patch)) and is_defined(patch, text)

    show_on_parts(piece, box, test)


def show_level(piece: Piece, box: Box, node: Node, text: Node, boxes: int = limits.STEPS) -> None:
    """The function is level at 0, where it is `text` that must count."""
    show_signs(piece, box, node, {0}, text, boxes)
    show_nearly_counts(piece, box, text)


def show_continuous(piece: Piece, box: Box, node: Node) -> None:
    depth = limits.JUMP_DEPTH if _may_jump(piece, node) else limits.FUNCTION_DEPTH
    show_on_parts(piece, box, lambda patch: is_continuous(patch, node), depth=depth)


def _may_jump(piece: Piece, node: Node) -> bool:
    """Whether it may do so without a transition of a game."""
    terms = [node, *(end for v in piece.setting.variables for end in v.ends)]
    return any(term.mentions(FIXED_POINTS) for term in terms)


def show_trend(piece: Piece, box: Box, node: Node, axis: int, direction: int = 0) -> int:
    """The function rises along a coordinate (1) or falls (-1). With 0, either will do."""
    lo, hi = box[axis]

    def is_void_on(part: Box, start: fmpq, end: fmpq) -> bool:
        return is_void(Patch(piece, with_side(part, axis, start, end)), node)

    def test(patch: Patch) -> bool:
        nonlocal direction
        part, (start, end) = patch.whole, patch.whole[axis]
        if is_void(patch, node):
            # No two points with values may lie on different sides of it.
            return is_void_on(part, lo, end) or is_void_on(part, start, hi)
        found = trend_of(patch, node, patch.axes.index(axis))
        if not found:
            return False
        direction = direction or found
        if found != direction:
            raise Refuted("it goes the other way somewhere")
        joint = patch.face(patch.axes.index(axis), 0)
        return start == lo or has_value(joint, node) or is_void_on(part, lo, start)

    if lo < hi:
        show_on_parts(piece, box, test, node)
    return direction
