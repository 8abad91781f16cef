"""Proofs of where a game has draws."""

from itertools import pairwise

from flint import fmpq

from . import limits
from .boxes import Range
from .conditions import Conditions
from .family import Family
from .forms import Play
from .game import Model
from .reading import Value
from .segments import Segment, Transition, read_end
from .setting import Setting, Variable
from .syntax import read_law, read_name
from .theorem import Theorem, read_labels
from .tree import number


def read_model(proof: Value, assume: bool) -> Model:
    family = proof["law"].read(lambda text: Family(read_law(text), assume, {}))
    misere = proof["game"].one_of("normal", "misere") == "misere"
    if not 1 <= proof["k"].integer() <= limits.JUMP_LENGTH:
        raise proof["k"].error(f"it must be from 1 to {limits.JUMP_LENGTH}")
    return Model(family, proof["k"].integer(), misere)


def heading(proof: Value, model: Model, conditions: str) -> str:
    law = proof["law"].shown() + (f", provided that {conditions}" if conditions else "")
    return f"For {law}, the {model.k}-jump {proof['game'].text()} game has"


class DrawsProof:
    def __init__(self, source: Value, version: int, assume: bool) -> None:
        source["theorem"].one_of("draws")
        keys = ("theorem", "law", "parameter", "k", "game", "from", "to", "segments", "assumptions")
        source.only(*keys)
        read_labels(source)
        self.model, self.parameter = read_model(source, assume), source["parameter"].read(read_name)
        family, self.play = self.model.family, Play(self.model.k, self.model.misere)
        self.start, self.end = source["from"].number(), read_end(source["to"])
        source.require(family.names == [self.parameter], "the law's variable must be the parameter")

        self.theorem = Theorem(
            lambda: self._words(source, segments), bool(family.formulas), family.assumptions
        )
        segments = [
            Segment(item, version, self.model, self.theorem) for item in source["segments"].items()
        ]
        source.require(bool(segments), "there is no segment")
        source.require(segments[0].start == self.start, "the segments do not start at `from`")
        source.require(segments[-1].end == self.end, "the segments do not end at `to`")
        for before, after in pairwise(segments):
            after.source.require(before.end == after.start, "it does not meet the one before it")
            agree = before.draws_at_ends()[1] == after.draws_at_ends()[0]
            after.source.require(agree, "it disagrees on draws with the one before it")
        self.transitions = [segment.transition for segment in segments if segment.transition]

    @property
    def transition(self) -> Transition:
        """That of a proof with exactly one."""
        return self.transitions[0]

    def bracket(self) -> Range:
        return self.transition.bracket

    def spans(self, lo: fmpq, hi: fmpq | None) -> bool:
        """Whether its range holds that one. None is infinity."""
        return self.start <= lo and (self.end is None or hi is not None and hi <= self.end)

    def _conditions(self, last: Segment) -> str:
        # Of the unbounded segments, only `geometric` does not prove that the law is valid.
        is_valid_beyond = last.end is not None or last.rule != "geometric"
        end = last.start if last.end is None else last.end
        ranging = Variable(self.parameter, number(self.start), number(end))
        conditions = Conditions(Setting(self.model.family, [ranging], {}, {}))
        return conditions.clause([], uses_law=True, on_tail=lambda _: is_valid_beyond)

    def _words(self, source: Value, segments: list[Segment]) -> list[str]:
        t, draws = self.parameter, segments[0].draws_at_ends()[0]
        lines = [heading(source, self.model, self._conditions(segments[-1]))]
        left, places = f"{source['from'].shown()} <=", []
        for n, transition in enumerate(self.transitions, 1):
            name = f"{t}_c" + (str(n) if len(self.transitions) > 1 else "")
            # The transition itself has draws exactly if it is a jump.
            closed = draws == transition.jump
            lines.append(_stretch(draws, f"{left} {t} {'<=' if closed else '<'} {name}"))
            kind = "a jump" if transition.jump else "a continuous transition"
            places.append(f"  where {name}, {kind}, lies in {transition.shown}")
            left, draws = f"{name} {'<' if closed else '<='}", not draws
        right = "< inf" if self.end is None else f"<= {source['to'].shown()}"
        return [*lines, _stretch(draws, f"{left} {t} {right}"), *places]


def _stretch(draws: bool, where: str) -> str:
    return f"  {'draws' if draws else 'no draws'} for {where}"
