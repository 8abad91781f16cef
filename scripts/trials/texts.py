"""Random terms in one variable. Each comes with marks wherever its domain may end."""

from __future__ import annotations

from dataclasses import dataclass, field
from random import Random

# These have a value where the edge E is positive, and none where it is negative, or have poles.
PARTIAL = [
    *("sqrt(E)", "log(E)", "1/(E)", "(E)^(1/3)", "(E)^(-1/2)", "(E)*log(E)"),
    # Algebra would lose the domain of these.
    *("0*sqrt(E)", "sqrt(E)^2", "exp(log(E))", "(E)/(E)", "(E)^2/(E)", "(log(E) - log(E))"),
    *("min(1, 2 + sqrt(E))", "diff(log(E), V)", "1/(1/(E))", "diff(sqrt(E) + V - sqrt(E), V)"),
]
PARTIAL_GAME = ["G(min(E, 1/2))", "G(1 - min(E, 1/2))", "F_1(1 - min(E, 1/2))", "0*G(min(E, 1))"]
TOTAL = [
    *("V", "V^2", "V*(2*A - V)", "exp(-V)", "sqrt(1 + V^2)", "V*exp(-V)", "(V - A)^2", "(V - A)^3"),
    *("abs(V - A)", "max(V, A)", "min(V^2, A)", "diff(V^2*exp(-V), V)", "diff(abs(V - A), V)"),
    # Two narrow peaks.
    *("1/(1 + ((V - A)/W)^2)", "max(0, 1 - abs(V - A)/W)"),
]
# Each edge with its zeros, and its turning point.
EDGES = {
    "V - A": ["A"],
    "A - V": ["A"],
    "exp(V) - exp(A)": ["A"],
    "(V - A)^2": ["A"],
    "V^2 - (A)^2": ["A", "-A"],
    "(V - A)^2 - W^2": ["A - W", "A", "A + W"],
    "abs(V - A) - W": ["A - W", "A", "A + W"],
    "(V - A)*(V - A - W)": ["A", "A + W"],
    "W^2 - (V - A)^2": ["A - W", "A", "A + W"],
}


@dataclass
class Variable:
    name: str
    rng: Random
    # Its constants lie between these numbers of hundredths.
    window: tuple[int, int]
    marks: list[str] = field(default_factory=list)
    edges: list[str] = field(default_factory=list)

    def constant(self) -> str:
        n = self.rng.randint(*self.window)
        irrational = [f"({n}*e/272)", f"({n}*pi/315)", f"({n}*sqrt(2)/142)"]
        return self.rng.choice([f"({n}/101)", self.rng.choice(irrational), *[f"({n / 100})"] * 3])

    def fill(self, template: str, marks: list[str]) -> str:
        """Puts in the variable V, a constant A and a width W, and notes the marks."""
        width = self.rng.choice(["0.1", "1e-3", "1e-6", "1e-12", "1e-30"])
        table = str.maketrans({"V": self.name, "A": self.constant(), "W": width})
        self.marks += [mark.translate(table) for mark in marks]
        return template.translate(table)

    def edge(self) -> str:
        """A term whose changes of sign are marked."""
        self.edges.append(self.fill(*self.rng.choice(list(EDGES.items()))))
        return self.edges[-1]

    def total(self) -> str:
        template = self.rng.choice(TOTAL)
        marks = ["A - W", "A + W"] * ("W" in template) + ["A"] * ("A" in template)
        return self.fill(template, marks)

    def partial(self, has_law: bool) -> str:
        template = self.rng.choice(PARTIAL + PARTIAL_GAME * 3 * has_law)
        return template.replace("V", self.name).replace("E", self.edge())

    def guard(self) -> str:
        """A comparison whose truth changes only at marks."""
        comparison = self.rng.choice([">", ">", ">=", "<", "<="])
        if self.edges and self.rng.random() < 0.7:
            return f"{self.rng.choice(self.edges)} {comparison} 0"
        return f"{self.name} {comparison} {self.rng.choice(self.marks or [self.fill('A', ['A'])])}"

    def place(self) -> str:
        """A mark, a near miss of one, or any constant."""
        if not self.marks or self.rng.random() < 0.45:
            return self.constant()
        mark = self.rng.choice(self.marks)
        return mark if self.rng.random() < 0.7 else nudged(mark, self.rng)


def nudged(text: str, rng: Random) -> str:
    # The oracle knows a transition, and a centre there, to only 70 digits.
    size = rng.choice(["1e-3", "1e-9", "1e-20", "1e-40", "1e-45" if "_" in text else "1e-100"])
    return f"{text} {rng.choice('+-')} {size}{rng.choice(['', '*e'])}"


def combine(terms: list[str], rng: Random) -> str:
    text = terms[0]
    for term in terms[1:]:
        text = rng.choice(["{} + {}", "{} - {}", "{} - 3*{}", "{} + {}/8", "({})*{}"]).format(
            text, term
        )
    return text


def tie(rng: Random, digits: int) -> str:
    """A number in (0.1, 1) that lies halfway between two of so many digits."""
    return f"0.{rng.randrange(10 ** (digits - 1), 10**digits)}5"
