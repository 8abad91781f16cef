"""Boxes, Taylor forms on them, and branch and bound."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from flint import arb, ctx, fmpq

from . import limits
from .errors import Undecided
from .interval import EVERYTHING, NIL, ONE, Interval, dot
from .jet import Jet, Monomial, Shape, total

Range = tuple[fmpq, fmpq]
Box = tuple[Range, ...]
# A function's jet on a box, up to an order. Above order 0 it must be smooth on the whole box, or
# at order 1 Lipschitz. At order 0, only the points with a valid law count.
Field = Callable[[Box, int], Jet]
# None if a box is settled. Otherwise, how much each coordinate adds to the doubt.
Doubt = Sequence[arb] | None

UNIT: Range = (fmpq(0), fmpq(1))
ORDERS = (1, 3)
# In w and two parameters order 3 is dear, and order 2 is mostly enough.
_ORDERS_OF_TILES = (1, 2, 3)
# No coordinate is left behind by more halvings than this, whatever the doubts say.
LAG = 12
BISECTIONS = 12


def point(*coordinates: fmpq) -> Box:
    return tuple((x, x) for x in coordinates)


def middle(box: Box) -> Box:
    return point(*((lo + hi) / 2 for lo, hi in box))


def samples(box: Box) -> set[Box]:
    return {point(*(lo for lo, _ in box)), middle(box), point(*(hi for _, hi in box))}


def with_side(box: Box, axis: int, lo: fmpq, hi: fmpq) -> Box:
    return (*box[:axis], (lo, hi), *box[axis + 1 :])


def face(box: Box, axis: int, end: int) -> Box:
    """The lower face if `end` is 0, and the upper one if it is 1."""
    return with_side(box, axis, box[axis][end], box[axis][end])


def free_axes(box: Box) -> list[int]:
    return [axis for axis, (lo, hi) in enumerate(box) if lo != hi]


def is_inside(inner: Box, outer: Box) -> bool:
    return all(a <= lo <= hi <= b for (lo, hi), (a, b) in zip(inner, outer, strict=True))


def hull(a: Box, b: Box) -> Box:
    """The least box that holds both."""
    return tuple(
        (min(lo, start), max(hi, end)) for (lo, hi), (start, end) in zip(a, b, strict=True)
    )


def cut(box: Box, axis: int, at: fmpq) -> tuple[Box, Box]:
    lo, hi = box[axis]
    return with_side(box, axis, lo, at), with_side(box, axis, at, hi)


def halves(box: Box, axis: int) -> tuple[Box, Box]:
    return cut(box, axis, middle(box)[axis][0])


def offsets(box: Box) -> list[Interval]:
    """How far each coordinate lies from the middle."""
    return [Interval.between((lo - hi) / 2, (hi - lo) / 2) for lo, hi in box]


def variables(box: Box, shape: Shape) -> list[Jet]:
    return [shape.variable(Interval.between(*side), axis) for axis, side in enumerate(box)]


def lowest_face(box: Box, gradient: Sequence[Interval]) -> Box:
    """The face on which a function with this gradient takes its minimum."""
    return tuple(
        {1: (lo, lo), -1: (hi, hi), 0: (lo, hi)}[slope.side()]
        for (lo, hi), slope in zip(box, gradient, strict=True)
    )


def units(variables: int) -> list[Monomial]:
    return [tuple(int(i == axis) for i in range(variables)) for axis in range(variables)]


@dataclass(frozen=True)
class Enclosure:
    """What is known of a function on a box."""

    value: Interval = EVERYTHING
    at_middle: Interval = EVERYTHING
    gradient: Sequence[Interval] = ()
    # That of its highest Taylor form.
    order: int = 0

    def doubt(self, box: Box) -> list[arb]:
        pairs = zip(self.gradient, offsets(box), strict=False)
        return [(slope * offset).magnitude() for slope, offset in pairs]


def taylor(whole: Jet, centre: Jet, box: Box, derivative: Monomial, order: int) -> Interval:
    """The meet of a partial derivative's Taylor forms up to an order, with Lagrange remainders."""
    shape, steps = total(len(box), order), offsets(box)
    outer = whole.partial(derivative, shape)
    if order == 0:
        return outer.value
    inner = centre.partial(derivative, total(len(box), order - 1))
    value, polynomial = outer.value, inner.value
    for degree in range(1, order + 1):
        powers = [(m, _power(steps, m)) for m in shape.monomials if sum(m) == degree]
        value = value.meet(polynomial + dot((outer[m], power) for m, power in powers))
        if degree < order:
            polynomial += dot((inner[m], power) for m, power in powers)
    return value


def _power(steps: Sequence[Interval], monomial: Monomial) -> Interval:
    result = ONE
    for step, n in zip(steps, monomial, strict=True):
        result *= step.power(n)
    return result


