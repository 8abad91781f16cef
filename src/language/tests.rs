use proptest::test_runner::RngSeed;
use rug::Rational;

use proptest::prelude::*;

use super::reader::Parser;
use crate::kernel::arith::{Big, Enclosure, Fast, Jet, Real, Shape, Signed};
use crate::kernel::expr::{Elementary, Expr, Function, Operator, evaluate};
use crate::kernel::law::Law;
use crate::kernel::{ErrorKind, Result};
use crate::language::parser::Values;

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn parser() -> Parser {
    Parser::new(Some(3))
}

fn expr(text: &str) -> Expr {
    parser().expression(text).unwrap()
}

fn ratio(text: &str) -> Option<Rational> {
    text.parse().ok()
}

fn at<T: Real>(expr: &Expr, x: T, bits: u32) -> Result<T> {
    let values = &[("x".into(), x)];
    evaluate(expr, &Elementary { bits, values })
}

#[test]
fn pasted_text_has_a_canonical_form() {
    for (typed, canonical) in [
        ("λ·2 − π×x**2", "lambda*2 - pi*x^2"),
        (
            r"$\frac{\lambda^{k}}{2} \cdot \left(\ln(x)\right)$",
            "lambda^3/2*log(x)",
        ),
        ("H₂″(c₂) + Fₖ′(cₖ₋₁)", "H_2''(c_2) + F_3'(c_2)"),
        (
            "χ(k+1) + γ_1(x0, x1) + x⁻²",
            "chi(4) + gamma_1(x0, x1) + x^(-2)",
        ),
        (
            "nl_{2*k}(5) - p_k + p_1 + c + d",
            "nl_6(5) - p_3 + p_1 + c + d",
        ),
        ("diff(G'(x), \\lambda)", "diff(G'(x), lambda)"),
        ("((a)) - (b - c) - (a*b)", "a - (b - c) - a*b"),
        ("(-a)^(b^c) + (a^b)^c", "(-a)^b^c + (a^b)^c"),
        ("（２＋x）", "2 + x"),
        ("2.50 + .5e1 + 1E-30", "2.5 + 5 + 1e-30"),
    ] {
        assert_eq!(expr(typed).to_string(), canonical);
    }
}

#[test]
fn claims() {
    for (typed, canonical) in [
        ("a < b ≤ c", "a < b and b <= c"),
        ("(a + 1)*2 == b", "(a + 1)*2 = b"),
        (
            "((a < 1) or b > 2) and (c) >= 3",
            "(a < 1 or b > 2) and c >= 3",
        ),
        (
            "a<1 or b<1 && c<1 ⇒ d<1",
            "a < 1 or b < 1 and c < 1 implies d < 1",
        ),
        (
            "a<1 implies b<1 implies c<1",
            "a < 1 implies (b < 1 implies c < 1)",
        ),
    ] {
        let claim = parser().claim(typed).unwrap();
        assert_eq!(claim.to_string(), canonical);
        assert_eq!(parser().claim(canonical), Ok(claim));
    }
    assert!(
        parser()
            .claim("nl_2")
            .unwrap_err()
            .to_string()
            .contains("comparison")
    );
}

#[test]
fn values_and_names() {
    let values = |text| parser().values(text);
    let list = [("min(1, 2)", expr("min(1,2)")), ("π", Expr::Pi)];
    let list = list.map(|(text, value)| (text.to_owned(), value));
    assert_eq!(values("min(1, 2), π"), Ok(Values::List(list.into())));
    let range = |from, to| Ok(Values::Range { from, to });
    assert_eq!(values("1..c_k"), range(expr("1"), Some(expr("c_3"))));
    assert_eq!(values("0.5..∞"), range(expr("0.5"), None));
    let grid = Values::Grid {
        from: expr("1e-9"),
        to: expr("0.1"),
        step: expr("10"),
        geometric: true,
    };
    assert_eq!(values("1e-9..0.1:*10"), Ok(grid));
    for text in ["1...5", "1..inf:1", "1,2..3", "1..", "inf", "1,"] {
        assert!(values(text).is_err(), "{text}");
    }
    assert_eq!(parser().name(" λ "), Ok("lambda".into()));
    for text in ["e", "k", "exp", "nl_2", "nl2", "and", "inf", "2", "a b"] {
        assert!(parser().name(text).is_err(), "{text}");
    }
}

