"""The limits of the format, and the bounds on the checker's work."""

from collections.abc import Iterator
from contextlib import contextmanager

from .errors import Rejected

# Past these a file is malformed.
FILE_BYTES = 64_000_000
JUMP_LENGTH = 10_000
CHILDREN = 1_000_000_000
EXPONENT = 10_000_000
PRIMES = 100
NESTING = 500
RANGES = 6
DEFINITIONS = 100
PARAMETERS = 8
EQUATIONS = 4
# The variables of a claim and the sides of its comparisons, together.
TERMS_OF_CLAIM = 256
# The bits with which the format asks for an empty theorem to be found.
EMPTINESS_PRECISION = 4096

# Past the others a proof is not confirmed.
NUMBER_BITS = 1 << 20
# Of an expression with the values of its variables in place. The size is also the format's limit
# for a definition.
EXPRESSION_SIZE = 100_000
EXPRESSION_DEPTH = 1000
# The n of nl_k(n), and that of chi(n) for a negative binomial law.
ROUNDS = 100_000
COVER_DEPTH = 10_000
COEFFICIENTS = 1000
PRECISION = 1 << 19
SPLIT_DEPTH = 64
# For the facts about a function, whose margins may be as small as the digits of an answer.
FUNCTION_DEPTH = 160
# For the continuity of a fixed point, whose jump is dear to approach.
JUMP_DEPTH = 24
# The most that a proof's hint adds to the precision.
HINTED_BITS = 1 << 15
NEWTON_STEPS = 8
# The searches for a fixed point in one obligation, and the parts of [0, 1] in each.
SEARCHES = 4000
MAP_PARTS = 500
# The entries of a system's `solutions`, and the parts of a box on which it is to be regular.
SOLUTIONS = 2000
REGULAR_PARTS = 2000
# Boxes before a leaf of an extremum is taken not to be level.
LEVEL_BOXES = 64
# Enclosures and sign assignments for one leaf, or for one condition of a segment.
STEPS = 20_000
# Boxes for one requirement, before the theorem names it as a condition.
CONDITION_BOXES = 200
# The algebra of one expression. Products are counted in words of their coefficients.
SYMBOLS = 400
PRODUCTS = 8_000_000
TERMS = 5000
DIVISION_DEGREE = 200
ALGEBRA_ROUNDS = 4
# The largest k for which H(ℓ) = ℓ is written out in G.
WRITTEN_OUT = 6
# The largest k for which a pivot rate gets more than its bounds a_k and a_1.
RENEWAL_ROWS = 300
# The orders of the Taylor series that may refute a formula: on a box, and at a point.
FEW_COEFFICIENTS = 12
MANY_COEFFICIENTS = 100
GERM_TERMS = 48
# For a strict inequality of a segment, and for a condition that a theorem may name instead.
FEW_GERM_TERMS = 16
# Of terms, in one attempt on one stretch.
GERM_PRODUCTS = 3_000_000
# How often the start of a stretch may be doubled, at an infinite end and at a finite one.
OCTAVES = 256
FINITE_OCTAVES = 48
# Halvings of the other coordinates of a stretch.
GERM_DEPTH = 8


class Meter:
    """Counts the steps of one obligation, however deeply its searches nest."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.left, self.searches = STEPS, 0

    @contextmanager
    def apart(self) -> Iterator[None]:
        """For a search with a budget of its own."""
        left, self.left = self.left, STEPS
        try:
            yield
        finally:
            self.left = left

    def search(self) -> None:
        """Fixed points may nest, so their searches are counted even where steps are apart."""
        self.searches += 1
        if self.searches > SEARCHES:
            raise Rejected(f"not confirmed in {SEARCHES} searches for a fixed point")

    def spend(self) -> None:
        self.left -= 1
        if self.left < 0:
            raise Rejected(f"not confirmed in {STEPS} steps")


meter = Meter()
