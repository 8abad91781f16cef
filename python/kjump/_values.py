"""The numbers and the formulas in the rows of a result."""

from __future__ import annotations

import math
import numbers
import operator
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from ._errors import Error
from ._texts import shortest

if TYPE_CHECKING:
    from flint import arb


@dataclass(frozen=True, slots=True, eq=False)
class Number:
    """A real number with the proved bounds `lo` and `hi`.

    `value` is correctly rounded to the digits asked for, or is None if they were not reached. It
    is 0 only if that is proved. A number prints as the command line prints it.

    A comparison, or a format such as ".3f", is decided by the bounds, or else it is an error. Only
    `==` between two of these objects is different: it tells whether they have the same bounds.
    """

    value: Decimal | None
    lo: Decimal
    hi: Decimal
    _text: str

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"<Number {self._text}>"

    def __format__(self, spec: str) -> str:
        if not spec.endswith(tuple("eEfFgG%")):
            return format(self._text, spec)
        if format(self.lo, spec) != format(self.hi, spec):
            raise Error(
                f"the bounds of {self} do not decide the format {spec!r}: ask for more digits"
            )
        return format(self.lo, spec)

    def _compare(self, relation: Callable[[Any, Any], bool], other: object) -> Any:
        ends = (other.lo, other.hi) if isinstance(other, Number) else (shortest(other),) * 2
        if not isinstance(ends[0], Decimal | numbers.Rational) or ends[0] != ends[0]:
            return NotImplemented
        lo, hi = (int(end) if isinstance(end, numbers.Integral) else end for end in ends)
        # The signs that the difference may have.
        possible = {-1: self.lo < hi, 0: self.lo <= hi and lo <= self.hi, 1: self.hi > lo}
        answers = {relation(sign, 0) for sign in possible if possible[sign]}
        if len(answers) != 1:
            raise Error(f"the bounds of {self} do not decide how it compares with {other}")
        return answers.pop()

    def __lt__(self, other: object) -> Any:
        return self._compare(operator.lt, other)

    def __le__(self, other: object) -> Any:
        return self._compare(operator.le, other)

    def __gt__(self, other: object) -> Any:
        return self._compare(operator.gt, other)

    def __ge__(self, other: object) -> Any:
        return self._compare(operator.ge, other)

    def __eq__(self, other: object) -> Any:
        if isinstance(other, Number):
            return (self.lo, self.hi) == (other.lo, other.hi)
        return self._compare(operator.eq, other)

    def __hash__(self) -> int:
        return hash(self.lo)

    def __bool__(self) -> bool:
        return self != 0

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

    def _sympy_(self) -> Any:
        # SymPy would otherwise go through a double.
        import sympy

        digits = len(self.value.as_tuple().digits) if self.value else 1
        return sympy.Float(self.to_mpmath(), digits)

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
