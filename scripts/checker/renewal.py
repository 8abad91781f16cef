"""The matrix W of Lemma 30 and its slack, on jets of either kind."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from operator import mul
from typing import Generic

from . import limits
from .errors import Undecided
from .game import Game
from .jet import Jet, Shape
from .roots import followed
from .scalar import C


@dataclass(frozen=True)
class Renewal(Generic[C]):
    """The slopes a_1, ..., a_k of G, and the drops a_j - a_{j+1}."""

    slopes: Sequence[Jet[C]]
    drops: Sequence[Jet[C]]

    @staticmethod
    def at(game: Game[C], centre: Jet[C]) -> Renewal[C]:
        """The drops are increments of G', since they may be far smaller than the slopes."""
        law, shape = game.law, centre.shape
        row = game.chain(centre, game.k - 1) + [centre + game.shift]
        # Where G is steep, the chain is tighter from its other end.
        with suppress(Undecided):
            for j in range(game.k - 1, 0, -1):
                row[j] = row[j].meet(law.inverse(row[j + 1]) + centre)
        arguments = [before - centre for before in row[:-1]]
        slopes = list(map(law.slope, arguments, row[1:]))
        # G at each argument, as a series in that argument.
        line = shape.extended(1)
        series = [Jet(line, g.terms + a.terms) for g, a in zip(row[1:], slopes, strict=True)]
        # `mass` is the distance from one argument to the next.
        mass, drops = 1 - row[1], []
        with suppress(Undecided):
            mass = law.growth(arguments[0], centre, row[1]).meet(mass) if game.k > 1 else mass
        for y, (upper, lower) in zip(arguments[1:], pairwise(series), strict=True):
            gap = upper - lower
            with suppress(Undecided):
                gap = law.growth(y.stepped(1), mass.lifted(line), lower).meet(gap)
            mass, drop = gap.coefficients(shape)
            drops.append(drop)
        return Renewal(slopes, drops)

    def relative(self) -> Renewal[C]:
        """In units of a_1, which gives the rate ρ / a_1. Where G is nearly linear, less cancels."""
        first = self.slopes[0]
        unit = first.like(1) / first
        shares, drops = [first.like(1)], [drop * unit for drop in self.drops]
        for slope, drop in zip(self.slopes[1:], drops, strict=True):
            shares.append((shares[-1] - drop).meet(slope * unit))
        return Renewal(shares, drops)

    def plain(self, shape: Shape[C]) -> Renewal[C]:
        """Without derivatives."""
        return Renewal(*([shape.constant(x.value) for x in xs] for xs in (self.slopes, self.drops)))

    @cached_property
    def matrix(self) -> list[dict[int, Jet[C]]]:
        """The rows of W, without the entries that are always 0. Both indices start at 0."""
        if (k := len(self.slopes)) > limits.RENEWAL_ROWS:
            raise Undecided("the matrix of a pivot rate is too large")
        rows = [*({} for _ in self.drops), {0: self.slopes[-1]}]
        for n in range(1, k):
            total = self.slopes[0].like(0)
            for m in range(k - 1 - n, k - 1):
                before = rows[m + 1][n - 1]
                rows[m][n] = self.slopes[m] * before + total
                total += self.drops[m] * before
            rows[-1][n] = total
        return rows

    def diagonal(self, r: Jet[C]) -> Iterator[Jet[C]]:
        """That of the elimination in 1 - R(r), whose column n is here multiplied by rⁿ."""
        rows = [{n: w.lifted(r.shape) for n, w in row.items()} for row in self.matrix]
        zero = r.like(0)
        for i, power in enumerate(accumulate([r] * len(rows), mul)):
            yield (entry := power - rows[i].pop(i, zero))
            if not entry.value.positive() and i + 1 < len(rows):
                raise Undecided("the pivot rate may not be a simple root")
            lower = [row for row in rows[i + 1 :] if i in row]
            inverse = r.like(1) / entry if lower else zero
            for row in lower:
                factor = row.pop(i) * inverse
                for n, w in rows[i].items():
                    row[n] = row.get(n, zero) + factor * w

    def slack(self, r: Jet[C]) -> Jet[C]:
        """The last entry of the diagonal, which is 0 at r = ρ."""
        return list(self.diagonal(r))[-1]

    def side_of(self, r: Jet[C]) -> int:
        """The sign of r - ρ for a positive r, or 0 if none is shown."""
        for entry in self.diagonal(r):
            if not entry.value.positive():
                return -entry.value.negative()
        return 1

    def jet(self, rate: C) -> Jet[C]:
        """That of ρ, given its value."""
        shape = self.slopes[0].shape
        point = Shape([()], shape.scalars)
        slope = self.plain(point).slack(point.constant(rate).stepped(1)).terms[1]
        return followed(self.slack, shape, rate, slope)
