"""The quantities of the game, `diff` and calls, on jets of either kind, given the roots."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from math import factorial
from typing import TYPE_CHECKING

from . import limits
from .definitions import is_linear
from .elementary import Evaluator
from .errors import Undecided
from .family import Family
from .forms import Form, Play
from .game import Game
from .jet import Jet
from .laws import Law
from .renewal import Renewal
from .scalar import C
from .setting import Setting
from .tree import FIXED_POINTS, OUTCOMES, PIVOTS, QUANTITIES, Node, variable

if TYPE_CHECKING:
    from typing_extensions import Self


@dataclass(kw_only=True)
class Quantities(Evaluator[C], ABC):
    setting: Setting
    memory: dict[Node, Jet[C]] = field(default_factory=dict)
    # Inside a `diff` or a call: the scene around it, which has all variables but the `values`.
    outer: Quantities[C] | None = None
    # The variable of each `diff` around it.
    moved: tuple[str, ...] = ()

    @abstractmethod
    def transition(self, node: Node) -> C:
        """The point of a threshold, or of another transition."""

    @abstractmethod
    def centre(self, play: Play) -> Jet[C]: ...

    @abstractmethod
    def least(self, play: Play) -> Jet[C]: ...

    @abstractmethod
    def fixed_point(self, node: Node) -> Jet[C]: ...

    @abstractmethod
    def rate(self, renewal: Renewal[C]) -> Jet[C]:
        """The pivot rate for k > 1."""

    @abstractmethod
    def is_drawless(self, play: Play) -> bool: ...

    @abstractmethod
    def is_flat_at_centre(self, play: Play) -> bool:
        """Whether H'(c) < 1 is shown."""

    def __call__(self, node: Node) -> Jet[C]:
        # What a derivative does not move need not be smooth.
        if self.outer and inputs(node, self.setting.family).isdisjoint(self.values):
            return self.outer(node).lifted(self.shape)
        return super().__call__(node)

    def inside(self, values: Mapping[str, Jet[C]], *moved: str) -> Self:
        """The scene in which some names have these values, whose shape may extend this one."""
        shape = next(iter(values.values())).shape
        return replace(
            self,
            shape=shape,
            values=values,
            lipschitz=self.lipschitz and shape is self.shape,
            memory={},
            outer=self,
            moved=(*self.moved, *moved),
        )

    @property
    def family(self) -> Family:
        return self.setting.model(Play(1, False)).family

    @cached_property
    def law_values(self) -> list[Jet[C]]:
        if self.outer and self.values.keys().isdisjoint(self.family.names):
            return self.outer.law_values
        return [self(variable(name)) for name in self.family.names]

    @cached_property
    def law(self) -> Law[C]:
        return self.family.at(self.law_values, self.shape)

    def game(self, play: Play) -> Game[C]:
        return Game(self.law, play.k, play.misere)

    def form(self, form: Form) -> Jet[C]:
        terms = (self(piece).scaled(self.shape.scalars.of(factor)) for piece, factor in form.terms)
        return sum(terms, self.shape.number(0))

    def quantity(self, node: Node) -> Jet[C]:
        kind, play = node.kind, Play.of(node)
        if node in self.setting.brackets:
            return self.shape.constant(self.transition(node))
        if kind == "diff":
            return self._derivative(node.args[0], node.name)
        if kind in FIXED_POINTS:
            return self.fixed_point(node)
        if node.definition:
            args = [_stepped(self(arg), node.primes) for arg in node.args]
            inner = self.inside(dict(zip(node.definition.parameters, args, strict=True)))
            return self._differentiated(inner(node.definition.value), node.primes)
        if kind in ("c", "cm"):
            return self.centre(play)
        if kind in PIVOTS:
            return self.pivot(play)
        if kind in OUTCOMES:
            return self._rounds(node) if node.args else self.outcome(node)
        if kind == "floor":
            return self.game(Play(1, bool(node.index))).floor()
        if kind == "rise":
            game, x = self.game(Play.of(node.args[0])), self(node.args[0])
            return game.rise(x).meet(x - game.floor())
        if kind == "unscaled":
            return self._unscaled(node.args[0])
        if kind == "chi":
            return self.law.chi(node.args[0].integer() or 0)
        return self.function(node, self.game(play), [self(arg) for arg in node.args])

    def function(self, node: Node, game: Game[C], args: list[Jet[C]]) -> Jet[C]:
        if node.kind in ("g", "gamma"):
            return game.nested(args)
        # These are known without G near 1, where a formula need not be smooth.
        if not node.primes and node.args[0].number == int(node.kind == "G"):
            return game.floor() if node.kind in ("H", "J") else args[0].like(1)
        if node == Play.of(node).slope_at(Play.of(node).centre()):
            return game.slope_at_centre(args[0])
        x = _stepped(args[0], node.primes)
        if node.kind == "G":
            jet = self.law.value(x)
        else:
            jet = game.chain(x, game.k)[-1] if node.kind == "F" else game.h(x)
        return self._differentiated(jet, node.primes)

    def _unscaled(self, derivative: Node) -> Jet[C]:
        """A derivative of G, F, H or J, over the last value of G in that function's formula."""
        game = self.game(Play.of(derivative))
        y = self(derivative.args[0]).stepped(derivative.primes)
        if derivative.kind == "F":
            y = game.last_argument(y)
        elif derivative.kind != "G":
            y = game.gap(y) + game.shift.lifted(y.shape)
        step = self.law.log_value(y)
        step.terms[: self.shape.size] = self.shape.number(0).terms
        return self._differentiated(step.exp(), derivative.primes)

    def _differentiated(self, jet: Jet[C], primes: int) -> Jet[C]:
        """From a function's jet at an argument that is `_stepped`."""
        return jet.top(self.shape).scaled(self.shape.scalars.of(factorial(primes)))

    def pivot(self, play: Play) -> Jet[C]:
        if is_linear(self.family):
            return self.law.chi(1)
        renewal = Renewal.at(self.game(play), self(play.centre()))
        return self.rate(renewal) if play.k > 1 else renewal.slopes[0]

    def _derivative(self, node: Node, name: str) -> Jet[C]:
        inner = self.inside({name: self(variable(name)).stepped(1)}, name)
        return inner(node.replaced(inner.held())).top(self.shape)

    def held(self) -> dict[str, Node]:
        """The rational values that no derivative moves."""
        values = self.setting.values.items()
        return {v: value for v, value in values if value.number is not None and v not in self.moved}

    def outcome(self, node: Node) -> Jet[C]:
        play = Play.of(node)
        if self.is_drawless(play):
            return self._without_draws(node, play)
        if node == play.loss():
            return self.least(play)
        game, loss = self.game(play), self(play.loss())
        survival = game.unshifted(game.last_argument(loss))
        return 1 - survival if node == play.win() else survival - loss

    def _without_draws(self, node: Node, play: Play) -> Jet[C]:
        # At the edge of a box without draws, ℓ may have a kink.
        if self.outer and not self.is_flat_at_centre(play):
            raise Undecided("there may be a kink")
        if node == play.draw():
            return self.shape.number(0)
        return self(play.centre()) if node == play.loss() else 1 - self(play.centre())

    def _rounds(self, node: Node) -> Jet[C]:
        """P(loss, T < n), P(win, T < n) or P(T ≥ n)."""
        game, n = self.game(Play.of(node)), self.setting.count(node.args[0])
        if n is None or n > limits.ROUNDS:
            raise Undecided("there are too many rounds")
        losing, winning = (n // 2, (n - 1) // 2) if game.misere else ((n + 1) // 2, n // 2)
        iterates = [game.shift.like(0), game.floor()]
        while len(iterates) <= losing:
            iterates.append(game.h(iterates[-1]))
        loss, win = iterates[losing], game.shift if n > 0 else iterates[0]
        if winning > 0:
            win = 1 - game.chain(iterates[winning], game.k)[-1] + win
        return {"l": loss, "w": win, "d": 1 - loss - win}[node.kind[1]]


def _stepped(x: Jet[C], primes: int) -> Jet[C]:
    return x.stepped(primes) if primes else x


@lru_cache(maxsize=1 << 14)
def inputs(node: Node, family: Family | None) -> frozenset[str]:
    """The variables that an expression names, and those of the law if it needs that."""
    through_law = family.names if family and node.mentions(QUANTITIES) else ()
    return frozenset(node.variables().union(through_law))
