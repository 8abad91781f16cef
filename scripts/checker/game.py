"""The functions of one game, on jets."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import Generic

from flint import ctx, fmpq

from .boxes import Box, middle, variables
from .errors import Undecided
from .family import Family
from .jet import Jet, Shape, total
from .laws import Law
from .scalar import C

_MOST_SCALE_BITS = 1 << 13
# At a point, the precision may still rise by this factor.
_HOPELESS = 4
_CENTRE_POWER = 8


class Game(Generic[C]):
    def __init__(self, law: Law[C], k: int, misere: bool) -> None:
        self.law, self.k, self.misere = law, k, misere
        self.shift = law.childless if misere else law.shape.number(0)

    def unshifted(self, y: Jet[C]) -> Jet[C]:
        """G(y) - s."""
        return self.law.excess(y) if self.misere else self.law.value(y)

    def log_unshifted(self, y: Jet[C]) -> Jet[C]:
        return self.law.log_excess(y) if self.misere else self.law.log_value(y)

    def floor(self) -> Jet[C]:
        """H(0)."""
        return self.unshifted(self.shift)

    def log_floor(self) -> Jet[C]:
        return self.log_unshifted(self.shift)

    def chain(self, x: Jet[C], length: int, clamp: bool = False) -> list[Jet[C]]:
        """F_0(x), ..., F_length(x). With `clamp`, negative arguments of G are raised to 0."""
        row = [x.like(1)]
        for _ in range(length):
            argument = row[-1] - x
            row.append(self.law.value(argument.clamped() if clamp else argument))
        return row

    def last_argument(self, x: Jet[C], clamp: bool = False) -> Jet[C]:
        """F_{k-1}(x) - x, at which G is F(x)."""
        argument = self.chain(x, self.k - 1, clamp)[-1] - x
        return argument.clamped() if clamp else argument

    def lead(self, x: Jet[C]) -> Jet[C]:
        """F(x) - x - s, continued past its domain. It has the sign of c - x for every x ≥ 0."""
        return self.unshifted(self.last_argument(x, clamp=True)) - x

    def _triangle(self, row: Sequence[Jet[C]], drop: Jet[C], gap: Jet[C]) -> Jet[C]:
        """The last v_0 - v_1. The row lacks v_last, which is `drop` + s, and `gap` is v_0 - v_1.

        Both are carried as increments of G, since the numbers in them may be much closer than
        their enclosures are wide.
        """
        while len(row) > 1:
            arguments = [entry - drop for entry in row]
            row = [self.law.value(argument) for argument in arguments[:-1]]
            drop = self.unshifted(arguments[-1])
            second = row[1] if len(row) > 1 else drop + self.shift.lifted(drop.shape)
            gap = self.law.growth(arguments[1], gap, second).meet(row[0] - second)
        return gap

    def nested(self, row: Sequence[Jet[C]]) -> Jet[C]:
        """g_i or γ_i."""
        return self._triangle(row[:-1], row[-1] - self.shift, row[0] - row[1])

    def is_outside(self, row: Sequence[Jet[C]]) -> bool:
        """Whether g_i or γ_i is shown to have an argument of G outside [0, 1] throughout."""
        while len(row) > 2:
            arguments = [entry - row[-1] + self.shift for entry in row[:-1]]
            if any(y.value.negative() or (y - 1).value.positive() for y in arguments):
                return True
            row = [self.law.value(y) for y in arguments]
        return False

    def gap(self, x: Jet[C]) -> Jet[C]:
        """The y with H(x) = G(s + y) - s."""
        row = self.chain(x, self.k - 1)
        drop = self.unshifted(row[-1] - x)
        second = row[1] if self.k > 1 else drop + self.shift.lifted(x.shape)
        gap = 1 - second
        # The increment ends at s = 1, where a formula need not be smooth.
        with suppress(Undecided):
            gap = self.law.growth(1 - x, x, second).meet(gap)
        return self._triangle(row, drop, gap)

    def h(self, x: Jet[C]) -> Jet[C]:
        return self.unshifted(self.gap(x) + self.shift.lifted(x.shape))

    def rise(self, x: Jet[C]) -> Jet[C]:
        """H(x) - H(0)."""
        return self.law.increment(self.shift, self.gap(x))

    def log_h(self, z: Jet[C]) -> Jet[C]:
        """log H(e^z)."""
        return self.log_unshifted(self.gap(z.exp()) + self.shift)

    def witness_margins(self, multiple: fmpq) -> tuple[Jet[C], Jet[C]]:
        """Both are positive if this positive multiple of H(0) is a witness."""
        x = self.floor() * self.shift.like(multiple)
        return self.lead(x), x - self.h(x)

    def contraction_margin(self) -> Jet[C]:
        """1 + F'(H(0))."""
        x, steepness = self.floor(), self.shift.like(0)
        for before, after in pairwise(self.chain(x, self.k)):
            steepness = self.law.slope(before - x, after) * (steepness + 1)
        return 1 - steepness

    def damped_margin(self) -> Jet[C]:
        """1 - P_k - (1 - G'(s)) (P_1 + ... + P_{k-1}) at H(0), as in Lemma 34."""
        x = self.floor()
        slopes = [self.law.slope(a - x, b) for a, b in pairwise(self.chain(x, self.k))]
        damping, weight = 1 - self.law.slope(self.shift, x + self.shift), slopes[0]
        for slope in slopes[1:]:
            weight = slope * (weight + damping)
        return 1 - weight

    def _products(self, centre: Jet[C]) -> list[Jet[C]]:
        """P_0, ..., P_k."""
        row = self.chain(centre, self.k - 1) + [centre + self.shift]
        products = [centre.like(1)]
        for j in range(self.k, 0, -1):
            products.append(products[-1] * self.law.slope(row[j - 1] - centre, row[j]))
        return products

    def slope_at_centre(self, centre: Jet[C]) -> Jet[C]:
        """H'(c), without putting c through F, which is steep there for large means."""
        first, *others = self._products(centre)
        return 1 - sum(others, first) * self.q(centre)

    def q(self, centre: Jet[C]) -> Jet[C]:
        """1 - Σ bₙ."""
        products = self._products(centre)
        q, terms = products[0], [products[0]]
        for n in range(1, self.k + 1):
            term = products[n]
            for j in range(1, n):
                term -= terms[j] * products[n - j]
            terms.append(term)
            q -= term
        return q


@dataclass(frozen=True)
class Model:
    """A game on a family of laws."""

    family: Family
    k: int
    misere: bool

    def at(self, values: Sequence[Jet[C]], shape: Shape[C]) -> Game[C]:
        return Game(self.family.at(values, shape), self.k, self.misere)

    def on(self, box: Box, order: int) -> Game:
        """The game with a variable for each side of the box."""
        shape = total(len(box), order)
        return self.at(variables(box, shape), shape)

    def held(self, box: Box, shape: Shape) -> Game:
        """The game with a law that depends on none of the shape's variables."""
        return self.at(variables(box, total(len(box), 0)), shape)

    def scale_bits(self, box: Box) -> int:
        """The precision that is lost to numbers as small as H(0) beside 1."""
        try:
            with ctx.workprec(128):
                size = self.on(middle(box), 0).log_floor().value.magnitude()
        except Undecided:
            return 0
        if size > _HOPELESS * _MOST_SCALE_BITS:
            # Only the centre is still within reach, which is about a power of 1/size.
            size = _CENTRE_POWER * size.log()
        return int(1.5 * float(size)) if size < _MOST_SCALE_BITS else _MOST_SCALE_BITS
