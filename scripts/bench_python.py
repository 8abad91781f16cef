"""Times the Python package against its limits:  bench_python.py KJUMP

The cost of a call is bounded by the whole time of one that computes next to nothing.
"""

import os
import signal
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable

import kjump

GRID = "0.0001..10:0.0001"
CALLS: dict[str, Callable[[], object]] = {
    'the rows of `eval("1")`': lambda: kjump.eval("1").rows,
    "the rows of `outcomes(lambda_=3)`": lambda: kjump.outcomes(lambda_=3).rows,
}
# Each of these takes much longer than the wait before Ctrl-C.
LONG_CALLS: list[Callable[[], object]] = [
    lambda: kjump.outcomes(lambda_="1e-6..10:1e-6"),
    lambda: kjump.critical(k=1000),
    lambda: kjump.critical(local=True, digits=10**7),
    lambda: kjump.simulate(lambda_=2, trees=10**12),
]


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def table(binary: str, bounds: bool) -> tuple[float, float]:
    """The median times to a data frame and to a CSV file, which take turns."""
    with tempfile.TemporaryDirectory() as directory:
        words = [binary, "outcomes", "--lambda", GRID, "-o", f"{directory}/table.csv"]
        runs = [
            (
                seconds(lambda: kjump.outcomes(lambda_=GRID).to_pandas(bounds=bounds)),
                seconds(lambda: subprocess.run(words + ["--bounds"] * bounds, check=True)),
            )
            for _ in range(7)
        ]
    ours, theirs = map(statistics.median, zip(*runs, strict=True))
    return ours, theirs


def reaction(work: Callable[[], object], wait: float = 0.5) -> float:
    """The time from Ctrl-C to its exception."""
    due = time.perf_counter() + wait
    threading.Timer(wait, os.kill, [os.getpid(), signal.SIGINT]).start()
    try:
        work()
    except KeyboardInterrupt:
        return time.perf_counter() - due
    sys.exit("a long call ended before Ctrl-C")


def main(binary: str) -> None:
    print("\n| From Python | Time | Limit |\n|---|---|---|")
    for name, call in CALLS.items():
        median = statistics.median(seconds(call) for _ in range(2000))
        print(f"| {name} | {1000 * median:.2f} ms | 1 ms |", flush=True)
    for bounds in [False, True]:
        ours, theirs = table(binary, bounds)
        name = "100 000 rows in pandas" + ", with bounds" * bounds
        print(f"| {name} | {ours:.2f} s, {ours / theirs:.2f} times the CSV | 2 times |", flush=True)
    print(f"| Ctrl-C, at worst | {max(map(reaction, LONG_CALLS)):.2f} s | 2 s |")


if __name__ == "__main__":
    main(*sys.argv[1:])
