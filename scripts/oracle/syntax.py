"""Reads the texts of docs/expressions.md and docs/laws.md, by way of Python's parser."""

from __future__ import annotations

import ast
import re
from functools import cache
from typing import NamedTuple

NUMBER = r"(?<![\w.])\d+\.?\d*(?:e[-+]?\d+)?"
OPERATORS: dict[type, str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.Pow: "^",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Eq: "=",
    ast.GtE: ">=",
    ast.Gt: ">",
    ast.And: "and",
    ast.Or: "or",
}


class Tree(NamedTuple):
    # A number, a name or an operator.
    head: str
    parts: tuple[Tree, ...] = ()


@cache
def parse(text: str) -> Tree:
    text = text.replace("'", "_prime").replace("^", "**").replace(":", ",")
    # As strings, numbers stay exact.
    text = re.sub(NUMBER, r'"\g<0>"', text)
    text = re.sub(r"(?<![<>])=", "==", text)
    # Only the comma binds more loosely than `or`.
    return convert(ast.parse(text.replace("implies", ","), mode="eval").body)


def convert(node: ast.expr) -> Tree:
    match node:
        case ast.Constant(str(name)) | ast.Name(name):
            return Tree(name)
        case ast.Call(ast.Name(name), arguments):
            return Tree(name.replace("_prime", "'"), tuple(map(convert, arguments)))
        case ast.UnaryOp(ast.USub(), operand):
            return Tree("-", (Tree("0"), convert(operand)))
        case ast.BinOp(left, operator, right) | ast.Compare(left, [operator], [right]):
            return Tree(OPERATORS[type(operator)], (convert(left), convert(right)))
        case ast.BoolOp(connective, claims):
            return Tree(OPERATORS[type(connective)], tuple(map(convert, claims)))
        case ast.Tuple([premise, conclusion]):
            return Tree("implies", (convert(premise), convert(conclusion)))
    raise SyntaxError(ast.unparse(node))


@cache
def heads(tree: Tree) -> frozenset[str]:
    return frozenset([tree.head]).union(*map(heads, tree.parts))
