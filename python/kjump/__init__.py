"""Certified numerics for k-jump games on Galton-Watson trees (arXiv:2205.02124).

Each command of `kjump` is a function, and its flags are keyword arguments:

>>> import kjump
>>> print(kjump.critical(k=2, digits=20).rows[0]["at"]["lambda"])
2.4101911669250461627

Every `Number` has proved bounds. What is refuted or undecided is the status of a `Result`, and bad
input raises a `ValueError`. `Settings` describes the arguments that the functions share.
"""

from ._commands import (
    check,
    conjecture,
    critical,
    duration,
    expand,
    fixed_points,
    formula,
    limit,
    maximize,
    minimize,
    outcomes,
    paper,
    phases,
    plot,
    prove,
    simulate,
    solve,
    table,
    verify,
)
from ._errors import CaveatWarning, Error
from ._figures import Figure
from ._native import VERSION
from ._results import Certificate, Result
from ._settings import Settings
from ._values import Formula, Number

__version__ = VERSION
eval = table

# `eval` is left out, so that `from kjump import *` does not hide Python's own.
__all__ = [
    "CaveatWarning",
    "Certificate",
    "Error",
    "Figure",
    "Formula",
    "Number",
    "Result",
    "Settings",
    "check",
    "conjecture",
    "critical",
    "duration",
    "expand",
    "fixed_points",
    "formula",
    "limit",
    "maximize",
    "minimize",
    "outcomes",
    "paper",
    "phases",
    "plot",
    "prove",
    "simulate",
    "solve",
    "table",
    "verify",
]
