"""Reads the `definitions` of a proof."""

from collections.abc import Collection
from functools import partial

from . import limits
from .calls import parameter_name
from .errors import Undecided
from .reading import Value
from .syntax import Scope, read_expression, read_name
from .tree import FIXED_POINTS, OUTCOMES, PIVOTS, Definition


def read_scope(proof: Value, variables: Collection[str]) -> tuple[Scope, list[str]]:
    """The names of a proof with these variables, and its definitions in words."""
    definitions: dict[str, Definition] = {}
    scope, words = Scope(variables, definitions), list[str]()
    if "definitions" not in proof.entries():
        return scope, words
    taken = {*variables, *FIXED_POINTS}
    for item in _some(proof["definitions"], limits.DEFINITIONS):
        item.only("name", "parameters", "value")
        name = _read_name(item["name"])
        parameters = [_read_name(each) for each in _some(item["parameters"], limits.PARAMETERS)]
        if len(set(parameters)) < len(parameters) or definitions.keys() & parameters:
            raise item["parameters"].error("one occurs twice, or is the name of a definition")
        taken.update(parameters)
        if name in taken or name in definitions:
            raise item["name"].error(f"{name} already means something else")
        definitions[name] = _read_definition(item["value"], name, parameters, scope)
        words.append(f"{name}({', '.join(parameters)}) = {item['value'].shown()}")
    return scope, words


def _some(source: Value, most: int) -> list[Value]:
    if not 1 <= len(source.items()) <= most:
        raise source.error(f"its length must be from 1 to {most}")
    return source.items()


def _read_name(source: Value) -> str:
    name = source.read(read_name)
    if name.startswith(tuple(f"{stem}_" for stem in PIVOTS)):
        raise source.error(f"{name} has the stem of a pivot rate")
    return name


def _read_definition(source: Value, name: str, parameters: list[str], scope: Scope) -> Definition:
    renamed = {each: parameter_name(each, name) for each in parameters}
    inner = Scope(scope.variables, scope.definitions, renamed)
    try:
        value = source.read(partial(read_expression, scope=inner))
    except Undecided:
        # A tree is given up at the size and past the depth that the format allows a definition.
        raise source.error("its tree is too large, or too deep") from None
    definition = Definition(tuple(renamed.values()), value)
    if unknown := definition.variables - set(scope.variables):
        raise source.error(f"the variable {min(unknown)} has no value or range")
    for node in value.walk(into_definitions=False):
        is_fixed = node.kind not in OUTCOMES or node.variables().isdisjoint(renamed.values())
        source.require(is_fixed, "a number of rounds holds a parameter")
    return definition
