#!/usr/bin/env python3
"""Reads kjump's JSON:  read_json.py [PATH_TO_KJUMP]

Bounds are decimal strings, so Decimal or Fraction keeps them exact. A float would not.
"""

import json
import subprocess
import sys
from decimal import Decimal

UNDECIDED = 3


def main(kjump: str = "kjump") -> int:
    command = [kjump, "critical", "-k", "1..3", "--digits", "20", "--format", "json"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode not in (0, UNDECIDED):
        print(done.stderr, end="", file=sys.stderr)
        return done.returncode
    report = json.loads(done.stdout)
    for row in report["rows"]:
        lo, hi = (Decimal(row["at"]["lambda"][end]) for end in ("lo", "hi"))
        print(f"k = {row['k']}: {lo} <= lambda_c <= {hi} ({row['scope']})")
    for left in report["left"]:
        print(f"undecided on {left['box']}: {left['reason']}")
    return done.returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:2]))
