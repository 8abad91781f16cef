"""The constants of germs: rational numbers, and others with an enclosure and an exact form.

A form is a polynomial in symbols, with rational exponents. Equal forms have equal values, so only
they cancel. A form that grows too large is given up, which leaves the enclosure.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import prod

from flint import arb, ctx, fmpq, fmpz

from .. import limits
from ..interval import ONE, ZERO, Interval

_LONGEST_FORM = 16
_HIGHEST_EXPANDED_POWER = 8
_FACTORED_BITS = 64


@dataclass(frozen=True, eq=False)
class Symbol:
    """A number, of which we may know that it is a constant, or an exponential or a logarithm."""

    value: Interval
    equals: Constant | None = None
    exp_of: Constant | None = None
    log_of: Symbol | None = None

    def raised(self, exponent: fmpq) -> Constant:
        if self.equals is not None and isinstance(self.equals, fmpq):
            whole = exponent.floor()
            if abs(whole) * self.equals.height_bits() > limits.NUMBER_BITS:
                return Real(self._enclose(exponent))
            return self.equals ** int(whole) * self._plain(exponent - whole)
        if self.equals is not None and 1 <= exponent <= _HIGHEST_EXPANDED_POWER:
            return self.equals * self.raised(exponent - 1)
        return self._plain(exponent)

    def _plain(self, exponent: fmpq) -> Constant:
        if exponent == 0:
            return fmpq(1)
        return Real(self._enclose(exponent), {frozenset({(self, exponent)}): fmpq(1)})

    def _enclose(self, exponent: fmpq) -> Interval:
        if exponent.q != 1:
            return (Interval.of(exponent) * self.value.log()).exp()
        return (self.value if exponent > 0 else self.value.reciprocal()).power(abs(int(exponent.p)))

    @cached_property
    def log(self) -> Constant:
        if self.exp_of is not None:
            return self.exp_of
        return Symbol(self.value.log(), log_of=self).raised(fmpq(1))


Product = frozenset[tuple[Symbol, fmpq]]
Polynomial = Mapping[Product, fmpq]
_EMPTY: Product = frozenset()


class Real:
    """A constant that is not known to be rational."""

    __slots__ = ("value", "form")

    def __init__(self, value: Interval, form: Polynomial | None = None) -> None:
        self.value, self.form = value, form

    def __eq__(self, other: object) -> bool:
        is_alike = isinstance(other, Real) and self.form is not None and self.form == other.form
        return self is other or is_alike

    def __hash__(self) -> int:
        return id(self) if self.form is None else hash(frozenset(self.form))

    def __neg__(self) -> Constant:
        return self * fmpq(-1)

    def __add__(self, other: Constant) -> Constant:
        value, others = self.value + enclosure(other), _form(other)
        if self.form is None or others is None:
            return Real(value)
        form = _collected([*self.form.items(), *others.items()])
        if 0 not in value.signs():
            return _constant(value, form)
        return fmpq(0) if _vanishes(form) else _constant(value.meet(_enclose(form)), form)

    def __sub__(self, other: Constant) -> Constant:
        return self + -other

    def __mul__(self, other: Constant) -> Constant:
        if isinstance(other, fmpq) and other in (0, 1):
            return self if other else other
        value = self.value.power(2) if self is other else self.value * enclosure(other)
        others = _form(other)
        if self.form is None or others is None or len(self.form) * len(others) > 2 * _LONGEST_FORM:
            return Real(value)
        return _constant(value, _times(self.form, others))

    __radd__, __rmul__ = __add__, __mul__


Constant = fmpq | Real


def enclosure(c: Constant) -> Interval:
    return c.value if isinstance(c, Real) else Interval.of(c)


def symbol(value: Interval) -> Constant:
    """A new name for a number."""
    return Symbol(value).raised(fmpq(1))


def named(c: Constant) -> Constant:
    """With a form, so that it cancels itself."""
    return symbol(c.value) if isinstance(c, Real) and c.form is None else c


def pi() -> Constant:
    return _pi(ctx.prec)


def reciprocal(c: Constant) -> Constant:
    value = enclosure(c).reciprocal()
    if isinstance(c, fmpq):
        return 1 / c
    if c.form is None:
        return Real(value)
    sign = fmpq(value.side())
    factor, powers = _factored(c * sign)
    return prod((s.raised(-q) for s, q in powers), start=sign / factor)


def log(c: Constant) -> Constant:
    value = enclosure(c).log()
    if _form(c) is None:
        return Real(value)
    factor, powers = _factored(c)
    primes = [(p, sign * n) for sign, m in ((1, factor.p), (-1, factor.q)) for p, n in _primes(m)]
    powers += [(_equal_to(fmpq(p), ctx.prec), fmpq(n)) for p, n in primes]
    return sum((s.log * q for s, q in powers), fmpq(0))


def exp(c: Constant) -> Constant:
    form = _form(c)
    if form is None:
        return Real(enclosure(c).exp())
    return prod((_exp(product, ctx.prec).raised(q) for product, q in form.items()), start=fmpq(1))


def _form(c: Constant) -> Polynomial | None:
    return c.form if isinstance(c, Real) else {_EMPTY: c} if c else {}


def _constant(value: Interval, form: Polynomial | None) -> Constant:
    if form is not None and form.keys() <= {_EMPTY}:
        return form.get(_EMPTY, fmpq(0))
    return Real(value, form if form and len(form) <= _LONGEST_FORM else None)


def _collected(terms: Iterable[tuple[Product, fmpq]]) -> Polynomial:
    form: dict[Product, fmpq] = {}
    for product, q in terms:
        form[product] = q + form.get(product, 0)
    return {product: q for product, q in form.items() if q}


def _enclose(form: Polynomial) -> Interval:
    return sum(
        (
            prod((s._enclose(n) for s, n in product), start=ONE) * Interval.of(q)
            for product, q in form.items()
        ),
        ZERO,
    )


def _times(a: Polynomial, b: Polynomial) -> Polynomial | None:
    terms = []
    for left, p in a.items():
        for right, q in b.items():
            if (form := _joined(left, right)) is None:
                return None
            terms += [(product, p * q * r) for product, r in form.items()]
    return _collected(terms)


@lru_cache(maxsize=1 << 14)
def _joined(left: Product, right: Product) -> Polynomial | None:
    """A symbol that equals a constant gives way to it, as its exponent reaches 1."""
    powers, whole = dict(left), list[Constant]()
    for s, q in right:
        powers[s] = q + powers.get(s, 0)
        if s.equals is not None and 1 <= powers[s] <= _HIGHEST_EXPANDED_POWER:
            powers[s] -= 1
            whole.append(s.equals)
    form: Polynomial | None = {frozenset(power for power in powers.items() if power[1]): fmpq(1)}
    for other in map(_form, whole):
        form = None if form is None or other is None else _times(form, other)
    return form


def _vanishes(form: Polynomial) -> bool:
    """Whether it is 0 once the sums that divide it are multiplied out."""
    for _ in range(_HIGHEST_EXPANDED_POWER):
        divisors = (s for product in form for s, q in product if s.equals is not None and q < 0)
        if (s := next(divisors, None)) is None:
            break
        if (cleared := _times(form, {frozenset({(s, fmpq(1))}): fmpq(1)})) is None:
            break
        if len(form := cleared) > 4 * _LONGEST_FORM:
            break
    return not form


def _factored(c: Constant) -> tuple[fmpq, list[tuple[Symbol, fmpq]]]:
    """A positive constant with a form, as a rational number times powers of positive symbols."""
    (product, factor), *others = (_form(c) or {}).items()
    if others or not all(s.value.positive() for s, _ in product):
        return fmpq(1), [(_equal_to(c, ctx.prec), fmpq(1))]
    return factor, list(product)


def _primes(n: fmpz) -> list[tuple[fmpz, int]]:
    """A large number is taken for a prime."""
    return n.factor() if n.bit_length() <= _FACTORED_BITS else [(n, 1)]


@lru_cache(maxsize=1 << 12)
def _equal_to(c: Constant, _precision: int) -> Symbol:
    return Symbol(enclosure(c), equals=c)


@lru_cache(maxsize=1 << 12)
def _exp(product: Product, _precision: int) -> Symbol:
    for s, q in product:
        if len(product) == 1 and q == 1 and s.log_of:
            return s.log_of
    form = {product: fmpq(1)}
    return Symbol(_enclose(form).exp(), exp_of=_constant(_enclose(form), form))


@lru_cache
def _pi(_precision: int) -> Constant:
    return symbol(Interval.of(arb.pi()))
