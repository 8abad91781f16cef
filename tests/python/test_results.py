"""Results in mpmath, Arb, SymPy, pandas, notebooks and files."""

import math
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

import flint
import mpmath
import pytest
import sympy

import kjump

ZERO = "log(exp(pi)) - pi + log(2) + log(3) - log(6)"


def value(text, **settings):
    return kjump.eval(text, **settings).rows[0]["values"][text]


@pytest.mark.parametrize("digits", [3, 15, 60, 5000])
@pytest.mark.parametrize("power", [1, -1000, -(10**8)])
def test_a_number_converts_with_all_its_digits(digits, power):
    number = value(f"-exp({power})", digits=digits)
    ball, real = number.to_arb(), number.to_mpmath()
    assert (flint.ctx.prec, mpmath.mp.prec) == (53, 53)
    with flint.ctx.workprec(8 * digits + 200), mpmath.workdps(digits + 30):
        assert ball.contains(-flint.arb(power).exp())
        assert ball.rel_accuracy_bits() > digits * math.log2(10)
        for converted in [real, mpmath.mpf(number)]:
            assert abs(converted / mpmath.exp(power) + 1) < mpmath.mpf(10) ** (1 - digits)
    assert float(number) == pytest.approx(-math.exp(power), rel=10.0 ** (1 - min(digits, 15)))


def test_the_bounds_decide_comparisons_and_formats():
    zero, draw = (row["draw"] for row in kjump.outcomes(lambda_=[1, 3]).rows)
    assert (zero == 0, bool(zero), zero < 0, zero <= 0.0) == (True, False, False, True)
    assert (draw == 0, bool(draw), zero < draw, Fraction(2, 5) < draw < 0.41) == (
        False,
        True,
        True,
        True,
    )
    assert value("1/10") == 0.1 and hash(zero) == hash(0) and draw != "0"
    root, tiny = value("sqrt(2)", digits=50), value(ZERO, max_bits=200)
    assert f"{root:.3f} {root:.2e} {zero:>3}" == "1.414 1.41e+0   0"
    assert abs(sympy.sympify(root) ** 2 - 2) < 1e-48
    for undecided in [
        lambda: bool(tiny),
        lambda: tiny >= 0,
        lambda: root < root,
        lambda: f"{root:.70f}",
    ]:
        with pytest.raises(ValueError, match="do not decide"):
            undecided()


def test_arb_makes_no_ball_from_the_rounded_value():
    with pytest.raises(TypeError):
        flint.arb(value("pi"))


def test_a_number_without_digits_keeps_its_bounds():
    number = value(ZERO, max_bits=200)
    assert number.value is None and number.lo < 0 < number.hi and str(number).startswith("±")
    assert math.isnan(float(number)) and mpmath.isnan(number.to_mpmath())
    assert number.to_arb().contains(0)
    mean = kjump.duration(lambda_="ncrit_2 + 1e-12", max_boxes=100).rows[0]["mean"]
    assert mean.hi == Decimal("inf") and mean.to_arb().contains(10**30)
    pole = kjump.limit("1/x", to={"x": 0}, side="below").rows[0]["value"]
    assert float(pole) == pole.to_mpmath() == float(pole.to_arb()) == -math.inf


def test_a_formula_converts_to_sympy():
    x, lam = sympy.symbols("x lambda")
    assert kjump.formula("G'(x)").to_sympy() == lam * sympy.exp(lam * (x - 1))
    expected = sympy.Rational(str(value("H_4(1/10)", lambda_=3, digits=30)))
    for names in ["always", "never"]:
        [row] = kjump.formula("H_4(x)", names=names).rows
        assert bool(row["where"]) == (names == "always")
        point = {x: sympy.Rational(1, 10), lam: 3}
        assert abs(sympy.sympify(row["formula"]).evalf(40, subs=point) - expected) < 1e-29
    series = kjump.expand("exp(x)", to={"x": 0}).to_sympy()
    assert series == sympy.exp(x).series(x, n=3).removeO()
    with pytest.raises(ValueError, match="2 formulas"):
        kjump.formula("H_k(x)", k=[1, 2]).to_sympy()


def test_pandas_gets_floats_for_thirds_and_for_formulas():
    frame = kjump.table("x + t", over={"t": "0..1:1/3", "x": "0..pi:pi/2"}).to_pandas()
    assert list(frame.dtypes) == [float] * 3
    assert list(frame["t"].unique()) == [0, 1 / 3, 2 / 3, 1]
    assert list(frame["x"].unique()) == pytest.approx([0, math.pi / 2, math.pi], rel=1e-14)
    assert list(frame["x + t"]) == pytest.approx(list(frame["x"] + frame["t"]), rel=1e-14)
    frame = kjump.outcomes(k=1, lambda_="ncrit_1/2", digits=3).to_pandas()
    assert frame["lambda"][0] == pytest.approx(math.e / 2, rel=1e-14)
    frame = kjump.plot("x", lambda_=1, over={"x": (0, "c_1")}).to_pandas()
    assert list(frame["x"]) == pytest.approx(list(frame["values_x"]), rel=1e-14)


