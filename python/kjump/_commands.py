"""One function for each command. docs/commands.md links to the keys of their rows."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Literal

from ._results import Certificate, Result, call
from ._settings import (
    ConjectureSettings,
    Count,
    DiagramSettings,
    Exact,
    FigureSettings,
    FormulaSettings,
    Game,
    Labels,
    PaperSettings,
    Path,
    ProofSettings,
    Settings,
    Side,
    VerifySettings,
)
from ._texts import several

if TYPE_CHECKING:
    from typing_extensions import Unpack


def critical(
    *, game: Game | None = None, local: bool = False, **settings: Unpack[ProofSettings]
) -> Result:
    """The values of the law's parameter at which draws begin or end, with a proof that there are
    no others. `local` only certifies solutions of the equations of a transition.

    Keys: at, x, kind, draws, scope. `Settings` describes the other arguments.

    >>> print(critical(law="binomial(3, p)", k=1, digits=6).rows[0]["at"]["p"])
    0.592593
    """
    return call("critical", [], ProofSettings, settings, game=game, local=local)


def phases(
    *,
    game: Game | None = None,
    resolution: Count | None = None,
    **settings: Unpack[DiagramSettings],
) -> Result:
    """Tiles the rectangle of a law's two ranges with boxes that are proved to have draws or none.
    The smallest have `resolution` to a side, which is 256 by default. One diagram has a `figure`.

    Keys: box, draws, void. `Settings` describes the other arguments.

    >>> diagram = phases(law="poisson(a + b)", over={"a": (0, 1), "b": (2, 4)}, resolution=8)
    >>> sorted({str(row["draws"]) for row in diagram.rows})
    ['False', 'None', 'True']
    """
    return call("phases", [], DiagramSettings, settings, game=game, resolution=resolution)


def outcomes(*, game: Game | None = None, **settings: Unpack[Settings]) -> Result:
    """The probabilities that the first player loses, wins and draws.

    Keys: lose, win, draw. `Settings` describes the other arguments.

    >>> print(outcomes(k=2, at={"lambda": 3}, digits=6).rows[0]["draw"])
    0.400150
    """
    return call("outcomes", [], Settings, settings, game=game)


def fixed_points(
    *,
    game: Game | None = None,
    automaton: bool = False,
    figure: bool = False,
    **settings: Unpack[FigureSettings],
) -> Result:
    """Every fixed point of H_k, or of J_k in misère play. `automaton` adds the laws of the tree
    automaton, each with its `pivot` rate and whether it is `interpretable`. `figure` draws the map
    against the diagonal.

    Keys: x, slope, centre, simple, automaton. `Settings` describes the other arguments.

    >>> [row["centre"] for row in fixed_points(k=1, at={"lambda": 3}).rows]
    [False, True, False]
    """
    return call(
        "fixed-points", [], FigureSettings, settings, game=game, automaton=automaton, figure=figure
    )


def table(
    expression: str | Iterable[str],
    /,
    *more: str,
    label: Labels | None = None,
    **settings: Unpack[Settings],
) -> Result:
    """The values of expressions, at a point or on a grid. `eval` is the same function. `label` has
    a title in TeX for the column of each.

    Key: values, by expression. `Settings` describes the other arguments.

    >>> print(table("c_1", at={"lambda": 1}, digits=5).rows[0]["values"]["c_1"])
    0.56714
    """
    return call("eval", [*several(expression), *more], Settings, settings, label=label)


def plot(
    expression: str | Iterable[str],
    /,
    *more: str,
    label: Labels | None = None,
    log_x: bool = False,
    log_y: bool = False,
    y_range: tuple[Exact, Exact] | str | None = None,
    **settings: Unpack[FigureSettings],
) -> Result:
    """Draws expressions along a range, on a grid or against k. The rows are the certified points.
    `label` has an entry of the legend for each, in TeX. `y_range` is what the vertical axis shows.

    Key: values, by expression. `Settings` describes the other arguments.

    >>> plot("nd_k", k=[1, 2], over={"lambda": (0, 10)}).save("draws.pdf")
    """
    own = {"label": label, "log_x": log_x, "log_y": log_y, "y_range": y_range}
    return call("plot", [*several(expression), *more], FigureSettings, settings, **own)


def solve(equation: str, **settings: Unpack[ProofSettings]) -> Result:
    """Every solution of an equation in one range, or of up to four equations, joined by `and`,
    in as many ranges.

    Keys: at, and for an interval to. `Settings` describes the other arguments.

    >>> print(solve("x^2 = 2", over={"x": (0, "inf")}, digits=5).rows[0]["at"]["x"])
    1.4142
    """
    return call("solve", [equation], ProofSettings, settings)


def maximize(expression: str, **settings: Unpack[ProofSettings]) -> Result:
    """The global maximum of an expression on one range or several.

    Keys: at, value. `Settings` describes the other arguments.

    >>> print(maximize("x*exp(-x)", over={"x": (0, 5)}, digits=5).rows[0]["value"])
    0.36788
    """
    return call("maximize", [expression], ProofSettings, settings)


def minimize(expression: str, **settings: Unpack[ProofSettings]) -> Result:
    """The global minimum of an expression on one range or several, in the manner of `maximize`."""
    return call("minimize", [expression], ProofSettings, settings)


def check(claim: str, **settings: Unpack[Settings]) -> Result:
    """Tests a claim at points. That an equation "agrees" is no proof.

    Keys: verdict, counterexample. `Settings` describes the other arguments.

    >>> check("H_k(c_k) = c_k", k=range(1, 4), at={"lambda": 3}, digits=100).status
    'agrees'
    """
    return call("check", [claim], Settings, settings)


def prove(claim: str, **settings: Unpack[ProofSettings]) -> Result:
    """Proves a claim on whole ranges, or refutes it. A note states the theorem in full.

    Keys: verdict, counterexample. `Settings` describes the other arguments.

    >>> prove("nl_2 < nl_1", over={"lambda": "1..9"}).status
    'proved'
    """
    return call("prove", [claim], ProofSettings, settings)


def limit(
    expression: str,
    *,
    to: Mapping[str, Exact] | str,
    side: Side | None = None,
    **settings: Unpack[ProofSettings],
) -> Result:
    """The limit of an expression, as one variable tends to a place.

    Key: value. `Settings` describes the other arguments.

    >>> print(limit("lambda^2*c_2/log(lambda)", to={"lambda": "inf"}, digits=3).rows[0]["value"])
    2.00
    """
    return call("limit", [expression], ProofSettings, settings, to=to, side=side)


def expand(
    expression: str,
    *,
    to: Mapping[str, Exact] | str,
    side: Side | None = None,
    terms: Count | None = None,
    **settings: Unpack[ProofSettings],
) -> Result:
    """The first terms of an expression at a place, with bounds that are proved on a range.

    Keys: series, lower, upper, valid, latex. `Settings` describes the other arguments.

    >>> expand("nl_2", to={"lambda": "inf"}, terms=2).rows[0]["series"]
    'exp(-lambda) + lambda^3*exp(-3*lambda)'
    """
    return call("expand", [expression], ProofSettings, settings, to=to, side=side, terms=terms)


def verify(
    certificate: Certificate | Path | Iterable[Certificate | Path],
    /,
    *more: Certificate | Path,
    max_work: Count | None = None,
    **settings: Unpack[VerifySettings],
) -> Result:
    """Checks certificates or their files, and gives the theorems that they prove.

    Keys: file, verdict, and theorem or reason. `max_work` multiplies the limits on the work.
    """
    return call(
        "verify", [*several(certificate), *more], VerifySettings, settings, max_work=max_work
    )


def duration(
    *, game: Game | None = None, rounds: Count | None = None, **settings: Unpack[Settings]
) -> Result:
    """How long the game lasts. `rounds` adds P(T = n) for each n below it.

    Keys: ends, mean, variance, slope, centre_slope, distribution. `Settings` describes the other
    arguments.
    """
    return call("duration", [], Settings, settings, game=game, rounds=rounds)


def formula(
    expression: str,
    *,
    general: bool = False,
    names: Literal["auto", "always", "never"] | None = None,
    **settings: Unpack[FormulaSettings],
) -> Result:
    """The exact formula of an expression, in which a variable needs no value. `general` keeps G as
    a symbol, and `names` tells when shared parts get names.

    Keys: expression, where, formula, latex, sympy, mathematica. `Settings` describes the law, k and
    the variables.

    >>> formula("F_1(x)", general=True).to_sympy()
    G(1 - x)
    """
    return call("formula", [expression], FormulaSettings, settings, general=general, names=names)


def conjecture(**settings: Unpack[ConjectureSettings]) -> Result:
    """Exact checks of the slope identity, and of H' ≤ F'² at the centre, for each k.

    Keys: identity, slope_terms, margin_terms, negative_terms, verdict.
    """
    return call("conjecture", [], ConjectureSettings, settings)


def simulate(
    *,
    game: Game | None = None,
    trees: Count | None = None,
    seed: int | None = None,
    rounds: Count | None = None,
    max_nodes: Count | None = None,
    **settings: Unpack[Settings],
) -> Result:
    """Estimates from play on random trees, up to a horizon of `rounds` moves.

    Keys: lose, win, unfinished and mean, each with estimate and stderr, and rounds, trees,
    abandoned, certified. `Settings` describes the other arguments.
    """
    own = {"trees": trees, "seed": seed, "rounds": rounds, "max_nodes": max_nodes}
    return call("simulate", [], Settings, settings, game=game, **own)


def paper(output: Path, **settings: Unpack[PaperSettings]) -> Result:
    """Decides the claims of the paper, and writes its report, tables, figures and certificates to
    the directory `output`. There is a row for each claim.
    """
    return call("paper", [], PaperSettings, settings, output=output)
