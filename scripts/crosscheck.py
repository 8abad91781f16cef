#!/usr/bin/env python3
"""Compares kjump with an oracle on Arb, on seeded random input. Exits with 1 if a result misses."""

from __future__ import annotations

import argparse
import sys
from collections import Counter
from random import Random

from trials.delicate import try_delicate
from trials.diagrams import try_diagram
from trials.games import try_law
from trials.maps import try_map
from trials.phases import try_family
from trials.questions import try_question
from trials.runs import CERTIFIED, MISS, UNCHECKED, UNDECIDED, Kjump
from trials.systems import try_system


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kjump", help="the binary")
    parser.add_argument("--cases", type=int, default=300, help="laws, each for three commands")
    parser.add_argument("--families", type=int, default=0, help="families of laws, for `critical`")
    parser.add_argument("--questions", type=int, default=0, help="texts, for `prove` and its kin")
    parser.add_argument("--maps", type=int, default=0, help="texts with `--let`, `lfp` and `gfp`")
    parser.add_argument("--systems", type=int, default=0, help="systems of equations, for `solve`")
    parser.add_argument("--diagrams", type=int, default=0, help="rectangles of laws, for `phases`")
    parser.add_argument(
        "--second-checker",
        type=float,
        default=0.05,
        metavar="SHARE",
        help="the share of the certificates that it gets, from 0 to 1 (default: %(default)s)",
    )
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    kjump = Kjump(options.kjump, options.second_checker)
    counts: Counter[str] = Counter()
    sizes = {try_law: options.cases, try_family: options.families, try_question: options.questions}
    sizes[try_delicate] = options.questions // 4
    sizes |= {try_map: options.maps, try_system: options.systems, try_diagram: options.diagrams}
    for trial, count in sizes.items():
        for i in range(count):
            for kind, text in trial(kjump, Random(f"{options.seed} {i}")):
                counts[kind] += 1
                if kind != CERTIFIED:
                    print(f"{kind}: {text}", flush=True)
    print(", ".join(f"{counts[kind]} {kind}" for kind in (CERTIFIED, UNDECIDED, UNCHECKED, MISS)))
    return 1 if counts[MISS] else 0


if __name__ == "__main__":
    sys.exit(main())
