"""A law with variables: its value at jets, its validity and its assumptions."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from flint import ctx

from . import laws
from .algebra import is_zero
from .boxes import Box, Doubt, Refuted, middle, samples, show
from .elementary import Evaluator
from .errors import Rejected, Undecided
from .formulas import Constants, Formula
from .interval import Interval
from .jet import Jet, Shape, total
from .rational import sum_of
from .rewriting import at, cancelled, has_s
from .scalar import C
from .tree import Node, apply, number, variable

_GENERATES = "the formula in pgf(...) is a probability generating function"
_REACHES_ONE = "the generating function in pgf(...) has G(1) = 1"
_ADD_UP = "the weights of the law add up to 1"


def parts(law: Node) -> list[tuple[Node, Node]]:
    """The weights and the parts of a `binary`, a `pmf` or a `mix`. A number counts children."""
    if law.kind == "binary":
        return [(apply("-", number(1), law.args[0]), number(0)), (law.args[0], number(2))]
    pairs = list(zip(law.args[::2], law.args[1::2], strict=True))
    return pairs if law.kind == "mix" else [(weight, count) for count, weight in pairs]


def _counted(node: Node, exact: Mapping[str, Node]) -> Node:
    if node.kind != "binomial":
        return node
    n = node.args[0].replaced(exact)
    if (n.integer() or 0) < 1:
        raise Rejected("the n of binomial(n, p) must be a positive whole number")
    return Node(node.kind, (n, node.args[1]))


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
    signs = Constants({}, total(0, 0), {}).signs
    return all(signs(part) for part in mass.walk() if part.args and not part.variables())


class Family:
    """A box of a family has one side for each of its `names`.

    `values` are those of a claim's variables, and `varied` the names in its `diff`s.
    With `assume`, a formula that is neither proved nor refuted counts as a generating function.
    """

    def __init__(
        self, law: Node, assume: bool, values: Mapping[str, Node], varied: Collection[str] = ()
    ) -> None:
        self.law, self.assume = law.evaluated(), assume
        self.names = sorted(law.variables() - {"s"})
        exact = {n: v for n, v in values.items() if n in self.names and v.number is not None}
        held = {name: value for name, value in exact.items() if name not in varied}
        # The n of each binomial(n, p).
        self.trials = [node.args[0] for node in law.walk() if node.kind == "binomial"]
        self.fixed = self.law.replaced(exact)
        counted = self.law.rewritten(lambda node: _counted(node, exact))
        self.computed = counted.replaced(held).rewritten(_cancelling)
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

    def at(
        self, values: Sequence[Jet[C]], shape: Shape[C], everywhere: bool = False
    ) -> laws.Law[C]:
        """The values may have a shape that `shape` extends. Only there must the law be smooth."""
        named = dict(zip(self.names, values, strict=True))
        inner = values[0].shape if values else Shape([()], shape.scalars)
        evaluate = Evaluator(inner, named, everywhere)
        return _build(self.computed, cache(lambda node: evaluate(node).lifted(shape)), everywhere)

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
        sides = dict(zip(self.names, box, strict=True))
        values = {name: Interval.between(*side) for name, side in sides.items()}
        exact = {name: number(lo) for name, (lo, hi) in sides.items() if lo == hi}
        return Constants(values, total(0, 0), exact)

    def generates(self, typed: Node, on: Constants[C]) -> bool:
        """Whether one of the formulas is proved throughout, given the assumed masses."""
        return bool(self.mass_is_one(on)) and self.formulas[typed].is_proved(on)

    def mass_is_one(self, on: Constants[C]) -> bool | None:
        if any(on.signs(e) and 0 not in on.signs(e) for e in self.excesses):
            return False
        # Algebra says nothing where the mass has no value.
        return all(on.signs(e) for e, proved in self.excesses.items() if proved) or None

    def validity_on(self, on: Constants[C]) -> bool | None:
        """Whether the law is valid throughout, or nowhere. None if neither is shown."""
        try:
            signs = self.at(list(on.values.values()), on.shape, everywhere=True).validity()
        except Undecided:
            return None
        mass = self.mass_is_one(on)
        if signs is False or mass is False:
            return False
        unproved = [formula for formula in self.formulas.values() if not formula.is_proved(on)]
        if any(formula.is_refuted(on) for formula in unproved):
            return False
        return signs and mass and all(self.assume and f.is_defined(on) for f in unproved) or None


@lru_cache(maxsize=4096)
def _validity(family: Family, box: Box, _precision: int) -> bool | None:
    on = family.constants(box)
    verdict = family.validity_on(on)
    if not verdict or box == middle(box) or not family.assumptions:
        return verdict
    # Nothing is assumed on a box if a point of it refutes that.
    is_proved = all(family.excesses.values()) and all(
        formula.is_proved(on) for formula in family.formulas.values()
    )
    return is_proved or False not in map(family.validity, samples(box)) or None


@dataclass(kw_only=True)
class _InFormula(Evaluator[C]):
    """Leaves the parts without s to the law, since they need no derivative in s."""

    argument: Callable[[Node], Jet[C]]

    def __call__(self, node: Node) -> Jet[C]:
        return super().__call__(node) if has_s(node) else self.argument(node).lifted(self.shape)


def _build(law: Node, argument: Callable[[Node], Jet[C]], everywhere: bool) -> laws.Law[C]:
    kind, args, shape = law.kind, law.args, argument(number(0)).shape
    if kind == "number":
        return laws.Fixed(law.integer() or 0, shape)
    if kind == "poisson":
        return laws.Poisson(argument(args[0]))
    if kind == "binomial":
        return laws.Binomial(args[0].integer() or 0, argument(args[1]))
    if kind in ("geometric", "negbinomial"):
        r = args[0] if kind == "negbinomial" else number(1)
        return laws.NegativeBinomial(argument(r), argument(args[-1]))
    if kind != "pgf":
        return laws.Mixture([(argument(w), _build(p, argument, everywhere)) for w, p in parts(law)])
    return laws.Formula(
        lambda y: _InFormula(y.shape, {"s": y}, everywhere, argument=argument)(args[0]), shape
    )