def test_pandas_gets_the_other_types_and_gaps():
    frame = kjump.fixed_points(k=1, lambda_=3, automaton=True).to_pandas()
    assert [frame[key].dtype for key in ["k", "centre", "automaton_draw"]] == [int, bool, float]
    assert list(frame["automaton_draw"].isna()) == [False, False, True]
    assert list(frame["automaton_interpretable"][:2]) == [True, False]
    assert list(frame["automaton_pivot"][:2] ** 2) == pytest.approx(list(frame["slope"][:2]))
    assert list(frame["game"]) == ["normal"] * 3


def test_a_long_table_reaches_pandas_in_order():
    frame = kjump.check("x < 19999", over={"x": "1..20000:1"}).to_pandas()
    assert list(frame["x"]) == list(range(1, 20001))
    assert dict(frame["counterexample_x"].dropna()) == {19998: 19999, 19999: 20000}


def test_bounds_in_pandas_are_rounded_outwards():
    result = kjump.table("exp(x)", "x/3", over={"x": "-1000..1000:25"}, digits=40)
    frame = result.to_pandas(bounds=True)
    for key in ["exp(x)", "x/3"]:
        for row, lo, hi in zip(result.rows, frame[f"{key}_lo"], frame[f"{key}_hi"], strict=True):
            number = row["values"][key]
            assert lo <= Fraction(number.lo) <= Fraction(number.hi) <= hi
            assert hi <= math.nextafter(lo, math.inf) or row["vars"]["x"] == "0"


def test_what_is_undecided_is_not_lost_in_pandas():
    result = kjump.eval(ZERO, max_bits=200)
    with pytest.warns(kjump.CaveatWarning, match="left: "):
        assert result.to_pandas()[ZERO].isna().all()


def test_a_result_is_false_unless_it_is_done():
    refuted = kjump.prove("x < 1", over={"x": (0, 2)})
    assert refuted.status == "refuted" and not refuted
    assert kjump.prove("x < 3", over={"x": (0, 2)})
    forged = kjump.prove("x < 3", over={"x": (0, 2)}).certificate.text.replace("x < 3", "x < 1")
    assert kjump.Certificate(forged).verify().status == "invalid"
    assert not kjump.verify(refuted.certificate, kjump.Certificate(forged))
    with pytest.raises(ValueError, match="cut short"):
        kjump.Certificate(forged[:50]).verify()


def test_a_table_displays_with_its_text_escaped():
    kjump.prove("x < 3", over={"x": (0, 2)}).certificate.save("<b>&.json")
    page = ElementTree.fromstring(kjump.verify("<b>&.json")._repr_html_())
    assert [cell.text for cell in page.iter("td")][:2] == ["<b>&.json", "proved"]
    long = kjump.table("x", over={"x": "1..5000:1"})
    assert long._repr_html_().count("<tr>") == 61 and "only the first 60" in repr(long)
    assert long._repr_svg_() is None


def test_a_figure_displays_with_what_there_is_to_say_about_it():
    plain = kjump.plot("x^2", over={"x": (0, 1)})
    assert plain._repr_svg_().startswith("<svg") and plain._repr_html_() is None
    pole = kjump.plot("1/x", over={"x": (-1, 1)})._repr_html_()
    assert pole.startswith("<svg") and "note: " in pole and "<table>" not in pole


@pytest.mark.parametrize("name", ["a.svg", "a.pdf", "a.PNG", "a.csv"])
def test_a_file_is_that_of_the_command_line(name, cli):
    cli("fixed-points", "--lambda", "3", "-o", name)
    kjump.fixed_points(lambda_=3, output=f"asked-{name}")
    kjump.fixed_points(lambda_=3, figure=True).save(f"saved-{name}")
    assert len({Path(start + name).read_bytes() for start in ["", "asked-", "saved-"]}) == 1


def test_a_certificate_is_that_of_the_command_line(cli):
    cli("critical", "--digits", "50", "--certificate", "theirs.json")
    result = kjump.critical(digits=50, certificate="ours.json")
    assert (
        result.certificate.text == Path("ours.json").read_text() == Path("theirs.json").read_text()
    )
    assert kjump.critical(local=True).certificate is None


def test_no_file_is_lost():
    Path("law.csv").write_text("0,1\n2,3\n")
    with pytest.raises(ValueError, match="same file"):
        kjump.outcomes(law_file="law.csv", output="./law.csv")
    with pytest.raises(ValueError, match="same file"):
        kjump.outcomes(law=Path("law.csv")).save("law.csv")
    with pytest.raises(ValueError, match="cannot write"):
        kjump.simulate(lambda_=2, trees=1e12, output="missing/table.csv")
    with pytest.raises(ValueError, match="not a figure"):
        kjump.critical().save("a.pdf")
    with pytest.raises(ValueError, match="cannot tell the format"):
        kjump.plot("x", over={"x": (0, 1)}).save("a.jpg")
    with pytest.raises(ValueError, match="cannot tell the format"):
        kjump.formula("G(x)", output="a.py")
    assert not kjump.simulate(lambda_=2, trees=1e12, timeout=0.1, output="law.csv")
    assert Path("law.csv").read_text() == "0,1\n2,3\n" and Path("law.csv.partial").exists()
