"""The command line: reads the files, meets their obligations, and prints their theorems."""

import argparse
import multiprocessing
import os
import signal
import sys
from collections.abc import Generator, Sequence
from contextlib import closing
from types import FrameType

from . import limits
from .claims import ClaimProof
from .draws import DrawsProof
from .errors import Malformed, Rejected, Undecided
from .reading import Value, read_proofs
from .theorem import Obligation, Theorem

_CHUNK = 8
# Forked workers inherit the obligations, which cannot be pickled.
_pending: list[Obligation] = []


class _Timeout(BaseException):
    pass


def _read_theorem(source: Value) -> Theorem:
    about_draws = source["theorem"].one_of("draws", "claim") == "draws"
    return (DrawsProof(source) if about_draws else ClaimProof(source)).theorem


def _failure(index: int) -> str | None:
    obligation = _pending[index]
    limits.meter.reset()
    try:
        obligation.check()
    except (Undecided, Rejected, Malformed) as error:
        return f"{obligation.describe()}: {error}"
    except (RecursionError, MemoryError, OverflowError):
        return f"{obligation.describe()}: it is too large to check"
    return None


def _leave_interrupts_to_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _failures(obligations: Sequence[Obligation], jobs: int) -> Generator[str | None, None, None]:
    _pending[:] = obligations
    indices = range(len(obligations))
    jobs = min(jobs, len(obligations) // _CHUNK)
    if jobs < 2 or "fork" not in multiprocessing.get_all_start_methods():
        yield from map(_failure, indices)
        return
    with multiprocessing.get_context("fork").Pool(jobs, _leave_interrupts_to_parent) as pool:
        yield from pool.imap(_failure, indices, _CHUNK)


def _check(path: str, jobs: int) -> list[Theorem]:
    try:
        theorems = [_read_theorem(source) for source in read_proofs(path)]
    except (RecursionError, MemoryError):
        raise Malformed("it is too large or too deeply nested") from None
    obligations = [each for theorem in theorems for each in theorem.obligations]
    with closing(_failures(obligations, jobs)) as failures:
        if failure := next(filter(None, failures), None):
            raise Rejected(failure)
    return theorems


def _report(path: str, jobs: int) -> int:
    try:
        theorems = _check(path, jobs)
    except Malformed as error:
        print(f"error: {path}: {error}", file=sys.stderr)
        return 2
    except Rejected as error:
        print(f"{path}: invalid\n  {error}", flush=True)
        return 1
    print(f"{path}: proved")
    for theorem in theorems:
        assumed = [f"  assuming that {sentence}" for sentence in theorem.assumptions]
        print("\n".join(f"  {line}" for line in theorem.lines + assumed), flush=True)
    return 0


def _count(text: str) -> int:
    if not (text.isascii() and text.isdigit() and 0 < int(text) < 10**9):
        raise argparse.ArgumentTypeError("expected a positive whole number")
    return int(text)


def _time_out(_signal: int, _frame: FrameType | None) -> None:
    raise _Timeout


def main() -> int:
    parser = argparse.ArgumentParser(
        description="Checks kjump certificates, and prints the theorems that they prove.",
        epilog="Exit: 0 proved, 1 invalid or not confirmed, 2 unreadable, 3 timeout or Ctrl-C.",
    )
    parser.add_argument("files", nargs="+", metavar="FILE")
    parser.add_argument(
        "--jobs", type=_count, default=os.cpu_count() or 1, help="default: all cores"
    )
    parser.add_argument(
        "--timeout", type=_count, default=3600, metavar="SECONDS", help="default: 3600"
    )
    arguments = parser.parse_args()
    sys.setrecursionlimit(8 * limits.EXPRESSION_DEPTH)
    if hasattr(signal, "SIGALRM"):
        signal.signal(signal.SIGALRM, _time_out)
        signal.alarm(arguments.timeout)
    try:
        return max(_report(path, arguments.jobs) for path in arguments.files)
    except _Timeout:
        print("undecided: the time ran out. A larger --timeout may help", file=sys.stderr)
    except KeyboardInterrupt:
        print("undecided: interrupted", file=sys.stderr)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 3
