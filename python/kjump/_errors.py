"""What kjump raises, and what it warns of."""

from collections.abc import Sequence

VARIABLES = 'In Python, variables are given as at={"lambda": 2} or over={"lambda": "1..5:0.5"}.'


class Error(ValueError):
    """Bad input, or a file that cannot be read or written. It never means "undecided".

    It prints as its `message`, its `hints` and its `span` together. `span` is a text that cannot be
    read, with the number of characters before the fault. `kind` is "Input", "InvalidLaw", "Domain",
    "Limit" or "Io".
    """

    def __init__(
        self,
        text: str,
        kind: str = "Input",
        message: str | None = None,
        hints: Sequence[str] = (),
        span: tuple[str, int] | None = None,
    ) -> None:
        super().__init__(text)
        self.kind = kind
        self.message = message or text
        self.hints = list(hints)
        self.span = span
        if "as in `" in text:
            self.__notes__ = [VARIABLES]


class CaveatWarning(UserWarning):
    """A result that is converted or saved has an undecided region, or rests on an assumption."""
