"""What a command gives, and the one way to call one."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from typing import TYPE_CHECKING, Any

from . import _native
from ._errors import VARIABLES, CaveatWarning, Error
from ._figures import Figure, image_of
from ._pairs import Pair, pairs
from ._progress import Progress, has_reader
from ._settings import Format, Path, VerifySettings
from ._texts import exact
from ._texts import path as path_text
from ._values import Formula

if TYPE_CHECKING:
    from typing_extensions import Unpack

RANGE_COMMANDS = {"critical", "maximize", "minimize", "phases", "plot", "prove", "solve"}


@dataclass(frozen=True, repr=False)
class Certificate:
    """Proofs that can be checked without the search that found them. `text` is their file."""

    text: str

    def verify(self, *, max_work: int | None = None, **settings: Unpack[VerifySettings]) -> Result:
        """Checks the proofs. Each row has a theorem: for a refuted claim, that is its negation."""
        return call("verify", [self], VerifySettings, settings, max_work=max_work)

    def save(self, path: Path) -> None:
        """Writes the file that `kjump verify` reads, whole or not at all."""
        _native.write(path_text(path), self.text.encode())

    def __repr__(self) -> str:
        return f"<Certificate of {len(self.text)} bytes>"


class Result:
    """The rows of a command, with all that its JSON says about them. It displays in a notebook.

    It is false if its status is "refuted", "invalid" or "undecided". `certificate` has the proofs
    of the rows that were decided in full, if any. `figure` is that of a command that draws.
    """

    def __init__(
        self,
        report: _native.Report,
        certificate: Certificate | None,
        figure: Figure | None,
        inputs: list[str],
    ) -> None:
        self._report = report
        self._inputs = inputs
        self.certificate = certificate
        self.figure = figure

    @property
    def status(self) -> str:
        """One of "certified", "proved", "agrees", "estimate", "undecided", "invalid", "refuted"."""
        return self._report.status()[0]

    @cached_property
    def rows(self) -> list[dict[str, Any]]:
        """The rows of the JSON, with a `Number` for each certified number."""
        return self._report.rows()

    @cached_property
    def left(self) -> list[dict[str, Any]]:
        """The regions that stay undecided, each with `k`, `game`, `box` and `reason`."""
        return self._report.left()

    @property
    def assumptions(self) -> list[str]:
        """What was taken on trust."""
        return self._report.assumptions()

    @property
    def notes(self) -> list[str]:
        """What a reader of the rows should know, such as a theorem in full."""
        return self._report.notes()

    @property
    def law(self) -> str | None:
        """The law as exact text, or None if nothing uses one."""
        return self._report.law()

    @property
    def command(self) -> list[str]:
        """The arguments with which the command line gives the same rows."""
        return self._report.command()

    def to_pandas(self, *, bounds: bool = False) -> Any:
        """A DataFrame with the columns of the CSV, in which numbers and variables are floats.

        A value that was not reached is NaN. `bounds` adds NAME_lo and NAME_hi, rounded outwards.
        """
        import numpy
        import pandas

        self._warn()
        columns = self._report.columns(bounds)
        arrays = (numpy.frombuffer(one) if isinstance(one, bytes) else one for _, one in columns)
        frame = pandas.DataFrame(dict(enumerate(arrays)), copy=True)
        frame.columns = [title for title, _ in columns]
        return frame

    def to_sympy(self) -> Any:
        """The formula or the series of its one row, as a SymPy expression."""
        cells = (row.get("formula", row.get("series")) for row in self.rows)
        formulas = [cell for cell in cells if isinstance(cell, Formula)]
        if len(formulas) != 1:
            raise Error(
                f"the result has {len(formulas)} formulas, and not one: "
                'convert that of a row, as in rows[0]["formula"].to_sympy()'
            )
        self._warn()
        return formulas[0].to_sympy()

    def to_text(
        self, format: Format = "text", *, bounds: bool = False, k_columns: bool = False
    ) -> str:
        """The table, as the command line prints it with these flags."""
        if format == "csv":
            self._warn()
        return self._report.text(
            pairs({"format": format, "bounds": bounds, "k_columns": k_columns})
        )

    def to_latex(self, *, bounds: bool = False, k_columns: bool = False) -> str:
        """A `tabular` that needs only the package booktabs."""
        return self.to_text("latex", bounds=bounds, k_columns=k_columns)

    def save(
        self,
        path: Path,
        format: Format | None = None,
        *,
        bounds: bool = False,
        k_columns: bool = False,
    ) -> None:
        """Writes the table or the figure, as the extension implies, whole or not at all."""
        style = pairs({"format": format, "bounds": bounds, "k_columns": k_columns})
        if self.figure and image_of(path) and not style:
            self.figure.save(path)
        else:
            self._report.save(
                [("output", path_text(path)), *style], self._inputs, bool(self.figure)
            )
        self._warn()

    def _warn(self) -> None:
        if caveats := self._report.caveats():
            warnings.warn("\n".join(caveats), CaveatWarning, stacklevel=3)

    def __bool__(self) -> bool:
        return self._report.status()[1] == 0

    def __repr__(self) -> str:
        return self._report.preview(is_html=False, has_rows=True).rstrip()

    def _repr_svg_(self) -> str | None:
        return self.figure._repr_svg_() if self.figure else None

    def _repr_html_(self) -> str | None:
        if not self.figure:
            return self._report.preview(is_html=True, has_rows=True)
        # A notebook prefers HTML, so a figure has some only if there is more to say.
        if not (self.notes or self._report.caveats()):
            return None
        return self.figure._repr_svg_() + self._report.preview(is_html=True, has_rows=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return Result, (self._report, self.certificate, self.figure, self._inputs)


def call(
    command: str, texts: Iterable[object], kind: Any, shared: Mapping[str, Any], **own: object
) -> Result:
    """Runs a command with its `own` settings, and the `shared` ones that `kind` lists."""
    for name in shared.keys() - kind.__optional_keys__:
        near = get_close_matches(name, [*kind.__optional_keys__, *own], 1, cutoff=0.75)
        hint = f"Did you mean {near[0]!r}?" if near else VARIABLES
        raise TypeError(f"this command has no setting {name!r}. {hint}")
    read = path_text if command == "verify" else exact
    named: list[Pair] = [
        (f"certificate {n}", text.text) if isinstance(text, Certificate) else (read(text), None)
        for n, text in enumerate(texts, 1)
    ]
    keywords, line = {**own, **shared}, Progress()
    progress = keywords.pop("progress", None)
    if not callable(progress):
        progress = line if (has_reader() if progress is None else progress) else None
    settings = pairs(keywords, command in RANGE_COMMANDS)
    try:
        report, proofs, figure, inputs = _native.call(command, named, settings, progress)
    finally:
        line.clear()
    return Result(
        report,
        Certificate(proofs) if proofs else None,
        Figure(figure) if figure else None,
        [os.path.abspath(file) for file in inputs],
    )
