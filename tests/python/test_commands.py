"""Every command gives the same through Python as through the command line."""

import inspect
import json
import re
import shlex
import warnings
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import pytest

import kjump
from kjump import _settings

COSH = "pgf((exp(s) + exp(-s))/(e + 1/e))"
CASES = {
    "critical -k 1..3 --digits 30 --game both": lambda: kjump.critical(
        k=range(1, 4), digits=30, game="both"
    ),
    "critical --law binomial(3,p) --local": lambda: kjump.critical(law="binomial(3,p)", local=True),
    "critical --lambda 1..2": lambda: kjump.critical(over={"lambda": (1, 2)}),
    "outcomes --law binomial(3,p) --at p=3/5 --game misere": lambda: kjump.outcomes(
        law="binomial(3, p)", at={"p": Fraction(3, 5)}, game="misere"
    ),
    "outcomes --lambda 0..3:1/3": lambda: kjump.outcomes(lambda_=(0, 3, Fraction(1, 3))),
    f"outcomes --law '{COSH}' --assume-valid": lambda: kjump.outcomes(law=COSH, assume_valid=True),
    "fixed-points --lambda 3 --automaton": lambda: kjump.fixed_points(lambda_=3, automaton=True),
    "fixed-points --lambda 2.5 --game both --automaton": lambda: kjump.fixed_points(
        lambda_=2.5, game="both", automaton=True
    ),
    "solve npivot_2=1 --lambda 0..inf": lambda: kjump.solve("npivot_2=1", lambda_="0..inf"),
    "eval H_k(x) c_k -k 1,2 --over x=0..c_k:c_k/2 --lambda 2.41,3": lambda: kjump.eval(
        "H_k(x)", "c_k", k=[1, 2], over={"x": "0..c_k:c_k/2"}, at={"lambda": [2.41, 3]}
    ),
    "table log(exp(pi))-pi --max-bits 200": lambda: kjump.table(["log(exp(pi))-pi"], max_bits=200),
    "eval value+lo+hi --at value=1 --at lo=2 --at hi=3": lambda: kjump.eval(
        "value+lo+hi", at={"value": 1, "lo": 2, "hi": 3}
    ),
    "plot nd_k -k 1..2 --lambda 0..5 --log-y": lambda: kjump.plot(
        "nd_k", k="1..2", over={"lambda": "0..5"}, log_y=True
    ),
    "solve nd_1=nd_2 --lambda 1..5": lambda: kjump.solve("nd_1=nd_2", lambda_="1..5"),
    "solve f(x)=y&&x+y=1 --let f(x)=x^2 --over x=0..1 --over y=0..1": lambda: kjump.solve(
        "f(x)=y&&x+y=1", let="f(x)=x^2", over={"x": (0, 1), "y": (0, 1)}
    ),
    "phases --law poisson(a+b) --over a=0..1 --over b=2..4 --resolution 8": lambda: kjump.phases(
        law="poisson(a+b)", over={"a": (0, 1), "b": (2, 4)}, resolution=8
    ),
    "maximize 1/x --over x=0..1": lambda: kjump.maximize("1/x", over={"x": (0, 1)}),
    "minimize x^2-x --over x=-inf..inf": lambda: kjump.minimize(
        "x^2-x", over={"x": (-float("inf"), Decimal("Infinity"))}
    ),
    "check nl_3<nl_2 --lambda 2,3": lambda: kjump.check("nl_3<nl_2", lambda_=[2, 3]),
    "prove nl_2<nl_1 --lambda 1..9": lambda: kjump.prove("nl_2<nl_1", lambda_="1..9"),
    "prove nl_3<nl_2 --lambda 1..9": lambda: kjump.prove("nl_3<nl_2", lambda_="1..9"),
    "prove nl_2<nl_1 --lambda 1..9 --max-boxes 2": lambda: kjump.prove(
        "nl_2<nl_1", lambda_="1..9", max_boxes=2
    ),
    "limit 1/x --to x=0 --side below": lambda: kjump.limit("1/x", to={"x": 0}, side="below"),
    "expand nl_2 --to lambda=inf --terms 2": lambda: kjump.expand("nl_2", to="lambda=inf", terms=2),
    "verify proof.json": lambda: kjump.verify(Path("proof.json")),
    "duration --lambda 2,ncrit_2 --rounds 3": lambda: kjump.duration(
        lambda_=[2, "ncrit_2"], rounds=3
    ),
    "formula H_k(x) -k 2,3 --general --names always": lambda: kjump.formula(
        "H_k(x)", k=(2, 3), general=True, names="always"
    ),
    "conjecture -k 1..3": lambda: kjump.conjecture(k=range(1, 4)),
    "simulate --lambda 2 --trees 1000 --seed 7 --rounds 9 --max-nodes 50": lambda: kjump.simulate(
        lambda_=2, trees=1e3, seed=7, rounds=9, max_nodes=50
    ),
}


