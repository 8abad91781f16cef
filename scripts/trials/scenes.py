"""Random expressions, each with its law and its ranges."""

from __future__ import annotations

from dataclasses import dataclass, field
from random import Random

from oracle.elementary import Point
from oracle.quantities import Oracle
from oracle.values import Value, is_below

from .families import substitute
from .regions import Range, Region
from .runs import Kjump
from .texts import Variable, combine, nudged
from .transitions import transition

# Families with a window for t, in hundredths. They are valid on (0, 1) or on (0, ∞).
FAMILIES = {
    "poisson(t)": (50, 500),
    "binomial(4, t)": (30, 99),
    "binary(t)": (50, 99),
    "pmf(0: 1-t, 2: t/2, 10: t/2)": (90, 99),
    "pmf(0: 1-t, 2: 0.55*t, 12: 0.45*t)": (85, 99),
    "pmf(0: 1-t, 2: 0.15*t, 20: 0.85*t)": (90, 99),
    "pmf(0: 1-t, 2: t*a, 3: t*(1-a))": (50, 99),
    "pmf(0: 1-t, 2: t*a, 10: t*(1-a))": (90, 99),
}
# These are valid where the edge E is positive, and not where it is negative.
PARTIAL_FAMILIES = [
    "poisson(E)",
    "poisson(9*log(1 + (E)))",
    "poisson(2 + sqrt(E))",
    "poisson(1 + t^2 + 0*log(E))",
    "poisson(exp(log(E)))",
    "binomial(3, min(E, 0.9))",
    "binary(1 - min(E, 0.5))",
    "geometric(1 - (E)/(8 + abs(E)))",
    "pmf(0: 1/2, 1: (E)/99, 3: 1/2 - (E)/99)",
    "mix((E)/99: poisson(3), 1 - (E)/99: binary(1/2))",
    "mix(1/2: poisson(E), 1/2: binary(1/2))",
    "pgf(1/2 + (E)/99*s + (1/2 - (E)/99)*s^3)",
    "pgf(1/2 + (1/2 - (E)/99)*s^2 + (E)/99*s^20)",
    "pgf(exp((E)*(s - 1)))",
]
# In the normal game. K stands for k, and P for a parameter of the law.
DERIVATIVES = [
    "diff(c_K, P)",
    "diff(nl_K, P)",
    "diff(nd_K, P)",
    "diff(G(1/2), P)",
    "diff(P*nw_K, P)",
]
OF_THE_LAW = [
    *("nl_K", "nw_K", "nd_K", "nd_K", "nd_K", "c_K", "(c_K - nl_K)", "H_K'(c_K)", "H_K(c_K/2)"),
    *("G(1/2)", "chi(0)", "chi(1)", "(nl_K + nw_K + nd_K)", "0*nl_K", "(H_K(c_K) - c_K)"),
    *("(nl_K - chi(0))", "(nl_2 - nl_1)", "(nd_2 - nd_1)", "(md_K - nd_K)", "(c_2 - c_1)"),
    *DERIVATIVES,
]
OF_X = [
    *("G(x)", "G'(x)", "F_K(x)", "H_K(x)", "(H_K(x) - x)", "(F_K(x) - x)", "H_K'(x)", "H_K''(x)"),
    *("diff(H_K(x), x)", "diff(H_K(x), P)", "(nl_K - x)", "0*H_K(x)"),
]
MISERE = {"nl_": "ml_", "nw_": "mw_", "nd_": "md_", "c_": "cm_", "H_": "J_", "ncrit_": "mcrit_"}


