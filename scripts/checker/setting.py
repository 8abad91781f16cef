"""The law, the variables and the transitions in which an expression is read."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from flint import fmpq

from .boxes import UNIT, Box, Range, middle
from .errors import Undecided
from .family import Family
from .forms import Play, without_draws
from .game import Model
from .tree import Node, apply, minus, number


@dataclass(frozen=True)
class Variable:
    """A variable with a value has no `end`."""

    name: str
    start: Node
    end: Node | None = None
    # The range of its coordinate, and whether that is the variable itself.
    side: Range = UNIT
    is_own: bool = False

    def at(self, u: fmpq) -> Variable:
        """With the value that it has at a coordinate."""
        if self.is_own or not self.end:
            return Variable(self.name, number(u) if self.end else self.start)
        way = apply("+", self.start, apply("*", number(u), minus(self.end, self.start)))
        return Variable(self.name, self.start if u == 0 else self.end if u == 1 else way)

    @property
    def ends(self) -> list[Node]:
        return [self.start, self.end] if self.end else [self.start]


@dataclass(frozen=True)
class Setting:
    family: Family | None
    variables: Sequence[Variable]
    # The value of each variable that has one, with the values before it in place.
    values: Mapping[str, Node]
    # The bracket of each threshold or other transition, which may narrow as the precision rises.
    brackets: Mapping[Node, Callable[[], Range]]
    # The parameter and the game of each of those that is a continuous transition.
    continuous: Mapping[Node, tuple[str, Play]] = field(default_factory=dict)
    # The largest k, if pivot rates are the only quantities that need the law. Otherwise 0.
    only_rates: int = 0

    @property
    def ranging(self) -> list[Variable]:
        return [v for v in self.variables if v.end]

    @property
    def cube(self) -> Box:
        return tuple(v.side for v in self.ranging)

    def first(self, count: int) -> Setting:
        """With its first variables alone."""
        return replace(self, variables=self.variables[:count])

    def with_variables(self, *changed: Variable) -> Setting:
        """With these for the variables of the same names, and all values in place."""
        new = {v.name: v for v in changed}
        values: dict[str, Node] = {}
        variables = []
        for v in (new.get(v.name, v) for v in self.variables):
            start, end = v.start.replaced(values), v.end and v.end.replaced(values)
            variables.append(replace(v, start=start, end=end))
            if end is None:
                values[v.name] = start
        return replace(self, variables=variables, values=values)

    def placed(self, node: Node) -> Node:
        """After the steps "values" and "thresholds" of rewriting."""
        plays = [play for t, (v, play) in self.continuous.items() if self.values.get(v) == t]
        ones = {play.slope_at(play.centre()) for play in plays}
        ones |= {play.pivot() for play in plays if play.k == 1}
        node = node.replaced(self.values)
        if not plays:
            return node
        return without_draws(node, plays).rewritten(lambda n: number(1) if n in ones else n)

    def count(self, node: Node) -> int | None:
        """The exact value of an expression, if it is a whole number and not negative."""
        n = node.replaced(self.values).integer()
        return n if n is not None and n >= 0 else None

    def lost_bits(self, laws: Box, misere: bool) -> int:
        """Pivot rates need only the centre, and that of a Poisson law is at least about λ^-k."""
        model = self.model(Play(1, misere))
        bits = model.scale_bits(laws)
        if self.only_rates and model.family.law.kind == "poisson":
            with suppress(Undecided):
                mean = -self.model(Play(1, False)).on(middle(laws), 0).log_floor().value.ends()[0]
                return min(bits, 2 * self.only_rates * mean.ceil().bit_length())
        return bits

    def model(self, play: Play) -> Model:
        if self.family is None:
            raise Undecided("the claim needs a law")
        return Model(self.family, play.k, play.misere)
