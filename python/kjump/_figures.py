"""Figures."""

from __future__ import annotations

import os
from typing import Any, Literal, get_args

from . import _native
from ._errors import Error
from ._settings import Path
from ._texts import path as path_text

Image = Literal["svg", "pdf", "png", "tex"]


def image_of(path: Path) -> Image | None:
    """The format that the extension of a file implies."""
    extension = os.path.splitext(path_text(path))[1].lower()
    return next((image for image in get_args(Image) if extension == f".{image}"), None)


class Figure:
    """A figure of certified points. It displays in a notebook."""

    def __init__(self, source: _native.Figure | dict[str, bytes | Error]) -> None:
        self._source = source

    def to_bytes(self, format: Image) -> bytes:
        """The contents of its file."""
        if format not in get_args(Image):
            raise Error(f"a figure is an svg, a pdf, a png or a tex, and not {format!r}")
        found = self._file(format)
        if isinstance(found, Error):
            raise found
        return found

    def _file(self, format: Image) -> bytes | Error:
        if isinstance(self._source, dict):
            return self._source[format]
        try:
            return self._source.image(format)
        except Error as error:  # such as a label that only LaTeX can set
            return error

    def save(self, path: Path) -> None:
        """Writes a file that ends in .svg, .pdf, .png or .tex, whole or not at all."""
        image = image_of(path)
        if image is None:
            raise Error(f"cannot tell the format of `{path}`: end it in .svg, .pdf, .png or .tex")
        _native.write(path_text(path), self.to_bytes(image))

    def _repr_svg_(self) -> str:
        return self.to_bytes("svg").decode()

    def __reduce__(self) -> tuple[Any, ...]:
        return Figure, ({image: self._file(image) for image in get_args(Image)},)
