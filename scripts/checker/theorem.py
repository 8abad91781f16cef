"""What a proof says, and what is left to check once its structure is sound."""

from collections.abc import Callable
from dataclasses import dataclass, field

from flint import arb

from .boxes import Box
from .reading import Value


@dataclass(frozen=True)
class Obligation:
    """`check` raises Undecided or Rejected unless it confirms `statement`."""

    place: str
    statement: str
    box: Box
    check: Callable[[], object]

    def describe(self) -> str:
        sides = (
            f"[{arb(lo).str(12, radius=False)}, {arb(hi).str(12, radius=False)}]"
            for lo, hi in self.box
        )
        return f"{self.place}: {self.statement}" + (" on " if self.box else "") + " x ".join(sides)


@dataclass
class Theorem:
    """The lines hold if every obligation is met, given the assumptions."""

    # Finding their conditions takes work, which an invalid proof is spared.
    lines: Callable[[], list[str]]
    # Whether a law has a `pgf`, so that an assumption may do where Lemma 15 does not.
    has_formula: bool = False
    assumptions: list[str] = field(default_factory=list)
    obligations: list[Obligation] = field(default_factory=list)

    def assume(self, sentences: list[str]) -> None:
        self.assumptions = list(dict.fromkeys(self.assumptions + sentences))

    def owe(self, source: Value, statement: str, box: Box, check: Callable[[], object]) -> None:
        self.obligations.append(Obligation(source.place, statement, box, check))


def read_labels(proof: Value) -> None:
    """The file's own list of assumptions must be well formed, but is not believed."""
    for sentence in proof["assumptions"].items():
        sentence.text()
