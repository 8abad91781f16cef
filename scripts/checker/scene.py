"""Encloses expressions with quantities of the game, on a box of a claim's cover."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import factorial

from . import limits
from .boxes import Box, Range
from .elementary import Evaluator
from .errors import Malformed, Undecided
from .family import Family
from .forms import Form, Play
from .game import Game, Model
from .interval import NIL, ONE, Interval
from .jet import Jet, extended, total
from .laws import Law
from .least import narrowed
from .roots import centre_jet, phi, root_jet
from .tree import OUTCOMES, THRESHOLDS, Node

PROBABILITY = Interval(NIL, ONE.hi)


@dataclass(frozen=True)
class Variable:
    """A variable with a value has no `end`."""

    name: str
    start: Node
    end: Node | None = None


@dataclass(frozen=True)
class Setting:
    family: Family | None
    variables: Sequence[Variable]
    brackets: Mapping[Play, Range]

    def model(self, play: Play) -> Model:
        if self.family is None:
            raise Malformed("the claim needs a law")
        return Model(self.family, play.k, play.misere)


@dataclass
class Knowledge:
    """What is proved on a whole box, and so on its parts: enclosures of ℓ, and no draws."""

    # The laws of that box.
    box: Box | None = None
    least: dict[Play, Interval] = field(default_factory=dict)
    quiet: set[Play] = field(default_factory=set)


@dataclass(kw_only=True)
class Scene(Evaluator):
    setting: Setting
    known: Knowledge
    # The exact ranges of the variables that have them.
    ranges: dict[str, Range]
    memory: dict[Node, Jet] = field(default_factory=dict)
    in_diff: bool = False

    @staticmethod
    def on(
        setting: Setting, known: Knowledge, box: Box, order: int, only_law: bool = False
    ) -> Scene:
        """With `only_law`, it stops at the law's last variable."""
        shape = total(len(box), order)
        values: dict[str, Jet] = {}
        scene = Scene(shape, values, lipschitz=order == 1, setting=setting, known=known, ranges={})
        sides = iter(enumerate(box))
        for variable in setting.variables:
            if only_law and set(scene.family.names) <= set(values):
                break
            if variable.end is None:
                values[variable.name] = scene(variable.start)
                if (value := variable.start.number) is not None:
                    scene.ranges[variable.name] = (value, value)
            else:
                values[variable.name] = scene._ranging(variable, variable.end, *next(sides))
        return scene

    def _ranging(self, variable: Variable, end: Node, axis: int, side: Range) -> Jet:
        u = self.shape.variable(Interval.between(*side), axis)
        first, last = self(variable.start), self(end)
        jet = (first + u * (last - first)).meet((1 - u) * first + u * last)
        a, b = variable.start.number, end.number
        if a is None or b is None:
            return jet
        lo, hi = sorted(a + at * (b - a) for at in side)
        self.ranges[variable.name] = (lo, hi)
        return jet.with_value(Interval.between(lo, hi))

    def range_of(self, name: str) -> Range:
        return self.ranges.get(name) or self.values[name].value.ends()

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
        return [self.values[name] for name in self.family.names]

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
            self.memory[node] = self._quantity(node)
        return self.memory[node]

    def _quantity(self, node: Node) -> Jet:
        kind, play = node.kind, Play.of(node)
        if kind in THRESHOLDS:
            return self.shape.constant(Interval.between(*self.setting.brackets[play]))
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
            n = self._count(node.args[0], limits.COEFFICIENTS)
            return self.law.value(self.shape.constant(Interval.of(0)).stepped(n)).top(self.shape)
        return self._function(node, self.game(play), [self(arg) for arg in node.args])

    def _function(self, node: Node, game: Game, args: list[Jet]) -> Jet:
        if node.kind in ("g", "gamma"):
            return game.nested(args)
        x = args[0].stepped(node.primes) if node.primes else args[0]
        if node.kind == "G":
            jet = self.law.value(x)
        else:
            jet = game.chain(x, game.k)[-1] if node.kind == "F" else game.h(x)
        return jet.top(self.shape).scaled(Interval.of(factorial(node.primes)))

    def _derivative(self, node: Node, name: str) -> Jet:
        shape = extended(self.shape, 1)
        values = {other: jet.lifted(shape) for other, jet in self.values.items()}
        values[name] = self.values[name].stepped(1)
        scene = replace(self, shape=shape, values=values, lipschitz=False, memory={}, in_diff=True)
        return scene(node).top(self.shape)

    def _count(self, node: Node, most: int) -> int:
        value = self(node)
        count = value.value.lo
        if not (value.is_constant() and count == value.value.hi and count.is_integer()):
            raise Undecided("an argument may not be a whole number")
        if not 0 <= count <= most:
            raise Undecided("an argument is out of range")
        return int(count.fmpz())

    def _outcome(self, node: Node) -> Jet:
        play = Play.of(node)
        if node == play.loss():
            return self._least(play)
        game, loss = self.game(play), self(play.loss())
        survival = game.unshifted(game.last_argument(loss))
        jet = 1 - survival if node == play.win() else survival - loss
        if play in self.known.quiet:
            jet = 1 - loss if node == play.win() else loss.like(0)
        return jet.with_value(jet.value.meet(PROBABILITY)) if jet.is_constant() else jet

    def _least(self, play: Play) -> Jet:
        model, box = self.setting.model(play), self.law_box
        if play in self.known.quiet:
            centre = self(play.centre())
            # At the edge of a box without draws, ℓ may have a kink.
            if self.in_diff and not self.game(play).q(centre).value.positive():
                raise Undecided("there may be a kink")
            return centre
        x = self.known.least.get(play, PROBABILITY)
        if box != self.known.box:
            x = narrowed(model, box, x)
        return root_jet(model, box, self.law_values, self.shape, phi, x)

    def _rounds(self, node: Node) -> Jet:
        """P(loss, T < n), P(win, T < n) or P(T ≥ n)."""
        game, n = self.game(Play.of(node)), self._count(node.args[0], limits.ROUNDS)
        iterates = [self.shape.constant(Interval.of(0))]
        for _ in range(n // 2 if game.misere else (n + 1) // 2):
            iterates.append(game.h(iterates[-1]))
        loss, win = iterates[-1], iterates[0]
        if n > 0:
            x = iterates[(n - 1) // 2 if game.misere else n // 2]
            win = 1 - game.chain(x, game.k)[-1] + game.shift
        return {"l": loss, "w": win, "d": 1 - loss - win}[node.kind[1]]
