"""Runs kjump and the Arb baseline side by side:  bench.py KJUMP [JOB ...]

A ratio is the baseline's computing time over the wall time of kjump's whole process. The two take
turns, and each is given its median. It stops if an enclosure of one misses the other's.
A second table has jobs whose limit is a multiple of another job, and a third those with a limit in
seconds. The job `growth` runs commands at two sizes, and the job `python` is bench_python.py.
Memory is measured by GNU time, which must be installed.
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
MIXED = '"pmf(0: 1-t, 2: a*t, 10: (1-a)*t)"'
INFLATED = '"mix(q: pmf(0: 1), 1-q: poisson(lambda))"'
# Runs go on until there are this many, or three of them have taken this long.
RUNS, SECONDS = 11, 60
Json = dict[str, Any]


@dataclass(frozen=True)
class Job:
    name: str
    kjump: str
    baseline: list[str]
    target: float


JOBS = [
    Job("sweep", f"outcomes -k 2 {SWEEP}", ["sweep 2 15 0.001 10 0.001"], 25),
    Job("sweep-50", f"outcomes -k 3 --digits 50 {SWEEP}", ["sweep 3 50 0.001 10 0.001"], 10),
    Job("critical-1-50", "critical -k 1..50", [f"global {k}" for k in range(1, 51)], 40),
    Job("critical-300", "critical -k 300", ["global 300"], 30),
    Job("digits", "critical -k 2 --local --digits 100000", ["critical 2 100000"], 1.3),
    Job("convex", "prove \"H_2''(x) > 0\" --lambda 2..100 --over x=0..c_2", ["convex 2 100"], 1),
]

# A name, a command, the job that it is a multiple of, and how many times as long it may take.
MULTIPLES = [
    ("misere", "critical -k 1..50 --game misere", "critical -k 1..50", 4),
    ("critical-1000", "critical -k 1000", "baseline global 300", 1.5),
    ("verify", "verify CERTIFICATES", "paper -o DIRECTORY", 3),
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

# A command with a place for its size, the usual size, and ten times that.
GROWTH = [
    ("outcomes --lambda 0.0001..10:{}", "0.0001", "0.00001"),
    ("outcomes -k {}", "100 --lambda 700", "1000 --lambda 9200"),
    ("table x --over x=1..1000:*{}", "1.0001", "1.00001"),
    ("eval nd_2({}) --lambda 2", "10000", "100000"),
    ("eval npivot_k -k {}", "100 --lambda 700", "1000 --lambda 11000"),
    ("simulate -k 25 --lambda 2 --trees {}", "100000", "1000000"),
    ("simulate -k {} --lambda 2 --trees 100", "10", "100"),
    ("critical -k {}", "100", "1000"),
    ("critical -k {} --game misere", "100", "1000"),
    ("critical -k 2 --local --digits {}", "100000", "1000000"),
    ("prove \"H_2''(x) > 0\" --lambda 2..{} --over x=0..c_2", "100", "1000"),
    ('prove "nl_k <= c_k" -k {} --lambda 1..2', "1000", "10000"),
    (f"phases --law {INFLATED} --over q=0..0.1 --lambda 1..12 --resolution {{}}", "128", "1280"),
    ('eval ncrit_2(m) --law "negbinomial(r, r/(r+m))" --over r=3..10:{}', "0.07", "0.007"),
    (
        'solve "x^2 + y^2 = 4 and exp(x) = y" --over x=-3..3 --over y=-3..3 --digits {}',
        "1000",
        "10000",
    ),
    ("eval lfp(G) --lambda 1.5..4:{}", "0.001", "0.0001"),
    ('limit "nl_k*exp(lambda)" -k {} --to lambda=inf', "3", "30"),
    ("expand nl_2 --to lambda=inf --terms {}", "1", "10"),
]


@dataclass(frozen=True)
class Run:
    output: bytes
    errors: bytes
    seconds: float


def run(command: list[str], keep: bool = True) -> Run:
    began, out = time.perf_counter(), subprocess.PIPE if keep else subprocess.DEVNULL
    done = subprocess.run(command, stdout=out, stderr=subprocess.PIPE, check=True)
    return Run(done.stdout, done.stderr, time.perf_counter() - began)


def weighed(command: list[str]) -> tuple[float, float]:
    """Its seconds on two threads, and its peak memory in MB by GNU time."""
    done = run(["time", "-f", "%M", *command, "--threads", "2"], keep=False)
    return done.seconds, int(done.errors.split()[-1]) / 1000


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


def baseline(lines: list[str]) -> tuple[list[Json], float]:
    commands = [[sys.executable, str(BASELINE), *line.split()] for line in lines]
    results = [json.loads(run(command).output) for command in commands]
    rows = [row for result in results for row in result.get("rows", [result])]
    return rows, sum(result["seconds"] for result in results)


def measure(binary: str, job: Job) -> str:
    kjump = [binary, *shlex.split(job.kjump)]
    ours = json.loads(run([*kjump, "--format", "json"]).output)["rows"]
    began, runs = time.perf_counter(), list[list[float]]()
    while len(runs) < 3 or (len(runs) < RUNS and time.perf_counter() < began + SECONDS):
        theirs, seconds = baseline(job.baseline)
        if not all(agrees(*pair) for pair in zip(ours, theirs, strict=True)):
            sys.exit(f"{job.name}: the enclosures do not meet")
        timed = [run([*kjump, "--format", "csv", "--threads", n]).seconds for n in "21"]
        runs.append([seconds, *timed])
    mark, *times = map(statistics.median, zip(*runs, strict=True))
    cells = [f"{seconds:.3g} s | {mark / seconds:.3g}" for seconds in times]
    return f"| {job.name} | {mark:.3g} s | {' | '.join(cells)} | {job.target:g} |"


def wait(binary: str, line: str, directory: str) -> tuple[float, float]:
    """The median of three runs on two threads, or one run of the baseline."""
    if line.startswith("baseline "):
        return baseline([line.removeprefix("baseline ")])[1], 0
    files = shlex.join(sorted(map(str, Path(directory).glob("certificates/*.json"))))
    line = line.replace("DIRECTORY", shlex.quote(directory)).replace("CERTIFICATES", files)
    return sorted(weighed([binary, *shlex.split(line)]) for _ in range(3))[1]


def growth(binary: str) -> None:
    print("\n| Command | Sizes | Time | Time at ten times the size | Memory | Memory then |")
    print("|---" * 6 + "|")
    for line, *sizes in GROWTH:
        runs = [weighed([binary, *shlex.split(line.format(n)), "--format", "csv"]) for n in sizes]
        cells = [f"{run[0]:.2g} s" for run in runs] + [f"{run[1]:.0f} MB" for run in runs]
        print(f"| {line.format('N')} | {', '.join(sizes)} | {' | '.join(cells)} |", flush=True)


def main(binary: str, directory: str, *names: str) -> None:
    known = [job.name for job in JOBS] + [one[0] for one in MULTIPLES]
    known += [one[0] for one in WAITS] + ["growth", "python"]
    if unknown := set(names) - set(known):
        sys.exit(f"no job is called {min(unknown)}: choose from {', '.join(known)}")
    if jobs := [job for job in JOBS if not names or job.name in names]:
        print("| Job | Baseline | 2 threads | Ratio | 1 thread | Ratio | Target |")
        print("|---" * 7 + "|")
        for job in jobs:
            print(measure(binary, job), flush=True)
    if multiples := [one for one in MULTIPLES if not names or one[0] in names]:
        print("\n| Job | 2 threads | Memory | The other job | Multiple | Limit |")
        print("|---" * 6 + "|")
        for name, line, other, most in multiples:
            unit, _ = wait(binary, other, directory)
            seconds, memory = wait(binary, line, directory)
            cells = f"{seconds:.3g} s | {memory:.0f} MB | {unit:.3g} s | {seconds / unit:.2g}"
            print(f"| {name} | {cells} | {most} |", flush=True)
    if waits := [one for one in WAITS if not names or one[0] in names]:
        print("\n| Job | 2 threads | Limit |\n|---|---|---|")
        for name, line, limit in waits:
            print(
                f"| {name} | {wait(binary, line, directory)[0]:.2g} s | {limit} s |",
                flush=True,
            )
    if not names or "growth" in names:
        growth(binary)
    if not names or "python" in names:
        subprocess.run(
            [sys.executable, Path(__file__).with_name("bench_python.py"), binary], check=True
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], scratch, *sys.argv[2:])
