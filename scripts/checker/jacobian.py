"""The facts about several functions on a box that the rules of a system need: Lemma 33."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial, reduce

from flint import ctx

from . import limits
from .boxes import (
    Box,
    Doubt,
    Field,
    Refuted,
    enclosures,
    free_axes,
    halves,
    middle,
    precision_on,
    samples,
    show,
    taylor,
    units,
)
from .errors import Undecided
from .function import has_value, is_lawless, is_void, plain, signs_of
from .interval import Interval
from .jet import Jet
from .linear import Matrix, inverse, is_regular, newton_lands, solve, times
from .patch import Patch, Piece
from .splitting import lost_bits, show_counts, show_on_parts
from .tree import Node


def _fields(patch: Patch, functions: Sequence[Node]) -> list[Field]:
    return [cache(patch.field(patch.placed(f))) for f in functions]


def _slopes(fields: Sequence[Field], box: Box) -> Matrix:
    """A plain enclosure of the Jacobian."""
    return [[field(box, 1)[unit] for unit in units(len(box))] for field in fields]


def _jacobian(fields: Sequence[Field], box: Box) -> Matrix:
    """A tighter one, for which the functions must be smooth."""
    limits.meter.spend()
    jets = [(field(box, 2), field(middle(box), 1)) for field in fields]
    return [[taylor(*pair, box, unit, 1) for unit in units(len(box))] for pair in jets]


def show_apart(piece: Piece, box: Box, functions: Sequence[Node]) -> None:
    """The functions have no common zero."""

    def test(patch: Patch) -> bool:
        if any(is_lawless(patch, f) for f in functions):
            return True
        fields = _fields(patch, functions)
        if any(0 not in value.signs() for value in _combinations(fields, patch.box)):
            return True
        if _lands(fields, patch.box) and all(has_value(patch, f) for f in functions):
            raise Refuted("it holds a solution")
        return any(
            is_void(patch, f) or 0 not in signs_of(patch, f, {-1, 1}, void=partial(is_void, node=f))
            for f in functions
        )

    show_on_parts(piece, box, test)


def _combinations(fields: Sequence[Field], box: Box) -> Iterator[Interval]:
    """Enclosures of what is 0 at a common zero, the cheap ones first."""

    def combined(weights: Sequence[Interval], part: Box, order: int) -> Jet:
        terms = (f(part, order).scaled(w) for f, w in zip(fields, weights, strict=True))
        return reduce(Jet.__add__, terms)

    for field in fields:
        with suppress(Undecided):
            yield field(box, 0).value
    others: list[Field] = []
    with suppress(Undecided):
        if len(box) == len(fields):
            others = [partial(combined, row) for row in inverse(_slopes(fields, middle(box)))]
    for orders in ((1,), (2,)):
        for field in (*others, *fields):
            yield from (found.value for found in enclosures(field, box, orders))


def show_zero(piece: Piece, box: Box, functions: Sequence[Node]) -> None:
    """The box counts, and holds a common zero."""
    for f in functions:
        show_counts(piece, box, f)

    def test(_: Box) -> Doubt:
        patch = Patch(piece, box)
        others = [plain(patch, f) for f in functions if signs_of(patch, f, {0}) != {0}]
        return None if _lands(_fields(patch, others), patch.box) else ()

    show(test, (), precision_on(box, piece.bits) + lost_bits(piece, box))


def _lands(fields: Sequence[Field], box: Box) -> bool:
    with suppress(Undecided):
        is_square = len(fields) == len(box)
        return is_square and (not box or newton_lands(box, partial(_newton_step, fields)))
    return False


def _newton_step(fields: Sequence[Field], box: Box) -> list[Interval]:
    """The equations are first combined, so that their Jacobian is close to minus the unit."""
    jacobian = _jacobian(fields, box)
    weights = [[-w for w in row] for row in inverse(jacobian)]
    columns = [times(weights, column) for column in zip(*jacobian, strict=True)]
    values = [field(middle(box), 0).value for field in fields]
    return solve(list(zip(*columns, strict=True)), times(weights, values))


@dataclass(frozen=True)
class _Part:
    box: Box
    halvings: int
    # On the box and in its middle, if they are enclosed.
    jacobians: tuple[Matrix, Matrix] | None


def show_regular(piece: Piece, box: Box, functions: Sequence[Node]) -> None:
    """The box counts, and the hull of the Jacobians on its parts holds no singular matrix."""
    for f in functions:
        show_counts(piece, box, f)
    axes, bits = range(len(box)), piece.bits + lost_bits(piece, box)
    # A branch is chosen once for the whole box, or a corner could hide between two parts.
    with ctx.workprec(precision_on(box, bits)):
        branches = [plain(Patch(piece, box, axes=axes), f) for f in functions]

    def enclosed(part: Box, halvings: int) -> _Part:
        with ctx.workprec(precision_on(part, bits)), suppress(Undecided):
            fields = _fields(Patch(piece, part, axes=axes), branches)
            whole = _jacobian(fields, part)
            if all(entry.finite() for row in whole for entry in row):
                return _Part(part, halvings, (whole, _slopes(fields, middle(part))))
        return _Part(part, halvings, None)

    parts, free = [enclosed(box, 0)], free_axes(box)
    corners = [pair[1] for at in samples(box) if (pair := enclosed(at, 0).jacobians)]
    while len(parts) <= limits.REGULAR_PARTS:
        with ctx.workprec(precision_on(box, bits)):
            worst = _to_halve(parts, corners)
        if not worst:
            return
        for part in worst:
            if not free or part.halvings >= limits.SPLIT_DEPTH:
                raise Undecided("the functions may not be smooth, or their Jacobian singular")
            two = halves(part.box, free[part.halvings % len(free)])
            parts.remove(part)
            parts += [enclosed(half, part.halvings + 1) for half in two]
    raise Undecided(f"not confirmed in {limits.REGULAR_PARTS} boxes")


def _to_halve(parts: Sequence[_Part], at_points: Sequence[Matrix]) -> list[_Part]:
    """The parts that keep the hull from being regular. No halving shrinks the hull at points."""
    pairs = [part.jacobians for part in parts if part.jacobians]
    if len(pairs) < len(parts):
        return [[part for part in parts if not part.jacobians][-1]]
    outer = reduce(_hull, (whole for whole, _ in pairs))
    inner = reduce(_hull, [*at_points, *(centre for _, centre in pairs)])
    if is_regular(outer):
        return []
    if not is_regular(inner):
        raise Refuted("the hull of the Jacobians may hold a singular matrix")

    def excess(pair: tuple[Matrix, Matrix], i: int, j: int) -> bool:
        """Whether the entry makes up much of the gap between the two hulls."""
        entry, gap = pair[0][i][j], outer[i][j].width() - inner[i][j].width()
        return bool(gap < 4 * (entry.hull(inner[i][j]).width() - inner[i][j].width()))

    entries = [(i, j) for i in range(len(outer)) for j in range(len(outer))]
    flags = [any(excess(pair, *entry) for entry in entries) for pair in pairs]
    return [part for part, flag in zip(parts, flags, strict=True) if flag] or list(parts)


def _hull(a: Matrix, b: Matrix) -> Matrix:
    return [list(map(Interval.hull, *rows)) for rows in zip(a, b, strict=True)]
