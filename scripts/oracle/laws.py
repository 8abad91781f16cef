"""The laws of docs/laws.md: their generating functions, and where they are valid."""

from __future__ import annotations

from collections.abc import Iterator

from flint import arb, arb_series, ctx, fmpq

from .elementary import Point, evaluate
from .game import Function
from .syntax import Tree
from .values import Blurred, Undefined, Value, inexact, plain, sign

# The coefficients of a `pgf` that are examined.
TERMS = 200


def pairs(law: Tree) -> Iterator[tuple[Tree, Tree]]:
    return zip(law.parts[::2], law.parts[1::2], strict=True)


def generating_function(law: Tree, point: Point) -> Function:
    def number(tree: Tree) -> Value:
        return inexact(evaluate(tree, point))

    def formula(s: arb_series) -> Value:
        try:
            return evaluate(law.parts[0], {**point, "s": s})
        except (Blurred, Undefined):
            return s * arb("nan")

    match law.head, law.parts:
        case "poisson", [rate]:
            mean = number(rate)
            return lambda s: (mean * (s - 1)).exp()
        case "binomial", [trials, chance]:
            n, p = int(trials.head), number(chance)
            return lambda s: (1 - p + p * s) ** n
        case "geometric", [chance]:
            p = number(chance)
            return lambda s: p / (1 - (1 - p) * s)
        case "negbinomial", [successes, chance]:
            r, p = number(successes), number(chance)
            return lambda s: (p / (1 - (1 - p) * s)) ** r
        case "binary", [chance]:
            p = number(chance)
            return lambda s: 1 - p + p * s * s
        case "pmf", _:
            masses = [(int(n.head), number(weight)) for n, weight in pairs(law)]
            return lambda s: sum((s**n * weight for n, weight in masses), 0 * s)
        case "mix", _:
            parts = [(number(w), generating_function(part, point)) for w, part in pairs(law)]
            return lambda s: sum((weight * G(s) for weight, G in parts), 0 * s)
    return formula


def is_valid(law: Tree, point: Point) -> bool:
    """False is proved. True takes on trust a mass that Arb cannot tell from 1, and the coefficients
    of a `pgf` that it cannot tell from 0 or does not reach."""
    try:
        chi = childless(law, point)
    except Undefined:
        return False
    return sign(chi) > 0 and sign(1 - chi) > 0


def childless(law: Tree, point: Point) -> Value:
    """χ(0), exactly where it may be 0 or 1. What is no law raises `Undefined`."""
    if law.head == "pgf":
        require(is_generating(law.parts[0], point))
        return evaluate(law.parts[0], {**point, "s": fmpq(0)})
    if law.head in ("pmf", "mix"):
        weights = [evaluate(part, point) for part in law.parts[law.head == "pmf" :: 2]]
        require(not any(weight < 0 for weight in weights) and may_be_one(sum(weights)))
        if not all(weight >= 0 for weight in weights):
            raise Blurred
        if law.head == "pmf":
            return sum((evaluate(w, point) for n, w in pairs(law) if n.head == "0"), fmpq(0))
        return sum(evaluate(w, point) * childless(part, point) for w, part in pairs(law))
    p = evaluate(law.parts[-1], point)
    require(sign(p) >= 0 and (law.head == "poisson" or sign(1 - p) >= 0))
    if law.head == "poisson":
        return fmpq(1) if p == 0 else inexact(-p).exp()
    if law.head == "binary":
        return 1 - p
    if law.head == "binomial":
        return inexact(1 - p) ** int(law.parts[0].head)
    return p if law.head == "geometric" else inexact(p) ** inexact(evaluate(law.parts[0], point))


def require(condition: bool) -> None:
    if not condition:
        raise Undefined


def may_be_one(mass: Value) -> bool:
    return not (mass < 1 or mass > 1)


def is_generating(formula: Tree, point: Point) -> bool:
    ctx.cap = TERMS
    series = evaluate(formula, {**point, "s": arb_series([0, 1], prec=TERMS)})
    masses = series.coeffs()
    if any(mass < 0 for mass in masses) or sum(masses) > 1:
        return False
    return may_be_one(total_mass(formula, point))


def total_mass(formula: Tree, point: Point) -> Value:
    try:
        return evaluate(formula, {**point, "s": fmpq(1)})
    except Undefined:
        if formula.head != "/":
            raise Blurred from None
    # Arb cancels the common zeros of two series.
    near_one = {**point, "s": arb_series([1, 1], prec=4)}
    top, bottom = (evaluate(part, near_one) for part in formula.parts)
    return plain(top / bottom)
