"""Has the certificate of an answer checked, and some forgeries of it refused."""

from __future__ import annotations

from collections.abc import Iterator

from .checkers import INVALID, PROVED, SECOND_CHECKER, first_checker
from .forgeries import forgeries
from .regions import Region
from .runs import CERTIFIED, Finding, Run
from .scenes import Scene
from .statements import Question, statement_faults

FORGERIES = 2


def try_certificate(
    run: Run, question: Question, scene: Scene, region: Region
) -> Iterator[Finding]:
    if run.status not in ("certified", "proved", "refuted"):
        return
    if run.certificate is None:
        yield run.finding(["there is no certificate", *run.notes[-1:]])
        return
    if faults := list(statement_faults(run, run.certificate["proofs"], question, scene, region)):
        yield run.finding(faults)
        return
    checkers, rng = [first_checker(scene.kjump)], scene.rng
    if rng.random() < scene.kjump.second_share:
        checkers.append(SECOND_CHECKER)
    proof = run.certificate["proofs"][0]
    forged = list(forgeries(proof, region, rng))
    forged = rng.sample(forged, min(FORGERIES, len(forged)))
    for checker in checkers:
        kind, text = checker.finding(run.certificate, PROVED, f"the certificate of {run.line}")
        yield kind, text
        # Only a checker that accepts the original shows anything by refusing a forgery.
        for name, changes in forged if kind == CERTIFIED else []:
            forgery = {**run.certificate, "proofs": [proof | changes]}
            yield checker.finding(forgery, INVALID, f"a forgery ({name}) for {run.line}")
