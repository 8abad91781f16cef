"""The facts about r = f(x) - x, for the map f of a fixed point, on a box times a part of [0, 1].

The coordinate y is x for `lfp` and 1 - x for `gfp`, so the least zero in y is wanted. Each fact
speaks of the points of the box at which the law is valid.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property
from itertools import islice

from flint import fmpq

from .boxes import UNIT, Box, Range, enclosures, middle
from .calls import substituted, without_calls
from .conditions import Conditions
from .derivatives import derivative
from .errors import Undecided
from .function import is_defined, is_void, plain, signs_of
from .identities import constant
from .interval import EVERYTHING, Interval
from .jet import Jet, total
from .patch import Patch, Piece
from .requirements import of_terms
from .scene import Knowledge, Scene
from .setting import Setting, Variable
from .signs import ANY, Signs
from .tree import QUANTITIES, SATISFYING, Node, minus, number, variable

# No variable of a statement has this name, and no parameter.
_Y = "@"
_CONTACT_ORDER = 8


class Residual:
    def __init__(self, fixed_point: Node, setting: Setting, known: Knowledge, box: Box) -> None:
        assert fixed_point.definition
        self.setting, self.known, self.box = setting, known, box
        x = variable(_Y) if fixed_point.kind == "lfp" else minus(number(1), variable(_Y))
        (parameter,), value = fixed_point.definition.parameters, fixed_point.definition.value
        self.node = minus(substituted(value, {parameter: x}), x)
        y = Variable(_Y, number(0), number(1), is_own=True)
        with_y = replace(setting, variables=[*setting.variables, y]).with_variables()
        self.piece = Piece(with_y, self.node.mentions(QUANTITIES))
        self._scene, self._end_signs = cache(self._scene_on), cache(self._derivative_at_end)
        self.value, self.signs = cache(self._value), cache(self._signs)
        self.is_solution = cache(self._is_solution)

    def jet(self, scene: Scene, y: Jet) -> Jet:
        return scene.inside({_Y: y})(self.node)

    # Enclosures.

    def _scene_on(self, box: Box, order: int, everywhere: bool = False) -> Scene:
        """Its shape has a last variable for y."""
        shape = total(len(box) + 1, order)
        return Scene.on(self.setting, self.known, box, order, everywhere=everywhere, shape=shape)

    def _field(self, box: Box, order: int) -> Jet:
        scene = self._scene(box[:-1], order)
        return self.jet(scene, scene.shape.variable(Interval.between(*box[-1]), len(box) - 1))

    def _values(self, part: Range) -> Iterator[Interval]:
        return (found.value for found in enclosures(self._field, (*self.box, part), (1,)))

    def _value(self, y: fmpq) -> Interval:
        return [EVERYTHING, *self._values((y, y))][-1]

    def _series(self, part: Range, order: int, everywhere: bool = False) -> list[Interval]:
        """The Taylor coefficients in y."""
        with suppress(Undecided):
            scene = self._scene(self.box, 0, everywhere)
            y = scene.shape.constant(Interval.between(*part))
            return self.jet(scene, y.stepped(order)).terms
        return [EVERYTHING] * (order + 1)

    def slope(self, part: Range) -> Interval:
        return self._series(part, 1)[1]

    def is_finite(self, part: Range) -> bool:
        """Whether it has a finite enclosure in the strict sense, so its formula is continuous."""
        return self._series(part, 0, everywhere=True)[0].finite()

    def is_apart(self, part: Range) -> bool:
        """The faces of a part are dearer than its halves, so they are not tried."""
        return any(0 not in value.signs() for value in islice(self._values(part), 2))

    # The facts about a function.

    def _patch(self, part: Range) -> Patch:
        return Patch(self.piece, (*self.box, part), Knowledge())

    @cached_property
    def _written(self) -> Node:
        with suppress(Undecided):
            return without_calls(self.node)
        return self.node

    @cached_property
    def _doubtful(self) -> list[Node]:
        """The requirements that may fail."""
        found = dict.fromkeys(of_terms(self.node, self.setting.values, all_powers=True))
        is_evident = Conditions(self.piece.setting).is_evident
        return [each for each in found if not (each.kind in SATISFYING and is_evident(each))]

    def has_values(self, part: Range) -> bool:
        return not self._doubtful or is_defined(self._patch(part), self.node)

    def has_no_value(self, part: Range) -> bool:
        scene = self._scene(self.box, 0)
        inner = scene.inside({_Y: scene.shape.constant(Interval.between(*part))})
        return any(map(inner.refutes, self._doubtful))

    def is_apart_by_bounds(self, part: Range) -> bool:
        patch = self._patch(part)
        return 0 not in signs_of(patch, self._written, {-1, 1}) or is_void(patch, self.node)

    def _signs(self, y: fmpq) -> Signs:
        """Those that the formula may have at a point."""
        signs = self.value(y).signs()
        if len(signs) > 1 and y in UNIT and self.has_values((y, y)):
            patch = self._patch((y, y))
            by_form = Conditions(patch.setting).signs_by_form(patch.setting.placed(self._written))
            return frozenset({0}) if self.is_solution(y) else signs & by_form
        return signs

    def _is_solution(self, y: fmpq) -> bool:
        """Whether this one point is a solution on the whole box."""
        with suppress(Undecided):
            # This spares most points the algebra.
            if 0 not in self._field((*middle(self.box), (y, y)), 0).value.signs():
                return False
        patch = self._patch((y, y))
        with suppress(Undecided):
            is_exact = self.value(y).signs() == {0}
            is_zero = is_exact or constant(plain(patch, self._written), patch.setting) == 0
            return is_zero and self.has_values((y, y))
        return False

    def stays_solution(self, y: fmpq, scene: Scene) -> bool:
        """Whether a solution is one beside the box too, as far as the scene's derivatives reach."""
        # A branch or a phase may end with the box, and any other value may be held by a `diff`.
        setting, at = replace(scene.setting, values=scene.held()), {_Y: number(y)}
        is_smooth = scene(substituted(self.node, at)).value.finite()
        written = substituted(self._written, at).replaced(setting.values)
        return is_smooth and constant(written, setting) == 0

    def has_contact(self, start: fmpq) -> bool:
        """Whether r moves strictly one way, as y goes from 1 down to `start`."""
        for n, term in enumerate(self._series((start, fmpq(1)), _CONTACT_ORDER)):
            if n > 0 and 0 not in term.signs():
                # The direction of y turns the sign of each odd derivative.
                wrong = [(i, -term.side() * (-1) ** (n - i)) for i in range(1, n)]
                if all(sign not in self._end_signs(i) for i, sign in wrong):
                    return True
        return False

    def _derivative_at_end(self, n: int) -> Signs:
        """The signs of the n-th derivative at y = 1."""
        end, setting = (fmpq(1), fmpq(1)), self.piece.setting
        signs, exact = self._series(end, n)[n].signs(), ANY
        if signs == ANY:
            with suppress(Undecided):
                node = derivative(setting, setting.placed(self._written), _Y, n)
                exact = signs_of(self._patch(end), node, {0, 1}, {-1, 0})
        return signs & exact
