"""Reads numbers, expressions, claims and laws, as they are written: nothing is folded."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

from flint import fmpq, fmpz

from . import limits
from .calls import of_game
from .errors import Malformed
from .tree import (
    COMPARISONS,
    FIXED_POINTS,
    OUTCOMES,
    PIVOTS,
    QUANTITIES,
    THRESHOLDS,
    Definition,
    Node,
    number,
    variable,
)

T = TypeVar("T")

_DECIMAL = r"([0-9]+)(?:\.([0-9]+))?(?:[eE]([-+]?[0-9]+))?"
_NAME = r"[A-Za-z][A-Za-z0-9_]*"
_TOKEN = re.compile(rf"{_DECIMAL}|{_NAME}|<=|>=|[^ ]")
# The least and the greatest number of arguments.
_MANY = (2, limits.FILE_BYTES)
_PLAIN = {"e": (0, 0), "pi": (0, 0), "min": _MANY, "max": _MANY, "diff": (2, 2)}
_PLAIN |= dict.fromkeys(("exp", "log", "sqrt", "abs", "G"), (1, 1))
_INDEXED = dict.fromkeys(("c", "cm", *THRESHOLDS, *PIVOTS), (0, 0))
_INDEXED |= dict.fromkeys(OUTCOMES, (0, 1))
_INDEXED |= dict.fromkeys("FHJ", (1, 1)) | dict.fromkeys(("g", "gamma"), _MANY)
_RESERVED = re.compile("and|or|implies|inf|[nm]T_.*")
_LAWS = {"poisson": 1, "binomial": 2, "geometric": 1, "negbinomial": 2, "binary": 1, "pgf": 1}


@dataclass(frozen=True)
class Scope:
    """What the names mean in a text that may have pivot rates, calls and fixed points."""

    # These are variables, even with the stem of a pivot rate.
    variables: Collection[str]
    definitions: Mapping[str, Definition]
    # In the value of a definition: the name in the tree of each of its parameters.
    parameters: Mapping[str, str] = field(default_factory=dict)


def quote(text: str) -> str:
    return ascii(text if len(text) <= 60 else text[:60] + "...")


def read_number(text: str) -> fmpq:
    match = re.fullmatch(rf"(-?){_DECIMAL}(?:/(0*[1-9][0-9]*))?", text)
    if not match:
        raise Malformed(f"{quote(text)} is not a number")
    sign, whole, places, power, divisor = match.groups("")
    exponent = fmpz(power.lstrip("+") or "0")
    if abs(exponent) > limits.EXPONENT:
        raise Malformed(f"the exponent of {quote(text)} is past the limit of {limits.EXPONENT}")
    scale = fmpq(10) ** (int(exponent) - len(places))
    return fmpz(sign + whole + places) * scale / fmpz(divisor or "1")


def read_expression(text: str, scope: Scope | None = None) -> Node:
    """Without a scope, the names are those of version 1."""
    return _Parser(text, scope).whole(_Parser.sum)


def read_claim(text: str, scope: Scope | None = None) -> Node:
    return _Parser(text, scope).whole(_Parser.claim)


def read_law(text: str) -> Node:
    """The arguments of `pmf` and `mix` alternate: a count and a weight, or a weight and a law.

    The counts of a `pmf` are put in rising order.
    """
    return _Parser(text).whole(_Parser.law)


def read_name(text: str) -> str:
    if read_expression(text) != variable(text):
        raise Malformed(f"{quote(text)} is not the name of a variable")
    return text


class _Parser:
    def __init__(self, text: str, scope: Scope | None = None) -> None:
        self.text, self.scope = text, scope
        self.tokens = [match[0] for match in _TOKEN.finditer(text)] + [""]
        self.position = self.nesting = 0

    def error(self, cause: str) -> Malformed:
        return Malformed(f"cannot read {quote(self.text)}: {cause}")

    def whole(self, rule: Callable[["_Parser"], Node]) -> Node:
        node = rule(self)
        if self.tokens[self.position]:
            raise self.error(f"unexpected {quote(self.tokens[self.position])}")
        return node

    def next(self) -> str:
        token = self.tokens[self.position]
        if not token:
            raise self.error("it ends too soon")
        self.position += 1
        return token

    def take(self, *tokens: str) -> str:
        return self.next() if self.tokens[self.position] in tokens else ""

    def expect(self, *tokens: str) -> str:
        if token := self.take(*tokens):
            return token
        raise self.error(f"expected {' or '.join(tokens)}")

    def shallow(self, node: Node) -> Node:
        """The limit is on a sum. Claims are shallow by the limit on their sides."""
        if node.depth > limits.NESTING and node.kind not in ("and", "or"):
            raise self.error(f"its tree is more than {limits.NESTING} deep")
        return node

    def nested(self, rule: Callable[[], T]) -> T:
        """What stands in brackets, after a minus sign, or in an exponent."""
        self.nesting += 1
        if self.nesting > limits.NESTING:
            raise self.error(f"it is nested more than {limits.NESTING} deep")
        inner = rule()
        self.nesting -= 1
        return inner

    def bracketed(self, rule: Callable[[], T]) -> T:
        self.expect("(")
        inner = self.nested(rule)
        self.expect(")")
        return inner

    def listed(self, entry: Callable[[], T]) -> list[T]:
        def entries() -> list[T]:
            found = [entry()]
            while self.take(","):
                found.append(entry())
            return found

        return self.bracketed(entries)

    def chain(self, operators: tuple[str, ...], operand: Callable[[], Node]) -> Node:
        node = operand()
        while operator := self.take(*operators):
            node = self.shallow(Node(operator, (node, operand())))
        return node

    def claim(self) -> Node:
        node = self.either()
        if self.take("implies"):
            return Node("implies", (node, self.either()))
        return node

    def either(self) -> Node:
        return self.chain(("or",), lambda: self.chain(("and",), self.fact))

    def fact(self) -> Node:
        if self.opens_claim():
            return self.bracketed(self.claim)
        left = self.sum()
        return Node(self.expect(*COMPARISONS), (left, self.sum()))

    def opens_claim(self) -> bool:
        """Whether a bracket opens here that holds a comparison."""
        depth = 0
        for position in range(self.position, len(self.tokens)):
            token = self.tokens[position]
            depth += (token == "(") - (token == ")")
            if depth <= 0 or token in COMPARISONS:
                return depth > 0
        return False

    def sum(self) -> Node:
        return self.chain(("+", "-"), lambda: self.chain(("*", "/"), self.signed))

    def signed(self) -> Node:
        if self.take("-"):
            return self.shallow(Node("negate", (self.nested(self.signed),)))
        base = self.atom()
        if not self.take("^"):
            return base
        exponent = self.nested(self.signed)
        return self.shallow(Node("^", (base, exponent), index=int(bool(exponent.variables()))))

    def atom(self) -> Node:
        if self.tokens[self.position] == "(":
            return self.bracketed(self.sum)
        token = self.next()
        if re.fullmatch(_DECIMAL, token):
            return number(read_number(token))
        if not re.fullmatch(_NAME, token) or _RESERVED.fullmatch(token):
            raise self.error(f"unexpected {quote(token)}")
        if token == "chi":
            return Node(token, (self.bracketed(self.children),))
        if self.scope and token in FIXED_POINTS and self.tokens[self.position] == "(":
            return self.shallow(self.fixed_point(token, self.scope))
        primes = 0
        while self.take("'"):
            primes += 1
        args = self.listed(self.sum) if self.tokens[self.position] == "(" else []
        if token == "diff" and self.tokens[self.position - 2] == ")":
            raise self.error("the second argument of diff must be a bare name")
        if self.scope and token in self.scope.definitions:
            return self.shallow(self.call(token, primes, tuple(args), self.scope))
        return self.shallow(self.named(token, primes, tuple(args)))

    def call(self, name: str, primes: int, args: tuple[Node, ...], scope: Scope) -> Node:
        definition = scope.definitions[name]
        if len(args) != len(definition.parameters):
            raise self.error(f"{name} has the wrong number of arguments")
        if primes > (limits.PRIMES if len(args) == 1 else 0):
            raise self.error(f"{name} has too many primes")
        return Node("call", args, primes=primes, name=name, definition=definition)

    def fixed_point(self, kind: str, scope: Scope) -> Node:
        name = self.bracketed(self.next)
        definition = scope.definitions.get(name)
        if definition and len(definition.parameters) == 1:
            return Node(kind, name=name, definition=definition)
        if not re.fullmatch("G|[FHJ]_.*", name):
            raise self.error(f"{quote(name)} is not a map with one parameter")
        return of_game(kind, name, self.named(name, 0, (number(0),)))

    def children(self) -> Node:
        token = self.next()
        if not re.fullmatch("[0-9]+", token) or fmpz(token) > limits.CHILDREN:
            raise self.error(f"a number of children is digits, and at most {limits.CHILDREN}")
        return number(int(fmpz(token)))

    def named(self, name: str, primes: int, args: tuple[Node, ...]) -> Node:
        stem, underscore, subscript = name.partition("_")
        is_variable = stem in PIVOTS and (self.scope is None or name in self.scope.variables)
        if underscore and stem in _INDEXED and not is_variable:
            index = int(subscript) if re.fullmatch("0|[1-9][0-9]{0,8}", subscript) else -1
            if not int(stem not in ("c", "F")) <= index <= limits.JUMP_LENGTH:
                raise self.error(f"{quote(name)} has no valid subscript")
            kind, (least, most) = stem, _INDEXED[stem]
            if kind in ("g", "gamma"):
                least = most = index + 1
        elif name in _PLAIN:
            kind, index, (least, most) = name, 0, _PLAIN[name]
        elif primes or args:
            raise self.error(f"{quote(name)} is not a function")
        else:
            return variable(self.scope.parameters.get(name, name) if self.scope else name)
        if not least <= len(args) <= most:
            raise self.error(f"{name} has the wrong number of arguments")
        if primes > (limits.PRIMES if kind in ("G", "F", "H", "J") else 0):
            raise self.error(f"{name} has too many primes")
        if kind != "diff":
            return Node(kind, args, index, primes)
        if args[1].kind != "variable":
            raise self.error("the second argument of diff must be a variable")
        return Node(kind, args[:1], name=args[1].name)

    def law(self) -> Node:
        name = self.expect(*_LAWS, "pmf", "mix")
        if name in _LAWS:
            args = self.listed(lambda: self.argument(name))
            if len(args) != _LAWS[name]:
                raise self.error(f"{name} has the wrong number of arguments")
            return Node(name, tuple(args))
        pairs = self.listed(lambda: self.pair(name))
        if name == "pmf":
            if len(dict(pairs)) < len(pairs):
                raise self.error("a number of children occurs twice")
            pairs.sort(key=lambda pair: pair[0].integer() or 0)
        return Node(name, tuple(node for pair in pairs for node in pair))

    def pair(self, law: str) -> tuple[Node, Node]:
        key = self.argument(law) if law == "mix" else self.children()
        self.expect(":")
        return key, self.law() if law == "mix" else self.argument(law)

    def argument(self, law: str) -> Node:
        node = self.sum()
        if node.mentions((*QUANTITIES, *THRESHOLDS, "diff")):
            raise self.error("the arguments of a law must be elementary")
        if law != "pgf" and "s" in node.variables():
            raise self.error("s can occur in a law only inside pgf(...)")
        return node
