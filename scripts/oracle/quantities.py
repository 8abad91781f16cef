"""The value of a text at a point: quantities of the game, `diff`, definitions and claims."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from copy import copy
from enum import Enum

from flint import arb, arb_series, ctx, fmpq

from .definitions import Definitions, slot
from .elementary import Point, evaluate
from .fixed_points import outermost, search
from .game import Exhausted, Function, Game, taylor
from .laws import generating_function, is_valid
from .syntax import Tree, heads, parse
from .transition import Transition
from .values import Blurred, Undefined, Value, ends, inexact, minus, plain, sign

QUANTITY = re.compile(r"(G|chi|[FHJc]|cm|[nm][lwd])(?:_(\d+))?('*)")
# The signs of A - B for which a comparison holds.
COMPARISONS = {"<": [-1], "<=": [-1, 0], "=": [0], ">=": [0, 1], ">": [1]}
CONNECTIVES = ["and", "or", "implies"]


class Gap(Enum):
    """Why a point has no answer. The first two are proved."""

    UNDEFINED = "the text has no value"
    INVALID = "the law is not valid"
    UNKNOWN = "the oracle cannot tell"


class Oracle:
    """Answers for one law. A family's transitions are in its variable t."""

    def __init__(self, law: str) -> None:
        self.law = parse(law)
        self.transitions: dict[str, Transition] = {}
        self.definitions = Definitions()
        # For a map that is built from them, all real x at which it equals x.
        self.solutions: dict[str, list[str]] = {}
        self.checks_domains = True
        self.memory: dict[tuple[object, ...], Value] = {}

    def answer(self, text: str, point: Point) -> Value | bool | Gap:
        """The value of an expression or the truth of a claim, if the point counts."""
        tree = parse(text)
        try:
            names_law = any(map(QUANTITY.fullmatch, heads(self.definitions.written_out(tree))))
            if names_law and not self.remember(point, "valid", lambda: is_valid(self.law, point)):
                return Gap.INVALID
            if tree.head in (*COMPARISONS, *CONNECTIVES):
                return self.holds(tree, point)
            result = self.value(tree, point)
            return result if inexact(result).is_finite() else Gap.UNKNOWN
        except Undefined:
            return Gap.UNDEFINED
        except (Blurred, Exhausted):
            return Gap.UNKNOWN

    def place(self, text: str, point: Point) -> Value:
        """The value of an end or a mark. Nothing is proved about it if there is none."""
        result = arb(text) if text in ("inf", "-inf") else self.answer(text, point)
        return arb("nan") if isinstance(result, Gap) else result

    def holds(self, claim: Tree, point: Point) -> bool:
        if claim.head in COMPARISONS:
            gap = minus(*(self.value(side, point) for side in claim.parts))
            return sign(gap) in COMPARISONS[claim.head]
        # One part can decide the claim, whether or not the others have a value.
        decisive = [claim.head != "and"] * len(claim.parts)
        decisive[0] = claim.head == "or"
        failures: list[type[Exception]] = []
        for part, truth in zip(claim.parts, decisive, strict=True):
            try:
                if self.holds(part, point) == truth:
                    return claim.head != "and"
            except (Undefined, Blurred, Exhausted) as failure:
                failures.append(type(failure))
        if failures:
            raise Undefined if set(failures) == {Undefined} else Blurred
        return claim.head == "and"

    def value(self, tree: Tree, point: Point) -> Value:
        return evaluate(tree, point, self.quantity)

    def remember(self, point: Point, name: str, compute: Callable[[], Value]) -> Value:
        """Computes once for each value of the law's variables."""
        place = [ends(plain(point[v])) for v in sorted(heads(self.law)) if v in point]
        key = (name, ctx.prec, *place)
        if key not in self.memory:
            self.memory[key] = compute()
        return self.memory[key]

    def game(self, point: Point, k: int, misere: bool) -> Game:
        G = generating_function(self.law, {name: plain(x) for name, x in point.items()})
        game: Game = self.remember(point, f"game {k} {misere}", lambda: Game(G, k, misere))
        return game

    def quantity(self, tree: Tree, point: Point) -> Value:
        if tree.head in self.transitions:
            return self.transitions[tree.head].at
        if tree.head == "diff":
            return self.derivative(tree.parts[0], tree.parts[1].head, point)
        if tree.head in ("lfp", "gfp"):
            return self.fixed_point(tree.parts[0].head, tree.head == "lfp", point)
        if tree.head.rstrip("'") in self.definitions:
            return self.call(tree.head, [self.value(part, point) for part in tree.parts], point)
        match = QUANTITY.fullmatch(tree.head)
        if match is None:
            # kjump may name a transition that has not been confirmed.
            raise Blurred if "crit_" in tree.head else NameError(tree.head)
        name, k, order = match[1], int(match[2] or 1), len(match[3])
        if k == 0:
            return fmpq(1)
        game = self.game(point, k, name[0] in "mJ" or name == "cm")
        if name == "chi":
            n = int(tree.parts[0].head)
            return self.function(game, "G", fmpq(0), n, point) / math.factorial(n)
        if not tree.parts:
            return self.probability(game, name, point)
        x = self.value(tree.parts[0], point)
        end = self.value(Tree(f"c_{k - 1}"), point)
        if self.checks_domains and (sign(x) < 0 or sign(minus(x, end)) > 0):
            raise Undefined
        return self.function(game, name.replace("J", "H"), x, order, point)

    def call(self, head: str, arguments: list[Value], point: Point) -> Value:
        def f(*values: Value) -> Value:
            slots = {slot(i).head: x for i, x in enumerate(values)}
            return self.value(self.definitions[head.rstrip("'")], {**point, **slots})

        value = f(*arguments)
        if "'" not in head:
            return value
        require_still(point)
        return derived(f, arguments[0], head.count("'"))

    def fixed_point(self, name: str, is_least: bool, point: Point) -> Value:
        if name in self.solutions:
            solutions = [self.value(parse(x), point) for x in self.solutions[name]]
            return outermost(solutions, is_least)
        require_still(point)
        if name[0] in "HJ":
            return self.game(point, int(name[2:]), name[0] == "J").fixed_points()[is_least - 1]
        # Any other map has a value on all of [0, 1], though a ball may stray past an edge.
        lenient, call = copy(self), Tree(name, (Tree("#"),))
        lenient.checks_domains = False

        def excess(x: arb_series) -> Value:
            return lenient.value(call, {**point, "#": x}) - x

        return self.remember(point, f"{name} {is_least}", lambda: search(excess, is_least))

    def derivative(self, term: Tree, variable: str, point: Point) -> Value:
        require_still(point)
        # A derivative has a value only where its term has one.
        self.value(term, point)
        result = self.value(term, {**point, variable: arb_series([point[variable], 1], prec=2)})
        return result[1] if isinstance(result, arb_series) else fmpq(0)

    def moving(self, game: Game, point: Point) -> Game | None:
        """Inside `diff`, the game with a law that carries its derivative."""
        if not any(isinstance(point.get(v), arb_series) for v in heads(self.law)):
            return None
        moved = copy(game)
        moved.G = generating_function(self.law, point)
        if game.misere:
            moved.s = moved.G(still(arb(0)))
        return moved

    def function(self, game: Game, name: str, x: Value, order: int, point: Point) -> Value:
        moved = self.moving(game, point)
        if moved is None and (order > 0 or not isinstance(x, arb_series)):
            return derived(getattr(game, name), x, order)
        if order > 0:
            raise Blurred
        return getattr(moved or game, name)(x if isinstance(x, arb_series) else still(x))

    def probability(self, game: Game, name: str, point: Point) -> Value:
        x: Value = game.centre if name[0] == "c" else self.least(game, point)
        has_draws, moved = x is not game.centre, self.moving(game, point)
        if moved is not None:
            # The implicit function theorem.
            equation = Game.excess if has_draws else Game.balance
            slope = taylor(lambda y: equation(game, y), x, 2)[1]
            x = arb_series([x, -equation(moved, still(x))[1] / slope], prec=2)
        if name[-1] not in "wd":
            return x
        if not has_draws:
            return 1 - x if name[-1] == "w" else fmpq(0)
        rest = self.function(game, "F", x, 0, point) - (moved or game).s
        return 1 - rest if name[-1] == "w" else rest - x

    def least(self, game: Game, point: Point) -> arb:
        transition = self.transitions.get(f"{'m' if game.misere else 'n'}crit_{game.k}")
        if transition is None or ends(plain(point["t"])) != ends(transition.at):
            return game.least()
        if self.moving(game, point):
            raise Blurred
        return game.centre if transition.jump is None else transition.jump


def still(x: Value) -> arb_series:
    return arb_series([x], prec=2)


def require_still(point: Point) -> None:
    """A series has one variable, so the oracle takes no derivative within another."""
    if any(isinstance(x, arb_series) for x in point.values()):
        raise Blurred


def derived(f: Function, x: Value, order: int) -> Value:
    """A derivative of f at x. If x is a series, it is one with two terms."""
    series = taylor(f, inexact(plain(x)), order + 1 + isinstance(x, arb_series))
    value = series[order] * math.factorial(order)
    if not isinstance(x, arb_series):
        return value
    return arb_series([value, series[-1] * math.factorial(order + 1) * x[1]], prec=min(x.prec, 2))
