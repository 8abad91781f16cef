use rug::Rational;

use super::description::Law;
use crate::kernel::ErrorKind;
use crate::kernel::arith::{Big, Enclosure};
use crate::kernel::expr::Expr;

fn law(text: &str) -> Law {
    text.parse().unwrap()
}

fn mentions(result: crate::Result<impl std::fmt::Debug>, expected: &str) -> ErrorKind {
    let error = result.unwrap_err();
    assert!(error.to_string().contains(expected), "{error}");
    error.kind()
}

/// The check for all t from `lo` to `hi`.
fn check_on(text: &str, lo: f64, hi: f64) -> crate::Result<bool> {
    let t = Big::around(lo, 64).hull(&Big::around(hi, 64));
    law(text).check(&[("t".into(), t)], 64)
}

#[test]
fn canonical_text_parses_back() {
    for (typed, canonical) in [
        ("Poisson(λ)", "poisson(lambda)"),
        ("binomial(3,p)", "binomial(3, p)"),
        ("negbinomial(1/2, .3)", "negbinomial(1/2, 0.3)"),
        ("pmf(10:t/2,0:1-t,2:t/2)", "pmf(0: 1 - t, 2: t/2, 10: t/2)"),
        (
            "mix(t:binary(1),1-t:geometric(p))",
            "mix(t: binary(1), 1 - t: geometric(p))",
        ),
        ("pgf((1+s²)/2)", "pgf((1 + s^2)/2)"),
    ] {
        assert_eq!(law(typed).to_string(), canonical);
        assert_eq!(law(canonical), law(typed));
    }
}

#[test]
fn malformed_laws() {
    for (text, expected) in [
        ("poison(2)", "did you mean `poisson`"),
        ("zipf(2)", "the laws are"),
        ("poisson", "poisson(lambda)"),
        ("binomial(3)", "binomial(n, p)"),
        ("pmf(0: 0.5, 0: 0.5)", "listed twice"),
        ("pmf(0.5, 0.5)", "CHILDREN: WEIGHT"),
        ("pmf(0: 0.5, 1e10: 0.5)", "limit"),
        ("mix(poisson(1), poisson(2))", "a weight"),
        ("poisson(s)", "own variable"),
        ("poisson(ncrit_2)", "the setting `at`"),
        (&"mix(1: ".repeat(5000), "limit"),
    ] {
        mentions(Law::parse(text), expected);
    }
}

#[test]
fn substitution_leaves_the_argument_alone() {
    let mixed = law("mix(t: pgf(1 - p + p*s), 1 - t: poisson(2*t))");
    assert_eq!(mixed.variables(), ["p".into(), "t".into()].into());
    let quarter = Expr::Number((1, 4).into());
    let fixed = mixed.substitute(&|_| Some(quarter.clone())).to_string();
    assert_eq!(fixed, "mix(0.25: pgf(0.75 + 0.25*s), 0.75: poisson(0.5))");
}

#[test]
fn generating_functions_and_means() {
    for (text, g, mean) in [
        ("poisson(l)", "exp(l*(s - 1))", "l"),
        ("binomial(3, p)", "(1 - p + p*s)^3", "3*p"),
        ("geometric(p)", "p/(1 - (1 - p)*s)", "(1 - p)/p"),
        ("negbinomial(2, 0.2)", "(0.2/(1 - 0.8*s))^2", "8"),
        ("binary(t)", "1 - t + t*s^2", "2*t"),
        (
            "pmf(0: 0.5, 1: 0.2, 3: 0.3)",
            "0.5 + 0.2*s + 0.3*s^3",
            "1.1",
        ),
        (
            "mix(0.5: poisson(1), 0.5: pmf(2: 1))",
            "0.5*exp(s - 1) + 0.5*s^2",
            "1.5",
        ),
    ] {
        assert_eq!(law(text).generating_function().to_string(), g);
        assert_eq!(law(text).mean_formula().unwrap().to_string(), mean);
    }
    assert_eq!(law("mix(1: pgf(s))").mean_formula(), None);
}

