"""The command line: reads the files, meets their obligations, and prints their theorems."""

import argparse
import multiprocessing
import os
import signal
import sys
import traceback
from collections.abc import Generator, Sequence
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from contextlib import closing, suppress
from types import FrameType

from . import limits
from .claims import ClaimProof
from .convergence import LimitProof
from .counterexamples import CounterexampleProof
from .draws import DrawsProof
from .errors import Malformed, Rejected, Undecided
from .extrema import ExtremumProof
from .phases import PhasesProof
from .reading import Value, read_proofs
from .solutions import SolutionsProof
from .statement import Statement
from .systems import SystemProof
from .theorem import Obligation, Theorem

_FROM_VERSION_2: dict[str, type[Statement] | type[PhasesProof]] = {
    "counterexample": CounterexampleProof,
    "solutions": SolutionsProof,
    "maximum": ExtremumProof,
    "minimum": ExtremumProof,
    "limit": LimitProof,
    "system": SystemProof,
    "phases": PhasesProof,
}
_CHUNK = 8
# Forked workers inherit the obligations, which cannot be pickled.
_pending: list[Obligation] = []


class _Timeout(BaseException):
    pass


def _read_theorem(source: Value, version: int, assume: bool) -> Theorem:
    kind = source["theorem"].one_of("draws", "claim", *(_FROM_VERSION_2 if version >= 2 else ()))
    if kind == "draws":
        return DrawsProof(source, version, assume).theorem
    return _FROM_VERSION_2.get(kind, ClaimProof)(source, version, assume).theorem


def _failure(index: int) -> str | None:
    obligation = _pending[index]
    limits.meter.reset()
    try:
        obligation.check()
    except (Undecided, Rejected) as error:
        return f"{obligation.describe()}: {error}"
    return None


def _first_failure(indices: range) -> str | None:
    return next(filter(None, map(_failure, indices)), None)


def _leave_interrupts_to_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _failures(obligations: Sequence[Obligation], jobs: int) -> Generator[str | None, None, None]:
    _pending[:] = obligations
    indices = range(len(obligations))
    jobs = min(jobs, len(obligations) // _CHUNK)
    if jobs < 2 or "fork" not in multiprocessing.get_all_start_methods():
        yield from map(_failure, indices)
        return
    # Unlike a Pool, an executor notices a worker that dies.
    pool = ProcessPoolExecutor(
        jobs, multiprocessing.get_context("fork"), _leave_interrupts_to_parent
    )
    try:
        chunks = [pool.submit(_first_failure, indices[i : i + _CHUNK]) for i in indices[::_CHUNK]]
        yield from (chunk.result() for chunk in chunks)
    finally:
        for worker in multiprocessing.active_children():
            worker.kill()
        pool.shutdown()


def _meet(theorem: Theorem, jobs: int) -> None:
    with closing(_failures(theorem.obligations, jobs)) as failures:
        if failure := next(filter(None, failures), None):
            raise Rejected(failure)


def _check(path: str, jobs: int) -> list[str]:
    """The lines to print, if every proof holds."""
    version, sources = read_proofs(path)
    theorems = [_read_theorem(source, version, assume=False) for source in sources]
    lines = []
    for source, theorem in zip(sources, theorems, strict=True):
        try:
            _meet(theorem, jobs)
        except Rejected:
            if not theorem.has_formula:
                raise
            theorem = _read_theorem(source, version, assume=True)
            _meet(theorem, jobs)
        lines += theorem.lines()
        lines += [f"  assuming that {sentence}" for sentence in theorem.assumptions]
    return lines


def _report(path: str, jobs: int) -> int:
    try:
        lines = _check(path, jobs)
    except Malformed as error:
        print(f"error: {path}: {error}", file=sys.stderr)
        return 2
    except (Rejected, Undecided) as error:
        print(f"{path}: invalid\n  {error}", flush=True)
        return 1
    except (RecursionError, MemoryError, OverflowError):
        return _undecided(f"{path}: it is too large to check, or the memory ran out")
    except BrokenProcessPool:
        return _undecided(f"{path}: a worker died, perhaps for lack of memory. Try --jobs 1")
    except Exception:
        return _undecided(f"{path}: the checker failed:\n{traceback.format_exc()}")
    print("\n  ".join([f"{path}: proved", *lines]), flush=True)
    return 0


def _undecided(cause: str) -> int:
    with suppress(OSError):
        print(f"undecided: {cause}", file=sys.stderr)
    return 3


def _count(text: str) -> int:
    if not (text.isascii() and text.isdigit() and 0 < int(text) < 10**9):
        raise argparse.ArgumentTypeError("expected a positive whole number")
    return int(text)


def _time_out(_signal: int, _frame: FrameType | None) -> None:
    raise _Timeout


def main() -> int:
    parser = argparse.ArgumentParser(
        description="Checks kjump certificates, and prints the theorems that they prove.",
        epilog="Exit: 0 proved, 1 invalid or not confirmed, 2 unreadable, 3 unfinished.",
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
        return _undecided("the time ran out. A larger --timeout may help")
    except KeyboardInterrupt:
        return _undecided("interrupted")
    except Exception as error:
        # Python flushes the output once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        if isinstance(error, BrokenPipeError):
            return 3
        return _undecided(f"the result cannot be printed: {error!r}")
    finally:
        if hasattr(signal, "SIGALRM"):
            signal.alarm(0)
