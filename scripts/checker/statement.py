"""What the theorems with `variables` share: those, a law, definitions and thresholds."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from functools import partial

from flint import fmpq

from . import limits, transitions
from .boxes import Range
from .conditions import show_not_empty
from .draws import DrawsProof
from .enclose import Claim
from .family import Family
from .forms import Play
from .reading import Value
from .scope import read_scope
from .setting import Setting, Variable
from .signs import comparisons
from .syntax import read_claim, read_expression, read_law, read_name
from .theorem import Theorem, read_labels
from .tree import (
    COMPARISONS,
    DEFINED,
    OUTCOMES,
    PIVOTS,
    QUANTITIES,
    THRESHOLDS,
    Node,
    apply,
    number,
)


class Statement:
    """Each kind of proof adds its own obligations to `theorem`, and says what they prove."""

    # The key of the claim, the equation or the expression, and the keys of the proof itself.
    SUBJECT: str
    KEYS: tuple[str, ...]

    def __init__(self, source: Value, version: int, assume: bool) -> None:
        shared = ("theorem", "law", "variables", "thresholds", "assumptions")
        source.only(*shared, self.SUBJECT, *self.KEYS, *["definitions"] * (version >= 2))
        read_labels(source)
        self.source, self.version, self.assume = source, version, assume
        has_tail = "tail" in self.KEYS and source["tail"].data is not None
        self.tail = self.read_tail(source["tail"]) if has_tail else None
        self.law = None if source["law"].data is None else source["law"].read(read_law)
        self.law_names = self.law.variables() - {"s"} if self.law else set()
        # The variables and the subject as they are written. An unbounded range ends at the tail.
        self.declared: dict[str, Variable] = {}
        # For each unbounded range, the signs of its infinite ends.
        self.unbounded: dict[str, list[int]] = {}
        self.words: list[str] = []
        names = {item["name"].text() for item in source["variables"].items()}
        scope, self.definitions = read_scope(source, names)
        self.scope = scope if version >= 2 else None
        for item in source["variables"].items():
            self._read_variable(item)
        reader = read_expression if self.SUBJECT == "expression" else read_claim
        self.written = self._read(source[self.SUBJECT], self.declared, reader)
        self.uses_law = any(self._parts(*QUANTITIES))
        self.moved = {node.name for node in self._parts("diff")}
        self._check_declarations()
        self.theorem = Theorem(self.lines)
        self.thresholds: dict[Play, DrawsProof] = {}
        for item in source["thresholds"].items():
            self._read_threshold(item)

        self.setting = self._setting()
        self._check_law()
        for node in self._expressions():
            self._check_terms(node)
        if family := self.setting.family:
            self.theorem.has_formula = bool(family.formulas)
            self.theorem.assume(family.assumptions if self.uses_law else [])
        self.read_proof()

    def read_tail(self, source: Value) -> fmpq:
        return source.number()

    def may_have_spare_law(self) -> bool:
        return False

    def read_proof(self) -> None:
        raise NotImplementedError

    def lines(self) -> list[str]:
        raise NotImplementedError

    def _expressions(self) -> list[Node]:
        return [self.written, *(end for v in self.declared.values() for end in v.ends)]

    def _parts(self, *kinds: str) -> Iterator[Node]:
        return (node for tree in self._expressions() for node in tree.walk() if node.kind in kinds)

    def _read(
        self,
        source: Value,
        declared: Collection[str],
        reader: Callable[..., Node] = read_expression,
    ) -> Node:
        node = source.read(partial(reader, scope=self.scope))
        if unknown := node.variables() - set(declared):
            raise source.error(f"the variable {min(unknown)} has no value or range before it")
        return node

    def _read_variable(self, source: Value) -> None:
        name, read = source["name"].read(read_name), partial(self._read, declared=self.declared)
        if name in self.declared:
            raise source.error(f"{name} is declared twice")
        if len(self.declared) >= limits.TERMS_OF_CLAIM:
            raise source.error("there are too many variables")
        if "value" in source.entries():
            source.only("name", "value")
            self.declared[name] = Variable(name, read(source["value"]))
            self.words.append(f"{name} = {source['value'].shown()}")
        else:
            source.only("name", "from", "to")
            start, end = (
                self._read_end(name, source[key], side) for key, side in (("from", -1), ("to", 1))
            )
            self.declared[name] = Variable(name, start, end)
            self.words.append(f"{name} from {source['from'].shown()} to {source['to'].shown()}")

    def _read_end(self, name: str, source: Value, side: int) -> Node:
        if source.text() != ("inf" if side > 0 else "-inf") or (side < 0 and self.version < 2):
            return self._read(source, self.declared)
        self.unbounded.setdefault(name, []).append(side)
        return number(side * (self.tail or 0))

    def read_end_point(self, source: Value) -> Node:
        """The t₀ of an `end` leaf or of a limit."""
        node, first = self._read(source, self.declared), self.setting.ranging[0].name
        names = list(self.declared)
        source.require(not node.mentions((*QUANTITIES, "diff")), "it has a diff or a quantity")
        source.require(not node.mentions(DEFINED), "it has a call or a fixed point")
        is_early = node.variables() <= set(names[: names.index(first)])
        source.require(is_early, "its variables must come before the first range")
        return self.read_term(source, first)

    def read_term(self, source: Value, name: str) -> Node:
        """A cut or a point, which is an expression in the variables before the given one."""
        names = list(self.declared)
        node = self._read(source, names[: names.index(name)])
        self._check_terms(node)
        moved = {part.name for part in node.walk() if part.kind == "diff"}
        is_known = moved & set(self.declared) <= self.moved
        source.require(is_known, "it has a diff that the statement has not")
        return node.evaluated().replaced(self.setting.values)

    def _check_declarations(self) -> None:
        error, sides = self.source.error, 2 * len(list(self._parts(*COMPARISONS)))
        if sum(v.end is not None for v in self.declared.values()) > limits.RANGES:
            raise error(f"there are more than {limits.RANGES} ranges")
        if len(self.declared) + sides > limits.TERMS_OF_CLAIM:
            raise error(f"there are more than {limits.TERMS_OF_CLAIM} variables and sides")
        if self.uses_law and (missing := self.law_names - set(self.declared)):
            raise error(f"the variable {min(missing)} of the law has no value or range")

    def read_transition(self, source: Value) -> DrawsProof:
        """An entry of `thresholds` or of `transitions`."""
        proof, law = DrawsProof(source, self.version, self.assume), source["law"].read(read_law)
        source.require(len(proof.transitions) == 1, "there must be exactly one transition")
        is_fixed = self.version >= 2 and _plain(law) == self._law_at_fixed_values(proof.parameter)
        source.require(law == self.law or is_fixed, "its law is not the statement's")
        self.theorem.obligations += proof.theorem.obligations
        self.theorem.assume(proof.theorem.assumptions)
        return proof

    def _law_at_fixed_values(self, parameter: str) -> Node | None:
        values: dict[str, Node] = {}
        for name, v in self.declared.items():
            is_elementary = not v.start.mentions((*QUANTITIES, *THRESHOLDS, *DEFINED, "diff"))
            if v.end is None and name != parameter and is_elementary:
                value = v.start.replaced(values)
                if value.variables() <= {parameter}:
                    values[name] = value
        # The s of a pgf is not the variable of that name.
        values.pop("s", None)
        return _plain(self.law.replaced(values)) if self.law else None

    def _read_threshold(self, source: Value) -> None:
        proof = self.read_transition(source)
        source.require(proof.play not in self.thresholds, "this threshold is proved twice")
        self.thresholds[proof.play] = proof

    def _setting(self) -> Setting:
        """The variables with a rational value come first, since the law may need them early."""
        values: dict[str, Node] = {}
        exact, others = [], []
        for name, v in self.declared.items():
            ends = [end.evaluated() for end in v.ends]
            if v.end is None:
                values[name] = ends[0].replaced(values)
            if v.end is None and values[name].number is not None:
                exact.append(Variable(name, values[name]))
            else:
                others.append(Variable(name, ends[0], ends[1] if v.end else None))
        family = None
        if self.law:
            family = self.source["law"].within(Family, self.law, self.assume, values, self.moved)
        brackets: dict[Node, Callable[[], Range]] = {
            play.threshold(): proof.bracket for play, proof in self.thresholds.items()
        }
        proofs = ((play.threshold(), proof) for play, proof in self.thresholds.items())
        continuous, rates = transitions.continuous(proofs), set(self._parts(*PIVOTS))
        is_mixed = set(self._parts(*QUANTITIES)) != rates
        only_rates = 0 if is_mixed else max((node.index for node in rates), default=0)
        return Setting(family, exact + others, values, brackets, continuous, only_rates)

    def narrowing(self) -> Setting:
        """The setting with thresholds whose brackets narrow as the precision rises."""
        proofs = self.thresholds.items()
        brackets = {play.threshold(): partial(transitions.bracket, proof) for play, proof in proofs}
        return replace(self.setting, brackets=brackets)

    def _check_law(self) -> None:
        """The law is there if it is needed, and is fixed before anything asks for it."""
        require = self.source.require
        if self.uses_law or any(self._parts(*THRESHOLDS)):
            require(self.law is not None, "the statement needs a law")
        else:
            require(self.law is None or self.may_have_spare_law(), "nothing uses the law")
        exact = {name for name, value in self.setting.values.items() if value.number is not None}
        missing = self.law_names - (exact - self.moved)
        for name, v in self.declared.items():
            asks = any(end.mentions(QUANTITIES) for end in v.ends)
            require(not (asks and missing), f"{name} comes before a variable of the law")
            missing.discard(name)

    def _check_terms(self, expression: Node) -> None:
        require = self.source.require
        for node in expression.walk():
            name = f"{node.kind}_{node.index}"
            if node.kind in THRESHOLDS:
                require(Play.of(node) in self.thresholds, f"no entry of `thresholds` proves {name}")
            elif node.kind in OUTCOMES and node.args:
                whole = self.setting.count(node.args[0].evaluated()) is not None
                require(whole, f"the n of {name}(n) is no exact whole number")
            elif node.kind == "diff":
                self._check_derivative(node.args[0], node.name)

    def _check_derivative(self, term: Node, v: str) -> None:
        require, family = self.source.require, self.setting.family
        counts = [n for part in term.walk() if part.kind in OUTCOMES for n in part.args]
        counts += family.trials if family and term.mentions(QUANTITIES) else []
        require(all(v not in n.variables() for n in counts), f"diff moves the count {v}")
        is_one_of_several = v in self.law_names and len(self.law_names) > 1
        require(not (is_one_of_several and term.mentions(THRESHOLDS)), "diff moves a threshold")
        through_law = self.law_names if term.mentions((*QUANTITIES, *THRESHOLDS)) else set()
        for name in (term.variables() | through_law) & set(self.setting.values):
            depends = v in self._sources(self.declared[name].start)
            require(not depends, f"diff in {v} is unclear, as the value of {name} depends on it")

    def _sources(self, node: Node) -> set[str]:
        """The variables that an expression names, directly or through values."""
        found: set[str] = set()
        stack = [node]
        while stack:
            new = stack.pop().variables() - found
            stack += [self.declared[name].start for name in new if name in self.setting.values]
            found |= new
        return found

    def claim(self, written: Node, setting: Setting) -> Claim:
        def placed(node: Node) -> Node:
            return node.evaluated().replaced(setting.values)

        total = frozenset(
            placed(node) for node in comparisons(written) if all(map(_is_total, node.args))
        )
        return Claim(placed(written), setting, self.thresholds, self.uses_law, total)

    def owe_not_empty(self) -> None:
        subject = self.written.evaluated().replaced(self.setting.values)
        check = partial(show_not_empty, self.setting, subject, self.uses_law, self.version >= 2)
        self.theorem.owe(self.source, "the theorem", (), check)

    def read_ranges(self) -> None:
        """The theorem is not empty, and the tail cuts off the one unbounded range, if any."""
        self.owe_not_empty()
        source = self.source["tail"]
        if self.tail is None:
            source.require(not self.unbounded, "an unbounded range needs a tail")
            return
        source.require(len(self.unbounded) == 1, "it needs exactly one unbounded range")
        source.require(self.tail > 0, "it must be positive")
        t = next(v for v in self.setting.ranging if v.name in self.unbounded)
        ordered = apply("<=", *t.ends).replaced(self.setting.values)
        before = self.setting.first(self.setting.variables.index(t))
        check = partial(Claim(ordered, before, {}, uses_law=False).check_leaf, before.cube, {})
        self.theorem.owe(source, "that the range reaches it", (), check)

    def opening(self, words: str = "") -> list[str]:
        """The lines that state the law, the subject and the variables."""
        lines = [f"For {self.source['law'].shown()}," if self.law else "It holds that"]
        lines.append(f"  {words}{self.source[self.SUBJECT].shown()}")
        lines += [f"  with {definition}" for definition in self.definitions]
        return lines + ([f"  for {', '.join(self.words)}"] if self.words else [])

    def brackets(self, source: Value) -> str:
        """A list with a bracket for each range, in words."""
        sides = zip(self.setting.ranging, source.items(), strict=True)
        return ", ".join(f"{v.name} in {bracket.shown_pair()}" for v, bracket in sides)

    def among(self) -> str:
        """The words that name the conditions of a theorem all at once."""
        law = " and the law is valid" if self.uses_law else ""
        return f"among the points at which it and the variables have values{law}"

    def closing(self) -> list[str]:
        """The lines that say what the thresholds stand for."""
        lines = []
        for play, proof in self.thresholds.items():
            lines.append(f"  where {play.threshold().kind}_{play.k} is this transition:")
            lines += [f"    {line}" for line in proof.theorem.lines()]
        return lines


def _is_total(side: Node) -> bool:
    """Whether its text shows that it has a value at every point that counts."""
    if side.kind in ("+", "-", "*", "negate"):
        return all(map(_is_total, side.args))
    return side.size == 1 or side.kind == "chi"


def _plain(law: Node) -> Node:
    """With its rational parts folded, and no record of which exponents had variables."""
    return law.evaluated().rewritten(lambda node: replace(node, index=0))
