"""Python's values as the exact text that the library reads."""

import csv
import io
import numbers
import os
import reprlib
import sys
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from itertools import islice
from typing import Any

from ._errors import Error
from ._values import Number

Pair = tuple[str, str | None]

SWITCHES = {
    "assume_valid",
    "automaton",
    "bounds",
    "figure",
    "general",
    "k_columns",
    "local",
    "log_y",
}
# An iterator may never end.
MOST_VALUES = 1_000_000
FEW = 5
COUNTS = ("law_layout", "counts")


def is_a(value: object, module: str, name: str) -> bool:
    """Whether `value` has a type of an optional package, which this does not import."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def exact(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, numbers.Rational) and not isinstance(value, bool):
        # Through Decimal, since Python limits the digits of an integer as text.
        above, below = (str(Decimal(int(n))) for n in (value.numerator, value.denominator))
        return above if below == "1" else f"{above}/{below}"
    is_float = isinstance(value, float) or is_a(value, "numpy", "floating")
    number = Decimal(str(value).removesuffix(".0")) if is_float else value
    if isinstance(number, Decimal) and not number.is_nan():
        return str(number).lower().replace("+", "").replace("infinity", "inf")
    hint = "give an int, a Fraction, a Decimal, a float or a text"
    if isinstance(value, Number):
        hint = "give its `value`, `lo` or `hi`, or a name such as `ncrit_2`"
    raise Error(f"{reprlib.repr(value)} is no exact value: {hint}")


def several(values: Any) -> list[Any]:
    """One value or several, as a list."""
    if isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable):
        return [values]
    found = list(islice(values, MOST_VALUES + 1))
    if not found:
        raise Error("there is no value in it")
    if len(found) > MOST_VALUES:
        raise Error(f"it is past the limit of {MOST_VALUES} values: give a grid as text")
    return found


def listed(values: object) -> str:
    return ",".join(map(exact, several(values)))


def ranged(values: object) -> str:
    if not isinstance(values, tuple):
        return listed(values)
    if len(values) not in (2, 3):
        raise Error("a tuple is (start, end) or (start, end, step): give other values as a list")
    start, end, *step = map(exact, values)
    return ":".join([f"{start}..{end}", *step])


def table(header: list[object], weights: Iterable[tuple[Any, Any]]) -> str:
    """What a law file would hold."""
    text = io.StringIO()
    csv.writer(text).writerow(header)
    csv.writer(text).writerows((exact(key), unambiguous(weight)) for key, weight in weights)
    return text.getvalue()


def unambiguous(weight: object) -> str:
    """In a file, 1.234 could be a count in thousands."""
    text = exact(weight)
    return f"{text}e0" if text.replace(".", "", 1).isdigit() and "." in text else text


def is_surely_counts(series: Any) -> bool:
    """Whether pandas made it by counting, or it is too short to be a list of individuals."""
    if series.name is None:
        return len(series) <= FEW
    return series.name in ("count", "proportion", series.index.name)


def law(value: Any) -> Iterator[Pair]:
    if is_a(value, "pandas", "Series"):
        # With its names, by which the library tells counts from a list of individuals.
        header = [value.index.name, "count" if value.name is None else value.name]
        yield "law_table", table(header, zip(value.index, value.to_numpy(), strict=True))
        if is_surely_counts(value):
            yield COUNTS
    elif isinstance(value, Mapping) and any(isinstance(weight, str) for weight in value.values()):
        parts = (f"{exact(children)}: {exact(weight)}" for children, weight in value.items())
        yield "law", f"pmf({', '.join(parts)})"
    elif isinstance(value, Mapping):
        yield "law_table", table(["children", "weight"], value.items())
        yield COUNTS
    elif isinstance(value, str | os.PathLike):
        yield "law" if isinstance(value, str) else "law_file", exact(value)
    else:
        raise Error(f"a {type(value).__name__} is no law: give a text, a path, a dict or a Series")


def setting(name: str, value: Any) -> Iterator[Pair]:
    if name in SWITCHES:
        if value not in (True, False):
            raise Error(f"{reprlib.repr(value)} is neither True nor False")
        if value:
            yield name, None
    elif name == "law":
        yield from law(value)
    elif name == "lambda_":
        yield "over", f"lambda={ranged(value)}"
    elif name in ("at", "over") or (name == "to" and not isinstance(value, str)):
        if not isinstance(value, Mapping) or (name == "to" and len(value) != 1):
            raise Error('give a dict from a name to its value, such as {"lambda": 2}')
        for variable, values in value.items():
            yield name, f"{exact(variable)}={ranged(values) if name == 'over' else listed(values)}"
    else:
        yield name, listed(value) if name in ("k", "law_columns") else exact(value)


def pairs(settings: Mapping[str, object]) -> list[Pair]:
    """The name and the text of each setting that is not None. A switch that is on has no text."""
    found: list[Pair] = []
    for name, value in settings.items():
        try:
            found.extend(() if value is None else setting(name, value))
        except Error as error:
            raise Error(f"the setting `{name}`: {error}") from None
    if settings.get("law_layout") not in (None, "counts") and COUNTS in found:
        found.remove(COUNTS)
    return found
