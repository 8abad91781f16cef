"""Claims by germs: on a stretch, on a tail, and on an `end` leaf."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial

from flint import ctx, fmpq

from .. import limits
from ..boxes import Box, Refuted, face, precision_on, succeeds
from ..enclose import Claim
from ..errors import Rejected, Undecided
from ..forms import Form
from ..function import is_void
from ..interval import rational
from ..patch import Patch, Piece
from ..scene import Knowledge, Scene
from ..setting import Setting, Variable
from ..signs import ANY, FALSE, TRUE, Facts, comparisons, difference, with_comparisons
from ..splitting import show_signs
from ..statement import Statement
from ..tree import QUANTITIES, SATISFYING, Node, apply, minus, number, variable
from .arithmetic import Stretch
from .covers import show_on_stretch
from .limiting import has_kink
from .scene import Approach, GermScene
from .stretches import End, fewest_terms

_RADIUS_BITS = 32


def verdict(claim: Claim, scene: GermScene) -> bool | None:
    """Whether the claim holds by germs, or is false by germs."""
    if not scene.counts():
        return None
    facts = Facts(claim.tree, claim.plays)
    facts.valueless = set(comparisons(claim.tree)) - claim.total
    for play, proof in claim.thresholds.items():
        if play in claim.plays and scene.spans(proof):
            t = variable(proof.parameter).replaced(claim.setting.values)
            facts.link(play, difference(t, play.threshold()), proof.transition)
    for play in claim.plays:
        if (draws := scene.draws(play)) is not None:
            facts.learn_draws(play, int(draws))
    # The elementary comparisons are cheap, and may decide it.
    for node in sorted(comparisons(claim.tree), key=lambda node: node.mentions(QUANTITIES)):
        if (found := facts.verdict()) is not None:
            return found
        if scene.has_values(node):
            wanted = SATISFYING[node.kind]
            facts.valueless.discard(node)
            facts.learn(
                difference(*node.args), scene.signs(minus(*node.args), wanted, ANY - wanted)
            )
    return facts.verdict()


@dataclass(frozen=True)
class Ends:
    """The rules for the ends of a statement's ranges. Its thresholds narrow as they need to."""

    statement: Statement

    @cached_property
    def setting(self) -> Setting:
        return self.statement.narrowing()

    @cached_property
    def bits(self) -> int:
        return self.statement.claim(self.statement.written, self.setting).literal_bits

    def approach(self, end: End, box: Box | None = None) -> Approach:
        statement, setting = self.statement, self.setting
        proofs = {play.threshold(): proof for play, proof in statement.thresholds.items()}
        return Approach(setting, end, box or setting.cube, statement.uses_law, proofs)

    def tails(self) -> list[Approach]:
        unbounded = self.statement.unbounded.items()
        return [self.approach(End(name, side)) for name, sides in unbounded for side in sides]

    def _holds(self, written: Node, scene: GermScene) -> bool:
        found = verdict(self.statement.claim(written, self.setting), scene)
        if found is False:
            raise Refuted("it is false on a stretch of the end")
        return bool(found)

    def _show_claim(self, approach: Approach, start: fmpq) -> None:
        written = self.statement.written

        def by_boxes(setting: Setting, box: Box) -> None:
            claim = self.statement.claim(written, setting)
            # The rule `bound` does more, but is dear on each box that must be halved anyway.
            if claim.uses_law:
                try:
                    return claim.check_leaf(box, {})
                except Refuted:
                    raise
                except (Undecided, Rejected):
                    pass
            with limits.meter.apart():
                claim.check_leaf(box, {}, "bound")

        show_on_stretch(approach, start, self.bits, partial(self._holds, written), by_boxes)

    def show_tail(self, start: fmpq) -> None:
        for approach in self.tails():
            self._show_claim(approach, start)

    def is_met_on_tail(self, start: fmpq, requirement: Node) -> bool:
        def show(approach: Approach) -> None:
            fewest_terms(
                lambda s: approach.scene(s).holds(requirement),
                start,
                self.bits,
                limits.FEW_GERM_TERMS,
            )

        return all(succeeds(partial(show, approach)) for approach in self.tails())

    def show_false(self, t: fmpq) -> None:
        """The point t of the only range counts, and the claim is false there."""
        approach = self.approach(End(self.setting.ranging[0].name, 1 if t > 0 else -1))
        claim = self.statement.claim(self.statement.written, self.setting)

        def attempt(stretch: Stretch) -> bool:
            found = verdict(claim, approach.scene(stretch, only_start=True))
            if found:
                raise Refuted("it is true there")
            return found is False

        fewest_terms(attempt, abs(t), self.bits + t.height_bits())

    def show_tail_signs(self, start: fmpq, node: Node, relation: str) -> None:
        """On each tail the expression is void, or it is `<` or `!=` 0."""
        less, greater = (Node(kind, (node, number(0))) for kind in "<>")
        claim = less if relation == "<" else Node("or", (less, greater))
        bits = max(self.bits, node.literal_bits())

        def by_germs(scene: GermScene) -> bool:
            return scene.is_void(node) or self._holds(claim, scene)

        def by_boxes(setting: Setting, box: Box) -> None:
            piece = Piece(setting, self.statement.uses_law, bits=bits)
            show_signs(piece, box, node, SATISFYING[relation])

        for approach in self.tails():
            show_on_stretch(approach, start, bits, by_germs, by_boxes)

    def show_leaf(self, box: Box, axis: int, at: Node) -> None:
        t = self.setting.ranging[axis]
        for side in (-1, 1):
            if (radius := self._radius(box, axis, at, side)) > 0:
                self._show_claim(self.approach(End(t.name, side, at), box), 1 / radius)
        self._show_at_end(self.approach(End(t.name, 1, at), box), at, box[:axis] + box[axis + 1 :])

    def _radius(self, box: Box, axis: int, at: Node, side: int) -> fmpq:
        """How far a leaf may reach to one side of a point."""
        t = self.setting.ranging[axis]
        if t.ends[side > 0].replaced(self.setting.values) == at:
            return fmpq(0)

        def reach(end: int) -> fmpq:
            value = t.at(box[axis][end]).start.replaced(self.setting.values)
            way = Form.of(minus(value, at)) * side
            if (exact := way.constant()) is not None:
                return exact
            with ctx.workprec(precision_on(box, self.bits)):
                scene = Scene.on(self.setting, Knowledge(), face(box, axis, end), 0)
                most = scene.form(way).value.hi
            with ctx.workprec(_RADIUS_BITS):
                return rational((+most).upper())

        return max(reach(0), reach(1))

    def _show_at_end(self, approach: Approach, at: Node, box: Box) -> None:
        """The claim is not false at the end itself. The box is that of the other coordinates."""
        statement, name = self.statement, approach.end.name
        setting = self.setting.with_variables(Variable(name, at))
        nodes = comparisons(statement.written)
        with ctx.workprec(precision_on(box, self.bits)):
            patch = Patch(Piece(setting, statement.uses_law), box)
            if is_void(patch, apply("chi", number(0)) if statement.uses_law else number(0)):
                return
            void = {node for node in nodes if is_void(patch, node.evaluated())}

        def holds(valueless: set[Node]) -> bool:
            for truth in (TRUE, FALSE) if valueless else (TRUE,):
                written = with_comparisons(statement.written, dict.fromkeys(valueless, truth))
                with suppress(Undecided, Rejected), limits.meter.apart():
                    statement.claim(written, setting).check_leaf(box, {}, "bound")
                    return True
            return False

        def is_kink(part: Node) -> bool:
            return part.kind == "diff" and part.name == name and has_kink(approach, part, self.bits)

        if not holds(void):
            kinks = {node for node in nodes if any(map(is_kink, node.evaluated().walk()))}
            if kinks <= void or not holds(void | kinks):
                raise Undecided("it is not confirmed at the end itself")