def enclosures(field: Field, box: Box, orders: Sequence[int] = ORDERS) -> Iterator[Enclosure]:
    """Ever tighter and dearer enclosures of a field on a box."""
    try:
        limits.meter.spend()
        value = field(box, 0).value
        yield Enclosure(value)
        if all(lo == hi for lo, hi in box):
            return
        tried = box
        for order in orders if len(box) <= 4 else orders[:1]:
            limits.meter.spend()
            whole, centre = field(box, order), field(middle(box), order - 1)
            value = value.meet(taylor(whole, centre, box, (0,) * len(box), order))
            gradient = [taylor(whole, centre, box, unit, order - 1) for unit in units(len(box))]
            yield Enclosure(value, centre.value, gradient, order)
            # The end nearer to 0 is reached on a face, if the field is monotone.
            upper = centre.value.negative()
            extreme = lowest_face(box, [-slope for slope in gradient] if upper else gradient)
            if extreme != tried and extreme != box:
                tried = extreme
                for on_face in enclosures(field, extreme):
                    lo, hi = on_face.value.lo, on_face.value.hi
                    value = value.meet(Interval(value.lo, hi) if upper else Interval(lo, value.hi))
                    yield Enclosure(value, centre.value, gradient, order)
    except Undecided:
        return


def tightest(field: Field, box: Box) -> Enclosure:
    return [Enclosure(), *enclosures(field, box)][-1]


def bisected(holds: Callable[[arb], bool], good: arb, bad: arb) -> arb:
    """The last point at which a test holds, on a way from `good` towards `bad`, or else `good`."""
    for _ in range(BISECTIONS):
        x = ((good + bad) / 2).mid()
        good, bad = (x, bad) if holds(x) else (good, x)
    return good


class Refuted(Undecided):
    """What was to be shown on a box fails somewhere in it, so splitting is of no use."""


def positive(cases: Sequence[tuple[Field, Box]], strict: bool = True) -> Doubt:
    """Tries to show, without splitting, that one of the fields is positive on its box."""
    hopeful = [
        (enclosures(field, box, _ORDERS_OF_TILES if len(box) == 3 else ORDERS), box)
        for field, box in cases
    ]
    doubt: Sequence[arb] = ()
    refuted = 0
    while hopeful:
        refinements, box = hopeful.pop(0)
        found = next(refinements, None)
        if found is None:
            continue
        if found.value.positive() or (not strict and found.value.side() > 0):
            return None
        if found.value.negative() or found.at_middle.negative():
            refuted += 1
            continue
        doubt = found.doubt(box) or doubt
        hopeful.append((refinements, box))
    if refuted == len(cases):
        raise Refuted("it is false at some point")
    return doubt


def narrowness(box: Box) -> int:
    """About the number of bits that tell the ends of the narrowest side apart."""
    ratios = (max(abs(lo), abs(hi), fmpq(1)) / (hi - lo) for lo, hi in box if lo != hi)
    return max((int(ratio.floor()).bit_length() for ratio in ratios), default=0)


def working_precision(bits: int) -> int:
    """A precision of at least the usual one plus `bits`. There are few, so that caches hit."""
    return min(limits.PRECISION, 64 * (2 + (bits + 31) // 64))


def precision_on(box: Box, bits: int) -> int:
    """A Taylor form's error falls faster than the box's width, and rounding must keep up."""
    narrow = narrowness(box)
    return working_precision(bits + narrow + min(narrow, 200))


def _axis(box: Box, doubt: Sequence[arb], splits: Sequence[int]) -> int:
    axes = free_axes(box)
    laggard = min(axes, key=lambda axis: splits[axis])
    if not doubt or not all(share.is_finite() for share in doubt):
        return laggard
    if max(splits) - splits[laggard] >= LAG and doubt[laggard] > NIL:
        return laggard
    return max(axes, key=lambda axis: doubt[axis].mid())


def show(
    test: Callable[[Box], Doubt],
    box: Box,
    bits: int = 0,
    boxes: int = limits.STEPS,
    depth: int = limits.SPLIT_DEPTH,
) -> None:
    """Splits a box until `test` settles every part, or raises Undecided.

    `bits` is the extra precision that the functions need. It rises as the boxes shrink.
    """
    if all(lo == hi for lo, hi in box):
        return _show_at_point(test, box, bits)
    stack: list[tuple[Box, tuple[int, ...], Sequence[arb]]] = []
    parts: Sequence[Box] = (box,)
    splits = (0,) * len(box)
    for _ in range(boxes // 2):
        # Both halves are tested before either is split, since one may be plainly false.
        for part in parts:
            with ctx.workprec(precision_on(part, bits)):
                if (doubt := test(part)) is not None:
                    stack.append((part, splits, doubt))
        if not stack:
            return None
        box, splits, doubt = stack.pop()
        if sum(splits) >= depth:
            raise Undecided(f"not confirmed after {depth} halvings")
        axis = _axis(box, doubt, splits)
        parts, splits = halves(box, axis), (*splits[:axis], splits[axis] + 1, *splits[axis + 1 :])
    raise Undecided(f"not confirmed in {boxes} boxes")


def _show_at_point(test: Callable[[Box], Doubt], box: Box, bits: int) -> None:
    precision = working_precision(bits)
    last = min(limits.PRECISION, max(4 * precision, 1 << 12))
    while precision <= last:
        with ctx.workprec(precision):
            if test(box) is None:
                return
        precision *= 2
    raise Undecided(f"not confirmed at {precision // 2} bits")


def succeeds(check: Callable[[], None]) -> bool:
    try:
        check()
    except Undecided:
        return False
    return True
