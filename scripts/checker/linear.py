"""Matrices of intervals, and interval Newton in several coordinates."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import product

from flint import arb_mat, fmpq_mat

from . import limits
from .boxes import Box, is_inside, middle
from .errors import Undecided
from .interval import Interval, dot

Matrix = Sequence[Sequence[Interval]]


def solve(matrix: Matrix, vector: Sequence[Interval]) -> list[Interval]:
    """Gaussian elimination. A symmetric matrix is negative definite if its pivots are negative."""
    if not matrix:
        return []
    (pivot, *row), others = matrix[0], matrix[1:]
    if not pivot.negative():
        raise Undecided("a matrix may not be negative definite")
    factors = [other[0] / pivot for other in others]
    rest = solve(
        [
            [a - m * b for a, b in zip(other[1:], row, strict=True)]
            for other, m in zip(others, factors, strict=True)
        ],
        [a - m * vector[0] for a, m in zip(vector[1:], factors, strict=True)],
    )
    return [(vector[0] - dot(zip(row, rest, strict=True))) / pivot, *rest]


def times(matrix: Matrix, vector: Sequence[Interval]) -> list[Interval]:
    return [dot(zip(row, vector, strict=True)) for row in matrix]


def inverse(matrix: Matrix) -> Matrix:
    """Exact numbers near the inverse of its middle. Nothing rests on how near they are."""
    n, mean = len(matrix), arb_mat([[((a.lo + a.hi) / 2).mid() for a in row] for row in matrix])
    unit = arb_mat([[int(i == j) for j in range(n)] for i in range(n)])
    found = mean.solve(unit, nonstop=True, algorithm="approx")
    if not all(x.is_finite() for x in found.entries()):
        raise Undecided("a matrix may be singular")
    return [[Interval.of(found[i, j].mid()) for j in range(n)] for i in range(n)]


def is_regular(matrix: Matrix) -> bool:
    """Whether no matrix in it is singular.

    By Baumann's theorem that is so exactly if the determinant has one strict sign on some of its
    corners: those with entry (i, j) at the end that yᵢ zⱼ picks, for any vectors y and z of signs.
    """
    ends, n = [[entry.ends() for entry in row] for row in matrix], len(matrix)
    determinants = [
        fmpq_mat([[ends[i][j][y[i] ^ z[j]] for j in range(n)] for i in range(n)]).det()
        for y, z in product(product((0, 1), repeat=n), repeat=2)
        if y[0] == 0
    ]
    return min(determinants) > 0 or max(determinants) < 0


def newton_lands(box: Box, step: Callable[[Box], Sequence[Interval]]) -> bool:
    """`step` is what Newton takes from the middle. One that does not land narrows the box."""
    for _ in range(limits.NEWTON_STEPS):
        pairs = zip(middle(box), (each.ends() for each in step(box)), strict=True)
        image = tuple((x - hi, x - lo) for (x, _), (lo, hi) in pairs)
        if is_inside(image, box):
            return True
        box = tuple((max(a, c), min(b, d)) for (a, b), (c, d) in zip(box, image, strict=True))
        if any(lo > hi for lo, hi in box):
            break
    return False
