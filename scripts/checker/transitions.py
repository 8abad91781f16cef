"""The point t* of a transition, and ℓ there, to any number of digits: Lemma 20."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from flint import arb, ctx, fmpq

from . import fields
from .boxes import Box, Field, Range, is_inside, point, positive
from .draws import DrawsProof
from .errors import Undecided
from .forms import Play
from .interval import ONE, Interval, rational
from .roots import newton
from .tree import Node


def bracket(proof: DrawsProof) -> Range:
    """A bracket of t* that is about as narrow as the precision allows."""
    return _located(proof)[-1]


def continuous(proofs: Iterable[tuple[Node, DrawsProof]]) -> dict[Node, tuple[str, Play]]:
    """The parameter and the game of each transition that is no jump, by its point."""
    return {t: (proof.parameter, proof.play) for t, proof in proofs if not proof.transition.jump}


@dataclass(frozen=True)
class Phase:
    """What a transition says of its game on a piece."""

    proof: DrawsProof
    # The expression for t*.
    point: Node
    # Those of the piece apart from t*, or of t* if that is all of it.
    draws: bool
    # The coordinate of t*, if the piece ends there.
    end: fmpq | None

    def is_at_transition(self, box: Box) -> bool:
        return self.end is not None and box == point(self.end)

    def is_limit(self, box: Box) -> bool:
        return self.is_at_transition(box) and self.proof.transition.jump and not self.draws

    def has_draws(self, box: Box) -> bool:
        """Whether some point of the box has draws."""
        return self.draws and (self.proof.transition.jump or not self.is_at_transition(box))

    def least(self, box: Box, t: Range) -> Interval:
        """Encloses ℓ on a box with draws, on which the parameter lies in t.

        Past a jump, φ stays negative at the w at which it touched 0, as Lemma 12 shows.
        """
        transition = self.proof.transition
        if not (transition.jump and is_inside((t,), (transition.segment,))):
            return Interval.between(fmpq(0), fmpq(1))
        x = _at_touch(self.proof, t)
        return x if self.is_at_transition(box) else Interval(arb(0), x.hi)


def least_at_jump(proof: DrawsProof) -> Interval:
    return _at_touch(proof, bracket(proof))


def _at_touch(proof: DrawsProof, t: Range) -> Interval:
    """x(w, t) for the w at which φ touches 0."""
    floor, centre = fields.log_ends(proof.model, (t,), 0)
    w = Interval.between(*_located(proof)[0])
    return ((ONE - w) * floor.value + w * centre.value).exp()


def _located(proof: DrawsProof) -> Box:
    # Few precisions, so that the cache hits.
    return _narrowed(proof, 1 << (ctx.prec - 1).bit_length())


@lru_cache(maxsize=256)
def _narrowed(proof: DrawsProof, bits: int) -> Box:
    """A box of t*, or of (w, t*) at a jump. Each end is confirmed by a sign, as the proof's are."""
    known, window = proof.transition.bracket, proof.transition.window
    lost = proof.model.scale_bits((known,))
    with ctx.workprec(2 * bits + 2 * lost), suppress(Undecided):
        pad = fmpq(1, 2) ** bits
        return _jump(proof, window, pad) if window else _continuous(proof, pad)
    return (window, known) if window else (known,)


def _continuous(proof: DrawsProof, pad: fmpq) -> Box:
    d, known = proof.transition.direction, proof.transition.bracket
    falling = fields.signed(d, fields.q(proof.model))
    a, b = _around(_root(falling, known), pad, known)
    _confirm(falling, point(a))
    _confirm(fields.negated(falling), point(b))
    return ((a, b),)


def _jump(proof: DrawsProof, window: Range, pad: fmpq) -> Box:
    d, known = proof.transition.direction, proof.transition.bracket
    phi, slope = fields.phi_in_w(proof.model, 0), fields.phi_in_w(proof.model, 0, in_w=1)

    def lowest(t: fmpq) -> fmpq:
        """Where φ is least on the window."""

        def descent(w: arb) -> list[Interval]:
            jet = -slope(point(rational(w), t), 1)
            return [jet.value, jet[1, 0]]

        return rational(newton(descent, *map(arb, window)))

    def minimum(t: arb) -> list[Interval]:
        jet = fields.signed(d, phi)(point(lowest(rational(t)), rational(t)), 1)
        return [jet.value, jet[0, 1]]

    t = _around(rational(newton(minimum, *map(arb, known))), pad, known)
    near, far = t[::d]
    w = lowest(near)
    for side in (slope, fields.negated(slope)):
        _confirm(fields.added(phi, side), point(w, near))
    _confirm(fields.negated(phi), point(w, far))
    # A wider margin, since the place of the minimum moves with t.
    w0, w1 = _around(w, pad * 2**48, window)
    _confirm(fields.negated(slope), ((w0, w0), t))
    _confirm(slope, ((w1, w1), t))
    return (w0, w1), t


def _root(falling: Field, within: Range) -> fmpq:
    return rational(newton(lambda t: falling(point(rational(t)), 1).terms, *map(arb, within)))


def _around(guess: fmpq, pad: fmpq, within: Range) -> Range:
    if not within[0] <= guess <= within[1]:
        raise Undecided("the guess has left its bracket")
    return max(within[0], guess - pad), min(within[1], guess + pad)


def _confirm(field: Field, box: Box) -> None:
    if positive([(field, box)]) is not None:
        raise Undecided("a sign is not confirmed")
