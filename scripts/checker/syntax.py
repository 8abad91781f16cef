"""Reads numbers, expressions, claims and laws."""

import re
from collections.abc import Callable

from flint import fmpq, fmpz

from . import limits
from .errors import Malformed
from .tree import OUTCOMES, THRESHOLDS, Node, apply, number, variable

COMPARISONS = ("<", "<=", "=", ">=", ">")

_DECIMAL = r"(?=\.?[0-9])([0-9]*)(?:\.([0-9]*))?(?:[eE]([-+]?[0-9]+))?"
_NAME = r"[^\W\d]\w*"
_TOKEN = re.compile(rf"{_DECIMAL}|{_NAME}|<=|>=|\S")
_MANY = limits.EXPRESSION_SIZE
# The least and the greatest number of arguments.
_PLAIN = {"e": (0, 0), "pi": (0, 0), "min": (2, _MANY), "max": (2, _MANY), "diff": (2, 2)}
_PLAIN |= dict.fromkeys(("exp", "log", "sqrt", "abs", "chi", "G"), (1, 1))
_INDEXED = dict.fromkeys(("c", "cm", *THRESHOLDS), (0, 0)) | dict.fromkeys(OUTCOMES, (0, 1))
_INDEXED |= dict.fromkeys("FHJ", (1, 1)) | dict.fromkeys(("g", "gamma"), (2, _MANY))
_LAWS = {"poisson": 1, "binomial": 2, "geometric": 1, "negbinomial": 2, "binary": 1, "pgf": 1}


def quote(text: str) -> str:
    return repr(text if len(text) <= 60 else text[:60] + "...")


def read_number(text: str) -> fmpq:
    """A decimal or a fraction, with an optional sign."""
    sign, digits = (-1, text[1:]) if text.startswith("-") else (1, text)
    if 3 * len(text) <= limits.NUMBER_BITS:
        if fraction := re.fullmatch(r"([0-9]+)/(0*[1-9][0-9]*)", digits):
            return sign * fmpq(fmpz(fraction[1]), fmpz(fraction[2]))
        if decimal := re.fullmatch(_DECIMAL, digits):
            whole, places, exponent = decimal.groups("")
            shift = int(fmpz(exponent.lstrip("+") or "0")) - len(places)
            if 3 * abs(shift) <= limits.NUMBER_BITS:
                return sign * fmpz(whole + places) * fmpq(10) ** shift
    raise Malformed(f"{quote(text)} is not a decimal or a fraction of a supported size")


def read_expression(text: str) -> Node:
    return _Parser(text).whole(_Parser.sum)


def read_claim(text: str) -> Node:
    return _Parser(text).whole(_Parser.claim)


def read_law(text: str) -> Node:
    """The arguments of `pmf` and `mix` alternate: a count and a weight, or a weight and a law."""
    return _Parser(text).whole(_Parser.law)


def read_name(text: str) -> str:
    if read_expression(text) != variable(text):
        raise Malformed(f"{quote(text)} is not the name of a variable")
    return text


class _Parser:
    def __init__(self, text: str) -> None:
        self.text = text
        if len(text) > limits.NUMBER_BITS:
            raise self.error("it is too long")
        self.tokens = [match[0] for match in _TOKEN.finditer(text)] + [""]
        self.position = 0

    def error(self, cause: str) -> Malformed:
        return Malformed(f"cannot read {quote(self.text)}: {cause}")

    def whole(self, rule: Callable[["_Parser"], Node]) -> Node:
        try:
            node = rule(self)
        except RecursionError:
            raise self.error("it is too deeply nested") from None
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

    def chain(self, operators: tuple[str, ...], operand: Callable[[], Node]) -> Node:
        node = operand()
        while operator := self.take(*operators):
            node = apply(operator, node, operand())
        return node

    def claim(self) -> Node:
        premise = self.either()
        return apply("implies", premise, self.either()) if self.take("implies") else premise

    def either(self) -> Node:
        return self.chain(("or",), lambda: self.chain(("and",), self.fact))

    def fact(self) -> Node:
        if self.opens_claim():
            self.next()
            node = self.claim()
            self.expect(")")
            return node
        left = self.sum()
        return apply(self.expect(*COMPARISONS), left, self.sum())

    def opens_claim(self) -> bool:
        """Whether a parenthesis opens here that holds a comparison."""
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
            return apply("negate", self.signed())
        base = self.atom()
        return apply("^", base, self.signed()) if self.take("^") else base

    def atom(self) -> Node:
        token = self.next()
        if token == "(":
            node = self.sum()
            self.expect(")")
            return node
        if re.fullmatch(_DECIMAL, token):
            return number(read_number(token))
        if not re.fullmatch(_NAME, token) or token in ("and", "or", "implies", "inf"):
            raise self.error(f"unexpected {quote(token)}")
        primes = 0
        while self.take("'"):
            primes += 1
        args = self.listed(lambda: [self.sum()]) if self.take("(") else ()
        return self.named(token, primes, args)

    def listed(self, entry: Callable[[], list[Node]]) -> tuple[Node, ...]:
        """The rest of a list whose parenthesis is open."""
        nodes = entry()
        while self.expect(",", ")") == ",":
            nodes += entry()
        return tuple(nodes)

    def named(self, name: str, primes: int, args: tuple[Node, ...]) -> Node:
        stem, _, subscript = name.rpartition("_")
        if stem in _INDEXED and re.fullmatch("[0-9]{1,9}", subscript):
            kind, index, (least, most) = stem, int(subscript), _INDEXED[stem]
            if not int(kind not in ("c", "F")) <= index <= limits.JUMP_LENGTH:
                raise self.error(f"the subscript of {name} is out of range")
            if kind in ("g", "gamma"):
                least = most = index + 1
        elif name in _PLAIN:
            kind, index, (least, most) = name, 0, _PLAIN[name]
        elif primes or args:
            raise self.error(f"{quote(name)} is not a function")
        else:
            return variable(name)
        if not least <= len(args) <= most or (primes and kind not in ("G", "F", "H", "J")):
            raise self.error(f"{name} has the wrong arguments or primes")
        if kind == "diff":
            if args[1].kind != "variable":
                raise self.error("the second argument of diff must be a variable")
            return Node(kind, args[:1], name=args[1].name)
        if kind == "c" and index == 0:
            return number(1)
        return Node(kind, args, index, primes) if index or primes else apply(kind, *args)

    def law(self) -> Node:
        name = self.expect(*_LAWS, "pmf", "mix")
        self.expect("(")
        if name not in _LAWS:
            return Node(name, self.listed(lambda: self.pair(name)))
        args = self.listed(lambda: [self.sum()])
        if len(args) != _LAWS[name]:
            raise self.error(f"{name} takes {_LAWS[name]} arguments")
        return Node(name, args)

    def pair(self, law: str) -> list[Node]:
        key = self.sum()
        self.expect(":")
        return [key, self.law() if law == "mix" else self.sum()]
