#!/usr/bin/env python3
"""Checks kjump certificates on Arb, independently of `kjump verify`. See docs/checker.md."""

# Any Python must be able to read this file: a syntax error exits 1, which means "invalid".
import sys

FIX = sys.executable + " -m pip install --upgrade 'python-flint>=0.7'"

if __name__ == "__main__":
    if sys.hexversion < 0x030A0000:
        found = sys.version.split()[0]
        sys.stderr.write("error: Python " + found + " is too old. Use Python 3.10 or later\n")
        sys.exit(2)
    try:
        import flint

        if [int(part) for part in flint.__version__.split(".")[:2]] < [0, 7]:
            raise ImportError("version " + flint.__version__ + " is too old")
    except Exception as error:
        cause = "error: python-flint 0.7 or later is needed: " + str(error)
        sys.stderr.write(cause + ". Install it: " + FIX + "\n")
        sys.exit(2)
    try:
        from checker.cli import main
    except Exception as error:
        cause = "error: the checker cannot be loaded: " + repr(error)
        sys.stderr.write(cause + ". It needs the whole directory checker/ beside this script\n")
        sys.exit(2)
    sys.exit(main())
