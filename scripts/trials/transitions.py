"""Gives the oracle its transitions. kjump says where to look, and the oracle confirms it."""

from __future__ import annotations

from functools import cache

from flint import fmpq
from oracle.game import Exhausted
from oracle.quantities import Oracle
from oracle.transition import Transition, confirm
from oracle.values import rational

from .runs import Kjump

DIGITS = 70


@cache
def transition(kjump: Kjump, law: str, k: int, misere: bool) -> Transition | None:
    """The only transition of a family in t, if `critical` proves that there is just one."""
    game = "misere" if misere else "normal"
    options = ["--law", law, "-k", str(k), "--game", game, "--digits", str(DIGITS)]
    run = kjump.run("critical", *options)
    if run.status != "certified" or len(run.rows) != 1:
        return None
    row, oracle = run.rows[0], Oracle(law)
    step = fmpq(10) ** -DIGITS * (10 if row["draws"] == "above" else -10)
    t = rational(row["at"]["t"]["value"])
    try:
        return confirm(lambda x: oracle.game({"t": x}, k, misere), t - step, t + step)
    except Exhausted:
        return None
