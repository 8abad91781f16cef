"""Python's values as the exact text that the library reads."""

import numbers
import os
import reprlib
import sys
from collections.abc import Iterable, Mapping
from decimal import Decimal
from itertools import islice
from typing import Any

from ._errors import Error

# An iterator may never end.
MOST_VALUES = 1_000_000


def is_a(value: object, module: str, name: str) -> bool:
    """Whether `value` has a type of an optional package, which this does not import."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def shortest(value: Any) -> Any:
    """A float as its shortest decimal, and anything else as it is."""
    if isinstance(value, float):
        return Decimal(float.__repr__(value).removesuffix(".0"))
    if is_a(value, "numpy", "floating"):
        return Decimal(sys.modules["numpy"].format_float_positional(value, trim="-"))
    return value


def exact(value: object) -> str:
    number = shortest(value)
    if isinstance(value, str):
        return value
    if isinstance(number, Decimal) and not number.is_nan():
        return str(number).lower().replace("+", "").replace("infinity", "inf")
    if isinstance(value, numbers.Rational) and not isinstance(value, bool):
        # Through Decimal, since Python limits the digits of an integer as text.
        above, below = (str(Decimal(int(n))) for n in (value.numerator, value.denominator))
        return above if below == "1" else f"{above}/{below}"
    hint = "give a text, or a number as an int, a Fraction, a Decimal or a float"
    if is_a(value, "kjump", "Number"):
        hint = "give its `value`, `lo` or `hi`, or a name such as `ncrit_2`"
    raise Error(f"cannot use the {type(value).__name__} {reprlib.repr(value)}: {hint}")


def path(value: object) -> str:
    if not isinstance(value, str | os.PathLike):
        raise Error(f"the {type(value).__name__} {reprlib.repr(value)} is no path")
    return os.path.expanduser(os.fsdecode(value))


def several(values: Any) -> list[Any]:
    """One value or several, as a list."""
    if is_a(values, "numpy", "ndarray") and values.ndim == 0:
        return [values[()]]
    # These iterate over their characters or their labels.
    is_whole = isinstance(values, str | bytes | Mapping) or is_a(values, "pandas", "DataFrame")
    if is_whole or not isinstance(values, Iterable):
        return [values]
    found = list(islice(values, MOST_VALUES + 1))
    if not found:
        raise Error("a list is empty: give at least one value")
    if len(found) > MOST_VALUES:
        raise Error(f"a list is past the limit of {MOST_VALUES} values: give a grid as text")
    return found


def listed(values: object) -> str:
    return ",".join(map(exact, several(values)))


def ranged(values: object, takes_ranges: bool) -> str:
    # A claim that is proved at two points must not pass for one on the interval between them.
    if takes_ranges and isinstance(values, list) and len(values) == 2:
        raise Error(
            f"{reprlib.repr(values)} could be a range or two values: "
            "write a range as a tuple, or give the values in `at`"
        )
    if not isinstance(values, tuple):
        return listed(values)
    if len(values) not in (2, 3):
        raise Error("a tuple is (start, end) or (start, end, step): give other values as a list")
    start, end, *step = map(exact, values)
    return ":".join([f"{start}..{end}", *step])
