"""Finds a least or a greatest fixed point on a box, and its derivatives: Lemma 32."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache, partial

from flint import ctx, fmpq

from . import limits
from .boxes import UNIT, Box, Range
from .errors import Undecided
from .interval import EVERYTHING, Interval, nearest_fraction
from .jet import Jet
from .quantities import inputs
from .residual import Residual
from .roots import followed
from .scene import Knowledge, Scene
from .setting import Setting
from .tree import QUANTITIES, Node, variable

_START, _END = UNIT
# A wider part is halved before its bounds are tried, since they give no derivatives.
_BOUNDED = fmpq(1, 64)
# The narrowest part, as a share of the widest side of the box.
_FINEST = fmpq(1, 256)
# The narrowest part without a finite enclosure. Bounds are dear.
_FINEST_BOUNDED = fmpq(1, 1 << 64)
_DENOMINATORS = (4, 32, 1 << 10, 1 << 16)


@dataclass(frozen=True)
class _Location:
    """The least zero of r lies in `bracket`. If that is None, r has no zero."""

    r: Residual
    bracket: Range | None
    # That of r around the bracket. Or nothing, if a zero may appear before it just beside the box.
    slope: Interval = EVERYTHING


@dataclass(frozen=True)
class _Question:
    """Equal questions share their answer. `facts` stands for the setting and what is known."""

    fixed_point: Node
    box: Box
    facts: tuple[object, ...]
    setting: Setting = field(compare=False)
    known: Knowledge = field(compare=False)


def jet_of(scene: Scene, node: Node) -> Jet:
    found = _location(scene, node)
    if not (found and found.bracket):
        raise Undecided("a fixed point may have no value")
    y = scene.shape.constant(Interval.between(*found.bracket))
    if not all(jet.is_constant() for jet in _inputs(scene, node)):
        if node.mentions(QUANTITIES) and not scene.family.validity(scene.law_box):
            raise Undecided("the law may not be valid on the whole box")
        y = _moving(scene, found.r, found.bracket, found.slope)
    x = y if node.kind == "lfp" else 1 - y
    return x * scene(Node("c", index=node.index)) if node.index else x


def is_absent(scene: Scene, node: Node) -> bool:
    """Whether the map has no fixed point anywhere on the box."""
    found = _location(scene, node)
    return found is not None and found.bracket is None


def _moving(scene: Scene, r: Residual, bracket: Range, slope: Interval) -> Jet:
    """The jet of the zero, in the two cases in which that is smooth."""
    (lo, hi), is_simple = bracket, 0 not in slope.signs()
    if is_simple and lo > _START and hi < _END:
        return followed(partial(r.jet, scene), scene.shape, Interval.between(lo, hi), slope)
    if (hi == _START or (lo == _END and is_simple)) and r.stays_solution(lo, scene):
        return scene.shape.number(lo)
    raise Undecided("a fixed point may not be smooth")


def _inputs(scene: Scene, node: Node) -> list[Jet]:
    return [scene(variable(name)) for name in inputs(node, scene.setting.family)]


def _location(scene: Scene, node: Node) -> _Location | None:
    """The later variables are left out, as their ranges may hold this very fixed point."""
    # This fails while the scene still works out one of them, where the search would never end.
    _inputs(scene, node)
    names, known = inputs(node, scene.setting.family), scene.known
    counts = (n for n, v in enumerate(scene.setting.variables, 1) if v.name in names)
    setting = scene.setting.first(max(counts, default=0))
    games = frozenset(known.drawless), tuple(known.least.items())
    facts = setting.family, tuple(setting.variables), games, ctx.prec
    return _answer(_Question(node, scene.box[: len(setting.ranging)], facts, setting, known))


@lru_cache(maxsize=limits.SEARCHES)
def _answer(question: _Question) -> _Location | None:
    limits.meter.search()
    with suppress(Undecided), limits.meter.apart():
        r = Residual(question.fixed_point, question.setting, question.known, question.box)
        return _search(r)
    return None


def _search(r: Residual) -> _Location | None:
    """Goes up from 0 through parts without a zero, until it meets one or cannot go on."""
    if r.is_solution(_START):
        return _Location(r, (_START, _START))
    widest = min(max((hi - lo for lo, hi in r.box), default=_START), _END)
    finest = max(_FINEST * widest, fmpq(1, 2) ** (ctx.prec // 2))
    stack, is_smooth = [UNIT], True
    for _ in range(limits.MAP_PARTS):
        if not stack:
            return _Location(r, None)
        part = lo, hi = stack.pop()
        if is_finite := r.is_finite(part):
            if r.is_apart(part):
                continue
            is_monotone = 0 not in r.slope(part).signs()
            if is_monotone and r.signs(lo) == r.signs(hi) and 0 not in r.signs(lo):
                continue
            if hi == _END and r.is_solution(_END) and (is_monotone or r.has_contact(lo)):
                return _Location(r, (_END, _END), r.slope(part) if is_smooth else EVERYTHING)
            # The zeros may reach past the part.
            ends = (min(_END, hi + n * (hi - lo) / 4) for n in (0, 1, 4) if is_monotone)
            for end in ends:
                if found := _simple(r, (lo, end), is_smooth):
                    return found
        needs_bounds = not is_finite and hi - lo <= _BOUNDED
        if r.has_no_value(part) or (needs_bounds and r.is_apart_by_bounds(part)):
            is_smooth = False
        elif hi - lo > max(finest, _START if is_finite else _FINEST_BOUNDED):
            stack += [((lo + hi) / 2, hi), (lo, (lo + hi) / 2)]
        else:
            break
    return _rough(r, lo, hi - lo, is_smooth)


def _changes_sign(r: Residual, part: Range) -> bool:
    """Whether the formula of r has a zero, as it is continuous and has opposite weak signs."""
    first, last = map(r.signs, part)
    return any(s not in first and -s not in last for s in (-1, 1)) and r.is_finite(part)


def _simple(r: Residual, part: Range, is_smooth: bool) -> _Location | None:
    """The one zero of a part on which r is strictly monotone, narrowed by interval Newton."""
    if not _changes_sign(r, part) or 0 in (slope := r.slope(part)).signs():
        return None
    lo, hi = part
    for _ in range(ctx.prec.bit_length() + limits.NEWTON_STEPS):
        width = hi - lo
        # From the ends too, which gives the digits of a zero that is close to 0 or 1.
        for y in (lo, (lo + hi) / 2, hi):
            with suppress(Undecided):
                a, b = (Interval.of(y) - r.value(y) / slope).ends()
                lo, hi = max(lo, a), min(hi, b)
        if lo > hi:
            return None
        slope = slope.meet(r.slope((lo, hi)))
        if not 8 * (hi - lo) < 7 * width:
            break
    if lo <= (y := nearest_fraction(lo, _DENOMINATORS[-1])) <= hi and r.is_solution(y):
        lo = hi = y
    elif not r.has_values((lo, hi)):
        return None
    return _Location(r, (lo, hi), slope if is_smooth else EVERYTHING)


def _rough(r: Residual, start: fmpq, step: fmpq, is_smooth: bool) -> _Location | None:
    """Looks ever further for some zero, given that none lies below `start`."""
    ends = {_END, *(y for n in _DENOMINATORS if (y := nearest_fraction(start, n)) >= start)}
    while start + step < _END:
        ends.add(start + step)
        step *= 2
    for end in sorted(ends):
        if found := _simple(r, (start, end), is_smooth):
            return found
        # Where r is continuous its zeros are a closed set, so one of them is the least.
        is_reached = r.is_solution(end) and r.is_finite((start, end))
        parts = dict.fromkeys(((start, end), (_START, end)))
        if is_reached or any(_changes_sign(r, p) and r.has_values(p) for p in parts):
            return _Location(r, (start, end))
    return None
