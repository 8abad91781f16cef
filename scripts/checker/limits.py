"""The bounds on the checker's work."""

from .errors import Rejected

FILE_BYTES = 1 << 28
NUMBER_BITS = 1 << 20
EXPRESSION_SIZE = 100_000
EXPRESSION_DEPTH = 1000
JUMP_LENGTH = 1000
ROUNDS = 100_000
COVER_DEPTH = 10_000
COEFFICIENTS = 1000
PRECISION = 1 << 19
SPLIT_DEPTH = 64
# Enclosures and sign assignments for one leaf, or for one condition of a segment.
STEPS = 20_000


class Meter:
    """Counts the steps of one obligation, however deeply its searches nest."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.left = STEPS

    def spend(self) -> None:
        self.left -= 1
        if self.left < 0:
            raise Rejected(f"not confirmed in {STEPS} steps")


meter = Meter()
