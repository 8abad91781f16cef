"""Lemma 15: proves from its formula that a power series in s has no negative coefficient."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from flint import fmpq

from .rewriting import at, has_s, rewritings
from .tree import Node, apply, number

Signs = frozenset[int]
_NONE: Signs = frozenset()
_UP: Signs = frozenset({1})
_DOWN: Signs = frozenset({-1})
_BOTH = _UP | _DOWN


@dataclass(frozen=True)
class _Trend:
    """The signs d for which d f rises, and those for which d log |f| does.

    Any of them implies that f has a value on all of [0, 1).
    """

    plain: Signs = _NONE
    log: Signs = _NONE


def _times(a: Signs, b: Signs) -> Signs:
    return frozenset(x * y for x in a for y in b)


def _terms(node: Node, sign: Signs) -> Iterator[tuple[Node, Signs]]:
    if node.kind in ("+", "-", "negate"):
        *first, last = node.args
        for arg in first:
            yield from _terms(arg, sign)
        yield from _terms(last, sign if node.kind == "+" else _times(sign, _DOWN))
    else:
        yield node, sign


class Series:
    """`signs` gives those that a constant may have, and none unless it is defined throughout."""

    def __init__(self, signs: Callable[[Node], Signs], may_rewrite: bool = True) -> None:
        self.signs, self.may_rewrite = signs, may_rewrite

    def rises(self, node: Node) -> bool:
        return 1 in self._trend(node).plain

    def _weak(self, constant: Node) -> Signs:
        """The signs d with d a ≥ 0."""
        signs = self.signs(constant)
        return frozenset(d for d in _BOTH if signs and -d not in signs)

    def _strict(self, constant: Node) -> Signs:
        """The signs d with d a > 0."""
        signs = self.signs(constant)
        return signs if signs in (_UP, _DOWN) else _NONE

    def _trend(self, node: Node) -> _Trend:
        if not has_s(node):  # Rule 1.
            return _Trend(_BOTH if self.signs(node) else _NONE, _times(_BOTH, self._strict(node)))
        trend = self._completed(node, self._by_operation(node))
        if self.may_rewrite and not trend.plain:
            for other in rewritings(node):
                found = Series(self.signs, may_rewrite=False)._trend(other)
                trend = _Trend(trend.plain | found.plain, trend.log | found.log)
        return trend

    def _completed(self, node: Node, trend: _Trend) -> _Trend:
        """Adds what the rules 4 and 5 give."""
        plain = trend.plain | (self._strict(at(node, 0)) if 1 in trend.log else _NONE)
        return _Trend(plain, trend.log | (_DOWN if self._shrinks(node, plain) else _NONE))

    def _shrinks(self, node: Node, plain: Signs) -> Signs:
        """The signs d for which d f meets the hypothesis of rule 5."""
        signs = plain and _times(plain, _DOWN) & self._strict(at(node, 0))
        return signs and signs & self._weak(at(node, 1))

    def _grows(self, node: Node, trend: _Trend) -> Signs:
        """The signs d for which d f meets the hypothesis of rule 3."""
        return trend.plain and trend.plain & self._weak(at(node, 0))

    def _by_operation(self, node: Node) -> _Trend:
        kind, args = node.kind, node.args
        if kind == "variable":  # Rule 1.
            return _Trend(_UP)
        if kind == "negate":
            return self._product(number(-1), args[0])
        if kind in ("+", "-"):  # Rule 2.
            trends = (_times(self._trend(term).plain, sign) for term, sign in _terms(node, _UP))
            return _Trend(_BOTH.intersection(*trends))
        if kind == "*":
            return self._product(*args)
        if kind == "/":
            return self._product(args[0], apply("^", args[1], number(-1)))
        if kind == "exp":
            return _Trend(log=self._trend(args[0]).plain)
        if kind == "log" and self._strict(at(args[0], 0)) == _UP:
            return _Trend(self._trend(args[0]).log)
        if kind == "sqrt":
            return self._power(args[0], number(fmpq(1, 2)))
        if kind == "^" and not has_s(args[1]):
            return self._power(*args)
        if kind == "^" and not has_s(args[0]):
            return _Trend(log=self._product(apply("log", args[0]), args[1]).plain)
        return _Trend()

    def _product(self, f: Node, g: Node) -> _Trend:
        if not has_s(g):
            f, g = g, f
        left, right = self._trend(f), self._trend(g)
        if has_s(f):  # Rule 3.
            plain = _times(self._grows(f, left), self._grows(g, right))
        else:  # Rule 2.
            plain = _times(self._weak(f), right.plain)
        return _Trend(plain, left.log & right.log)

    def _power(self, f: Node, a: Node) -> _Trend:
        base, n, plain = self._trend(f), a.integer(), _NONE
        if n is None and self._strict(at(f, 0)) != _UP:
            return _Trend()
        if n is not None and n >= 0:  # Rule 3.
            plain = frozenset(d ** (n % 2) for d in self._grows(f, base))
        in_range = 1 in self._weak(a) & self._weak(apply("-", number(1), a))
        if in_range and 1 in self._shrinks(f, base.plain):  # Rule 5.
            plain |= _DOWN
        return _Trend(plain, _times(self._weak(a), base.log))
