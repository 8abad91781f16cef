#!/usr/bin/env python3
"""Checks kjump certificates on Arb, independently of `kjump verify`. See docs/checker.md."""

import sys

try:
    from checker.cli import main
except ModuleNotFoundError as error:
    if error.name != "flint":
        raise
    print("error: python-flint is missing. Install it: pip install python-flint", file=sys.stderr)
    sys.exit(2)

if __name__ == "__main__":
    sys.exit(main())
