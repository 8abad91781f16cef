"""The games on Arb, from the literal definitions in docs/mathematics.md.

Nothing here avoids cancellation: the caller raises `ctx.prec` until `Blurred` is not raised.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import TypeVar

from flint import arb, arb_poly, arb_series, ctx

from .values import Blurred, Value

T = TypeVar("T")
Function = Callable[[arb_series], arb_series]

# Of the Taylor forms. For k = 1, H(x) - x has a triple root at a transition.
ORDER = 5
BOXES = 2000
HIGHEST_BITS = 30_000


class Exhausted(Exception):
    """The budget does not suffice, as where H(x) hardly differs from x."""


def patiently(attempt: Callable[[], T], bits: int) -> T:
    """Calls `attempt` with ever more precision."""
    while bits < HIGHEST_BITS:
        try:
            with ctx.workprec(bits):
                return attempt()
        except Blurred:
            bits *= 2
    raise Exhausted


def taylor(f: Function, x: arb, terms: int) -> list[arb]:
    """The first Taylor coefficients of f at x."""
    try:
        series = f(arb_series([x, arb(1)][:terms], prec=terms))
    except (ValueError, ZeroDivisionError):
        return [arb("nan")] * terms
    series = series if isinstance(series, arb_series) else arb_series([series], prec=terms)
    # A term past the precision of a series is unknown, though it reads as 0.
    return [series[i] if i < series.prec else arb("nan") for i in range(terms)]


def value(f: Function, x: arb) -> arb:
    return taylor(f, x, 1)[0]


def middle(a: arb, b: arb) -> arb:
    """Roots may be as small as 1e-1000, or as close to 1."""
    if 4 * a < b:
        return (a * b).sqrt().mid()
    if 0 < 4 * (1 - b) < 1 - a:
        return (1 - ((1 - a) * (1 - b)).sqrt()).mid()
    return ((a + b) / 2).mid()


def root(f: Function, a: arb, b: arb, rises: bool) -> arb:
    """The only root of f in [a, b], to two thirds of the precision, proved by a change of sign."""
    x, share = middle(a, b), arb(2) ** (-2 * ctx.prec // 3)
    for _ in range(ctx.prec):
        y, slope = taylor(f, x, 2)
        step, room = y.mid() / slope.mid(), (x * share).mid()
        # A law that is only known to lie in a ball blurs the root further.
        noise = (4 * y.rad() / abs(slope.mid())).mid()
        if room < noise and a < x - noise and x + noise < b:
            room = noise
        if y.contains(0) or abs(step) < room / 4:
            low, high = (x - room).mid(), (x + room).mid()
            if value(f, low) * value(f, high) < 0:
                return low.union(high)
            break
        a, b = (a, x) if (y > 0) == rises else (x, b)
        x = (x - step).mid() if a < x - step < b else middle(a, b)
    raise Blurred


class Game:
    def __init__(self, G: Function, k: int, misere: bool) -> None:
        self.G, self.k, self.misere = G, k, misere
        self.chi = value(G, arb(0))
        self.s: Value = self.chi if misere else arb(0)
        self.roots: list[arb] = []
        # c_0, ..., c_k. Each is sought in the domain of its F.
        self.c = [arb(1)]
        for i in range(1, k + 1):
            self.c.append(self.crossing(i, arb(0)))
        self.centre = self.crossing(k, self.s) if misere else self.c[k]

    def crossing(self, i: int, s: arb) -> arb:
        """The solution of F_i(x) = x + s."""
        # c_i may be far closer to c_{i-1} than any precision shows.
        end = self.c[i - 1].upper()
        return root(lambda x: self.chain(x, i)[i] - x - s, self.start(s), end, rises=False)

    def start(self, s: arb) -> arb:
        """A point below H(0) = G(s) - s, and so below every fixed point."""
        floor = value(self.G, s) - s
        if floor.rel_accuracy_bits() < 10:
            raise Blurred
        return (floor / 2).mid()

    def chain(self, x: arb_series, k: int) -> list[arb_series]:
        F = [arb_series([1], prec=x.prec)]
        for _ in range(k):
            F.append(self.G(F[-1] - x))
        return F

    def F(self, x: arb_series) -> arb_series:
        return self.chain(x, self.k)[-1]

    def H(self, x: arb_series) -> Value:
        """H_k, or J_k in misère play."""
        F = self.chain(x, self.k)

        @cache
        def Gg(first: int, *rest: int) -> arb_series:
            """G(s + g(F_first, F_rest...))."""
            if len(rest) == 1:
                return self.G(self.s + F[first] - F[rest[0]])
            return self.G(self.s + Gg(first, *rest[1:]) - Gg(*rest))

        return Gg(*range(self.k + 1)) - self.s

    def balance(self, x: arb_series) -> Value:
        """This vanishes at the centre."""
        return self.F(x) - x - self.s

    def excess(self, x: arb_series) -> Value:
        return self.H(x) - x

    def fixed_points(self) -> list[arb]:
        """Every fixed point of H in its domain, in increasing order."""
        self.roots = self.roots or self.isolate()
        if sum(x.overlaps(self.centre) for x in self.roots) > 1:
            raise Blurred
        return self.roots

    def least(self) -> arb:
        """The least fixed point. Without draws, it is the very object `centre`."""
        first = self.fixed_points()[0]
        return self.centre if first.overlaps(self.centre) else first

    def isolate(self) -> list[arb]:
        H = cache(lambda x: value(self.H, x))
        found: list[arb] = []
        end = self.c[-2].upper()
        if not H(end).is_finite():
            # G is singular at 1, which misère play reaches at the end of the domain.
            end = (end * (1 - arb(2) ** (-ctx.prec // 2))).mid()
        boxes = [(self.start(self.s), end)]
        for _ in range(BOXES):
            if not boxes:
                return found
            a, b = boxes.pop()
            # H increases.
            if H(a) > b or H(b) < a:
                continue
            if (H(a) - a).contains(0) or (H(b) - b).contains(0):
                raise Blurred
            if 2 * a > b:
                values, slopes = self.enclose(a, b)
                if not values.contains(0):
                    continue
                if not slopes.contains(0):
                    if (H(a) > a) != (H(b) > b):
                        found.append(root(self.excess, a, b, slopes > 0))
                    continue
            # Off the middle, where a rational root may lie.
            cut = (middle(a, b) * (1 + (b - a) / b / arb.pi() ** 4)).mid()
            cut = cut if a < cut < b else middle(a, b)
            boxes += [(cut, b), (a, cut)]
        raise Exhausted

    def enclose(self, a: arb, b: arb) -> tuple[arb, arb]:
        """H(x) - x and its slope on [a, b], by Taylor's theorem."""
        box = a.union(b)
        remainder = taylor(self.excess, box, ORDER + 1)[ORDER]
        form = arb_poly([*taylor(self.excess, box.mid(), ORDER), remainder])
        offset = box - box.mid()
        return form(offset), form.derivative()(offset)

    def outcomes(self, least: arb) -> tuple[arb, arb, arb]:
        """The probabilities of a loss, a win and a draw."""
        if least.overlaps(self.centre):
            return least, 1 - least, arb(0)
        F = value(self.F, least)
        return least, 1 - F + self.s, F - least - self.s
