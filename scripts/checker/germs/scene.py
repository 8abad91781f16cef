"""The germs of expressions on a stretch, their signs, and whether they have values."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from ..algebra import simplified
from ..boxes import Box, Range
from ..conditions import Conditions
from ..draws import DrawsProof
from ..errors import Undecided
from ..forms import Form, Play, plays_in, without_draws
from ..formulas import Constants
from ..game import Game
from ..identities import branch, constant
from ..interval import Interval
from ..jet import Jet
from ..laws import Poisson
from ..quantities import Quantities
from ..renewal import Renewal
from ..requirements import of_arguments, of_terms, written_out
from ..setting import Setting, Variable
from ..signs import ANY, Signs, signs_of_probabilities
from ..tree import QUANTITIES, SATISFYING, Node, minus, number, variable
from . import reals
from .arithmetic import Germ, Stretch
from .branch import Branch
from .pivot import rate_jet
from .roots import Roots, centre_equation, least_equation, root_jet
from .stretches import End

_CONVEX_FROM = 55


@dataclass(frozen=True)
class Approach:
    """An end, with the other coordinates in a box. The side of its own variable is ignored."""

    setting: Setting
    end: End
    box: Box
    # Whether a point needs a valid law to count.
    uses_law: bool
    # The proofs of transitions, by the expressions for their points.
    transitions: Mapping[Node, DrawsProof]

    def scene(self, stretch: Stretch, order: int = 0, only_start: bool = False) -> GermScene:
        """Its jets are in the end's variable, and their derivatives are total."""
        values: dict[str, Jet[Germ]] = {}
        shape = stretch.shape.extended(order) if order else stretch.shape
        scene = GermScene(
            shape,
            values,
            everywhere=True,
            setting=self.setting,
            approach=self,
            stretch=stretch,
            only_start=only_start,
        )
        sides = {v.name: side for v, side in zip(self.setting.ranging, self.box, strict=True)}
        for v in self.setting.variables:
            # A variable without a germ spoils only what uses it.
            with suppress(Undecided):
                if v.name == self.end.name:
                    t = self.end.germ(stretch, lambda at: scene(at).value)
                    values[v.name] = shape.variable(t, 0)
                else:
                    values[v.name] = scene.ranging(v, sides[v.name]) if v.end else scene(v.start)
        return scene


