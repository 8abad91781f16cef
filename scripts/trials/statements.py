"""Judges whether a certificate states what was asked, and what was printed."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from oracle.definitions import Definitions
from oracle.quantities import Gap, Oracle
from oracle.syntax import Tree, parse
from oracle.values import is_below, rational

from .brackets import interval
from .promises import is_infinite, promise
from .regions import Region
from .runs import Json, Run
from .scenes import Scene
from .tiles import certified_tiles, printed_tiles

# For each command, its theorem and the key of the text.
THEOREMS = {
    "prove": ("claim", "claim"),
    "solve": ("solutions", "equation"),
    "maximize": ("maximum", "expression"),
    "minimize": ("minimum", "expression"),
    "phases": ("phases", "law"),
}
PROBE = "G(2/7)"


@dataclass
class Question:
    command: str
    text: str
    # `prove` prints no rounded number.
    digits: int = 0


def statement_faults(
    run: Run, proofs: list[Json], question: Question, scene: Scene, region: Region
) -> Iterator[str]:
    theorem, key = THEOREMS[question.command]
    if run.status == "refuted":
        theorem = "counterexample"
    if theorem == "solutions" and len(region.ranges) > 1:
        theorem, key = "system", "equations"
    theorems = [proof["theorem"] for proof in proofs]
    if key == "expression" and theorems[0] == "limit":
        yield from approached_faults(run, proofs, question, scene, region)
        return
    if theorems != [theorem]:
        yield f"the certificate proves {theorems}, and not one {theorem}"
        return
    [proof] = proofs
    if not is_written_out(proof, key, question.text, region.oracle.definitions):
        yield f"the certificate has {proof[key]}, with {proof.get('definitions', 'no definitions')}"
    if theorem == "phases":
        yield from diagram_faults(run, proof, scene, region)
        return
    # A checker refuses a proof that lacks a law which it needs.
    if proof["law"] is not None:
        yield from law_faults(proof["law"], region)
    yield from variable_faults(proof["variables"], scene.fixed, region)
    names = [variable["name"] for variable in proof["variables"] if "from" in variable]
    if theorem == "counterexample":
        for name, text in zip(names, proof["point"], strict=True):
            yield from text_faults(f"point {name}", text, run.rows[0]["counterexample"][name])
    elif theorem == "solutions":
        entries = [{**entry, "at": [entry["at"]]} for entry in proof["solutions"]]
        yield from row_faults(run.rows, entries, names, question.digits)
    elif theorem == "system":
        yield from row_faults(run.rows, proof["solutions"], names, question.digits)
    elif theorem != "claim":
        yield from row_faults(run.rows, proof["places"], names, question.digits)
        for row in run.rows:
            yield from bracket_faults("value", proof["value"], row["value"], question.digits)


def approached_faults(
    run: Run, proofs: list[Json], question: Question, scene: Scene, region: Region
) -> Iterator[str]:
    """An extremum at an end has a limit for each row, and a claim that nothing reaches it."""
    value = run.rows[0]["value"]
    wanted = ["limit"] * len(run.rows) + ["claim"] * (not is_infinite(value))
    if (theorems := [proof["theorem"] for proof in proofs]) != wanted:
        yield f"the certificate proves {theorems}, and not {wanted}"
        return
    for proof in proofs:
        yield from variable_faults(proof["variables"], scene.fixed, region)
        if proof["theorem"] == "claim":
            side = proof["claim"].partition(" < " if question.command == "maximize" else " > ")[0]
            yield from text_faults("claim's first side", side, question.text)
            continue
        yield from text_faults("expression", proof["expression"], question.text)
        if not is_infinite(value):
            yield from bracket_faults("value", proof["value"], value, question.digits)
        elif proof["value"] != [value["lo"]] * 2:
            yield f"the certificate has the limit {proof['value']}, and the row has {value['lo']}"


def diagram_faults(run: Run, proof: Json, scene: Scene, region: Region) -> Iterator[str]:
    yield from variable_faults(proof["parameters"], {}, region)
    if (proof["k"], proof["game"] == "misere") != (scene.k, scene.misere):
        yield f"the certificate is for the {proof['game']} game with k = {proof['k']}"
    if set(certified_tiles(proof).values()) != set(printed_tiles(run)):
        yield "the certificate has other tiles than the rows"


def is_written_out(proof: Json, key: str, text: str, definitions: Definitions) -> bool:
    """Whether the proof has this text. kjump writes out some calls, so all are written out here."""
    stated = Definitions(
        f"{entry['name']}({', '.join(entry['parameters'])}) = {entry['value']}"
        for entry in proof.get("definitions", [])
    ).written_out(parse(proof[key]))
    return meaning(stated) == meaning(definitions.written_out(parse(text)))


def meaning(tree: Tree) -> Tree:
    """The same for all spellings of a decimal."""
    head = str(rational(tree.head)) if tree.head[0].isdigit() else tree.head
    return Tree(head, tuple(map(meaning, tree.parts)))


def text_faults(what: str, stated: str | None, given: str | None) -> Iterator[str]:
    if not stated or not given or meaning(parse(stated)) != meaning(parse(given)):
        yield f"the certificate's {what} is {stated}, and not {given}"


def law_faults(law: str, region: Region) -> Iterator[str]:
    """kjump puts the fixed values into a law, so it is compared by its values."""
    oracle = Oracle(law)
    for sample in region.samples(PROBE):
        stated, given = oracle.answer(PROBE, sample.point), sample.answer
        if Gap.UNKNOWN in (stated, given) or stated is given:
            continue
        if isinstance(stated, Gap) or isinstance(given, Gap) or abs(stated - given) > 0:
            yield f"the certificate's law is {law}, which is another one at {sample}"
            return


def variable_faults(variables: list[Json], fixed: dict[str, str], region: Region) -> Iterator[str]:
    given = {(name, "value"): text for name, text in fixed.items()}
    for span in region.ranges:
        given |= {(span.name, "from"): span.start, (span.name, "to"): span.end}
    stated = {(v["name"], key): v[key] for v in variables for key in v if key != "name"}
    for name, key in given | stated:
        yield from text_faults(
            f"`{key}` of {name}", stated.get((name, key)), given.get((name, key))
        )


def row_faults(
    rows: list[Json], entries: list[Json], names: list[str], digits: int
) -> Iterator[str]:
    shapes = [[bool(item.get("to")) for item in items] for items in (entries, rows)]
    if shapes[0] != shapes[1]:
        stated, printed = ([("point", "interval")[to] for to in shape] for shape in shapes)
        yield f"the certificate has {stated}, and the rows have {printed}"
        return
    for row, entry in zip(rows, entries, strict=True):
        for name, bracket in zip(names, entry["at"], strict=True):
            yield from bracket_faults(name, bracket, row["at"][name], digits)
        if entry.get("to"):
            yield from bracket_faults(names[0], entry["to"], row["to"][names[0]], digits)


def bracket_faults(what: str, bracket: list[str], number: Json, digits: int) -> Iterator[str]:
    """A bracket proves a printed number only if it lies within the bounds, and rounds alike."""
    stated, printed = interval(bracket), promise(number, digits)
    if is_below(stated.low, printed.low) or is_below(printed.high, stated.high):
        yield f"the certificate has {what} in {stated}, and the row has {printed}"
