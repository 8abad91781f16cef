"""The keyword arguments that commands share. Each is the flag of the same name."""

import os
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any, Literal, Protocol, TypeAlias, TypedDict

Exact: TypeAlias = int | Fraction | Decimal | float | str
Values: TypeAlias = Exact | Iterable[Exact]
Labels: TypeAlias = str | Iterable[str]
Count: TypeAlias = int | float | str
Path: TypeAlias = str | os.PathLike[str]
Game: TypeAlias = Literal["normal", "misere", "both"]
Side: TypeAlias = Literal["above", "below"]
Format: TypeAlias = Literal["text", "json", "csv", "latex", "markdown"]


class Weights(Protocol):
    """A dict or a pandas Series, from numbers of children to their weights."""

    def items(self) -> Iterable[tuple[Any, Any]]: ...


class Resources(TypedDict, total=False):
    timeout: Count | None
    threads: Count | None
    progress: bool | Callable[[int, int], object] | None


class Output(TypedDict, total=False):
    output: Path | None
    format: Format | None
    bounds: bool
    k_columns: bool
    decimals: Count | None
    caption: str | None
    tex_caption: str | None


class Design(TypedDict, total=False):
    x_label: str | None
    y_label: str | None
    mark: Values | None
    mark_label: Labels | None
    size: str | None


class Jumps(TypedDict, total=False):
    k: int | Iterable[int] | str | None


class Inputs(Jumps, total=False):
    law: Path | Weights | None
    law_file: Path | None
    law_layout: Literal["counts", "observations", "wide"] | None
    law_columns: str | int | Iterable[str | int] | None
    assume_valid: bool
    let: str | Iterable[str] | Mapping[str, Exact] | None
    at: Mapping[str, Values] | None
    over: Mapping[str, Values] | None
    lambda_: Values | None


class Accuracy(TypedDict, total=False):
    digits: Count | None
    max_bits: Count | None
    max_boxes: Count | None


class Settings(Inputs, Accuracy, Output, Resources, total=False):
    """The keyword arguments that most functions take. None stands for the default.

    law
        A text such as "binomial(3, p)", a `pathlib.Path` of a law file, a dict from numbers of
        children to weights, or a pandas Series of counts. The default is "poisson(lambda)".
    law_file, law_layout, law_columns
        A law file, and how to read it. A Series may have the layout "observations".
    assume_valid
        Takes on trust a law that is neither proved nor refuted.
    k
        The longest jump: a number, several of them, or a text such as "1..5". The default is 2.
    let
        Definitions of functions and constants: a text such as "E(x) = 1 - G(1 - x)", several of
        them, or a dict such as {"E(x)": "1 - G(1 - x)", "p": 0.1}. Each may use those before it.
    at
        A value for each name, or several, which give a row each. An int, a Fraction, a Decimal and
        a text are exact. A float means its shortest decimal, so 2.41 is 241/100.
    over
        A range for each name, as "0..c_2" or (0, "c_2"), or a grid, as "1..5:0.5" or (1, 5, 0.5).
        A list is no range: it gives a row for each of its values.
    lambda_
        Short for over={"lambda": ...}. It also takes a single value.
    digits, max_bits, max_boxes
        The significant digits, which are 15 by default, and the limits on the searches.
    output, format, bounds, k_columns
        A file to write, whole or not at all, and the style of its table.
    decimals, caption, tex_caption
        Fixed decimal places, and the caption of a LaTeX float, as plain text or as TeX.
    x_label, y_label, mark, mark_label, size
        For a figure: the titles of its axes in TeX, one or several expressions whose places get a
        line, a label in TeX for each of those, and a size such as "8x6cm".
    timeout
        After so many seconds, the call returns what is certified and lists the rest as left.
    threads
        The number of worker threads. The default is one for each core.
    progress
        Whether to show the progress of a long call, or a function that is given the number of rows
        that are done and of all. By default it is shown on a terminal and in a notebook.
    """


class ProofSettings(Settings, total=False):
    """With a file for the certificate, and one for its theorem in LaTeX."""

    certificate: Path | None
    theorem: Path | None


class FigureSettings(Settings, Design, total=False):
    pass


class DiagramSettings(ProofSettings, Design, total=False):
    pass


class FormulaSettings(Inputs, Output, Resources, total=False):
    pass


class ConjectureSettings(Jumps, Output, Resources, total=False):
    pass


class VerifySettings(Output, Resources, total=False):
    theorem: Path | None


class PaperSettings(Accuracy, Resources, total=False):
    pass
