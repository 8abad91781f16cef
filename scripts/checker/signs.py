"""Decides whether a claim is true for every assignment of signs that the facts leave possible."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from functools import lru_cache
from itertools import product

from flint import fmpq

from . import limits
from .forms import UNIT, Form, Play, plays_in
from .segments import Transition
from .tree import COMPARISONS, SATISFYING, Node, apply, number

Signs = frozenset[int]
ANY: Signs = frozenset((-1, 0, 1))
TRUE, FALSE = (Node(kind, (number(0), number(0))) for kind in "=<")
_CHILDLESS = apply("chi", number(0))


def comparisons(claim: Node) -> list[Node]:
    return list(dict.fromkeys(node for node in claim.walk() if node.kind in COMPARISONS))


def with_comparisons(claim: Node, others: Mapping[Node, Node]) -> Node:
    """The claim with some of its comparisons replaced."""
    if claim.kind in COMPARISONS:
        return others.get(claim, claim)
    return Node(claim.kind, tuple(with_comparisons(arg, others) for arg in claim.args))


@lru_cache(maxsize=4096)
def difference(a: Node, b: Node) -> Form:
    return Form.of(Node("-", (a, b)))


@lru_cache(maxsize=4096)
def reduced(form: Form, drawless: frozenset[Play] = frozenset()) -> tuple[int, Form]:
    """The normalised form, where the given games have no draws."""
    return (form.without_draws(drawless) if drawless else form).normalised()


def signs_of_probabilities(
    form: Form, is_probability: Callable[[Node], bool] = Node.is_probability
) -> set[int]:
    """The signs that the range of a form allows, if each of its pieces lies in [0, 1].

    A piece G(y) even lies in [χ(0), 1]. The ends of the range are linear in χ(0).
    """
    if not all(piece == UNIT or is_probability(piece) for piece, _ in form.terms):
        return {-1, 0, 1}
    ends = []
    for childless in (0, 1):
        lo = hi = fmpq(0)
        for piece, factor in form.terms:
            usual = (childless if piece.kind == "G" else 0, 1)
            a, b = {UNIT: (1, 1), _CHILDLESS: (childless, childless)}.get(piece, usual)
            lo, hi = lo + min(a * factor, b * factor), hi + max(a * factor, b * factor)
        ends += [lo, hi]
    lo, hi = min(ends), max(ends)
    return {sign for sign, may in ((-1, lo < 0), (0, lo <= 0 <= hi), (1, hi > 0)) if may}


def signs_of_draws(form: Form) -> Signs:
    """The signs that a form can have, if it is a multiple of a draw probability or of c - ℓ."""
    sign, form = reduced(form)
    for play in plays_in(piece for piece, _ in form.terms):
        for factor, other in map(reduced, _measures_of_draws(play)):
            if other == form:
                return frozenset({0, sign * factor})
    return ANY


def _measures_of_draws(play: Play) -> list[Form]:
    """Forms that are positive if there are draws, and else 0."""
    return [difference(play.draw(), number(0)), difference(play.centre(), play.loss())]


def _turned(signs: Collection[int], sign: int) -> Signs:
    return frozenset(sign * each for each in signs)


class Facts:
    """What is known of the signs of forms, at every point of a box."""

    def __init__(self, claim: Node, plays: Collection[Play]) -> None:
        self.claim = claim
        self.signs = {Form.of(UNIT): frozenset({1}), Form.sum([]): frozenset({0})}
        # Comparisons with a side that has no finite enclosure.
        self.unbounded: set[Node] = set()
        # Those that have no part in the verdict, not even by the facts 3 and 5.
        self.valueless: set[Node] = set()
        # The signs that a comparison's difference may have wherever it has a value.
        self.where_defined: dict[Node, Signs] = {}
        # The forms whose signs follow from that of the draw probability: with none, and with some.
        self.links: dict[Play, list[tuple[Form, Signs, Signs]]] = {}
        zero, plus = frozenset({0}), frozenset({1})
        for play in plays:
            self.links[play] = [(form, zero, plus) for form in _measures_of_draws(play)]
            if not play.misere:
                excess = difference(play.loss(), _CHILDLESS)
                self.links[play].append((excess, plus, plus))

    def learn(self, form: Form, signs: Collection[int]) -> None:
        sign, form = reduced(form)
        self.signs[form] = self.signs.get(form, ANY) & _turned(signs, sign)

    def learn_draws(self, play: Play, sign: int) -> None:
        self.learn(self.links[play][0][0], {sign})

    def link(self, play: Play, distance: Form, transition: Transition) -> None:
        """Fact 5, where `distance` is the parameter minus the threshold."""
        draws = frozenset({transition.direction, 0} if transition.jump else {transition.direction})
        self.links[play].append((distance, ANY - draws, draws))

    def draw_signs(self, play: Play) -> list[int]:
        """The signs that the draw probability may have."""

        def allowed(form: Form, signs: Signs) -> bool:
            sign, form = reduced(form)
            return bool(self.signs.get(form, ANY) & _turned(signs, sign))

        links = self.links[play]
        return [n for n in (0, 1) if all(allowed(form, cases[n]) for form, *cases in links)]

    def verdict(self) -> bool | None:
        """Whether the claim is true for every possible assignment, or for none."""
        verdicts = set()
        for draws in product(*map(self.draw_signs, self.links)):
            limits.meter.spend()
            verdicts |= self._verdicts(dict(zip(self.links, draws, strict=True)))
            if len(verdicts) > 1:
                return None
        return verdicts.pop() if verdicts else None

    def _verdicts(self, draws: Mapping[Play, int]) -> set[bool]:
        drawless = frozenset(play for play, sign in draws.items() if sign == 0)
        linked = [
            (form, cases[n]) for play, n in draws.items() for form, *cases in self.links[play]
        ]
        possible: dict[Form | Node, Signs] = {}
        for form, signs in [*self.signs.items(), *linked]:
            sign, form = reduced(form, drawless)
            possible[form] = possible.get(form, ANY) & _turned(signs, sign)
        if not all(possible.values()):
            return set()
        keys: dict[Node, tuple[int, Form | Node]] = {}
        for node in comparisons(self.claim):
            form = difference(*node.args)
            is_linked = reduced(form)[1] in {reduced(f)[1] for f, _ in linked}
            free = node in self.valueless or (node in self.unbounded and not is_linked)
            keys[node] = (1, node) if free else reduced(form, drawless)
        return self._search(keys, {key: possible.get(key, ANY) for _, key in keys.values()})

    def _search(
        self, keys: Mapping[Node, tuple[int, Form | Node]], possible: dict[Form | Node, Signs]
    ) -> set[bool]:
        """The truth values that the claim takes."""
        values = {}
        for node, (sign, key) in keys.items():
            signs = _turned(possible[key], sign) & self.where_defined.get(node, ANY)
            # With no sign left it has no value, and a claim that is true with either is not false.
            values[node] = {each in SATISFYING[node.kind] for each in signs} or {True}
        verdicts = _truth(self.claim, values)
        open_keys = [key for node, (_, key) in keys.items() if len(values[node]) > 1]
        if len(verdicts) == 1:
            return verdicts
        limits.meter.spend()
        verdicts = set()
        for sign in possible[open_keys[0]]:
            verdicts |= self._search(keys, possible | {open_keys[0]: frozenset({sign})})
            if len(verdicts) > 1:
                break
        return verdicts


def _truth(claim: Node, values: Mapping[Node, set[bool]]) -> set[bool]:
    """The claim's truth values, if its comparisons were independent."""
    if claim.kind in COMPARISONS:
        return values[claim]
    left, right = (_truth(arg, values) for arg in claim.args)
    if claim.kind == "and":
        return {a and b for a in left for b in right}
    return {(a if claim.kind == "or" else not a) or b for a in left for b in right}