#[test]
fn k_is_noticed_and_needed() {
    let parser = parser();
    parser.expression("nl_3").unwrap();
    assert!(!parser.used_k());
    parser.expression("c_{k-1}").unwrap();
    assert!(parser.used_k());
    assert!(Parser::new(None).expression("nl_k").is_err());
}

#[test]
fn errors_name_the_column_and_the_fix() {
    for (text, column, expected) in [
        ("λ + nl2", 5, "did you mean `nl_2`"),
        ("NL_2", 1, "`nl_2`"),
        ("ncirt_2", 1, "`ncrit_2`"),
        ("H(x)", 1, "`H_k`"),
        ("sqr(2)", 1, "`sqrt`"),
        ("2x", 2, "`2*x`"),
        ("2λ", 2, "`2*lambda`"),
        ("x(1 - x)", 1, "`x*(...)`"),
        ("(1 + 2", 7, "expected `)`"),
        ("", 1, "the text ends"),
        ("2,5", 2, "point"),
        ("a < b", 3, "claim"),
        ("H_2", 1, "one argument"),
        ("g_2(1, x)", 1, "3 arguments"),
        ("c_2(x)", 1, "no argument"),
        ("nl_2'", 5, "diff"),
        ("nl_0", 1, "at least 1"),
        ("c_{k-4}", 4, "0 or more"),
        ("c_j", 1, "integer"),
        ("c_99999999999999999999999", 1, "limit"),
        ("1e99999999", 1, "limit"),
        (&format!("G{}(x)", "'".repeat(101)), 2, "limit"),
    ] {
        let message = parser().expression(text).unwrap_err().to_string();
        let place = format!("^ column {column}");
        assert!(
            message.contains(expected) && message.ends_with(&place),
            "{message}"
        );
    }
}

#[test]
fn deep_text_meets_a_limit_and_long_sums_do_not() {
    for piece in ["(", "-", "2^", "2*", "exp(", "c_{", "1<2 implies "] {
        let error = parser().claim(&(piece.repeat(5000) + "1 < 2")).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Limit, "{piece}");
        assert!(error.to_string().len() < 300);
    }
    let sum = expr(&("3 - 1 + ".repeat(20_000) + "1"));
    assert_eq!(sum.rational(), ratio("40001"));
    assert_eq!(expr(&sum.to_string()).rational(), ratio("40001"));
}

#[test]
fn exact_values() {
    for (text, value) in [
        ("-2^2 + 2^3^2", "508"),
        ("2^-2 - 1/2/2", "0"),
        ("(8/27)^(-2/3) + sqrt(0.25)", "11/4"),
        ("max(1, abs(-3), 2) + min(exp(0), log(1))", "3"),
        ("(-2)^3", "-8"),
        ("sqrt(2)", "none"),
        ("(-8)^(1/3)", "none"),
        ("0^-1", "none"),
        ("0*(1/0)", "none"),
        ("9^9^9^9", "none"),
    ] {
        assert_eq!(expr(text).rational(), ratio(value), "{text}");
    }
    assert_eq!(
        expr("H_2(1/4)*(x + 2^3)").folded().to_string(),
        "H_2(0.25)*(x + 8)"
    );
}

#[test]
fn identities() {
    for (text, value) in [
        ("(1-t) + t/2 + t/2", "1"),
        ("exp(-t) + (1 - exp(-t))", "1"),
        ("1/(1+t) + t/(1+t)", "1"),
        ("(c_2 - 0)/(c_2/10)", "10"),
        ("(a + b)^2 - a^2 - b*b - 2*b/a^-1", "0"),
        ("t + 1e-99*t^2 - t", "none"),
        ("(t - t)/(t - t)", "none"),
        ("sqrt(t^2) - t", "none"),
        ("((a + b + c + d)^100)^100", "none"),
    ] {
        assert_eq!(expr(text).constant_value(), ratio(value), "{text}");
    }
}

