"""The germ of ℓ on the side of a transition that has draws: Lemma 25.

It needs no deflation. H(x) - x is expanded in powers of y = x - b, where b is the centre, or ℓ(t*)
at a jump. At the centre the constant term is 0, and we divide by y. That gives a polynomial Σ aⱼ yʲ
with a remainder, which is 0 at ℓ. Its first m coefficients tend to 0, where m is 2 at a jump and
for k = 1, and else 1. So yᵐ is the quotient of those terms and of the others.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import cache, cached_property, partial

from flint import fmpq

from .. import transitions
from ..draws import DrawsProof
from ..errors import Undecided
from ..game import Game
from ..interval import NIL, PROBABILITY, Interval
from ..jet import Jet
from ..least import show_at_least
from . import reals
from .arithmetic import Germ
from .roots import Roots, centre_equation, improved, least_equation, root_jet

_HIGHEST_DEGREE = 12
# ℓ is first placed within a share 2^-n of b.
_HALVINGS = (1, 2, 3, 4, 5, 6, 8, 12, 16, 24, 32)


class Branch:
    def __init__(self, roots: Roots, proof: DrawsProof) -> None:
        self.roots, self.stretch, self.is_jump = roots, roots.stretch, proof.transition.jump
        self.m = 2 if self.is_jump or proof.play.k == 1 else 1
        self.degree = self.m + min(self.stretch.length, _HIGHEST_DEGREE) + (not self.is_jump)
        self.base = (
            self.stretch.term(reals.symbol(transitions.least_at_jump(proof)))
            if self.is_jump
            else roots.centre
        )

    def least(self, game: Game[Germ]) -> Jet[Germ]:
        """The Taylor series of ℓ, in the variables of the game."""
        base = game.law.shape.constant(self.base)
        if not self.is_jump:
            base = root_jet(partial(centre_equation, game), game, self.base)

        offset, exact = self._offset, cache(partial(self._coefficients, game, base))

        def polynomial(y: Jet[Germ]) -> Jet[Germ]:
            remainder = self._remainder(game, base.lifted(y.shape), y)
            return _horner([*(a.lifted(y.shape) for a in exact()), remainder], y)

        return base + root_jet(polynomial, game, offset)

    def _coefficients(self, game: Game[Germ], base: Jet[Germ]) -> list[Jet[Germ]]:
        series = least_equation(game, base.stepped(self.degree - 1))
        found = series.coefficients(base.shape)[not self.is_jump :]
        return [a.with_value(a.value.vanishing()) for a in found[: self.m]] + found[self.m :]

    def _remainder(self, game: Game[Germ], base: Jet[Germ], y: Jet[Germ]) -> Jet[Germ]:
        """The last coefficient, which is a mean over the way from b to b + y."""
        between = base + y.scaled(self.stretch.rest(PROBABILITY))
        return least_equation(game, between.stepped(self.degree)).top(base.shape)

    @cached_property
    def _offset(self) -> Germ:
        """ℓ - b."""
        roots, jet = self.roots, self.roots.jet
        exact = self._coefficients(roots.game, jet(self.base))
        if self.is_jump and not exact[0].value.negative():
            raise Undecided("ℓ may not be below its value at the jump")

        def with_remainder(y: Germ) -> list[Jet[Germ]]:
            return [*exact, self._remainder(roots.game, jet(self.base), jet(y))]

        base = self.base.values()
        for n in _HALVINGS:
            lowest = base.ends()[0] * (1 - fmpq(1, 2**n))
            y = self.stretch.rest(Interval((Interval.of(lowest) - base).lo, NIL))
            with suppress(Undecided):
                y = self._solved(with_remainder(y), y)
                break
        else:
            raise Undecided("ℓ may not be the only fixed point near its limit")
        show_at_least(roots.model, roots.laws, lowest, NIL, thorough=True)
        return improved(y, partial(self._solved, with_remainder(y)))

    def _solved(self, a: Sequence[Jet[Germ]], offset: Germ) -> Germ:
        y = self.roots.jet(offset)
        size = (_horner(a[: self.m], y) / _horner(a[self.m :], y)).value
        return -size if self.m == 1 else -(-size).raised(self.stretch.of(fmpq(1, 2)))


def _horner(coefficients: Sequence[Jet[Germ]], y: Jet[Germ]) -> Jet[Germ]:
    total = y.like(0)
    for a in reversed(coefficients):
        total = total * y + a
    return total
