"""Proofs of claims."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from .boxes import UNIT
from .conditions import Conditions
from .draws import DrawsProof
from .enclose import Claim, Hints
from .family import Family
from .forms import Form, Play
from .reading import Value
from .scene import Setting, Variable
from .syntax import read_claim, read_expression, read_law, read_name
from .theorem import Theorem, read_labels
from .tree import QUANTITIES, THRESHOLDS, Node, apply, number

_KEYS = ("theorem", "law", "claim", "variables", "thresholds", "tail", "cover", "assumptions")


class ClaimProof:
    def __init__(self, source: Value, assume: bool) -> None:
        source.only(*_KEYS)
        read_labels(source)
        self.source, self.assume = source, assume
        self.tail = None if source["tail"].data is None else source["tail"].number()
        self.variables: list[Variable] = []
        self.values: dict[str, Node] = {}
        self.words: list[str] = []
        for item in source["variables"].items():
            self._read_variable(item)
        tree = self._read(source["claim"], read_claim)
        self.family = None
        if source["law"].data is not None:
            self.family = source["law"].read(partial(self._read_family, tree))
        self.thresholds: dict[Play, DrawsProof] = {}
        for item in source["thresholds"].items():
            self._read_threshold(item)

        brackets = {play: proof.transitions[0].bracket for play, proof in self.thresholds.items()}
        setting = Setting(self.family, self.variables, brackets)
        self.claim = Claim(tree.replaced(self.values), setting, self.values, self.thresholds)
        self._check_names()
        self.theorem = self._statement()
        if self.tail is not None:
            self._read_tail()
        cube = (UNIT,) * sum(variable.end is not None for variable in self.variables)
        for leaf, box in source["cover"].leaves(cube):
            check = partial(self.claim.check_leaf, box, self._read_hints(leaf))
            self.theorem.owe(leaf, "the claim", box, check)

    def _read(self, source: Value, reader: Callable[[str], Node] = read_expression) -> Node:
        node = source.read(reader)
        if unknown := node.variables() - {variable.name for variable in self.variables}:
            raise source.error(f"the variable {min(unknown)} has no value or range before it")
        return node

    def _read_family(self, claim: Node, text: str) -> Family:
        trees = [claim, *(end for v in self.variables for end in (v.start, v.end) if end)]
        varied = {node.name for tree in trees for node in tree.walk() if node.kind == "diff"}
        return Family(read_law(text), self.assume, self.values, varied)

    def _read_variable(self, source: Value) -> None:
        name = source["name"].read(read_name)
        source.require(all(name != v.name for v in self.variables), f"{name} occurs twice")
        if "value" in source.entries():
            source.only("name", "value")
            variable = Variable(name, self._read(source["value"]))
            self.values[name] = variable.start.replaced(self.values)
            self.words.append(f"{name} = {source['value'].shown()}")
        else:
            source.only("name", "from", "to")
            unbounded = source["to"].text() == "inf"
            source.require(unbounded == (self.tail is not None), "a tail goes with a range to inf")
            end = self._read(source["to"]) if self.tail is None else number(self.tail)
            variable = Variable(name, self._read(source["from"]), end)
            self.words.append(f"{name} from {source['from'].shown()} to {source['to'].shown()}")
        self.variables.append(variable)

    def _read_threshold(self, source: Value) -> None:
        proof = DrawsProof(source, self.assume)
        play = Play(proof.model.k, proof.model.misere)
        source.require(len(proof.transitions) == 1, "there must be exactly one transition")
        source.require(play not in self.thresholds, "this threshold is proved twice")
        same = self.family is not None and self.family.law == proof.model.family.law
        source.require(same, "its law is not the claim's")
        self.thresholds[play] = proof

    def _check_names(self) -> None:
        """Each threshold is proved, and the law is fixed before anything asks for it."""
        require = self.source.require
        for node in (node for tree in self.claim.expressions for node in tree.walk()):
            proved = node.kind not in THRESHOLDS or Play.of(node) in self.thresholds
            require(proved, f"no entry of `thresholds` proves {node.kind}_{node.index}")
        if self.claim.uses_law:
            require(self.family is not None, "the claim needs a law")
            missing = set(self.family.names if self.family else ())
            for variable in self.variables:
                asks = any(e and e.mentions(QUANTITIES) for e in (variable.start, variable.end))
                require(
                    not (asks and missing), f"{variable.name} comes before a variable of the law"
                )
                missing.discard(variable.name)
            require(not missing, "a variable of the law has no value or range")

    def _read_tail(self) -> None:
        source, ranging = self.source["tail"], [v for v in self.variables if v.end is not None]
        source.require(len(ranging) == 1, "a tail needs exactly one variable with a range")
        name, start = ranging[0].name, source.number()
        poisson = self.family is not None and self.family.is_poisson(name)
        source.require(poisson, f"a tail needs the law poisson({name})")
        self.theorem.owe(source, "the claim", (), partial(self.claim.check_tail, name, start))
        ordered = apply("<=", ranging[0].start.replaced(self.values), number(start))
        before = replace(
            self.claim.setting, variables=self.variables[: self.variables.index(ranging[0])]
        )
        check = partial(Claim(ordered, before, self.values, {}).check_leaf, (), {})
        self.theorem.owe(source, "that the range starts before the tail", (), check)

    def _read_hints(self, leaf: Value) -> Hints:
        if isinstance(leaf.data, str):
            leaf.one_of("enclose")
            return {}
        leaf.only("rule", "least")
        leaf["rule"].one_of("enclose")
        hints = {}
        for name, bracket in leaf["least"].entries().items():
            node = Value(name, bracket.place).read(read_expression)
            if node != Play.of(node).loss() or Play.of(node) in hints:
                raise bracket.error("expected nl_k or ml_k, once")
            bracket.require(self.claim.uses_law, "the claim has no quantity of the game")
            hints[Play.of(node)] = bracket.pair()
        return hints

    def _statement(self) -> Theorem:
        theorems = [proof.theorem for proof in self.thresholds.values()]
        own = self.family.assumptions if self.family and self.claim.uses_law else []
        assumptions = own + [sentence for each in theorems for sentence in each.assumptions]
        return Theorem(
            self._lines,
            bool(self.family and self.family.formulas),
            list(dict.fromkeys(assumptions)),
            [obligation for each in theorems for obligation in each.obligations],
        )

    def _tail_signs(self, node: Node) -> frozenset[int]:
        name = next(v.name for v in self.variables if v.end)
        return self.claim.tail_signs(name, self.source["tail"].number(), Form.of(node))

    def _lines(self) -> list[str]:
        tail_signs = None if self.tail is None else self._tail_signs
        conditions = Conditions(self.claim.setting, self.values, tail_signs)
        lines = [f"For {self.source['law'].shown()}," if self.family else "It holds that"]
        lines.append(f"  {self.source['claim'].shown()}")
        if self.words:
            lines.append(f"  for {', '.join(self.words)}")
        if clause := conditions.clause([self.claim.tree], self.claim.uses_law):
            lines.append(f"  provided that {clause}")
        for play, proof in self.thresholds.items():
            lines.append(f"  where {play.threshold().kind}_{play.k} is this transition:")
            lines += [f"    {line}" for line in proof.theorem.lines()]
        return lines
