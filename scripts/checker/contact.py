"""The trend of a function of one coordinate whose slope may reach 0: the facts 1 and 2."""

from .boxes import face
from .derivatives import vanishes
from .errors import Undecided
from .patch import Patch
from .tree import Node

_ORDER = 8


def contact_trend(patch: Patch, node: Node) -> int:
    """1 if it rises, -1 if it falls, and 0 if neither is shown."""
    field, ends = patch.field(node), [face(patch.box, 0, end) for end in (0, 1)]
    try:
        is_monotone = patch.jet(node, 1).terms[1].side()
        # The high orders are dear, and of no use if both ends have a clear slope.
        if not (is_monotone or any(0 in field(end, 1).terms[1].signs() for end in ends)):
            return 0
        whole, at_ends = patch.jet(node, _ORDER), [field(end, _ORDER) for end in ends]
    except Undecided:
        return 0

    def has_sign(end: int, n: int, sign: int) -> bool:
        """Whether the n-th derivative at that end has that sign, or is 0."""
        signs = at_ends[end].terms[n].signs()
        return -sign not in signs or (0 in signs and vanishes(patch, node, 0, n, ends[end]))

    # The sign that the n-th derivative has on the whole box, wherever it is not 0.
    sign = 0
    for n in range(_ORDER, 0, -1):
        if whole.terms[n].side() or not sign:
            sign = whole.terms[n].side()
        elif not has_sign(0, n, sign):
            sign = -sign if has_sign(1, n, -sign) else 0
    # With jets of this order it is analytic, so it rises unless it is constant.
    is_constant = all(0 in term.signs() for jet in at_ends for term in jet.terms[1:])
    return 0 if is_constant else sign
