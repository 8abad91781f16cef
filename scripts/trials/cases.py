"""A random family of laws, with a game to play on it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from random import Random
from typing import TypeVar

from oracle.game import Game, patiently
from oracle.laws import generating_function
from oracle.syntax import parse
from oracle.values import rational

from .families import Family, random_family
from .runs import Kjump, Run

T = TypeVar("T")


@dataclass(frozen=True)
class Case:
    kjump: Kjump
    family: Family
    k: int
    misere: bool
    digits: int

    def run(self, command: str, *arguments: str) -> Run:
        game = ["--game", "misere"] * (self.misere and command != "eval")
        options = ["-k", str(self.k), *game, "--digits", str(self.digits)]
        return self.kjump.run(command, *arguments, *options)

    def on_arb(self, t: Decimal, judge: Callable[[Game], T], bits: int = 200) -> T:
        """Calls `judge` on the game at t, with ever more precision."""

        def attempt() -> T:
            G = generating_function(parse(self.family.text), {"t": rational(str(t))})
            return judge(Game(G, self.k, self.misere))

        return patiently(attempt, 5 * self.digits + bits)

    def anywhere(self, rng: Random) -> Decimal:
        """H_1 of a geometric law tends to the identity as t → 0, and is then dear on both sides."""
        is_flat = self.k == 1 and self.family.text.startswith("geometric")
        return max(self.family.parameter(rng), Decimal("0.01" if is_flat else 0))

    def span(self) -> list[str]:
        """A `pgf` has no natural range."""
        over = "t=0.001..0.999" if self.family.is_bounded else "t=0.01..30"
        return ["--over", over] if self.family.text.startswith("pgf") else []


def random_case(kjump: Kjump, rng: Random) -> Case:
    k = rng.choice([1, 1, 1, 2, 2, 2, 3, 3, 4, 5, rng.randint(6, 12)])
    digits = rng.choice([rng.randint(1, 26), 15, 15, 26, rng.randint(27, 60), 50, 200])
    return Case(kjump, random_family(rng), k, rng.random() < 0.5, digits)
