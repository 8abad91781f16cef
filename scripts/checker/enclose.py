"""The rules `enclose` and `bound` on a leaf, and the rule for a tail."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial

from flint import arb, ctx, fmpq

from .boxes import (
    Box,
    Doubt,
    Enclosure,
    Field,
    Range,
    Refuted,
    enclosures,
    middle,
    narrowness,
    precision_on,
    show,
    working_precision,
)
from .draws import DrawsProof
from .errors import Rejected, Undecided
from .fields import tail_holds
from .forms import Form, Play, is_outcome, plays_in
from .function import is_void, signs_of
from .interval import EVERYTHING, NIL, ONE, PROBABILITY, ZERO, Interval
from .jet import Jet
from .least import draw_sign, narrowed, show_at_least, show_at_most
from .patch import Patch, Piece
from .requirements import of_terms
from .roots import centre
from .scene import Knowledge, Scene
from .setting import Setting
from .signs import ANY, Facts, comparisons, difference, reduced, signs_of_probabilities
from .tree import QUANTITIES, SATISFYING, Node, minus, variable

Hints = Mapping[Play, Range]


@dataclass(frozen=True)
class Claim:
    """`tree` is the claim with each variable that has a value replaced, outside every `diff`."""

    tree: Node
    setting: Setting
    thresholds: Mapping[Play, DrawsProof]
    uses_law: bool
    # The comparisons whose sides have values at every point that counts.
    total: frozenset[Node] = frozenset()

    @cached_property
    def expressions(self) -> list[Node]:
        return [self.tree, *(end for v in self.setting.variables for end in v.ends)]

    @cached_property
    def plays(self) -> list[Play]:
        return plays_in(self.expressions)

    @cached_property
    def literal_bits(self) -> int:
        return max(node.literal_bits() for node in self.expressions)

    @cached_property
    def piece(self) -> Piece:
        return Piece(self.setting)

    def laws_on(self, box: Box, within: Box | None = None) -> Box:
        """The ranges of the law's variables on a box of the cover."""
        return Scene.on(self.setting, Knowledge(within), box, 0, only_law=True).law_box

    def check_leaf(self, box: Box, hints: Hints, rule: str = "enclose") -> None:
        bits, laws = self.literal_bits, None
        if self.uses_law or hints:
            with ctx.workprec(precision_on(box, bits)):
                at_middle = self.laws_on(middle(box))
            self.setting.model(Play(1, False)).family.show_valid(at_middle)
            bits += self.setting.lost_bits(at_middle, any(play.misere for play in self.plays))
            with ctx.workprec(precision_on(box, bits)):
                with suppress(Undecided):
                    laws = self.laws_on(box)
                for play, bracket in hints.items():
                    self._confirm(play, laws, bracket)
        show(lambda part: self._test(part, laws, hints, rule), box, bits)

    def _confirm(self, play: Play, laws: Box | None, bracket: Range) -> None:
        model, (lo, hi) = self.setting.model(play), bracket
        if lo <= 0 and hi >= 1:
            return
        try:
            if laws is None:
                raise Undecided("a variable of the law has no enclosure")
            c = centre(model, laws)
            # Without draws the bracket is one of c, and the leaf likely needs that fact anyway.
            if lo > 0 and c.lo >= lo and c.hi <= hi and draw_sign(model, laws) == 0:
                return
            with ctx.workprec(max(ctx.prec, precision_on((bracket,), 0))):
                # Where the centre crosses the upper end, only a point below it is a witness.
                show_at_most(model, laws, hi, min(hi, hi - (hi - max(lo, fmpq(0))) / 1024))
                show_at_least(model, laws, lo)
        except Undecided as error:
            name = f"{play.loss().kind}_{play.k}"
            raise Rejected(f"the bracket of the least fixed point {name}: {error}") from None

    def _facts(
        self, ranges: Mapping[str, tuple[fmpq, fmpq | None]]
    ) -> tuple[Facts, list[tuple[Node, Node]]]:
        """The facts 3 and 5, and the differences that fact 5 adds to the comparisons."""
        facts, distances = Facts(self.tree, self.plays), []
        for play, proof in self.thresholds.items():
            t = proof.parameter
            if play in self.plays and t in ranges and proof.spans(*ranges[t]):
                distances.append((variable(t).replaced(self.setting.values), play.threshold()))
                facts.link(play, difference(*distances[-1]), proof.transition)
        return facts, distances

    def _test(self, box: Box, laws: Box | None, hints: Hints, rule: str) -> Doubt:
        known = Knowledge(least={play: Interval.between(*ends) for play, ends in hints.items()})
        doubt, verdict = [NIL] * len(box), None
        with suppress(Undecided):
            if self.uses_law and self.setting.family:
                known.box = self.laws_on(box, laws)
                if self.setting.family.validity(known.box) is False:
                    return None
            for facts, share in self._learn(box, known, rule):
                doubt, verdict = share or doubt, facts.verdict()
                if verdict is not None:
                    break
        if verdict is False:
            raise Refuted("it is false at some point")
        return None if verdict else doubt if any(share > 0 for share in doubt) else ()

    def _learn(self, box: Box, known: Knowledge, rule: str) -> Iterator[tuple[Facts, list[arb]]]:
        """The facts on a box as they grow, the cheap ones first."""
        names = self.setting.family.names if self.setting.family else ()
        ranges = dict(zip(names, known.box or (), strict=False))
        # At fixed values, a threshold's parameter may enter the law through a value alone.
        for name in {proof.parameter for proof in self.thresholds.values()} - set(names):
            with suppress(Undecided):
                ranges[name] = Scene.on(self.setting, known, box, 0).range_of(name)
        facts, distances = self._facts(ranges)
        facts.unbounded = set(comparisons(self.tree)) - self.total
        yield facts, []
        for pair in distances:
            yield from self._enclose(facts, [pair], known, box)
        for play in self.plays:
            with suppress(Undecided):
                self._learn_game(facts, play, known)
            yield facts, []
        scene = Scene.on(self.setting, known, box, 0, everywhere=True)
        bounded = [node for node in comparisons(self.tree) if _is_bounded(scene, node)]
        facts.unbounded -= set(bounded)
        for node in bounded:
            form, plain = difference(*node.args), scene(node.args[0]) - scene(node.args[1])
            facts.learn(form, plain.value.signs() & signs_of_probabilities(form))
        yield facts, []
        yield from self._enclose(facts, [(n.args[0], n.args[1]) for n in bounded], known, box)
        if rule == "bound":
            patch = Patch(self.piece, box, known)
            for node in comparisons(self.tree):
                wanted = [SATISFYING[node.kind], ANY - SATISFYING[node.kind]]
                void = partial(self._is_void, node)
                facts.where_defined[node] = signs_of(patch, minus(*node.args), *wanted, void=void)
                yield facts, []

    def _is_void(self, comparison: Node, patch: Patch) -> bool:
        return (self.uses_law and patch.validity() is False) or is_void(patch, comparison)

    def _learn_game(self, facts: Facts, play: Play, known: Knowledge) -> None:
        model, laws = self.setting.model(play), known.box or ()
        signs = facts.draw_signs(play)
        sign = signs[0] if len(signs) == 1 else draw_sign(model, laws)
        if sign == 0:
            known.drawless.add(play)
        else:
            known.least[play] = narrowed(model, laws, known.least.get(play, PROBABILITY))
            if (centre(model, laws) - known.least[play]).positive():
                sign = 1
        if sign is not None:
            facts.learn_draws(play, sign)

    def _enclose(
        self, facts: Facts, pairs: Sequence[tuple[Node, Node]], known: Knowledge, box: Box
    ) -> Iterator[tuple[Facts, list[arb]]]:
        """The facts 1 and 4, for each difference in turn until all have a sign."""
        queue = []
        for pair in pairs:
            sign, form = reduced(difference(*pair), frozenset(known.drawless))
            if form.constant() is None:
                queue.append((pair, sign, enclosures(self._field(form, known), box)))
        while queue:
            pair, sign, refinements = queue.pop(0)
            found = next(refinements, None)
            if found is not None:
                signs = found.value.signs() & self._face_signs(pair, found, box)
                facts.learn(difference(*pair), {sign * each for each in signs})
                yield facts, found.doubt(box)
                if len(signs) > 1:
                    queue.append((pair, sign, refinements))

    def _field(self, form: Form, known: Knowledge) -> Field:
        family = self.setting.family
        is_exponential = family and family.law.kind in ("poisson", "negbinomial")
        tight = (form.unscaled() if is_exponential else form).for_enclosing()

        def field(box: Box, order: int) -> Jet:
            return Scene.on(self.setting, known, box, order).form(tight)

        return field

    def _face_signs(self, pair: tuple[Node, Node], found: Enclosure, box: Box) -> set[int]:
        signs = {-1, 0, 1}
        for v, (lo, hi), slope in zip(self.setting.ranging, box, found.gradient, strict=False):
            for touches, end, inwards in ((lo == 0, v.start, slope), (hi == 1, v.end, -slope)):
                if touches and end and inwards.side():
                    put = {v.name: end.replaced(self.setting.values)}
                    if not difference(*(side.replaced(put) for side in pair)).terms:
                        signs &= {0} | inwards.signs()
        return signs

    def holds_on_tail(self, name: str, start: fmpq) -> bool:
        facts, distances = self._facts({name: (start, None)})
        for play in plays_in([self.tree]):
            if not tail_holds(play.k, start):
                raise Rejected(f"the tail lemma does not apply yet for k = {play.k}")
            facts.learn_draws(play, 1)
        for pair in [*distances, *(node.args for node in comparisons(self.tree))]:
            form = reduced(difference(*pair))[1]
            facts.learn(form, self._tail_signs(name, start, form))
        return bool(facts.verdict())

    def _tail_signs(self, name: str, start: fmpq, form: Form) -> frozenset[int]:
        """The signs that a form may have on a tail to which the tail lemma applies."""
        bits = self.literal_bits + narrowness(tuple(at() for at in self.setting.brackets.values()))
        with ctx.workprec(working_precision(bits)):
            small = (1 - arb(start)).exp()
            bounds = {variable(name): Interval(arb(start), EVERYTHING.hi)}
            for play in plays_in([self.tree]):
                bounds[play.loss()] = Interval(NIL, small)
                bounds[play.draw()] = Interval(1 - 1 / arb(start) - small, ONE.hi)
            return self._signs_within(form, bounds)

    def _signs_within(self, form: Form, bounds: Mapping[Node, Interval]) -> frozenset[int]:
        constants = Scene.on(self.setting.first(0), Knowledge(), (), 0)
        total = ZERO
        for piece, factor in form.terms:
            value = bounds.get(piece, EVERYTHING)
            if not piece.variables() and not piece.mentions(QUANTITIES):
                with suppress(Undecided):
                    value = constants(piece).value
            total += value * Interval.of(factor)
        # The bounds on probabilities are strict.
        strict = total.side() and any(is_outcome(piece) for piece, _ in form.terms)
        return total.signs() - {0} if strict else total.signs()


def _is_bounded(scene: Scene, comparison: Node) -> bool:
    try:
        if any(map(scene.refutes, of_terms(comparison, scene.setting.values))):
            return False
        return all(scene(side).value.finite() for side in comparison.args)
    except Undecided:
        return False
