"""Keyword arguments as the names and the texts of settings."""

import reprlib
from collections.abc import Iterator, Mapping
from typing import Any

from ._errors import Error
from ._laws import law
from ._texts import exact, is_a, listed, path, ranged, several

Pair = tuple[str, str | None]

SWITCHES = {
    "assume_valid",
    "automaton",
    "bounds",
    "figure",
    "general",
    "k_columns",
    "local",
    "log_x",
    "log_y",
}
READERS = {
    "k": listed,
    "law_columns": listed,
    "law_file": path,
    "output": path,
    "certificate": path,
    "theorem": path,
}


def setting(name: str, settings: Mapping[str, Any], takes_ranges: bool) -> Iterator[Pair]:
    value = settings[name]
    if name in SWITCHES:
        if not (isinstance(value, int) or is_a(value, "numpy", "bool_")):
            raise Error(f"{reprlib.repr(value)} is neither True nor False")
        if value:
            yield name, None
    elif name == "law":
        yield from law(value, settings.get("law_layout")).items()
    elif name == "let" and isinstance(value, Mapping):
        yield from ((name, f"{exact(head)} = {exact(body)}") for head, body in value.items())
    elif name in ("let", "label", "mark", "mark_label"):
        yield from ((name, exact(text)) for text in several(value))
    elif name == "y_range":
        yield name, ranged(value, True)
    elif name == "lambda_":
        yield "over", f"lambda={ranged(value, takes_ranges)}"
    elif name in ("at", "over") or (name == "to" and not isinstance(value, str)):
        if not isinstance(value, Mapping) or (name == "to" and len(value) != 1):
            raise Error('give a dict from a name to its value, such as {"lambda": 2}')
        for variable, values in value.items():
            text = ranged(values, takes_ranges) if name == "over" else listed(values)
            yield name, f"{exact(variable)}={text}"
    else:
        yield name, READERS.get(name, exact)(value)


def pairs(settings: Mapping[str, object], takes_ranges: bool = False) -> list[Pair]:
    """The name and the text of each setting that is not None. A switch that is on has no text."""
    found: list[Pair] = []
    for name in (name for name, value in settings.items() if value is not None):
        try:
            found.extend(setting(name, settings, takes_ranges))
        except Error as error:
            raise Error(f"the setting `{name}`: {error}") from None
    return found
