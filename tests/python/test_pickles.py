"""Results, certificates and errors pass between processes."""

import pickle

import pytest

import kjump


def copy(thing):
    return pickle.loads(pickle.dumps(thing))


@pytest.mark.parametrize(
    "make",
    [
        lambda: kjump.critical(k=[1, 2], digits=60),
        lambda: kjump.table("x/3", "log(exp(x)) - x", at={"x": [1, "pi"]}, max_bits=200),
        lambda: kjump.duration(lambda_=[2, "ncrit_2", "ncrit_2 + 1e-12"], max_boxes=20000),
        lambda: kjump.simulate(lambda_=2, trees=100),
        lambda: kjump.formula("H_3(x)", names="always"),
    ],
)
def test_a_result_comes_back_whole(make):
    result = make()
    back = copy(result)
    assert back.rows == result.rows == copy(result.rows)
    assert (back.status, back.left, back.certificate) == (
        result.status,
        result.left,
        result.certificate,
    )
    for format in ["json", "latex", "text"]:
        assert back.to_text(format, bounds=True) == result.to_text(format, bounds=True)


def test_a_figure_a_formula_and_a_certificate_still_work():
    figure = kjump.plot("x^2", over={"x": (0, 1)}).figure
    assert copy(figure).to_bytes("pdf") == figure.to_bytes("pdf")
    formula = kjump.formula("H_3(x)", names="always").rows[0]["formula"]
    assert copy(formula).to_sympy() == formula.to_sympy()
    assert copy(kjump.critical().certificate).verify().status == "proved"


def test_an_error_keeps_its_parts():
    with pytest.raises(kjump.Error) as caught:
        kjump.eval("nl_2 < 1")
    back = copy(caught.value)
    assert (type(back), str(back), vars(back)) == (
        kjump.Error,
        str(caught.value),
        vars(caught.value),
    )
    assert back.hints and back.span


def test_a_result_of_another_version_is_refused():
    data = pickle.dumps(kjump.critical()).replace(kjump.__version__.encode(), b"9.9.9", 1)
    with pytest.raises(ValueError, match="another version"):
        pickle.loads(data)


def test_thresholds_are_proved_on_a_dask_cluster(python, root):
    lines = python(root / "examples/many_laws.py").splitlines()
    assert len(lines) == 12 and all("certified, certificate proved" in line for line in lines[:-1])
    assert "lambda = 2.41019116693" in lines[-2]
    assert lines[-1].startswith("binomial(0, p): ") and "positive integer" in lines[-1]
