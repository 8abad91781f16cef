"""A law from a dict or a pandas Series, as the table that a law file would hold."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from ._errors import Error
from ._texts import exact, is_a, path

# A Series with no more entries than this is no sample of individuals.
FEW = 5


def children(value: Any) -> str:
    # The value_counts of a data frame has tuples.
    text = exact(value[0] if isinstance(value, tuple) and len(value) == 1 else value)
    if not text.isdigit():
        raise Error(f"{text} is no number of children")
    return text


def weight(value: Any) -> str:
    text = exact(value)
    if not text[:1].isdigit():
        raise Error(f"{text} is no count or probability")
    # In a file, 1.234 could be a count in thousands.
    return f"{text}e0" if "." in text and "e" not in text else text


def counts(weights: Iterable[tuple[Any, Any]]) -> dict[str, str]:
    rows = [f"{children(key)},{weight(value)}" for key, value in weights]
    if not rows:
        raise Error("it is empty")
    return {"law_table": "\n".join(["children,weight", *rows]), "law_layout": "counts"}


def may_be_individuals(series: Any) -> bool:
    """Numbers of children are small beside the number of individuals, and counts are not."""
    if series.dtype.kind not in "iuf" or (series % 1).any():
        return False
    is_counted = series.name is not None and series.name in ("count", series.index.name)
    if is_counted or series.name is None:
        size = series.max() if is_counted else series.median()
        return len(series) > FEW and bool(size < len(series))
    is_column = series.index.name is None and is_a(series.index, "pandas", "RangeIndex")
    return (is_column and len(series) > FEW) or bool(series.median() < len(series))


def of_series(series: Any, layout: str | None) -> dict[str, str]:
    if layout == "observations":
        return {"law_table": "\n".join(["children", *map(children, series.to_numpy())])}
    if layout is None and may_be_individuals(series):
        raise Error(
            'the Series can be read in two ways: add law_layout="counts" if its index holds the '
            'numbers of children, or law_layout="observations" if its values do'
        )
    return counts(zip(series.index, series.to_numpy(), strict=True))


def law(value: Any, layout: str | None) -> dict[str, str]:
    """The settings that stand for a law."""
    if isinstance(value, str):
        return {"law": value}
    if isinstance(value, os.PathLike):
        return {"law_file": path(value)}
    is_series = is_a(value, "pandas", "Series")
    if not (is_series or isinstance(value, Mapping)):
        raise Error(f"a {type(value).__name__} is no law: give a text, a path, a dict or a Series")
    if layout not in (None, "counts") and not (is_series and layout == "observations"):
        raise Error(f"a {type(value).__name__} cannot have the layout {layout!r}")
    if is_series:
        return of_series(value, layout)
    if any(isinstance(part, str) for part in value.values()):
        parts = (f"{children(key)}: {exact(part)}" for key, part in value.items())
        return {"law": f"pmf({', '.join(parts)})"}
    return counts(value.items())