#[test]
fn valid_laws() {
    for text in [
        "poisson(1e-300)",
        "poisson(1e12)",
        "binomial(1, 1/3)",
        "negbinomial(pi, 1/e)",
        "pmf(0: 1/e, 1: 0, 2: 1 - 1/e)",
        "pmf(0: 1/2, 1: pi - pi, 2: 1/2)",
        "mix(1/3: poisson(0), 1/3: pmf(2: 1), 1/3: binomial(3, 1))",
        "pgf(1 - 0.9*(1-s)^(1/2))",
        "pgf((1 - s^3)/(3 - 3*s))",
        "pgf((s^300 - 1)/(300*(s - 1)))",
        "pgf((1 - s^3)/((1 - s)*(6 - 3*s)))",
        "pgf(exp(2*(exp(1.5*(s - 1)) - 1)))",
        "pgf(e^(-2)*e^(2*s))",
        "pgf(2^(s - 1))",
        "pgf(0.3 + 0.7*log(1 - 0.9*s)/log(0.1))",
        "pgf((2 - s)/(3 - 2*s))",
        "pgf(-1/(s - 2))",
        "pgf((1/(3 - 2*s))^pi)",
        "pgf(1 - (1 - s)^2/2 + s^2/2 - s + 1/2 - (1 - s)/2)",
        "pgf(0.5 + 0.5*(exp(s) - 1)/(e - 1))",
    ] {
        assert_eq!(law(text).check(&[], 64), Ok(true), "{text}");
    }
}

#[test]
fn invalid_laws() {
    for (text, expected) in [
        ("poisson(-1)", "positive"),
        ("poisson(0)", "χ(0) must be below 1"),
        ("poisson(3 - pi)", "positive"),
        ("poisson(log(0))", "not defined"),
        ("binary(1)", "χ(0) must be positive"),
        ("binary(1.5)", "between 0 and 1"),
        ("binomial(2.5, 0.5)", "positive integer"),
        ("binomial(pi, 0.5)", "positive integer"),
        ("binomial(0, 0.5)", "positive integer"),
        ("binomial(1e10, 0.5)", "limit"),
        ("geometric(0)", "positive"),
        ("geometric(1)", "χ(0)"),
        ("negbinomial(0, 0.5)", "r in"),
        ("pmf(1: 0.5, 2: 0.5)", "χ(0)"),
        ("pmf(0: 0.5, 2: 0.6)", "1.1"),
        ("pmf(0: 0.5, 2: 0.5 + 1e-99)", "add up to"),
        ("pmf(0: 0.5, 2: 1/e)", "add up to"),
        ("pmf(0: 0.6, 1: -0.1, 2: 0.5)", "negative"),
        ("mix(1: binary(1), 0: poisson(1))", "χ(0)"),
        ("mix(0.5: poisson(2), 0.5: pmf(1: 0.9))", "0.9"),
        ("pgf(0.5 + 0.4*s)", "G(1) is 0.9"),
        ("pgf(0.5 + s - s^2/2)", "order 2"),
        ("pgf(0.5 + 0.6*s^20 - 0.1*s^40)", "negative"),
        ("pgf(0.1/(1 - s))", "generating function"),
        ("pgf(s^2)", "χ(0)"),
    ] {
        let kind = mentions(law(text).check(&[], 64), expected);
        assert_eq!(kind, ErrorKind::InvalidLaw, "{text}");
    }
}

#[test]
fn a_verdict_on_a_box_holds_all_over_it() {
    assert_eq!(
        check_on("pmf(0: 1-t, 2: t/2, 9: t/2)", 0.01, 0.99),
        Ok(true)
    );
    assert_eq!(
        check_on("mix(t: poisson(1), 1-t: poisson(2))", 0.0, 1.0),
        Ok(true)
    );
    assert_eq!(check_on("binary(t)", 0.5, 1.0), Ok(false));
    assert_eq!(check_on("binomial(t, 0.5)", 2.0, 3.0), Ok(false));
    assert_eq!(check_on("binomial(t, 0.5)", 3.0, 3.0), Ok(true));
    assert_eq!(check_on("pmf(0: 0.5, 2: t)", 0.4, 0.6), Ok(false));
    assert_eq!(check_on("poisson(t/t)", -1.0, 1.0), Ok(false));
    mentions(check_on("binary(t)", 1.0, 2.0), "χ(0)");
}

#[test]
fn conditions_are_the_fewest() {
    let conditions = law("poisson(l)").conditions();
    let conditions: Vec<_> = conditions.into_iter().map(|c| (c.expr, c.strict)).collect();
    assert_eq!(conditions, [(Expr::variable("l"), true)]);
}

#[test]
fn families_are_proved_on_a_box() {
    for text in [
        "pmf(0: exp(-t), 2: 1 - 1/exp(t))",
        "pmf(0: 2^(-t), 2: 1 - 1/2^t)",
        "pgf(exp(t*(s^2 - 1)))",
        "pgf((1 - t + t*s)^200)",
        "pgf((t/(1 - (1 - t)*s))^(2 + t))",
        "pgf(t^t*(1 - (1 - t)*s)^(-t))",
        "pgf(1 - t*(1 - s)^t)",
        "pgf(1 - (1 - s)/(2 + t*(1 - s)))",
        "pgf((1 - t)*(1 - (t*s)^5)/((1 - t^5)*(1 - t*s)))",
        "pgf(1 - t + t*log(1 - t*s)/log(1 - t))",
    ] {
        assert_eq!(check_on(text, 0.5, 0.501), Ok(true), "{text}");
        assert_eq!(law(text).is_normalised(), Ok(true), "{text}");
    }
}

