"""A law with variables: its value at jets, its validity and its assumptions."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from flint import ctx

from . import laws
from .boxes import Box, Doubt, Refuted, show, variables
from .elementary import Evaluator
from .errors import Malformed, Rejected, Undecided
from .jet import Jet, Shape, total
from .syntax import read_law
from .tree import QUANTITIES, THRESHOLDS, Node, apply, number, variable
from .weights import add_up_to_one

_MOST_CHILDREN = 1 << 62


def _parts(law: Node) -> list[tuple[Node, Node]]:
    """The weights and the parts of a `binary`, a `pmf` or a `mix`. A number counts children."""
    if law.kind == "binary":
        return [(apply("-", number(1), law.args[0]), number(0)), (law.args[0], number(2))]
    pairs = list(zip(law.args[::2], law.args[1::2], strict=True))
    return pairs if law.kind == "mix" else [(weight, count) for count, weight in pairs]


def _count(node: Node, least: int) -> int:
    count = node.integer()
    if count is None or not least <= count <= _MOST_CHILDREN:
        raise Malformed("a number of children in the law is not a whole number in range")
    return count


class Family:
    """A box of a family has one side for each of its `names`."""

    def __init__(self, law: Node) -> None:
        if law.mentions((*QUANTITIES, *THRESHOLDS, "diff")):
            raise Malformed("the arguments of a law must be elementary")
        self.law = law
        self.names = sorted(law.variables() - {"s"})
        self.assumptions: list[str] = []
        self._inspect(law)

    def _inspect(self, law: Node) -> None:
        if law.kind == "pgf":
            self._assume("the formula in pgf(...) is a probability generating function")
        elif law.kind in ("pmf", "mix"):
            weights, parts = zip(*_parts(law), strict=True)
            self._inspect_weights(weights)
            for part in parts:
                self._inspect(part) if law.kind == "mix" else _count(part, 0)
        elif law.kind == "binomial":
            _count(law.args[0], 1)
        outside = [] if law.kind == "pgf" else law.args[:: 2 if law.kind == "mix" else 1]
        if any("s" in arg.variables() for arg in outside):
            raise Malformed("s can occur in a law only inside pgf(...)")

    def _inspect_weights(self, weights: Sequence[Node]) -> None:
        verdict = add_up_to_one(weights)
        if verdict is False:
            raise Rejected("the weights of the law do not add up to 1")
        if verdict is None:
            self._assume("the weights of the law add up to 1")

    def _assume(self, sentence: str) -> None:
        if sentence not in self.assumptions:
            self.assumptions.append(sentence)

    def is_poisson(self, parameter: str) -> bool:
        return self.law == Node("poisson", (variable(parameter),))

    def at(self, values: Sequence[Jet], shape: Shape, everywhere: bool = False) -> laws.Law:
        named = dict(zip(self.names, values, strict=True))
        return _build(self.law, Evaluator(shape, named, everywhere))

    def validity(self, box: Box) -> bool | None:
        """Whether the law is valid on the whole box, or nowhere in it. None if neither is shown."""
        return _validity(self, box, ctx.prec)

    def show_valid(self, box: Box) -> None:
        def test(part: Box) -> Doubt:
            verdict = self.validity(part)
            if verdict is False:
                raise Refuted("the law is not valid there")
            return None if verdict else ()

        show(test, box)


def read_family(text: str) -> Family:
    return Family(read_law(text))


@lru_cache(maxsize=4096)
def _validity(family: Family, box: Box, _precision: int) -> bool | None:
    shape = total(len(box), 0)
    try:
        return family.at(variables(box, shape), shape, everywhere=True).validity()
    except Undecided:
        return None


def _build(law: Node, evaluate: Evaluator) -> laws.Law:
    kind, args, shape = law.kind, law.args, evaluate.shape
    if kind == "number":
        return laws.Fixed(_count(law, 0), shape)
    if kind == "poisson":
        return laws.Poisson(evaluate(args[0]))
    if kind == "binomial":
        return laws.Binomial(_count(args[0], 1), evaluate(args[1]))
    if kind in ("geometric", "negbinomial"):
        r = args[0] if kind == "negbinomial" else number(1)
        return laws.NegativeBinomial(evaluate(r), evaluate(args[-1]))
    if kind != "pgf":
        return laws.Mixture([(evaluate(w), _build(part, evaluate)) for w, part in _parts(law)])

    def formula(y: Jet) -> Jet:
        values = {name: jet.lifted(y.shape) for name, jet in evaluate.values.items()}
        return Evaluator(y.shape, values | {"s": y}, evaluate.everywhere)(args[0])

    return laws.Formula(formula, shape)
