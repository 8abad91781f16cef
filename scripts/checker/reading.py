"""Reads the JSON of a certificate. Whatever is not in the format raises Malformed."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NoReturn, TypeVar

from flint import fmpq

from . import limits
from .boxes import Box, Range, cut, halves
from .errors import Malformed, Rejected, Undecided
from .syntax import quote, read_number

VERSION = 2
T = TypeVar("T")


@dataclass(frozen=True)
class Value:
    """A JSON value and its place in the file."""

    data: object
    place: str

    def error(self, cause: str) -> Malformed:
        return Malformed(f"{self.place or 'the file'}: {cause}")

    def require(self, holds: bool, cause: str) -> None:
        if not holds:
            raise Rejected(f"{self.place}: {cause}")

    def entries(self) -> dict[str, Value]:
        if not isinstance(self.data, dict):
            raise self.error("expected an object")
        prefix = f"{self.place}." if self.place else ""
        return {key: Value(data, prefix + ascii(key)[1:-1]) for key, data in self.data.items()}

    def __getitem__(self, key: str) -> Value:
        if key not in self.entries():
            raise self.error(f"the key {key!r} is missing")
        return self.entries()[key]

    def only(self, *keys: str) -> None:
        """A key that is missing is found when it is read."""
        for key in self.entries():
            if key not in keys:
                raise self.error(f"unknown key {quote(key)}")

    def items(self) -> list[Value]:
        if not isinstance(self.data, list):
            raise self.error("expected a list")
        return [Value(data, f"{self.place}[{i}]") for i, data in enumerate(self.data)]

    def text(self) -> str:
        if not isinstance(self.data, str):
            raise self.error("expected a string")
        if re.search("[\ud800-\udfff]", self.data):
            raise self.error("a string has half of a surrogate pair")
        return self.data

    def one_of(self, *words: str) -> str:
        if self.text() not in words:
            raise self.error(f"expected one of {', '.join(words)}, not {quote(self.text())}")
        return self.text()

    def integer(self) -> int:
        if type(self.data) is not int:
            raise self.error("expected a whole number")
        return self.data

    def within(self, action: Callable[..., T], *arguments: object) -> T:
        """Calls a function, and names this place if it fails."""
        try:
            return action(*arguments)
        except (Malformed, Rejected, Undecided) as error:
            raise type(error)(f"{self.place}: {error}") from None

    def read(self, reader: Callable[[str], T]) -> T:
        return self.within(reader, self.text())

    def number(self) -> fmpq:
        return self.read(read_number)

    def pair(self) -> Range:
        items = self.items()
        if len(items) != 2:
            raise self.error("expected two numbers")
        return items[0].number(), items[1].number()

    def shown(self) -> str:
        """Text that has been read, on one line."""
        return " ".join(self.text().split())

    def shown_pair(self) -> str:
        return f"[{', '.join(item.shown() for item in self.items())}]"

    def bracket_or_none(self) -> Range | None:
        """The `to` of a solution or a place."""
        self.require(self.data != "inf", "it cannot be inf")
        return None if self.data is None else self.pair()

    def index(self, count: int) -> int:
        self.require(self.integer() < count, f"it must be below {count}")
        return self.integer()

    def counted(self, count: int) -> list[Value]:
        self.require(len(self.items()) == count, f"its length must be {count}")
        return self.items()

    def rules(
        self, stack: list[Box], keys: Mapping[str, Sequence[str]]
    ) -> Iterator[tuple[Value, str, Box]]:
        """The rules of a tree with cuts, apart from those. The caller may add boxes that follow."""
        for item in self.items():
            rule = item["rule"].one_of("cut", *keys)
            item.only("rule", *keys.get(rule, ("axis", "at")))
            self.require(bool(stack), "the list goes on after its tree has ended")
            box = stack.pop()
            if rule != "cut":
                yield item, rule, box
                continue
            axis, at = item["axis"].index(len(box)), item["at"].number()
            item.require(box[axis][0] < at < box[axis][1], "it must lie strictly inside the side")
            stack += reversed(cut(box, axis, at))
        self.require(not stack, "the list ends before its tree does, so the cover has a gap")

    def leaves(self, box: Box) -> Iterator[tuple[Value, Box]]:
        """The leaves of a cover of the box."""
        stack = [(box, 0)]
        for item in self.items():
            self.require(bool(stack), "the list goes on after its tree has ended")
            box, depth = stack.pop()
            if isinstance(item.data, str | dict):
                yield item, box
                continue
            axis = item.integer()
            item.require(axis < len(box), "the box has no such coordinate")
            item.require(depth < limits.COVER_DEPTH, "the cover is too deep")
            stack += [(half, depth + 1) for half in reversed(halves(box, axis))]
        self.require(not stack, "the list ends before its tree does, so the cover has a gap")


def _unique(pairs: list[tuple[str, object]]) -> dict[str, object]:
    entries = dict(pairs)
    if len(entries) < len(pairs):
        raise Malformed("an object has the same key twice")
    return entries


def _refuse(number: str) -> NoReturn:
    raise Malformed(f"the JSON number {quote(number)} is not written as digits alone")


_JSON = json.JSONDecoder(
    object_pairs_hook=_unique,
    parse_int=lambda text: int(text) if text.isdigit() else _refuse(text),
    parse_float=_refuse,
    parse_constant=_refuse,
)


def read_proofs(path: str) -> tuple[int, list[Value]]:
    """The version of the format, and the proofs."""
    try:
        with open(path, "rb") as file:
            content = file.read(limits.FILE_BYTES + 1)
        if len(content) > limits.FILE_BYTES:
            raise Malformed(f"it is larger than {limits.FILE_BYTES} bytes")
        root = Value(_JSON.decode(content.decode("utf-8-sig")), "")
    except OSError as error:
        raise Malformed(f"it cannot be read: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise Malformed(f"it is cut short, or is not JSON in UTF-8: {error}") from None
    root["format"].one_of("kjump-certificate")
    version = root["version"].integer()
    if not 1 <= version <= VERSION:
        raise Malformed(f"it has version {version}, and this checker reads versions 1 to {VERSION}")
    root.only("format", "version", "proofs")
    if not root["proofs"].items():
        raise root["proofs"].error("there must be at least one proof")
    return version, root["proofs"].items()
