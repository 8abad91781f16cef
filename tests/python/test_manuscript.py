"""Labels, captions, figures for pgfplots and theorems, against the files of the command line."""

import pickle
from pathlib import Path

import pytest

import kjump


def without_comments(text):
    return [line for line in text.splitlines() if not line.startswith("%")]


def test_a_table_keeps_the_labels_and_decimals_of_its_call(cli):
    result = kjump.table(
        "c_1", "exp(50)", lambda_=1, label=["$c$", "big"], decimals=3, caption="5%"
    )
    assert str(result.rows[0]["values"]["exp(50)"]) == "5184705528587072464087.453"
    printed = cli(*result.command, "--format", "latex").stdout
    assert without_comments(pickle.loads(pickle.dumps(result)).to_latex()) == without_comments(
        printed
    )
    assert r"\caption{5\%}" in printed and "{$c$}" in printed


def test_a_figure_is_that_of_the_command_line(cli):
    design = {"label": "{k}-jump", "mark": "ncrit_k", "mark_label": r"\own_{k}", "size": "9x6cm"}
    axes = {"log_x": True, "y_range": (0, 0.5), "x_label": "mean"}
    result = kjump.plot("nd_k", k=[1, 2], lambda_=(1, 9), output="ours.tex", **design, **axes)
    result.save("saved.tex")
    Path("ours.tex").unlink()
    cli(*result.command)
    figure = pickle.loads(pickle.dumps(result.figure))
    assert figure.to_bytes("tex") == Path("ours.tex").read_bytes() == Path("saved.tex").read_bytes()
    assert "xmode=log" in Path("ours.tex").read_text()
    with pytest.raises(kjump.Error, match="own"):
        figure.to_bytes("pdf")
    result.save("table.tex", "latex")
    assert "tabular" in Path("table.tex").read_text()


def test_a_theorem_is_that_of_the_command_line(cli):
    result = kjump.prove("nl_2 < nl_1", lambda_=(1, 9), theorem="ours.tex")
    ours = Path("ours.tex").read_text()
    Path("ours.tex").unlink()
    cli(*result.command)
    assert Path("ours.tex").read_text() == ours
    result.certificate.verify(theorem="checked.tex")
    checksum = next(line for line in ours.splitlines() if "SHA-256:" in line)
    assert checksum in Path("checked.tex").read_text()


def test_an_option_of_a_figure_needs_one():
    with pytest.raises(kjump.Error, match="for a figure"):
        kjump.fixed_points(lambda_=3, mark="c_2")


def test_the_command_of_a_figure_that_is_not_written_still_runs(cli):
    result = kjump.fixed_points(lambda_=3, figure=True, mark="c_2", output="points.csv")
    assert result.figure and cli(*result.command).returncode == 0
