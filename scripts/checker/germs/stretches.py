"""The ends of a variable, and the search for a stretch on which germs show a fact."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from flint import ctx, fmpq

from .. import limits
from ..boxes import Refuted, working_precision
from ..errors import Rejected, Undecided
from ..tree import Node, apply, number
from .arithmetic import Germ, Stretch

# Whether a fact is shown on a stretch. It raises Refuted if the opposite is.
Attempt = Callable[[Stretch], bool]

_MOST_SCALE_BITS = 1024
_LENGTHS = (2, 4, 8, 16, 32, limits.GERM_TERMS)
_OCTAVES = (*range(1, 9), 10, 12, 16, 20, 24, 32, 40, 48, 64, 80, 96, 128, 192, limits.OCTAVES)
_OUTWARDS = (fmpq(1), fmpq(9, 8), *(fmpq(2) ** n for n in _OCTAVES))


@dataclass(frozen=True)
class End:
    """The variable is `at` + `side`/z, or `side` z if the end is infinite."""

    name: str
    side: int
    at: Node | None = None

    def point(self, z: fmpq) -> Node:
        if self.at is None:
            return number(self.side * z)
        return apply("+", self.at, number(self.side / z))

    def germ(self, stretch: Stretch, constant: Callable[[Node], Germ]) -> Germ:
        step = stretch.of(self.side) * stretch.z
        return step if self.at is None else constant(self.at) + step.reciprocal()

    def octaves(self, start: fmpq, stop: fmpq) -> Iterator[tuple[Node, Node]]:
        """Ranges of the variable that make up start ≤ z ≤ stop, if that is more than a point."""
        while start < stop:
            near, far = self.point(start), self.point(start := min(2 * start, stop))
            yield (near, far) if (self.side > 0) == (self.at is None) else (far, near)


def _succeeds(attempt: Attempt, stretch: Stretch, bits: int) -> bool:
    """If the attempt fails with irrational exponents, it is made again without them."""
    start = stretch.start
    scale = min(int(max(start, 1 / start).ceil()).bit_length(), _MOST_SCALE_BITS)
    with ctx.workprec(working_precision(bits + 2 * scale)), limits.meter.apart():
        try:
            if attempt(stretch):
                return True
        except Refuted:
            raise
        except Undecided:
            pass
    plain = Stretch(start, stretch.length, plain=True)
    return stretch.has_irrational_exponents and _succeeds(attempt, plain, bits)


def fewest_terms(attempt: Attempt, start: fmpq, bits: int, most: int = limits.GERM_TERMS) -> int:
    """About the least number of terms with which the attempt succeeds on this stretch."""
    history = []
    for length in (n for n in _LENGTHS if n <= most):
        try:
            if _succeeds(attempt, stretch := Stretch(start, length), bits):
                return length
        except Rejected as error:
            raise Undecided(error) from None
        # More terms are of no use if they have twice left every germ as large as it was.
        history.append(leads := stretch.leads)
        if leads and None not in leads and history[-3:] == [leads] * 3:
            break
    raise Undecided("germs do not show it")


def widest_stretch(
    attempt: Attempt, end: End, start: fmpq, bits: int, most: int = limits.GERM_TERMS
) -> fmpq:
    """A Λ ≥ `start` from which on the attempt succeeds.

    A stretch far out tells how many terms it takes, or that no number will do.
    """
    far = start * fmpq(2) ** (limits.OCTAVES if end.at is None else limits.FINITE_OCTAVES)
    length = fewest_terms(attempt, far, bits, most)
    for nearer in (start * factor for factor in _OUTWARDS if start * factor < far):
        with suppress(Rejected):
            lengths = (length, 2 * length) if length < limits.FEW_GERM_TERMS else (length,)
            if any(_succeeds(attempt, Stretch(nearer, n), bits) for n in lengths):
                return nearer
    return far
