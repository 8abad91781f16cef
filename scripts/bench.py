"""Runs kjump and the Arb baseline side by side:  bench.py KJUMP [JOB ...]

A ratio is the baseline's computing time over the wall time of kjump's whole process. The two take
turns, and each is given its best run. It stops if an enclosure of one misses the other's.
A second table has the jobs without a baseline, each with its median time against a limit.
The job `python` is bench_python.py.
"""

import json
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from flint import arb, ctx

BASELINE = Path(__file__).parents[1] / "benches" / "arb_baseline.py"
SWEEP = "--lambda 0.001..10:0.001"
# Runs go on until there are this many, or a job has taken this long.
MIXED = '"pmf(0: 1-t, 2: a*t, 10: (1-a)*t)"'
INFLATED = '"mix(q: pmf(0: 1), 1-q: poisson(lambda))"'
RUNS, SECONDS = 10, 60
Json = dict[str, Any]


@dataclass(frozen=True)
class Job:
    name: str
    kjump: str
    baseline: list[str]
    target: float


JOBS = [
    Job("sweep", f"outcomes -k 2 {SWEEP}", ["sweep 2 15 0.001 10 0.001"], 15),
    Job("sweep-50", f"outcomes -k 3 --digits 50 {SWEEP}", ["sweep 3 50 0.001 10 0.001"], 5),
    Job("critical-1-50", "critical -k 1..50", [f"global {k}" for k in range(1, 51)], 25),
    Job("critical-300", "critical -k 300", ["global 300"], 10),
    Job("digits", "critical -k 2 --local --digits 100000", ["critical 2 100000"], 1),
    Job("convex", "prove \"H_2''(x) > 0\" --lambda 2..100 --over x=0..c_2", ["convex 2 100"], 0.05),
]

# A name, a command, and the seconds that it may take on two threads.
WAITS = [
    ("paper", "paper -o DIRECTORY", 15),
    ("convex-inf", "prove \"H_2''(x) > 0\" --lambda 2..inf --over x=0..c_2", 5),
    ("slope-inf", 'prove "diff(H_2\'(c_2), lambda) > 0" --lambda 1..inf', 5),
    ("wins-inf", 'prove "nw_{k+1} > nw_k" -k 2..4 --lambda 0..inf', 5),
    ("draws-inf", 'prove "lambda > ncrit_2 implies diff(nd_2, lambda) > 0" --lambda 0..inf', 5),
    ("crossings-inf", 'solve "nl_3 = nl_2" --lambda 0..inf', 5),
    ("pivot-inf", 'solve "npivot_k = 1" -k 1..10 --lambda 0..inf', 5),
    ("pivot-100", "eval npivot_100 --lambda 0.5,3,700", 1),
    ("curve", 'eval ncrit_2(m) --law "negbinomial(r, r/(r+m))" --over r=3..10:0.07', 5),
    ("curve-jumps", f"eval ncrit_1(t) --law {MIXED} --over a=0.3..0.7:0.004", 5),
    ("phases-jumps", f"phases -k 1 --law {MIXED} --over a=0..1 --over t=0.7..1", 30),
    ("phases-window", f"phases --law {INFLATED} --over q=0..0.1 --lambda 1..12", 30),
]


def run(command: list[str]) -> tuple[str, float]:
    began = time.perf_counter()
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return output, time.perf_counter() - began


def meets(ours: Json, theirs: str) -> bool:
    ctx.prec = 4 * len(ours["lo"]) + 64
    return bool(arb(ours["lo"]).union(arb(ours["hi"])).overlaps(arb(theirs)))


def agrees(ours: Json, theirs: Json) -> bool:
    if "lose" in ours:
        pairs = {"lose": "nl", "win": "nw", "draw": "nd"}
        return all(meets(ours[key], theirs[name]) for key, name in pairs.items())
    if "at" in ours:
        return meets(ours["at"]["lambda"], theirs["lambda_c"])
    return bool(ours["verdict"] == theirs["verdict"])


def baseline(job: Job) -> tuple[list[Json], float]:
    commands = [[sys.executable, str(BASELINE), *line.split()] for line in job.baseline]
    results = [json.loads(run(command)[0]) for command in commands]
    rows = [row for result in results for row in result.get("rows", [result])]
    return rows, sum(result["seconds"] for result in results)


def measure(binary: str, job: Job) -> str:
    kjump = [binary, *shlex.split(job.kjump)]
    ours = json.loads(run([*kjump, "--format", "json"])[0])["rows"]
    began, runs = time.perf_counter(), list[list[float]]()
    while len(runs) < RUNS and time.perf_counter() < began + SECONDS:
        theirs, seconds = baseline(job)
        if not all(agrees(*pair) for pair in zip(ours, theirs, strict=True)):
            sys.exit(f"{job.name}: the enclosures do not meet")
        runs.append([seconds, *(run([*kjump, "--format", "csv", "--threads", n])[1] for n in "21")])
    mark, *times = map(min, zip(*runs, strict=True))
    cells = [f"{seconds:.3g} s | {mark / seconds:.3g}" for seconds in times]
    return f"| {job.name} | {mark:.3g} s | {' | '.join(cells)} | {job.target:g} |"


def wait(binary: str, line: str) -> float:
    with tempfile.TemporaryDirectory() as directory:
        words = [word.replace("DIRECTORY", directory) for word in shlex.split(line)]
        return statistics.median(run([binary, *words, "--threads", "2"])[1] for _ in range(3))


def main(binary: str, *names: str) -> None:
    known = [job.name for job in JOBS] + [name for name, _, _ in WAITS] + ["python"]
    if unknown := set(names) - set(known):
        sys.exit(f"no job is called {min(unknown)}: choose from {', '.join(known)}")
    if jobs := [job for job in JOBS if not names or job.name in names]:
        print("| Job | Baseline | 2 threads | Ratio | 1 thread | Ratio | Target |")
        print("|---" * 7 + "|")
        for job in jobs:
            print(measure(binary, job), flush=True)
    if waits := [one for one in WAITS if not names or one[0] in names]:
        print("\n| Job | 2 threads | Limit |\n|---|---|---|")
        for name, line, limit in waits:
            print(f"| {name} | {wait(binary, line):.2g} s | {limit} s |", flush=True)
    if not names or "python" in names:
        subprocess.run(
            [sys.executable, Path(__file__).with_name("bench_python.py"), binary], check=True
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
