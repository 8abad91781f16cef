"""Decides by algebra whether weights add up to 1."""

from collections.abc import Sequence

from flint import fmpq_mpoly, fmpq_mpoly_ctx

from .errors import Undecided
from .tree import Node

_Fraction = tuple[fmpq_mpoly, fmpq_mpoly]
_LARGEST_POWER = 1000
_LARGEST_PRODUCT = 1_000_000


def _is_atom(node: Node) -> bool:
    if node.kind == "^":
        exponent = node.args[1].integer()
        return exponent is None or abs(exponent) > _LARGEST_POWER
    return node.kind not in ("number", "+", "-", "*", "/", "negate")


def _atoms(node: Node) -> list[Node]:
    return [node] if _is_atom(node) else [atom for arg in node.args for atom in _atoms(arg)]


def _times(a: fmpq_mpoly, b: fmpq_mpoly) -> fmpq_mpoly:
    bits = sum(max((c.height_bits() for c in p.coeffs()), default=0) for p in (a, b))
    if len(a) * len(b) * (1 + bits // 64) > _LARGEST_PRODUCT:
        raise Undecided("the weights are too large to expand")
    return a * b


def _plus(left: _Fraction, right: _Fraction) -> _Fraction:
    (a, b), (c, d) = left, right
    return (a + c, b) if b == d else (_times(a, d) + _times(c, b), _times(b, d))


def add_up_to_one(weights: Sequence[Node]) -> bool | None:
    """Whether the sum is 1 as a rational function of its atoms. None if that settles nothing."""
    atoms = list(dict.fromkeys(atom for weight in weights for atom in _atoms(weight)))
    ring = fmpq_mpoly_ctx.get(("x", len(atoms) + 1), "lex")
    one = ring.constant(1)

    def expand(node: Node) -> _Fraction:
        if node.number is not None:
            return one * node.number, one
        if _is_atom(node):
            return ring.gen(atoms.index(node)), one
        a, b = expand(node.args[0])
        if node.kind == "negate":
            return -a, b
        if node.kind == "^":
            exponent, top, bottom = node.args[1].integer() or 0, one, one
            for _ in range(abs(exponent)):
                top, bottom = _times(top, a), _times(bottom, b)
            return (top, bottom) if exponent >= 0 else (bottom, top)
        c, d = expand(node.args[1])
        if node.kind in "+-":
            return _plus((a, b), (c if node.kind == "+" else -c, d))
        return (_times(a, c), _times(b, d)) if node.kind == "*" else (_times(a, d), _times(b, c))

    excess = (-one, one)
    try:
        for weight in weights:
            excess = _plus(excess, expand(weight))
    except Undecided:
        return None
    if excess[0].is_zero():
        return True
    return False if all(atom.kind == "variable" for atom in atoms) else None
