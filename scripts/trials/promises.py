"""What a certified number promises: its bounds, and a correct rounding."""

from __future__ import annotations

import decimal
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from flint import arb
from oracle.values import Blurred, Value, inexact, minus, rational, show

from .runs import Json

# Arithmetic on decimals is exact.
decimal.setcontext(decimal.Context(prec=5000, Emin=decimal.MIN_EMIN, Emax=decimal.MAX_EMAX))


@dataclass(frozen=True)
class Promise:
    """An interval that is said to hold a number."""

    low: Value
    high: Value
    # A tie that rounds the other way is left out.
    is_open_below: bool = False
    is_open_above: bool = False

    def is_above(self, x: Value) -> bool:
        gap = minus(self.low, x)
        return bool(gap >= 0 if self.is_open_below else gap > 0)

    def is_below(self, x: Value) -> bool:
        gap = minus(x, self.high)
        return bool(gap >= 0 if self.is_open_above else gap > 0)

    def excludes(self, x: Value) -> bool:
        return self.is_above(x) or self.is_below(x)

    def __str__(self) -> str:
        return f"[{show(self.low)}, {show(self.high)}]"


def exact(x: Decimal) -> Value:
    return rational(str(x)) if x.is_finite() else arb(float(x))


def length(value: Decimal) -> int:
    return len(value.normalize().as_tuple().digits)


def is_infinite(number: Json) -> bool:
    return number["value"] in ("inf", "-inf")


def promise(number: Json, digits: int) -> Promise:
    """The numbers within the bounds that round to the value."""
    lo, hi = Decimal(number["lo"]), Decimal(number["hi"])
    if number["value"] in (None, "0") or is_infinite(number):
        return Promise(exact(lo), exact(hi))
    value, rounding = Decimal(number["value"]), decimal.getcontext().copy()
    rounding.prec = max(digits, length(value))
    below, above = ((value + step(value)) / 2 for step in (rounding.next_minus, rounding.next_plus))
    return Promise(
        exact(max(lo, below)),
        exact(min(hi, above)),
        lo <= below and rounding.plus(below) != value,
        above <= hi and rounding.plus(above) != value,
    )


def flaws(number: Json, digits: int) -> Iterator[str]:
    """How a number is wrong, whatever the truth is."""
    if number["value"] is None:
        return
    lo, value, hi = (Decimal(number[key]) for key in ("lo", "value", "hi"))
    if is_infinite(number):
        yield from [f"[{lo}, {hi}] does not prove {value}"] * (not lo == value == hi)
        return
    if value == 0 and not lo == hi == 0:
        yield f"[{lo}, {hi}] does not prove 0"
    if not hi - lo < Decimal(1).scaleb(value.adjusted() + 1 - digits):
        yield f"[{lo}, {hi}] is too wide for {value}"
    # Only a value that cannot be told from a tie gets one more digit.
    is_tie = length(value) == digits + 1 and value.normalize().as_tuple().digits[-1] == 5
    if length(value) > digits and not (is_tie and lo <= value <= hi and lo < hi):
        yield f"{value} has too many digits for [{lo}, {hi}]"


def faults(number: Json | None, truth: Value, digits: int) -> Iterator[str]:
    """How a number is wrong. Raises `Blurred` if more precision may show that it is."""
    if number is None:
        return
    yield from flaws(number, digits)
    promised = promise(number, digits)
    if promised.excludes(truth):
        yield f"wrong number: {number['value']} in {promised} is really {show(truth)}"
    elif number["value"] not in (None, "0"):
        is_rough = inexact(truth).rel_accuracy_bits() < 3.33 * digits + 40
        may_be_tie = (promised.is_open_below and not minus(truth, promised.low) > 0) or (
            promised.is_open_above and not minus(promised.high, truth) > 0
        )
        if is_rough or may_be_tie:
            raise Blurred
