"""Bounds of an expression and of its difference quotients, from those of its parts: Lemma 18."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import cache, reduce
from itertools import permutations

from flint import fmpq

from . import limits
from .bounds import Bounds
from .boxes import ORDERS, units
from .errors import Undecided
from .identities import by_algebra, constant
from .interval import EVERYTHING
from .jet import shape_for
from .patch import Patch
from .rational import product_of, sum_of
from .reductions import fraction
from .scene import Scene
from .tree import QUANTITIES, Node, apply, number

# The bases of a product, and their exponents.
Factors = dict[Node, fmpq]
_OPERATIONS = ("+", "-", "*", "/", "^", "negate", "exp", "log", "sqrt", "abs", "min", "max")
_HALF = number(fmpq(1, 2))


class Parts:
    """Its expressions are `placed` on the patch."""

    def __init__(self, patch: Patch) -> None:
        self.patch = patch
        self.enclosure, self.bounds = cache(patch.tightest), cache(self._bounds)

    def _bounds(self, node: Node) -> Bounds:
        if node.number is not None:
            return Bounds.of(node.number)
        found = self.enclosure(node)
        if node.kind not in _OPERATIONS:
            value = found.value
            # This enclosure knows that probabilities lie in [0, 1].
            with suppress(Undecided):
                value = value.meet(self.patch.scene(self.patch.box, 0, True)(node).value)
            if not value.finite():
                raise Undecided("a quantity has no enclosure")
            return Bounds(value)
        bounds, is_smooth = Bounds(found.value), found.order >= ORDERS[-1] and found.value.finite()
        if is_smooth and 0 not in bounds.signs:
            return bounds
        if node.kind in ("+", "-") and (q := constant(node, self.patch.setting)) is not None:
            return Bounds.of(q)
        bounds = bounds.meet(self._operation(node)).meet(self._from_faces(node))
        if node.kind in ("*", "/") and not is_smooth:
            bounds = bounds.meet(self._joined(node))
        if node.kind in ("+", "-") and not is_smooth:
            top, bottom = fraction(node)
            if bottom.number != 1:
                bounds = bounds.meet(self._joined(Node("/", (top, bottom))))
        return bounds

    def _from_faces(self, node: Node) -> Bounds:
        """The weak sign of a part that moves one way from a face on which it is 0."""
        patch = self.patch
        if node.kind in ("+", "-") and (patch.validity() or not node.mentions(QUANTITIES)):
            for axis, slope in enumerate(self.enclosure(node).gradient):
                for end, way in ((0, slope.side()), (1, -slope.side())) if slope.side() else ():
                    face = patch.face(axis, end)
                    if constant(face.placed(node), face.setting) == 0:
                        return Bounds(EVERYTHING, (0, way))
        return Bounds()

    def _operation(self, node: Node) -> Bounds:
        kind, (u, *others) = node.kind, map(self.bounds, node.args)
        if kind in ("+", "-"):
            return u + (others[0] if kind == "+" else -others[0])
        if kind in ("*", "/"):
            return u * (others[0] if kind == "*" else others[0].reciprocal())
        if kind == "max":
            return reduce(Bounds.larger, others, u)
        if kind == "min":
            return -reduce(Bounds.larger, (-v for v in others), -u)
        if kind in ("^", "sqrt"):
            base, exponent = _power(node)
            if exponent.number is not None:
                return u.power(exponent.number)
            if -1 in u.signs and others[0].value.may_be_whole():
                return Bounds()
            positive = self.bounds(Node("*", (exponent, Node("log", (base,))))).exp()
            at_zero = others[0].signs & ({0} if _ratio(exponent, base) else {0, 1})
            return u.raised(positive, at_zero)
        return {"negate": u.__neg__, "abs": u.__abs__, "exp": u.exp, "log": u.log}[kind]()

    def _joined(self, node: Node) -> Bounds:
        """A product. A base that divides is not 0, even if its joined power is positive."""
        factors = _factors(node)
        divisors = {base for base, p in _powers(node, fmpq(1)) if p < 0}
        may_vanish = any(0 in self.bounds(base).signs for base in factors.keys() - divisors)
        bounds = self._product(factors)
        return bounds if may_vanish else bounds.where(-1, 1)

    def _product(self, factors: Factors) -> Bounds:
        powers = (self.bounds(base).power(p) for base, p in factors.items())
        bounds = reduce(Bounds.__mul__, powers, Bounds.of(1)).meet(self._exponential(factors))
        for (u, p), (log, n) in permutations(factors.items(), 2):
            is_pair = log.kind == "log" and p > 0 and n > 0 and n.q == 1
            if (
                is_pair
                and 0 in self.bounds(u).signs
                and any(_ratio(u, v) for v in _factors(log.args[0]))
            ):
                limits.meter.spend()
                rest = {base: e for base, e in factors.items() if base not in (u, log)}
                bounds = bounds.meet(self._power_log(u, p, log.args[0], n) * self._product(rest))
        return bounds

    def _exponential(self, factors: Factors) -> Bounds:
        """A product with a factor exp u, by the logarithm of its size wherever that is not 0."""
        if all(base.kind != "exp" for base in factors):
            return Bounds()
        logs = (base.args[0] if base.kind == "exp" else self._log_of_size(base) for base in factors)
        terms = [product_of(number(p), log) for log, p in zip(logs, factors.values(), strict=True)]
        size = self.bounds(sum_of(terms)).exp()
        return size.hull(-size)

    def _log_of_size(self, node: Node) -> Node:
        return apply("log", node if -1 not in self.bounds(node).signs else apply("abs", node))

    def _power_log(self, u: Node, p: fmpq, v: Node, n: fmpq) -> Bounds:
        """u^p (log v)^n, as ±(|u|^r log v)^n."""
        r, total = p / n, Bounds.of(0)
        for factor, a in _factors(v).items():
            y = abs(self.bounds(factor))
            if ratio := _ratio(u, factor):
                term = Bounds.of(abs(ratio)).power(r) * y.power_log(r)
            else:
                term = abs(self.bounds(u)).power(r) * y.log()
            total += Bounds.of(a) * term
        # As v is positive, u is not 0, and it has the sign of any ratio to v.
        ratio = _ratio(u, v)
        signs = {1 if ratio > 0 else -1} if ratio else self.bounds(u).signs - {0}
        is_odd = p.q == 1 and p.p % 2 == 1
        return Bounds.unit(signs if is_odd else {1}) * total.power(n)

    def quotients(self, node: Node, axis: int) -> Bounds:
        """Those of any two points that differ in this coordinate alone."""
        found, slope = self.enclosure(node), EVERYTHING
        # This needs no derivative in the other coordinates.
        with suppress(Undecided):
            limits.meter.spend()
            patch, shape = self.patch, shape_for(units(len(self.patch.box))[axis], 0)
            slope = Scene.on(patch.setting, patch.known, patch.box, 1, shape=shape)(node).terms[1]
        bounds = Bounds(slope.meet(found.gradient[axis]) if found.gradient else slope)
        if node.kind not in _OPERATIONS or bounds.signs in ({-1}, {0}, {1}):
            return bounds
        return bounds.meet(self._chain_rule(node, axis))

    def _chain_rule(self, node: Node, axis: int) -> Bounds:
        kind, (du, *others) = node.kind, (self.quotients(arg, axis) for arg in node.args)
        if kind in ("+", "-"):
            return du + (others[0] if kind == "+" else -others[0])
        if kind == "negate":
            return -du
        if kind in ("abs", "min", "max"):
            return reduce(Bounds.hull, others or [-du], du)
        u, v = self.bounds(node.args[0]), self.bounds(node.args[-1])
        if kind == "*":
            return du * v + u * others[0]
        if kind == "/":
            return du * v.reciprocal() + u * _of_reciprocal(v, others[0])
        if kind in ("exp", "log"):
            return du * (u.exp() if kind == "exp" else u.where(1).reciprocal())
        base, exponent = _power(node)
        if (n := exponent.integer()) is not None:
            u, du = (u, du) if n >= 0 else (u.reciprocal(), _of_reciprocal(u, du))
            # The derivative is taken strictly between two values.
            between = u.hull(Bounds.of(0)) if {-1, 1} <= u.signs else u.where(-1, 1)
            return du * Bounds.of(abs(n)) * between.power(fmpq(abs(n) - 1))
        p = self.bounds(exponent)
        if -1 in u.signs and p.value.may_be_whole():
            return Bounds()
        if not others or others[0].signs == {0}:
            return du * p * ((p + Bounds.of(-1)) * u.log()).exp()
        if 0 in u.signs:
            return Bounds()
        return self._chain_rule(Node("exp", (Node("*", (exponent, Node("log", (base,)))),)), axis)


def _of_reciprocal(u: Bounds, quotients: Bounds) -> Bounds:
    return -quotients * u.reciprocal() * u.reciprocal()


def _power(node: Node) -> tuple[Node, Node]:
    return node.args[0], node.args[1] if node.kind == "^" else _HALF


def _powers(node: Node, p: fmpq) -> Iterator[tuple[Node, fmpq]]:
    """The whole power p of a product, as powers of its bases."""
    kind, args = node.kind, node.args
    exponent = _power(node)[1].number if kind in ("^", "sqrt") else None
    if kind in ("*", "/"):
        yield from _powers(args[0], p)
        yield from _powers(args[1], p if kind == "*" else -p)
    elif kind == "negate":
        yield from _powers(Node("*", (number(-1), args[0])), p)
    elif exponent is None:
        yield node, p
    elif exponent.q == 1:
        yield from _powers(args[0], p * exponent)
    else:
        # Any other power cannot be passed on to the parts of its base, whose signs are unknown.
        yield args[0], p * exponent


def _factors(node: Node) -> Factors:
    """The powers of a product, with those of one base joined."""
    joined: Factors = {}
    for base, p in _powers(node, fmpq(1)):
        joined[base] = joined.get(base, fmpq(0)) + p
    return {base: p for base, p in joined.items() if p != 0}


def _ratio(u: Node, v: Node) -> fmpq | None:
    """u / v, if that is a rational number by algebra."""
    return by_algebra(apply("/", u, v))
