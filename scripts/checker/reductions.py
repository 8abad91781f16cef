"""The function g of a proof of solutions, which has the zeros of A - B: Lemma 21."""

from __future__ import annotations

from flint import fmpq_poly

from . import limits
from .definitions import at, formula_of
from .errors import Rejected
from .rational import Ring, power_of, sum_of
from .rewriting import has_s
from .setting import Setting
from .tree import Node, apply, number, variable

REDUCTIONS = ("none", "cleared", "square-free")
_ONE = number(1)


def reduced(difference: Node, reduction: str, setting: Setting) -> Node:
    if reduction == "none":
        return difference
    if reduction == "cleared":
        return _cleared(difference)
    if difference.mentions(("diff",)):
        raise Rejected("an equation with a diff has no square-free part")
    return _square_free(_cleared(_with_values(difference, setting)), setting.ranging[0].name)


def _cleared(f: Node) -> Node:
    return _bare(fraction(_bare(f))[0])


def _bare(f: Node) -> Node:
    kind, args = f.kind, f.args
    is_positive_power = kind == "^" and (args[1].number or 0) > 0
    if kind in ("negate", "abs", "sqrt", "/") or is_positive_power:
        return _bare(args[0])
    if kind in ("+", "-") and 0 in (args[0].number, args[1].number):
        return _bare(args[0] if args[1].number == 0 else args[1])
    if kind == "*":
        return _bare(args[0]) if args[0] == args[1] else Node("*", tuple(map(_bare, args)))
    return Node("-", (args[0], _ONE)) if kind == "log" else f


def fraction(f: Node) -> tuple[Node, Node]:
    """A numerator and a denominator. Nothing is folded, since it matters what is written alike."""
    if f.kind == "negate":
        a, b = fraction(f.args[0])
        return Node("negate", (a,)), b
    if f.kind == "^" and (n := f.args[1].integer()) is not None:
        a, b = fraction(f.args[0])[:: 1 if n >= 0 else -1]
        return _raised(a, abs(n)), _raised(b, abs(n))
    if f.kind not in ("+", "-", "*", "/"):
        return f, _ONE
    (a, b), (c, d) = map(fraction, f.args)
    if f.kind in ("*", "/"):
        return (_times(a, c), _times(b, d)) if f.kind == "*" else (_times(a, d), _times(b, c))
    if b == d:
        return Node(f.kind, (a, c)), b
    return Node(f.kind, (_times(a, d), _times(c, b))), _times(b, d)


def _times(a: Node, b: Node) -> Node:
    return b if a == _ONE else a if b == _ONE else Node("*", (a, b))


def _raised(a: Node, n: int) -> Node:
    return a if n == 1 or a == _ONE else Node("^", (a, number(n)))


def _with_values(f: Node, setting: Setting) -> Node:
    """With the rational values in place, and the formula of G unless a `pgf` is no polynomial."""
    f = f.replaced({name: x for name, x in setting.values.items() if x.number is not None})
    formula, family = formula_of(setting), setting.family
    if not (formula and family and all(map(_is_polynomial, family.formulas))):
        return f
    return f.rewritten(lambda n: at(formula, n.args[0]) if n.kind == "G" and not n.primes else n)


def _is_polynomial(formula: Node) -> bool:
    """Whether it is written as one in s."""
    kind, args = formula.kind, formula.args
    if not (args and has_s(formula)):
        return True
    if kind == "/" or (kind == "^" and (args[1].integer() or 0) > 0):
        return _is_polynomial(args[0]) and not has_s(args[1])
    return kind in ("+", "-", "*", "negate") and all(map(_is_polynomial, args))


def _square_free(f: Node, name: str) -> Node:
    ring, x = Ring(f), variable(name)
    ring.symbol(x)
    (top, bottom), place = ring.expand(f), ring.symbols.index(x)
    if top.is_zero() or not bottom.is_one() or any(sum(m) != m[place] for m in top.monoms()):
        raise Rejected(f"the equation is not cleared to a polynomial in {name}, other than 0")
    if top.total_degree() > limits.TERMS:
        raise Rejected("the degree of the polynomial is too high")
    polynomial = fmpq_poly([])
    for monomial, coefficient in zip(top.monoms(), top.coeffs(), strict=True):
        polynomial[monomial[place]] = coefficient
    part = polynomial // polynomial.gcd(polynomial.derivative())
    monic = enumerate((part / part[part.degree()]).coeffs())
    return sum_of([apply("*", number(c), power_of(x, n)) for n, c in monic if c != 0])