@dataclass(kw_only=True)
class GermScene(Quantities[Germ]):
    """A germ holds its expression wherever that has a value. `has_values` tells where it has."""

    approach: Approach
    stretch: Stretch
    # Whether `signs` speaks of the one point z = Λ.
    only_start: bool
    found: dict[Play, tuple[Roots, Branch | None]] = field(default_factory=dict)

    def __call__(self, node: Node) -> Jet[Germ]:
        if node not in self.memory:
            self.memory[node] = super().__call__(node)
        return self.memory[node]

    def ranging(self, v: Variable, side: Range) -> Jet[Germ]:
        share = side[0] if side[0] == side[1] else reals.symbol(Interval.between(*side))
        u, (start, end) = self.shape.constant(self.stretch.term(share)), map(self, v.ends)
        return u if v.is_own else start + u * (end - start)

    # The roots.

    def transition(self, node: Node) -> Germ:
        return self.stretch.term(reals.symbol(Interval.between(*self.setting.brackets[node]())))

    def spans(self, proof: DrawsProof) -> bool:
        """Whether the stretch lies in the range of a proof."""
        with suppress(Undecided):
            t = self(variable(proof.parameter))
            margins = [
                t - t.like(proof.start),
                *([] if proof.end is None else [t.like(proof.end) - t]),
            ]
            return all(margin.value.side() > 0 for margin in margins)
        return False

    def _phase(self, play: Play) -> tuple[bool | None, DrawsProof | None]:
        """Whether a transition shows that there are draws, and its proof if it is the end."""
        end = self.approach.end
        for point, proof in self.approach.transitions.items():
            if proof.play == play and self.spans(proof):
                signs = (self(variable(proof.parameter)) - self(point)).value.signs()
                if 0 not in signs:
                    is_end = (end.name, end.at) == (proof.parameter, point)
                    return proof.transition.direction in signs, proof if is_end else None
        return None, None

    def _roots(self, play: Play) -> tuple[Roots, Branch | None]:
        if play not in self.found:
            if not self.validity:
                raise Undecided("the law may not be valid on the stretch")
            values, (draws, proof) = [jet.value for jet in self.law_values], self._phase(play)
            roots = Roots(self.stretch, self.setting.model(play), values, draws)
            self.found[play] = roots, Branch(roots, proof) if proof and draws else None
        return self.found[play]

    def draws(self, play: Play) -> bool | None:
        with suppress(Undecided):
            return self._roots(play)[0].draws
        return None

    def is_drawless(self, play: Play) -> bool:
        return self.draws(play) is False

    def is_flat_at_centre(self, play: Play) -> bool:
        return (1 - self(play.slope_at(play.centre()))).value.positive()

    def centre(self, play: Play) -> Jet[Germ]:
        game = self.game(play)
        return root_jet(partial(centre_equation, game), game, self._roots(play)[0].centre)

    def least(self, play: Play) -> Jet[Germ]:
        game, (roots, turning) = self.game(play), self._roots(play)
        if turning:
            return turning.least(game)
        return root_jet(partial(least_equation, game), game, roots.least)

    def fixed_point(self, node: Node) -> Jet[Germ]:
        raise Undecided("a fixed point has no germ")

    def rate(self, renewal: Renewal[Germ]) -> Jet[Germ]:
        return rate_jet(renewal)

    def _is_continuous_transition(self, play: Play) -> bool:
        proof = self._phase(play)[1]
        return proof is not None and not proof.transition.jump

    def outcome(self, node: Node) -> Jet[Germ]:
        """At a continuous transition the draw probability tends to 0."""
        play = Play.of(node)
        if (
            node == play.loss()
            or self.is_drawless(play)
            or not self._is_continuous_transition(play)
        ):
            return super().outcome(node)
        if node == play.win():
            return 1 - self(play.loss()) - self(play.draw())
        draw = super().outcome(node)
        return draw.with_value(draw.value.vanishing())

    def function(self, node: Node, game: Game[Germ], args: list[Jet[Germ]]) -> Jet[Germ]:
        """At a transition, H' tends to 1 at the fixed points that merge."""
        jet, play = super().function(node, game, args), Play.of(node)
        if node == play.slope_at(play.centre()):
            merges = self._is_continuous_transition(play)
        else:
            merges = node == play.slope_at(play.loss()) and self._roots(play)[1] is not None
        return _tending_to_one(jet) if merges else jet

    def pivot(self, play: Play) -> Jet[Germ]:
        """For k = 1 its square is H'(c)."""
        jet = super().pivot(play)
        return _tending_to_one(jet) if play.k == 1 and self._is_continuous_transition(play) else jet

    # Signs.

    def jets(self, node: Node) -> Iterator[Jet[Germ]]:
        """Germs of an expression, from forms in which ever other parts cancel."""
        for form in _forms(self._placed(node)):
            try:
                jet = self.form(form)
            except Undecided:
                self.stretch.leads.append(None)
                continue
            self.stretch.leads.append(jet.terms[-1].lead)
            yield jet

    def _placed(self, node: Node) -> Node:
        node = self.setting.placed(node)
        return without_draws(node, [play for play in plays_in([node]) if self.is_drawless(play)])

    def signs(self, node: Node, *goals: Collection[int]) -> Signs:
        """Those that an expression may have. The search ends once they are among a goal's."""
        signs = ANY
        with suppress(Undecided):
            for found in self._signs(self._placed(node)):
                signs &= frozenset(found)
                if len(signs) <= 1 or any(map(signs.issubset, goals)):
                    break
        return signs

    def _signs(self, node: Node) -> Iterator[Collection[int]]:
        form = Form.of(node)
        yield signs_of_probabilities(form)
        for piece, factor in form.terms:
            if len(form.terms) == 1 and self._is_convexity(piece):
                yield {1 if factor > 0 else -1}
        for jet in self.jets(node):
            yield jet.value.signs_at_start() if self.only_start else jet.value.signs()
        if (q := constant(node.rewritten(partial(branch, self.signs)), self.setting)) is not None:
            yield {(q > 0) - (q < 0)}

    def _is_convexity(self, node: Node) -> bool:
        """Whether it is an H_2''(x) that Lemma 27 shows to be positive."""
        if (node.kind, node.index, node.primes) != ("H", 2, 2) or not isinstance(self.law, Poisson):
            return False
        bounds = [Node(">=", (*node.args, number(0))), Node("<=", (*node.args, Node("c", index=2)))]
        return (self.law.rate - _CONVEX_FROM).value.side() > 0 and all(map(self.holds, bounds))

    # Conditions.

    @cached_property
    def constants(self) -> Constants[Germ]:
        values = {name: self(variable(name)).value for name in self.family.names}
        return Constants(values, self.stretch.shape, {})

    @cached_property
    def validity(self) -> bool | None:
        with suppress(Undecided):
            return self.family.validity_on(self.constants)
        return None

    @cached_property
    def _others(self) -> Setting:
        """A stretch does not keep to the range of its variable."""
        others = [v for v in self.setting.variables if v.name != self.approach.end.name]
        return replace(self.setting, variables=others)

    def holds(self, requirement: Node) -> bool:
        """Whether a requirement is met, wherever those before it are."""
        kind, args = requirement.kind, requirement.args
        if kind in ("and", "or"):
            return (all if kind == "and" else any)(map(self.holds, args))
        if kind in SATISFYING:
            is_evident = Conditions(self._others).is_evident(requirement)
            return is_evident or self.signs(minus(*args), SATISFYING[kind]) <= SATISFYING[kind]
        with suppress(Undecided):
            if kind == "generates":
                return self.family.generates(args[0], self.constants)
            if kind == "whole":
                return self(args[0]).value.whole() is not None
            # A derivative has a germ only if it exists.
            is_smooth = args[0].kind not in ("g", "gamma")
            return is_smooth and (self._is_convexity(args[0]) or self(args[0]).value.finite())
        return False

    def _fails(self, requirement: Node) -> bool:
        kind, args = requirement.kind, requirement.args
        if kind in ("and", "or"):
            return (any if kind == "and" else all)(map(self._fails, args))
        if kind == "whole":
            with suppress(Undecided):
                return not self(args[0]).value.values().may_be_whole()
        if kind not in SATISFYING:
            return False
        return self.signs(minus(*args), ANY - SATISFYING[kind]).isdisjoint(SATISFYING[kind])

    def _requirements(self, node: Node) -> Iterator[Node]:
        return written_out(of_terms(node, self.setting.values, all_powers=True))

    @cached_property
    def _ends(self) -> list[Node]:
        at = self.approach.end.at
        return [*([at] if at else []), *(end for v in self._others.variables for end in v.ends)]

    def counts(self) -> bool:
        """Whether the law and the variables meet their conditions."""
        is_valid = not self.approach.uses_law or bool(self.validity)
        return is_valid and all(map(self.has_values, self._ends))

    def has_values(self, node: Node) -> bool:
        """On a stretch that counts."""
        return all(map(self.holds, self._requirements(node)))

    def is_void(self, node: Node) -> bool:
        requirements = [each for term in (*self._ends, node) for each in self._requirements(term)]
        if self.approach.uses_law:
            if self.validity is False:
                return True
            requirements += of_arguments(self.family.fixed)
        return any(map(self._fails, requirements))


def _tending_to_one(jet: Jet[Germ]) -> Jet[Germ]:
    return jet.with_value((jet - 1).value.vanishing() + jet.shape.one)


def _forms(node: Node) -> Iterator[Form]:
    form = Form.of(node)
    yield from dict.fromkeys((form.for_enclosing(), form))
    if not node.mentions(QUANTITIES) and (plain := simplified(node, is_enclosed=False)):
        yield from {Form.of(plain)} - {form}
