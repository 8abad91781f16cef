"""Values go in exactly, and bad ones are refused."""

import itertools
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy
import pandas
import pytest

import kjump

LAW = "pmf(0: 0.25, 1: 0.125, 3: 0.625)"
INDIVIDUALS = pandas.Series([3, 0, 3, 1, 3, 3, 0, 3], name="offspring")


@pytest.mark.parametrize(
    "value, exactly",
    [
        (2.41, Fraction(241, 100)),
        (numpy.float64(0.1), Fraction(1, 10)),
        (numpy.float32(0.1), Fraction(1, 10)),
        (numpy.int64(-3), -3),
        (numpy.array(0.1), Fraction(1, 10)),
        (1e-7, Fraction(1, 10**7)),
        (1e22, 10**22),
        (Decimal("1E+1"), 10),
        (Decimal("0." + "3" * 50), Fraction(int("3" * 50), 10**50)),
        (Fraction(-1, 2**70), Fraction(-1, 2**70)),
        ("1/4 + 1", Fraction(5, 4)),
        pytest.param(10**5000 + 1, 10**5000 + 1, id="5001 digits"),
    ],
)
def test_a_value_goes_in_exactly(value, exactly):
    number = kjump.eval("x", at={"x": value}, digits=5100).rows[0]["values"]["x"]
    assert Fraction(number.lo) == exactly == Fraction(number.hi)


def test_a_tuple_is_a_range_and_any_other_iterable_is_a_list():
    def points(**settings):
        return [row["vars"]["x"] for row in kjump.eval("x", **settings).rows]

    assert points(over={"x": (1, 2, 0.5)}) == ["1", "1.5", "2"]
    assert points(over={"x": numpy.linspace(1, 2, 3)}) == ["1", "1.5", "2"]
    assert points(at={"x": (1, 2)}) == points(over={"x": range(1, 3)}) == ["1", "2"]
    assert kjump.prove("x^2 > 1/2", over={"x": (-1, 1)}).status == "refuted"
    with pytest.raises(ValueError, match="a range or two values"):
        kjump.prove("x^2 > 1/2", over={"x": [-1, 1]})


@pytest.mark.parametrize(
    "settings",
    [
        {"law": LAW},
        {"law": Path("counts.csv")},
        {"law_file": "counts.csv", "law_columns": ["children", 2]},
        {"law": {0: 20, 1: 10, 3: 50}},
        {"law": {0: 2, 1: 1, 2: 0, 3: 5}},
        {"law": {0: 0.25, 1: Decimal("0.125"), 3: Fraction(5, 8)}},
        {"law": {0: "0.25", 1: 0.125, 3: "0.625"}},
        {"law": pandas.Series({3: 50.0, 0: 20.0, 1: 10.0})},
        {"law": pandas.Series([2, 1, 0, 5])},
        {"law": INDIVIDUALS.value_counts()},
        {"law": INDIVIDUALS.value_counts(normalize=True)},
        {"law": INDIVIDUALS.groupby(INDIVIDUALS).size()},
        {"law": INDIVIDUALS.to_frame().value_counts()},
        {"law": pandas.DataFrame([["a", 0, 20], ["b", 1, 10], ["c", 3, 50]]).groupby(1)[2].sum()},
        {"law": pandas.Series([2, 1, 0, 5], name="families"), "law_layout": "counts"},
        {"law": INDIVIDUALS.rename_axis("child"), "law_layout": "observations"},
        {"law": pandas.Series([3, 3, 3, 3, 3, 0, 0, 1]), "law_layout": "observations"},
    ],
)
def test_a_law_comes_in_many_forms(settings):
    Path("counts.csv").write_text("children,count\n0,20\n1,10\n3,50\n")
    assert kjump.outcomes(**settings).law == LAW


@pytest.mark.parametrize(
    "settings, cause",
    [
        ({"law": "poison(2)"}, "poisson"),
        ({"law": "counts.csv"}, "law_file"),
        ({"law": Path("missing.csv")}, "cannot read"),
        ({"law": INDIVIDUALS}, "two ways"),
        ({"law": INDIVIDUALS * 100}, "two ways"),
        ({"law": INDIVIDUALS[INDIVIDUALS < 3]}, "two ways"),
        ({"law": INDIVIDUALS.rename(None).sort_values()}, "two ways"),
        ({"law": pandas.Series([2, 0, 3, 1, 2, 0, 1, 25])}, "two ways"),
        (
            {"law": pandas.Series([0, 0, 0, 1, 2, 2, 3, 4, 5], name="parent").value_counts()},
            "two ways",
        ),
        ({"law": {0: 2, 1: 3}, "law_layout": "observations"}, "cannot have the layout"),
        ({"law": {0: 5, "#2": 1}}, "no number of children"),
        ({"law": {}}, "empty"),
        ({"law": INDIVIDUALS.to_frame()}, "no law"),
        ({"law": {0: 1.234, 2: 5}}, "add up to 6.234"),
        ({"law": {0: -1, 2: 3}}, "no count"),
        ({"law": {0: 1, 2: 3}, "law_file": "a.csv"}, "cannot be used with"),
        ({"lambda_": 2, "assume_valid": True}, "needs the setting `law`"),
        ({"law": LAW, "assume_valid": "no"}, "neither True nor False"),
        ({}, "lambda"),
        ({"lambda_": float("nan")}, "the float nan"),
        ({"lambda_": True}, "the bool True"),
        ({"lambda_": []}, "empty"),
        ({"lambda_": pandas.DataFrame({5: [1, 2]})}, "DataFrame"),
        ({"lambda_": 2, "output": 3}, "no path"),
        ({"lambda_": (1, 2, 3, 4)}, "a tuple is"),
        ({"lambda_": "1..1e8:1"}, "limit"),
        ({"lambda_": "(" * 100_000}, "limit"),
        ({"at": "lambda=2"}, "give a dict"),
        ({"k": 0}, "at least 1"),
        ({"k": itertools.count(1)}, "limit"),
        ({"digits": -1}, "`digits`"),
        ({"digits": 10**30}, "limit"),
        ({"game": "misery"}, "choose from normal"),
        ({"timeout": 0}, "positive"),
        ({"lambda_": 2, "bounds": True}, "`output`"),
    ],
)
def test_bad_input_is_a_value_error_that_names_the_cause(settings, cause):
    with pytest.raises(ValueError, match=cause) as caught:
        kjump.outcomes(**settings)
    assert "--" not in str(caught.value)


def test_an_error_has_the_message_of_the_library_and_its_parts(cli):
    with pytest.raises(kjump.Error) as caught:
        kjump.eval("1 + * 2")
    assert f"error: {caught.value}\n" == cli("eval", "1 + * 2").stderr
    assert (caught.value.kind, caught.value.span) == ("Input", ("1 + * 2", 4))


def test_an_enclosure_is_no_exact_value():
    with pytest.raises(ValueError, match="`lo`"):
        kjump.outcomes(lambda_=kjump.critical().rows[0]["at"]["lambda"])


def test_a_setting_that_nothing_uses_is_refused():
    with pytest.raises(TypeError, match="Did you mean 'digits'"):
        kjump.critical(digit=30)
    with pytest.raises(TypeError, match="'game'"):
        kjump.eval("nl_2", lambda_=2, game="misere")
    with pytest.raises(ValueError, match="cannot be used with"):
        kjump.formula("G(x)", general=True, law=LAW)
    with pytest.raises(ValueError, match="`seed`"):
        kjump.simulate(lambda_=2, seed=2**64)
