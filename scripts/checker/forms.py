"""Forms: a rational constant plus a rational combination of pieces."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from flint import fmpq

from .tree import MISERE, OUTCOMES, Node, apply, number

UNIT = number(1)


@dataclass(frozen=True)
class Play:
    """A game without its law. It names that game's quantities."""

    k: int
    misere: bool

    @staticmethod
    def of(node: Node) -> Play:
        return Play(node.index, node.kind in MISERE)

    def _node(self, normal: str, misere: str) -> Node:
        return Node(misere if self.misere else normal, index=self.k)

    def loss(self) -> Node:
        return self._node("nl", "ml")

    def win(self) -> Node:
        return self._node("nw", "mw")

    def draw(self) -> Node:
        return self._node("nd", "md")

    def centre(self) -> Node:
        return self._node("c", "cm")

    def pivot(self) -> Node:
        return self._node("npivot", "mpivot")

    def threshold(self) -> Node:
        return self._node("ncrit", "mcrit")

    def slope_at(self, x: Node) -> Node:
        """H'(x)."""
        return Node("J" if self.misere else "H", (x,), self.k, primes=1)


def is_outcome(node: Node) -> bool:
    return node.kind in OUTCOMES and not node.args


def plays_in(nodes: Iterable[Node]) -> list[Play]:
    """The games whose outcomes occur."""
    return list(dict.fromkeys(Play.of(n) for node in nodes for n in node.walk() if is_outcome(n)))


def without_draws(expression: Node, plays: Collection[Play]) -> Node:
    """The expression where those games have no draws."""

    def rule(node: Node) -> Node:
        play = Play.of(node)
        if not is_outcome(node) or play not in plays:
            return node
        if node == play.win():
            return apply("-", UNIT, play.centre())
        return play.centre() if node == play.loss() else number(0)

    return expression.rewritten(rule)


def _identities(node: Node) -> Node:
    """An expression with the same value, wherever the given one is defined."""
    if node.kind in ("F", "H", "J") and not node.primes:
        play, argument = Play.of(node), node.args[0]
        if argument == play.centre() or (argument == play.loss() and node.kind != "F"):
            return argument
    if node.kind == "^":
        return apply("^", *node.args)
    numbers = [arg.number for arg in node.args]
    if node.kind == "*" and 0 in numbers or node.kind == "/" and numbers[0] == 0:
        return number(0)
    return node


@dataclass(frozen=True)
class Form:
    """Pieces and their coefficients, which are not 0. The constant is that of the piece 1."""

    terms: frozenset[tuple[Node, fmpq]]

    @staticmethod
    def of(node: Node) -> Form:
        return _expand(node.rewritten(_identities))

    @staticmethod
    def sum(terms: Iterable[tuple[Node, fmpq]]) -> Form:
        total: dict[Node, fmpq] = {}
        for piece, coefficient in terms:
            total[piece] = total.get(piece, fmpq(0)) + coefficient
        return Form(frozenset(term for term in total.items() if term[1] != 0))

    def ordered(self) -> list[tuple[Node, fmpq]]:
        """The terms in an order that does not change from run to run, with the constant last."""
        return sorted(self.terms, key=lambda term: (term[0] == UNIT, repr(term[0])))

    def constant(self) -> fmpq | None:
        """The form's value, if it is constant."""
        if any(piece != UNIT for piece, _ in self.terms):
            return None
        return sum((coefficient for _, coefficient in self.terms), fmpq(0))

    def __add__(self, other: Form) -> Form:
        return Form.sum([*self.terms, *other.terms])

    def __mul__(self, factor: int | fmpq) -> Form:
        return Form.sum((piece, coefficient * factor) for piece, coefficient in self.terms)

    def normalised(self) -> tuple[int, Form]:
        """A sign, and a form that all multiples of this one share. This one has their product's."""
        if not self.terms:
            return 1, self
        lead = self.ordered()[0][1]
        return (1 if lead > 0 else -1), self * (1 / lead)

    def without_draws(self, plays: Collection[Play]) -> Form:
        """The form where those games have no draws."""
        forms = (Form.of(without_draws(piece, plays)) * factor for piece, factor in self.terms)
        return sum(forms, Form.sum([]))

    def for_enclosing(self) -> Form:
        """An equal form in which what cancels for large λ has cancelled.

        The piece "floor" is H(0), and "rise" is H(x) - H(0) at its argument, a fixed point.
        """
        terms = []
        for piece, factor in self.terms:
            play = Play.of(piece)
            if piece == play.draw():
                terms += [(UNIT, factor), (play.loss(), -factor), (play.win(), -factor)]
            else:
                terms.append((piece, factor))
        plain = Form.sum(terms)
        split = Form.sum((part, factor) for piece, factor in plain.terms for part in _split(piece))
        floors = sum(piece.kind == "floor" for piece, _ in split.terms)
        rises = sum(piece.kind == "rise" for piece, _ in split.terms)
        return split if floors < rises else plain

    def unscaled(self) -> Form:
        """A form of the same sign, in which a lone derivative lacks its factor exp E."""
        (piece, factor), *others = self.terms
        if others or not piece.primes or piece.kind not in ("G", "F", "H", "J"):
            return self
        play = Play.of(piece)
        # F_0 has no such factor, and the slope at the centre has a tighter formula.
        if (piece.kind, piece.index) == ("F", 0) or piece == play.slope_at(play.centre()):
            return self
        return Form.sum([(Node("unscaled", (piece,)), factor)])


def _split(piece: Node) -> list[Node]:
    play = Play.of(piece)
    floor = Node("floor", index=int(play.misere))
    if piece in (play.loss(), play.centre()):
        return [floor, Node("rise", (piece,))]
    return [floor] if piece == Node("chi", (number(0),)) else [piece]


def _expand(node: Node) -> Form:
    if node.number is not None:
        return Form.sum([(UNIT, node.number)])
    play = Play.of(node)
    if node == play.win():
        return Form.sum([(UNIT, fmpq(1)), (play.loss(), fmpq(-1)), (play.draw(), fmpq(-1))])
    if node.kind == "negate":
        return _expand(node.args[0]) * -1
    if node.kind in ("+", "-", "*", "/"):
        left, right = map(_expand, node.args)
        if node.kind in "+-":
            return left + right * (1 if node.kind == "+" else -1)
        a, b = left.constant(), right.constant()
        if node.kind == "*" and a is not None:
            return right * a
        if b is not None and (node.kind == "*" or b != 0):
            return left * (b if node.kind == "*" else 1 / b)
    return Form.sum([(node, fmpq(1))])
