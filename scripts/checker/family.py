"""A law with variables: its value at jets, its validity and its assumptions."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache

from flint import ctx

from . import laws
from .algebra import is_zero
from .boxes import Box, Doubt, Refuted, middle, samples, show, variables
from .elementary import Evaluator
from .errors import Malformed, Rejected, Undecided
from .formulas import Constants, Formula
from .jet import Jet, Shape, total
from .rational import sum_of
from .rewriting import at, cancelled
from .tree import QUANTITIES, THRESHOLDS, Node, apply, number, variable

_MOST_CHILDREN = 1 << 62
_GENERATES = "the formula in pgf(...) is a probability generating function"
_REACHES_ONE = "the generating function in pgf(...) has G(1) = 1"
_ADD_UP = "the weights of the law add up to 1"


def parts(law: Node) -> list[tuple[Node, Node]]:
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


def _inspect(law: Node) -> None:
    if law.kind in ("pmf", "mix"):
        for _, part in parts(law):
            _inspect(part) if law.kind == "mix" else _count(part, 0)
    elif law.kind == "binomial":
        _count(law.args[0], 1)
    outside = [] if law.kind == "pgf" else law.args[:: 2 if law.kind == "mix" else 1]
    if any("s" in arg.variables() for arg in outside):
        raise Malformed("s can occur in a law only inside pgf(...)")


def _cancelling(node: Node) -> Node:
    return Node("pgf", (cancelled(node.args[0]),)) if node.kind == "pgf" else node


def _masses(law: Node) -> Iterator[tuple[Node, str]]:
    for node in law.walk():
        if node.kind == "pgf":
            yield at(node.args[0], 1), _REACHES_ONE
        elif node.kind in ("pmf", "mix"):
            yield sum_of([weight for weight, _ in parts(node)]), _ADD_UP


def _may_have_value(mass: Node) -> bool:
    """Algebra takes 0 log(0) for 0, but that says nothing of the limit at s = 1."""
    signs = Constants({}).signs
    return all(signs(part) for part in mass.walk() if part.args and not part.variables())


class Family:
    """A box of a family has one side for each of its `names`.

    `values` are those of a claim's variables, and `varied` the names in its `diff`s.
    With `assume`, a formula that is neither proved nor refuted counts as a generating function.
    """

    def __init__(
        self, law: Node, assume: bool, values: Mapping[str, Node], varied: Collection[str] = ()
    ) -> None:
        if law.mentions((*QUANTITIES, *THRESHOLDS, "diff")):
            raise Malformed("the arguments of a law must be elementary")
        _inspect(law)
        self.law, self.assume = law, assume
        self.names = sorted(law.variables() - {"s"})
        exact = {n: v for n, v in values.items() if n in self.names and v.number is not None}
        held = {name: value for name, value in exact.items() if name not in varied}
        self.fixed = law.replaced(exact)
        self.computed = law.replaced(held).rewritten(_cancelling)
        typed = (node.args[0] for node in self.fixed.walk() if node.kind == "pgf")
        self.formulas = {node: Formula(node) for node in typed}

        # Each mass less 1, and whether algebra proves that it is 0.
        self.excesses: dict[Node, bool] = {}
        sentences = [_GENERATES] if assume and self.formulas else []
        # A derivative needs the mass 1 beside the value too.
        for mass, sentence in _masses(self.computed):
            excess = apply("-", mass, number(1))
            verdict = is_zero(excess)
            if verdict is False:
                raise Rejected(f"the law is not valid: it is false that {sentence}")
            self.excesses[excess] = bool(verdict) and _may_have_value(excess)
            sentences += [] if self.excesses[excess] else [sentence]
        self.assumptions = list(dict.fromkeys(sentences))

    def is_poisson(self, parameter: str) -> bool:
        return self.law == Node("poisson", (variable(parameter),))

    def at(self, values: Sequence[Jet], shape: Shape, everywhere: bool = False) -> laws.Law:
        named = dict(zip(self.names, values, strict=True))
        return _build(self.computed, Evaluator(shape, named, everywhere))

    def validity(self, box: Box) -> bool | None:
        """Whether the law is valid on the whole box, or nowhere in it. None if neither is shown."""
        return _validity(self, box, ctx.prec)

    def show_valid(self, box: Box) -> None:
        def test(part: Box) -> Doubt:
            if self.validity(part):
                return None
            if False in map(self.validity, samples(part)):
                raise Refuted("the law is not valid there")
            return ()

        show(test, box)

    def constants(self, box: Box) -> Constants:
        return Constants(dict(zip(self.names, box, strict=True)))

    def generates(self, typed: Node, box: Box) -> bool:
        """Whether one of the formulas is proved on the whole box, given the assumed masses."""
        on = self.constants(box)
        return bool(self.mass_is_one(on)) and self.formulas[typed].is_proved(on)

    def mass_is_one(self, on: Constants) -> bool | None:
        if any(on.signs(e) and 0 not in on.signs(e) for e in self.excesses):
            return False
        # Algebra says nothing where the mass has no value.
        return all(on.signs(e) for e, proved in self.excesses.items() if proved) or None


@lru_cache(maxsize=4096)
def _validity(family: Family, box: Box, _precision: int) -> bool | None:
    shape, on = total(len(box), 0), family.constants(box)
    try:
        signs = family.at(variables(box, shape), shape, everywhere=True).validity()
    except Undecided:
        return None
    mass = family.mass_is_one(on)
    if signs is False or mass is False:
        return False
    unproved = [formula for formula in family.formulas.values() if not formula.is_proved(on)]
    if any(formula.is_refuted(on) for formula in unproved):
        return False
    if not (signs and mass and all(family.assume and f.is_defined(on) for f in unproved)):
        return None
    # Nothing is assumed on a box if a point of it refutes that.
    if (unproved or not all(family.excesses.values())) and box != middle(box):
        return False not in map(family.validity, samples(box)) or None
    return True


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
        return laws.Mixture([(evaluate(w), _build(part, evaluate)) for w, part in parts(law)])

    def formula(y: Jet) -> Jet:
        values = {name: jet.lifted(y.shape) for name, jet in evaluate.values.items()}
        return Evaluator(y.shape, values | {"s": y}, evaluate.everywhere)(args[0])

    return laws.Formula(formula, shape)