#[test]
fn domain_errors_are_raised_only_when_proved() {
    let on = |text, lo, hi| {
        let x = Big::around(lo, 64).hull(&Big::around(hi, 64));
        at(&expr(text), x, 64)
            .map(|y| y.is_known())
            .map_err(|e| e.kind())
    };
    for text in ["log(x)", "sqrt(x)", "x^0.5", "1/max(x, 0)"] {
        assert_eq!(on(text, -2, -1), Err(ErrorKind::Domain), "{text}");
        assert_eq!(on(text, -1, 1), Ok(false), "{text}");
        assert_eq!(on(text, 1, 2), Ok(true), "{text}");
    }
    assert_eq!(on("x^-3", -2, -1), Ok(true));
    assert_eq!(on("sqrt(x)", 0, 1), Ok(true));
    assert_eq!(on("9^9^9^9", 0, 0), Err(ErrorKind::Limit));
    assert_eq!(on("exp(-1e9)", 0, 0), Ok(true));
    assert_eq!(on("y", 0, 0), Err(ErrorKind::Input));
}

#[test]
fn a_kink_has_no_derivative() {
    let slope = |text, x| {
        let x = Jet::constant(Big::around(x, 64)).perturbed(Shape::scalar().extend(1, 1), 0);
        at(&expr(text), x, 64).unwrap().coefficient(1)
    };
    for text in ["abs(x)", "max(x, 0)", "min(0, x)", "min(1, x, 0)"] {
        assert!(!slope(text, 0).is_known(), "{text}");
    }
    assert_eq!(slope("abs(x) + min(x^3, 0)", -2).estimate(), 11.0);
    assert!((slope("2^x", 3).estimate() - 8.0 * 2_f64.ln()).abs() < 1e-12);
}

/// Trees in the variable x.
fn trees() -> impl Strategy<Value = Expr> {
    use Function::{Abs, Max, Min, Sqrt};
    use Operator::{Add, Div, Mul, Pow, Sub};
    let number = (-4..5, 1..4).prop_map(|pair: (i32, i32)| Expr::Number(pair.into()));
    prop_oneof![number, Just(Expr::variable("x"))].prop_recursive(4, 24, 2, |tree| {
        let operators = prop::sample::select(vec![Add, Sub, Mul, Div, Pow]);
        let functions = prop::sample::select(vec![(Abs, 1), (Sqrt, 1), (Min, 2), (Max, 2)]);
        let pair = [tree.clone(), tree.clone()];
        prop_oneof![
            1 => tree.prop_map(|x| -x),
            4 => (operators, pair.clone()).prop_map(|(op, [x, y])| Expr::binary(op, x, y)),
            1 => (functions, pair).prop_map(|((f, n), args)| Expr::Call(f, args[..n].to_vec())),
        ]
    })
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn printed_text_parses_back(tree in trees()) {
        let parsed = expr(&tree.to_string());
        prop_assert_eq!(parsed.folded(), tree.folded());
        prop_assert_eq!(expr(&parsed.to_string()), parsed);
    }

    #[test]
    fn enclosures_and_identities_agree_with_exact_values(tree in trees(), n in -6..7, bits in 4..70_u32) {
        let x = Rational::from((n, 3));
        if let Some(exact) = tree.exact(&|_| Some(x.clone())) {
            let big = at(&tree, Big::around(&x, bits), bits);
            let fast = at(&tree, Fast::from_rational(&x, 53), 53).map(|y| y.to_big());
            for value in [big, fast] {
                let ends = value.unwrap().rational_ends();
                prop_assert!(ends.is_none_or(|(lo, hi)| lo <= exact && exact <= hi));
            }
            prop_assert!(tree.constant_value().is_none_or(|value| value == exact));
        }
    }

    #[test]
    fn any_text_is_read_back_or_refused(
        text in r"(nl_|c_|H_2|g_1|chi|diff|pmf\(|mix\(|pgf\(| and |\.\.|[-+*/^(){}<=,:'\\ 0-2.ekxλ₂²′]|\PC){0,9}",
    ) {
        if let Ok(tree) = parser().expression(&text) {
            prop_assert_eq!(expr(&tree.to_string()), tree);
        }
        if let Ok(claim) = parser().claim(&text) {
            prop_assert_eq!(parser().claim(&claim.to_string()), Ok(claim));
        }
        let refusals = [parser().values(&text).err(), Law::parse(&text).err()];
        prop_assert!(refusals.iter().flatten().all(|error| error.to_string().contains("column")));
    }
}