/// Each breaks the hypothesis of one rule, and has a negative coefficient or another mass.
#[test]
fn no_rule_proves_a_formula_that_is_no_law() {
    for text in [
        "(1 - s^11)/(10*(1 - s))",
        "(0.7 + 0.3*s)^12.5",
        "exp(2*(s - 1) + 1e-160*e)",
        "exp(1 - s)",
        "1 - (1 - s)^1.5/2",
        "1 - (1 - s)^2/2",
        "1/2 + (2*s - 1)*s^2/2",
        "(2*s - 1)^2/2 + 1/2",
        "sqrt((1 + s)/2)",
        "1/2 + log(1 + s)/log(4)",
        "1/2 + s/(1 + s)",
        "1 + 1/(1 - 2*s)/4 + 1/4",
        "(1/2)^(s - 1)",
        "(1 + s)/2 + (s^900 - s^800)/1e9",
        "(1 + s)/2 + 0*log(-1)",
        "(1 + s)/2 + 1/(1/(s - s))",
    ] {
        let law = law(&format!("pgf({text})"));
        for law in [law.clone(), law.assume_valid()] {
            assert_eq!(
                mentions(law.check(&[], 1024), "not a valid law"),
                ErrorKind::InvalidLaw
            );
        }
    }
    // At t = 0 this is 0/0 at s = 1, and its mass is 1/2.
    assert_eq!(check_on("pgf((1 + t/(t + 1 - s))/2)", 0.0, 1.0), Ok(false));
}

#[test]
fn what_is_neither_proved_nor_refuted_must_be_assumed() {
    for text in [
        "pgf((exp(s) + exp(-s))/(e + 1/e))",
        "pmf(0: log(2)/log(6), 2: log(3)/log(6))",
    ] {
        assert_eq!(
            mentions(law(text).check(&[], 64), "the setting `assume_valid`"),
            ErrorKind::Input
        );
        let assumed = law(text).assume_valid();
        assert_eq!(
            (assumed.check(&[], 64), assumed.assumptions().len()),
            (Ok(true), 1)
        );
    }
    assert!(
        law("pgf(exp(s - 1))")
            .assume_valid()
            .assumptions()
            .is_empty()
    );
}

#[test]
fn natural_ranges() {
    for (text, expected) in [
        ("poisson(t)", "0..inf"),
        ("poisson(2*t)", "0..inf"),
        ("poisson(3*t - 1)", "1/3..inf"),
        ("poisson(t/(1 - t))", "0..1"),
        ("poisson(t^3 + t)", "0..inf"),
        ("binary(t)", "0..1"),
        ("binomial(3, t)", "0..1"),
        ("binomial(5, t/5)", "0..5"),
        ("geometric(t)", "0..1"),
        ("geometric(1/(1 + t))", "0..inf"),
        ("negbinomial(t, 1/e)", "0..inf"),
        ("pmf(0: 1-t, 2: t/2, 10: t/2)", "0..1"),
        ("pmf(0: (1-t)^2, 1: 2*t*(1-t), 2: t^2)", "0..1"),
        ("pmf(0: 1-t-t^2, 1: t, 2: t^2)", "unknown"),
        ("pmf(0: 1-t, 1: t*(t-1/2)^2, 2: t - t*(t-1/2)^2)", "0..1"),
        ("mix(t: poisson(1), 1-t: binary(0.5))", "0..1"),
        ("mix(0.3: poisson(1), 0.7: poisson(t))", "0..inf"),
        ("poisson(t*(t - 1)^2)", "unknown"),
        ("poisson(t*(t^2 - 2)^2)", "unknown"),
        ("poisson(t^2)", "unknown"),
        ("poisson(1 - t)", "unknown"),
        ("poisson(exp(t))", "unknown"),
        ("binomial(t, 0.5)", "unknown"),
        ("pmf(0: 0.5, 2: t)", "unknown"),
        ("pgf(1 - t + t*s^2)", "unknown"),
    ] {
        let end = |to: Option<Rational>| to.map_or("inf".into(), |to| to.to_string());
        let range = law(text).natural_range("t");
        let range = range.map(|(from, to)| format!("{from}..{}", end(to)));
        assert_eq!(range.as_deref().unwrap_or("unknown"), expected, "{text}");
    }
}
