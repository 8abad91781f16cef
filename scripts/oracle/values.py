"""Real numbers: exact where they are rational, and otherwise balls."""

from __future__ import annotations

import re
from typing import Any

from flint import arb, arb_series, fmpq

# An fmpq, an arb, or an arb_series that carries derivatives. The stubs of flint cannot mix them.
Value = Any


class Blurred(Exception):
    """The precision does not suffice."""


class Undefined(Exception):
    """A term is proved to have no value."""


def plain(x: Value) -> Value:
    """x without its derivatives."""
    return x[0] if isinstance(x, arb_series) else x


def inexact(x: Value) -> Value:
    return arb(x) if isinstance(x, fmpq) else x


def sign(x: Value) -> int:
    x = plain(x)
    if x > 0:
        return 1
    if x < 0:
        return -1
    if x == 0:
        return 0
    raise Blurred


def minus(x: Value, y: Value) -> Value:
    """One object stands for one number, so `t - ncrit_2` is exactly 0 at that transition."""
    return fmpq(0) if x is y else x - y


def is_below(x: Value, y: Value) -> bool:
    """Whether x < y is proved."""
    return bool(minus(x, y) < 0)


def hull(x: Value, y: Value) -> Value:
    return x if minus(x, y) == 0 else inexact(x).union(inexact(y))


def ends(x: Value) -> tuple[fmpq, fmpq]:
    if isinstance(x, fmpq):
        return x, x
    if not x.is_finite():
        raise Blurred
    middle, radius = (m * fmpq(2) ** int(e) for m, e in (x.mid().man_exp(), x.rad().man_exp()))
    return middle - radius, middle + radius


def rational(text: str) -> fmpq:
    """The exact value of a decimal."""
    mantissa, _, exponent = text.lower().partition("e")
    whole, _, places = mantissa.partition(".")
    return int(whole + places) * fmpq(10) ** (int(exponent or 0) - len(places))


def show(x: Value) -> str:
    """Up to 60 digits, for a message."""
    return re.sub(r"\.?0*(?=e|$)", "", inexact(x).str(60, radius=False), count=1) or "0"
