"""The numbers and the formulas in the rows of a result."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from decimal import Decimal
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from flint import arb


@dataclass(frozen=True, slots=True)
class Number:
    """A real number with the proved bounds `lo` and `hi`.

    `value` is correctly rounded to the digits asked for, or is None if they were not reached. It
    is 0 only if that is proved. A number prints as the command line prints it.
    """

    value: Decimal | None
    lo: Decimal
    hi: Decimal
    _text: str = field(compare=False)

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"<Number {self._text}>"

    def __float__(self) -> float:
        """The double nearest to `value`, or NaN if there is none."""
        return math.nan if self.value is None else float(self.value)

    def to_mpmath(self) -> Any:
        """`value` as an `mpmath.mpf` with all its digits, or NaN if there is none."""
        import mpmath

        return self._mpmath_(max(mpmath.mp.prec, bits(self.lo)), "n")

    def _mpmath_(self, prec: int, rounding: str) -> Any:
        # Not `_mpf_`, from which python-flint would make a ball that encloses nothing.
        import mpmath

        if self.value is None or self.value.is_infinite():
            return mpmath.mpf(float(self))
        # Through an integer, since Python limits the digits that mpmath can read from text.
        sign, digits, exponent = self.value.as_tuple()
        significand = int(Decimal((sign, digits, 0)))
        scale = mpmath.libmp.mpf_pow_int(mpmath.libmp.ften, exponent, 2 * prec)
        return mpmath.fmul(significand, mpmath.mp.make_mpf(scale), prec=prec, rounding=rounding)

    def to_arb(self) -> arb:
        """A python-flint ball that holds both bounds, and so the number."""
        from flint import arb, ctx

        with ctx.workprec(max(ctx.prec, bits(self.lo), bits(self.hi))):
            if self.lo.is_finite() and self.hi.is_finite():
                return arb(str(self.lo)).union(arb(str(self.hi)))
            return arb(float(self.lo)) if self.lo == self.hi else arb(0, math.inf)


def bits(number: Decimal) -> int:
    """A precision that keeps every digit."""
    return 4 * len(number.as_tuple().digits) + 16


def read_number(value: str | None, lo: str, hi: str, text: str) -> Number:
    return Number(None if value is None else Decimal(value), Decimal(lo), Decimal(hi), text)


class Formula(str):
    """The text of an exact formula, as kjump reads it."""

    _sympy: str

    def __new__(cls, text: str, sympy: str = "") -> Formula:
        formula = super().__new__(cls, text)
        formula._sympy = sympy
        return formula

    def to_sympy(self) -> Any:
        """One SymPy expression, with any named parts put in. λ is `Symbol("lambda")`."""
        import sympy

        parsed = sympy.sympify(self._sympy)
        if not isinstance(parsed, tuple | sympy.Tuple):
            return parsed
        definitions, [result] = parsed
        parts: dict[Any, Any] = {}
        for name, part in definitions:
            parts[name] = part.xreplace(parts)
        return result.xreplace(parts)

    _sympy_ = to_sympy