@dataclass
class Scene:
    """Draws the parts of one question. Its marks must be complete before `region` is called."""

    kjump: Kjump
    rng: Random
    k: int
    misere: bool
    law: str = ""
    oracle: Oracle = field(default_factory=lambda: Oracle("poisson(1)"))
    fixed: dict[str, str] = field(default_factory=dict)
    variables: list[Variable] = field(default_factory=list)
    terms: list[str] = field(default_factory=list)
    has_partial_term: bool = False
    lets: list[str] = field(default_factory=list)

    def spell(self, template: str) -> str:
        for normal, misere in MISERE.items() if self.misere else ():
            template = template.replace(normal, misere)
        parameter = "a" if "a" in self.fixed else "t"
        return template.replace("K", str(self.k)).replace("P", parameter)

    def family(self) -> Variable:
        self.law, window = self.rng.choice(list(FAMILIES.items()))
        self.oracle = Oracle(self.law)
        if "*a" in self.law:
            self.fixed["a"] = "1/2"
        t = Variable("t", self.rng, window)
        found = transition(self.kjump, substitute(self.law, "a", "0.5"), self.k, self.misere)
        if found is not None:
            name = self.spell("ncrit_K")
            self.oracle.transitions[name] = found
            t.marks += [name] * 2
        t.marks += ["0"] + ["1"] * (window[1] < 100)
        return t

    def elementary(self) -> None:
        for name in self.rng.choice(["x", "x", "x", "xy"]):
            self.variables.append(Variable(name, self.rng, (-100, 300), ["0", "1"]))
            self.terms.append(self.variables[-1].total())

    def over_family(self) -> None:
        self.variables = [self.family()]
        # Most of what can go wrong with a second parameter is in `diff`.
        templates = self.rng.choice([OF_THE_LAW, DERIVATIVES]) if self.fixed else OF_THE_LAW
        self.terms = [self.spell(self.rng.choice(templates))]

    def over_partial_family(self) -> None:
        t = Variable("t", self.rng, (10, 200))
        self.law = self.rng.choice(PARTIAL_FAMILIES).replace("E", t.edge())
        self.oracle, self.variables = Oracle(self.law), [t]
        self.terms = [self.spell(self.rng.choice(OF_THE_LAW))]

    def over_x(self) -> None:
        t = self.family()
        x = Variable("x", self.rng, (0, 60), ["0", "1", f"c_{self.k - 1}", self.spell("c_K")])
        if self.rng.random() < 0.7:
            self.fixed["t"] = self.rng.choice(
                [t.constant(), t.constant(), *self.oracle.transitions]
            )
            self.variables = [x]
        else:
            self.variables = [t, x]
        self.terms = [self.spell(self.rng.choice(OF_X))]

    def expression(self) -> str:
        variable = self.rng.choice(self.variables)
        terms = self.terms + [variable.total() for _ in range(self.rng.choice([0, 0, 0, 1, 1, 2]))]
        self.has_partial_term = self.rng.random() < 0.35
        if self.has_partial_term:
            terms.append(variable.partial(has_law=bool(self.law)))
        return combine(terms, self.rng)

    def point(self) -> Point:
        point: dict[str, Value] = {}
        for name, text in self.fixed.items():
            point[name] = self.oracle.place(text, point)
        return point

    def region(self, may_be_unbounded: bool = False) -> Region:
        point = self.point()
        region = Region(self.oracle, point, [])
        for variable in self.variables:
            if self.law and variable is not self.variables[0]:
                # Where the range of x crossed the end of a domain, no mark would show it.
                start, end = "0", self.rng.choice(variable.marks[2:4])
            else:
                start, end = variable.place(), variable.place()
                if variable.name == "t" and self.oracle.transitions and self.rng.random() < 0.4:
                    [start] = self.oracle.transitions
                while end == start:
                    end = variable.constant()
                if is_below(*(self.oracle.place(text, point) for text in (end, start))):
                    start, end = end, start
                if len(self.variables) == 1 and self.rng.random() < 0.1:
                    end = self.rng.choice([start, *[nudged(start, self.rng)] * 4])
                elif may_be_unbounded and self.law == "poisson(t)" and "t" not in self.fixed:
                    end = self.rng.choice([end, end, "inf"])
            region.ranges.append(Range(variable.name, start, end, variable.marks))
        return region

    def options(self, region: Region) -> list[str]:
        words = ["--law", self.law] if self.law else []
        for text in self.lets:
            words += ["--let", text]
        for name, text in self.fixed.items():
            words += ["--at", f"{name}={text}"]
        for span in region.ranges:
            words += ["--over", f"{span.name}={span.start}..{span.end}"]
        return words


def random_scene(kjump: Kjump, rng: Random, most_ranges: int) -> Scene:
    while True:
        scene = Scene(kjump, rng, k=rng.choice([1, 1, 2]), misere=rng.random() < 0.25)
        kinds = [scene.elementary, scene.over_family, scene.over_partial_family, scene.over_x]
        rng.choices(kinds, [4, 4, 2, 1])[0]()
        if len(scene.variables) <= most_ranges:
            return scene