def same(ours, theirs):
    if isinstance(ours, kjump.Number):
        bounds = {key: text and Decimal(text) for key, text in theirs.items()}
        return bounds == {"value": ours.value, "lo": ours.lo, "hi": ours.hi}
    if isinstance(ours, dict):
        return list(ours) == list(theirs) and all(same(ours[key], theirs[key]) for key in ours)
    if isinstance(ours, list):
        return all(same(*pair) for pair in zip(ours, theirs, strict=True))
    return isinstance(ours, type(theirs)) and ours == theirs


def assert_same(result, report):
    assert same(result.rows, report["rows"])
    assert (result.status, result.law) == (report["status"], report["law"])
    assert result.assumptions == report["assumptions"]
    # Their words differ where they name a setting or a flag.
    assert len(result.notes) == len(report["notes"])
    assert [left["box"] for left in result.left] == [left["box"] for left in report["left"]]
    assert json.loads(result.to_text("json"))["rows"] == report["rows"]


@pytest.mark.parametrize("line", CASES)
def test_a_command_gives_the_same_rows(line, cli, cli_json):
    cli("prove", "x < 2", "--over", "x=0..1", "--certificate", "proof.json")
    result, words = CASES[line](), shlex.split(line)
    assert_same(result, cli_json(*words))
    assert_same(result, cli_json(*result.command))
    table = cli(*words, "--format", "csv")
    assert bool(result) == (table.returncode == 0)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", kjump.CaveatWarning)
        assert result.to_text("csv") == table.stdout
        titles = table.stdout.partition("\n")[0].split(",")
        # A frame has numbers for its variables, and needs no second column for them.
        titles = [
            title for title in titles if not title.endswith("_value") or title == "vars_value"
        ]
        assert ",".join(result.to_pandas().columns) == ",".join(titles)


def test_paper_gives_the_same_rows_and_files(cli_json):
    assert_same(kjump.paper("ours"), cli_json("paper", "-o", "theirs"))
    for name in ["thresholds.csv", "figure-1.pdf", "certificates/thresholds.json"]:
        assert Path("ours", name).read_bytes() == Path("theirs", name).read_bytes()


def test_each_command_is_compared_and_each_flag_is_a_keyword(cli):
    listing = cli("--help").stdout.split("Commands:")[1].split("Options:")[0]
    commands = set(re.findall(r"^  ([a-z-]+)", listing, re.M)) - {"completions", "help"}
    assert commands | {"table"} == {line.split()[0] for line in CASES} | {"paper"}
    for command in commands:
        own = inspect.signature(getattr(kjump, command.replace("-", "_"))).parameters
        shared = getattr(_settings, own["settings"].annotation.removeprefix("Unpack[")[:-1])
        keywords = {name.strip("_").replace("_", "-") for name in [*own, *shared.__optional_keys__]}
        flags = re.findall(r"^ +(?:-\w, )?--?([a-z-]+)", cli(command, "-h").stdout, re.M)
        assert set(flags) - keywords <= {"help", "format" if command == "paper" else ""}, command


@pytest.mark.parametrize("format", ["text", "latex", "markdown", "csv"])
def test_a_table_has_the_text_of_the_command_line(format, cli):
    result = kjump.table("nl_k", k=[1, 2], lambda_="1..2:1/3")
    printed = cli(*result.command, "--format", format, "--bounds", "--k-columns").stdout
    printed = printed.replace(f" --format {format} --bounds --k-columns", "")
    assert result.to_text(format, bounds=True, k_columns=True) == printed
