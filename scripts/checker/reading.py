"""Reads the JSON of a certificate. Whatever is not in the format raises Malformed."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from flint import fmpq

from . import limits
from .boxes import Box, Range, halves
from .errors import Malformed, Rejected
from .syntax import quote, read_number

VERSION = 1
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
        return self.data

    def one_of(self, *words: str) -> str:
        if self.text() not in words:
            raise self.error(f"expected one of {', '.join(words)}, not {quote(self.text())}")
        return self.text()

    def integer(self, least: int, most: int) -> int:
        if type(self.data) is not int or not least <= self.data <= most:
            raise self.error(f"expected an integer from {least} to {most}")
        return self.data

    def read(self, reader: Callable[[str], T]) -> T:
        text = self.text()
        try:
            return reader(text)
        except (Malformed, Rejected) as error:
            raise type(error)(f"{self.place}: {error}") from None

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

    def leaves(self, box: Box) -> Iterator[tuple[Value, Box]]:
        """The leaves of a cover of the box."""
        stack = [(box, 0)]
        for item in self.items():
            self.require(bool(stack), "the list goes on after its tree has ended")
            box, depth = stack.pop()
            if isinstance(item.data, str | dict):
                yield item, box
                continue
            axis = item.integer(0, limits.EXPRESSION_SIZE)
            item.require(axis < len(box), "the box has no such coordinate")
            item.require(depth < limits.COVER_DEPTH, "the cover is too deep")
            stack += [(half, depth + 1) for half in reversed(halves(box, axis))]
        self.require(not stack, "the list ends before its tree does, so the cover has a gap")


def _unique(pairs: list[tuple[str, object]]) -> dict[str, object]:
    entries = dict(pairs)
    if len(entries) < len(pairs):
        raise Malformed("an object has the same key twice")
    return entries


def read_proofs(path: str) -> list[Value]:
    try:
        with open(path, "rb") as file:
            content = file.read(limits.FILE_BYTES + 1)
        if len(content) > limits.FILE_BYTES:
            raise Malformed(f"it is larger than {limits.FILE_BYTES} bytes")
        root = Value(json.loads(content, object_pairs_hook=_unique), "")
    except OSError as error:
        raise Malformed(f"it cannot be read: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise Malformed(f"it is cut short, or is not JSON: {error}") from None
    root["format"].one_of("kjump-certificate")
    version = root["version"].integer(1, 1 << 64)
    if version != VERSION:
        raise Malformed(f"it has version {version}, newer than {VERSION}: use a newer checker")
    root.only("format", "version", "proofs")
    if not root["proofs"].items():
        raise root["proofs"].error("there must be at least one proof")
    return root["proofs"].items()
