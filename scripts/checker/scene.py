"""Encloses expressions with quantities of the game, on a box of a claim's cover."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from math import factorial

from flint import fmpq

from . import fields, limits
from .boxes import UNIT, Box, Range
from .elementary import Evaluator
from .errors import Undecided
from .family import Family
from .forms import Form, Play
from .game import Game, Model
from .interval import NIL, ONE, Interval
from .jet import Jet, Shape, total
from .laws import Law
from .least import narrowed
from .roots import centre_jet, phi, root_jet
from .tree import OUTCOMES, QUANTITIES, SATISFYING, Node, apply, minus, number, variable

PROBABILITY = Interval(NIL, ONE.hi)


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

    def count(self, node: Node) -> int | None:
        """The exact value of an expression, if it is a whole number and not negative."""
        n = node.replaced(self.values).integer()
        return n if n is not None and n >= 0 else None

    def model(self, play: Play) -> Model:
        if self.family is None:
            raise Undecided("the claim needs a law")
        return Model(self.family, play.k, play.misere)


@dataclass
class Knowledge:
    """What is proved on a whole box, and so on its parts: enclosures of ℓ, and no draws."""

    # The laws of that box.
    box: Box | None = None
    least: dict[Play, Interval] = field(default_factory=dict)
    drawless: set[Play] = field(default_factory=set)


@dataclass(kw_only=True)
class Scene(Evaluator):
    """With `everywhere` it gives plain enclosures, of order 0, which no Taylor form may use."""

    setting: Setting
    known: Knowledge
    # The exact ranges of the variables that have them.
    ranges: dict[str, Range]
    memory: dict[Node, Jet] = field(default_factory=dict)
    # Inside a `diff`: the scene around it, and the variable of each `diff` from the outermost on.
    outer: Scene | None = None
    moved: tuple[str, ...] = ()

    @staticmethod
    def on(
        setting: Setting,
        known: Knowledge,
        box: Box,
        order: int,
        only_law: bool = False,
        everywhere: bool = False,
        shape: Shape | None = None,
    ) -> Scene:
        """With `only_law`, it stops at the law's last variable. A `shape` may keep fewer terms."""
        shape = shape or total(len(box), order)
        values: dict[str, Jet] = {}
        scene = Scene(
            shape, values, everywhere, order == 1, setting=setting, known=known, ranges={}
        )
        sides = iter(enumerate(box))
        for v in setting.variables:
            if only_law and set(scene.family.names) <= set(values):
                break
            # A variable without an enclosure spoils only what uses it.
            with suppress(Undecided):
                values[v.name] = scene._ranging(v, v.end, *next(sides)) if v.end else scene(v.start)
            if v.end is None and v.start.number is not None:
                scene.ranges[v.name] = (v.start.number, v.start.number)
        return scene

    def _ranging(self, variable: Variable, end: Node, axis: int, side: Range) -> Jet:
        u = self.shape.variable(Interval.between(*side), axis)
        if variable.is_own:
            self.ranges[variable.name] = side
            return u
        first, last = self(variable.start), self(end)
        jet = (first + u * (last - first)).meet((1 - u) * first + u * last)
        a, b = variable.start.number, end.number
        if a is None or b is None:
            return jet
        lo, hi = sorted(a + at * (b - a) for at in side)
        self.ranges[variable.name] = (lo, hi)
        return jet.with_value(Interval.between(lo, hi))

    def __call__(self, node: Node) -> Jet:
        # What a derivative does not move need not be smooth.
        if self.outer and not _depends(node, self.moved[-1], self.setting.family):
            return self.outer(node).lifted(self.shape)
        return super().__call__(node)

    def power(self, base: Jet, exponent: Jet) -> Jet:
        """Negative bases are left out only if the exponent is proved not to be whole."""
        y = exponent.value
        if base.value.side() <= 0 and y.may_be_whole() and not (y.lo == y.hi and y.lo.is_integer()):
            raise Undecided("a power of a negative base may have a value")
        return super().power(base, exponent)

    def range_of(self, name: str) -> Range:
        return self.ranges.get(name) or self(variable(name)).value.ends()

    @property
    def family(self) -> Family:
        return self.setting.model(Play(1, False)).family

    @cached_property
    def law_box(self) -> Box:
        """The law's variables, kept within the box on which something is known."""
        box = tuple(self.range_of(name) for name in self.family.names)
        pairs = zip(box, self.known.box or box, strict=True)
        return tuple((max(a, c), min(b, d)) for (a, b), (c, d) in pairs)

    @cached_property
    def law_values(self) -> list[Jet]:
        if self.outer and self.moved[-1] not in self.family.names:
            return self.outer.law_values
        return [self(variable(name)) for name in self.family.names]

    @cached_property
    def law(self) -> Law:
        return self.family.at(self.law_values, self.shape)

    def game(self, play: Play) -> Game:
        return Game(self.law, play.k, play.misere)

    def form(self, form: Form) -> Jet:
        terms = (self(piece).scaled(Interval.of(factor)) for piece, factor in form.terms)
        return sum(terms, self.shape.constant(Interval.of(0)))

    def quantity(self, node: Node) -> Jet:
        if node not in self.memory:
            clamp = self.everywhere and not self.outer and node.is_probability()
            self.memory[node] = self._probability(node) if clamp else self._quantity(node)
        return self.memory[node]

    def _probability(self, node: Node) -> Jet:
        """It lies in [0, 1] even where the law has no enclosure, if its arguments have one."""
        for arg in node.args:
            self(arg)
        value = PROBABILITY
        with suppress(Undecided):
            value = self._quantity(node).value
        if value.negative() or (value - ONE).positive():
            raise Undecided("a probability is not defined")
        return self.shape.constant(value.meet(PROBABILITY))

    def refutes(self, requirement: Node) -> bool:
        """Whether a requirement of a term is shown to fail on the whole box."""
        kind, args = requirement.kind, requirement.args
        if kind in ("and", "or"):
            return (any if kind == "and" else all)(map(self.refutes, args))
        with suppress(Undecided):
            if kind == "whole":
                return not self(args[0]).value.may_be_whole()
            if kind != "defined":
                return not (self(args[0]) - self(args[1])).value.signs() & SATISFYING[kind]
            if args[0].kind in ("g", "gamma"):
                row = [self(arg) for arg in args[0].args]
                return self.game(Play.of(args[0])).is_outside(row)
        return False

    def _quantity(self, node: Node) -> Jet:
        kind, play = node.kind, Play.of(node)
        if node in self.setting.brackets:
            return self.shape.constant(Interval.between(*self.setting.brackets[node]()))
        if kind == "diff":
            return self._derivative(node.args[0], node.name)
        if kind in ("c", "cm"):
            return centre_jet(self.setting.model(play), self.law_box, self.law_values, self.shape)
        if kind in OUTCOMES:
            return self._rounds(node) if node.args else self._outcome(node)
        if kind == "floor":
            return self.game(Play(1, bool(node.index))).floor()
        if kind == "rise":
            game, x = self.game(Play.of(node.args[0])), self(node.args[0])
            return game.rise(x).meet(x - game.floor())
        if kind == "chi":
            return self.law.chi(node.args[0].integer() or 0)
        return self._function(node, self.game(play), [self(arg) for arg in node.args])

    def _function(self, node: Node, game: Game, args: list[Jet]) -> Jet:
        if node.kind in ("g", "gamma"):
            return game.nested(args)
        # These are known without G near 1, where a formula need not be smooth.
        if not node.primes and node.args[0].number == int(node.kind == "G"):
            return game.floor() if node.kind in ("H", "J") else args[0].like(1)
        x = args[0].stepped(node.primes) if node.primes else args[0]
        if node.kind == "G":
            jet = self.law.value(x)
        else:
            jet = game.chain(x, game.k)[-1] if node.kind == "F" else game.h(x)
        return jet.top(self.shape).scaled(Interval.of(factorial(node.primes)))

    def _derivative(self, node: Node, name: str) -> Jet:
        x, moved = self(variable(name)).stepped(1), (*self.moved, name)
        values = self.setting.values.items()
        held = {v: value for v, value in values if value.number is not None and v not in moved}
        inner = replace(
            self,
            shape=x.shape,
            values={name: x},
            lipschitz=False,
            memory={},
            outer=self,
            moved=moved,
        )
        return inner(node.replaced(held)).top(self.shape)

    def _outcome(self, node: Node) -> Jet:
        play = Play.of(node)
        if play in self.known.drawless:
            return self._without_draws(node, play)
        if node == play.loss():
            return self._least(play)
        game, loss = self.game(play), self(play.loss())
        survival = game.unshifted(game.last_argument(loss))
        jet = 1 - survival if node == play.win() else survival - loss
        return jet.with_value(jet.value.meet(PROBABILITY)) if jet.is_constant() else jet

    def _without_draws(self, node: Node, play: Play) -> Jet:
        # At the edge of a box without draws, ℓ may have a kink.
        if self.outer and not fields.q(self.setting.model(play))(self.law_box, 0).value.positive():
            raise Undecided("there may be a kink")
        if node == play.draw():
            return self.shape.constant(Interval.of(0))
        return self(play.centre()) if node == play.loss() else 1 - self(play.centre())

    def _least(self, play: Play) -> Jet:
        model, box = self.setting.model(play), self.law_box
        x = self.known.least.get(play, PROBABILITY)
        if box != self.known.box:
            x = narrowed(model, box, x)
        return root_jet(model, box, self.law_values, self.shape, phi, x)

    def _rounds(self, node: Node) -> Jet:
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


@lru_cache(maxsize=1 << 14)
def _depends(node: Node, name: str, family: Family | None) -> bool:
    through_law = family is not None and name in family.names and node.mentions(QUANTITIES)
    return through_law or name in node.variables()
