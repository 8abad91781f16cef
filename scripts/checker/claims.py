"""Proofs of claims."""

from collections.abc import Callable, Iterator
from functools import partial

from . import limits
from .conditions import Conditions, show_not_empty
from .draws import DrawsProof
from .enclose import Claim, Hints
from .family import Family
from .forms import Form, Play
from .reading import Value
from .scene import Setting, Variable
from .signs import comparisons
from .syntax import read_claim, read_expression, read_law, read_name
from .theorem import Theorem, read_labels
from .tree import COMPARISONS, OUTCOMES, QUANTITIES, THRESHOLDS, Node, apply, number

_KEYS = ("theorem", "law", "claim", "variables", "thresholds", "tail", "cover", "assumptions")


class ClaimProof:
    def __init__(self, source: Value, assume: bool) -> None:
        source.only(*_KEYS)
        read_labels(source)
        self.source, self.assume = source, assume
        self.tail = None if source["tail"].data is None else source["tail"].number()
        self.law = None if source["law"].data is None else source["law"].read(read_law)
        self.law_names = self.law.variables() - {"s"} if self.law else set()
        # The variables and the claim as they are written.
        self.declared: dict[str, Variable] = {}
        self.words: list[str] = []
        for item in source["variables"].items():
            self._read_variable(item)
        self.written = self._read(source["claim"], read_claim)
        self.uses_law = any(self._parts(*QUANTITIES))
        self.moved = {node.name for node in self._parts("diff")}
        self._check_declarations()
        self.thresholds: dict[Play, DrawsProof] = {}
        for item in source["thresholds"].items():
            self._read_threshold(item)

        self.setting = self._setting()
        tree = self.written.evaluated().replaced(self.setting.values)
        total = frozenset(
            node.evaluated().replaced(self.setting.values)
            for node in comparisons(self.written)
            if all(not side.args or side.kind == "chi" for side in node.args)
        )
        self.claim = Claim(tree, self.setting, self.thresholds, self.uses_law, total)
        self._check_law()
        self._check_rounds_and_derivatives()
        self.theorem = self._statement()
        self.theorem.owe(source, "the theorem", (), partial(show_not_empty, self.setting, tree))
        if self.tail is not None:
            self._read_tail()
        for leaf, box in source["cover"].leaves(self.setting.cube):
            check = partial(self.claim.check_leaf, box, self._read_hints(leaf))
            self.theorem.owe(leaf, "the claim", box, check)

    def _parts(self, *kinds: str) -> Iterator[Node]:
        trees = [self.written, *(end for v in self.declared.values() for end in v.ends)]
        return (node for tree in trees for node in tree.walk() if node.kind in kinds)

    def _read(self, source: Value, reader: Callable[[str], Node] = read_expression) -> Node:
        node = source.read(reader)
        if unknown := node.variables() - set(self.declared):
            raise source.error(f"the variable {min(unknown)} has no value or range before it")
        return node

    def _read_variable(self, source: Value) -> None:
        name = source["name"].read(read_name)
        if name in self.declared:
            raise source.error(f"{name} is declared twice")
        if len(self.declared) >= limits.TERMS_OF_CLAIM:
            raise source.error("there are too many variables")
        if "value" in source.entries():
            source.only("name", "value")
            self.declared[name] = Variable(name, self._read(source["value"]))
            self.words.append(f"{name} = {source['value'].shown()}")
        else:
            source.only("name", "from", "to")
            unbounded = source["to"].text() == "inf"
            end = number(self.tail or 0) if unbounded else self._read(source["to"])
            self.declared[name] = Variable(name, self._read(source["from"]), end)
            source.require(unbounded == (self.tail is not None), "a tail goes with a range to inf")
            self.words.append(f"{name} from {source['from'].shown()} to {source['to'].shown()}")

    def _check_declarations(self) -> None:
        error, sides = self.source.error, 2 * len(list(self._parts(*COMPARISONS)))
        if sum(v.end is not None for v in self.declared.values()) > limits.RANGES:
            raise error(f"there are more than {limits.RANGES} ranges")
        if len(self.declared) + sides > limits.TERMS_OF_CLAIM:
            raise error(f"there are more than {limits.TERMS_OF_CLAIM} variables and sides")
        if self.uses_law and (missing := self.law_names - set(self.declared)):
            raise error(f"the variable {min(missing)} of the law has no value or range")

    def _read_threshold(self, source: Value) -> None:
        proof = DrawsProof(source, self.assume)
        play = Play(proof.model.k, proof.model.misere)
        source.require(len(proof.transitions) == 1, "there must be exactly one transition")
        source.require(play not in self.thresholds, "this threshold is proved twice")
        source.require(source["law"].read(read_law) == self.law, "its law is not the claim's")
        self.thresholds[play] = proof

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
                others.append(Variable(name, *ends))
        family = None
        if self.law:
            family = self.source["law"].within(Family, self.law, self.assume, values, self.moved)
        brackets = {play: proof.transitions[0].bracket for play, proof in self.thresholds.items()}
        return Setting(family, exact + others, values, brackets)

    def _check_law(self) -> None:
        """The law is there if it is needed, and is fixed before anything asks for it."""
        require = self.source.require
        if self.uses_law or any(self._parts(*THRESHOLDS)):
            require(self.law is not None, "the claim needs a law")
        else:
            require(self.law is None or self.tail is not None, "nothing uses the law")
        for node in self._parts(*THRESHOLDS):
            proved = Play.of(node) in self.thresholds
            require(proved, f"no entry of `thresholds` proves {node.kind}_{node.index}")
        exact = {name for name, value in self.setting.values.items() if value.number is not None}
        missing = self.law_names - (exact - self.moved)
        for name, v in self.declared.items():
            asks = any(end.mentions(QUANTITIES) for end in v.ends)
            require(not (asks and missing), f"{name} comes before a variable of the law")
            missing.discard(name)

    def _check_rounds_and_derivatives(self) -> None:
        require, family = self.source.require, self.setting.family
        for node in self._parts(*OUTCOMES):
            whole = not node.args or self.setting.count(node.args[0].evaluated()) is not None
            require(whole, f"the n of {node.kind}_{node.index}(n) is no exact whole number")
        for node in self._parts("diff"):
            term, v = node.args[0], node.name
            counts = [n for part in term.walk() if part.kind in OUTCOMES for n in part.args]
            counts += family.trials if family and term.mentions(QUANTITIES) else []
            require(all(v not in n.variables() for n in counts), f"diff moves the count {v}")
            through_law = self.law_names if term.mentions((*QUANTITIES, *THRESHOLDS)) else set()
            for name in (term.variables() | through_law) & set(self.setting.values):
                depends = v in self._sources(self.declared[name].start)
                require(
                    not depends, f"diff in {v} is unclear, as the value of {name} depends on it"
                )

    def _sources(self, node: Node) -> set[str]:
        """The variables that an expression names, directly or through values."""
        found: set[str] = set()
        stack = [node]
        while stack:
            new = stack.pop().variables() - found
            stack += [self.declared[name].start for name in new if name in self.setting.values]
            found |= new
        return found

    def _read_tail(self) -> None:
        source, ranging = self.source["tail"], self.setting.ranging
        source.require(len(ranging) == 1, "a tail needs exactly one variable with a range")
        t, start, family = ranging[0], source.number(), self.setting.family
        source.require(start > 0, "it must be positive")
        poisson = family is None or family.is_poisson(t.name)
        source.require(poisson, f"a tail needs the law poisson({t.name}), or none")
        self.theorem.owe(source, "the claim", (), partial(self.claim.check_tail, t.name, start))
        ordered = apply("<=", t.start.replaced(self.setting.values), number(start))
        before = self.setting.first(self.setting.variables.index(t))
        check = partial(Claim(ordered, before, {}, uses_law=False).check_leaf, (), {})
        self.theorem.owe(source, "that the range starts before the tail", (), check)

    def _read_hints(self, leaf: Value) -> Hints:
        if isinstance(leaf.data, str):
            leaf.one_of("enclose")
            return {}
        leaf.only("rule", "least")
        leaf["rule"].one_of("enclose")
        hints = {}
        for name, bracket in leaf["least"].entries().items():
            play = Play.of(Value(name, bracket.place).read(read_expression))
            if name != f"{play.loss().kind}_{play.k}":
                raise bracket.error("expected nl_k or ml_k")
            hints[play] = bracket.pair()
            bracket.require(self.law is not None, "a bracket needs a law")
        return hints

    def _statement(self) -> Theorem:
        theorems, family = [p.theorem for p in self.thresholds.values()], self.setting.family
        own = family.assumptions if family and self.uses_law else []
        assumptions = own + [sentence for each in theorems for sentence in each.assumptions]
        return Theorem(
            self._lines,
            bool(family and family.formulas),
            list(dict.fromkeys(assumptions)),
            [obligation for each in theorems for obligation in each.obligations],
        )

    def _tail_signs(self, node: Node) -> frozenset[int]:
        name = self.setting.ranging[0].name
        return self.claim.tail_signs(name, self.source["tail"].number(), Form.of(node))

    def _lines(self) -> list[str]:
        conditions = Conditions(self.setting, None if self.tail is None else self._tail_signs)
        lines = [f"For {self.source['law'].shown()}," if self.law else "It holds that"]
        lines.append(f"  {self.source['claim'].shown()}")
        if self.words:
            lines.append(f"  for {', '.join(self.words)}")
        if clause := conditions.clause([self.claim.tree], self.uses_law):
            lines.append(f"  provided that {clause}")
        for play, proof in self.thresholds.items():
            lines.append(f"  where {play.threshold().kind}_{play.k} is this transition:")
            lines += [f"    {line}" for line in proof.theorem.lines()]
        return lines
