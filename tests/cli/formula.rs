use rug::Float;
use serde_json::{Value, json};

use crate::{kjump, refuses, rows};

/// The law that stands in for a general G.
const GENERAL: [&str; 2] = ["geometric(1/3)", "1/(3 - 2*s)"];

/// An exported formula with values for its symbols, and what `eval` says that it is.
struct Case {
    line: String,
    input: Value,
    expected: String,
}

fn certified(expression: &str, options: &str) -> String {
    let row = &rows(&format!("eval \"{expression}\" {options} --digits 40"))[0];
    row["values"][expression]["value"].as_str().unwrap().into()
}

/// `law` is empty for a general G.
fn case(expression: &str, law: &str, values: &[(&str, &str)], options: &str) -> Case {
    let (symbolic, numeric) = match law {
        "" => ("--general".into(), GENERAL[0]),
        _ => (format!("--law \"{law}\""), law),
    };
    let line = format!("formula \"{expression}\" {symbolic} --format {options}");
    let at: String = values
        .iter()
        .map(|(n, v)| format!(" --at {n}={v}"))
        .collect();
    let input = json!({
        "text": kjump(&line).exits(0).stdout,
        "format": options,
        "values": values.iter().copied().collect::<Value>(),
        "G": GENERAL[1],
    });
    let expected = certified(expression, &format!("--law \"{numeric}\"{at}"));
    Case {
        line,
        input,
        expected,
    }
}

fn assert_sympy_agrees(cases: &[Case]) {
    let root = env!("CARGO_MANIFEST_DIR");
    let python = std::env::var("KJUMP_PYTHON").unwrap_or(format!("{root}/.venv/bin/python"));
    let input: String = cases
        .iter()
        .map(|case| format!("{}\n", case.input))
        .collect();
    let mut command = assert_cmd::Command::new(python);
    let command = command.arg(format!("{root}/tests/cli/evaluate_formulas.py"));
    let output = command.write_stdin(input).output();
    let run = crate::Run::from(output.expect("no Python: run scripts/test")).exits(0);
    assert_eq!(run.stdout.lines().count(), cases.len());
    let number = |text: &str| Float::with_val(200, Float::parse(text).unwrap());
    for (case, found) in cases.iter().zip(run.stdout.lines()) {
        let (line, expected) = (&case.line, &case.expected);
        let error = number(found) / number(expected) - 1_u8;
        assert!(error.abs() < 1e-25, "{line}: {found} against {expected}");
    }
}

#[test]
fn sympy_evaluates_exported_formulas_as_eval_does() {
    let x = ("x", "1/20");
    let mut cases = Vec::new();
    for (law, parameter) in [
        ("poisson(lambda)", Some(("lambda", "5/2"))),
        ("binomial(3, p)", Some(("p", "3/5"))),
        ("negbinomial(N, 0.4)", Some(("N", "3/2"))),
        (
            "mix(0.3: binary(gamma), 0.7: pgf(1/(2 - s)))",
            Some(("gamma", "4/5")),
        ),
        ("", None),
    ] {
        let values: Vec<_> = parameter.into_iter().chain([x]).collect();
        for expression in [
            "F_3'(x)",
            "H_3(x)",
            "J_2(x)",
            "J_1''(x)",
            "G'''(x) + chi(2)",
            "g_3(1, 0.7, 0.5, x)/gamma_2(0.2, 0.1, x^2)",
        ] {
            cases.push(case(expression, law, &values, "sympy"));
        }
        cases.push(case("H_2''(x)", law, &values, "sympy --names always"));
    }
    let (poisson, values) = ("poisson(lambda)", &[("lambda", "5/2"), ("x", "1/200")]);
    cases.push(case("J_12'(x)", poisson, values, "sympy --names always"));
    for expression in [
        "H_2'(x)",
        "diff(J_2(x), lambda)",
        "diff(sqrt(F_1(x))*log(x + pi) - abs(-x)^x/e, x) + min(x, 1)",
    ] {
        cases.extend(["sympy", "mathematica"].map(|to| case(expression, poisson, values, to)));
    }
    assert_sympy_agrees(&cases);
}

#[test]
fn slopes_at_the_centre_are_polynomials_in_the_a_j() {
    let mut cases = Vec::new();
    for (k, options) in [(1, ""), (4, ""), (10, ""), (15, " --names always")] {
        for (function, centre) in [("H", "c"), ("J", "cm"), ("F", "c"), ("F", "cm")] {
            let c = format!("{centre}_{k}");
            let mut case = case(
                &format!("{function}_{k}'({c})"),
                "",
                &[],
                &format!("sympy{options}"),
            );
            for j in 1..=k {
                let a = format!("G'(F_{}({c}) - {c})", j - 1);
                let a = certified(&a, &format!("--law {}", GENERAL[0]));
                case.input["values"][format!("a_{j}")] = a.into();
            }
            cases.push(case);
        }
    }
    assert_sympy_agrees(&cases);
}

#[test]
fn sympy_reads_an_integer_of_any_length() {
    let case = case("H_3(1/7)", "binomial(5, 1/3)", &[], "sympy");
    assert!(case.input["text"].as_str().unwrap().len() > 2 * 4300);
    assert_sympy_agrees(&[case]);
}

#[test]
fn different_variables_get_different_names() {
    for (expression, format, expected) in [
        ("a_1 - a_01", "mathematica", "a[1] - a$01"),
        ("a_1 - a_01", "sympy", "a_1 - a_01"),
        ("a + a_1 + b_1", "mathematica", "a + a$1 + b[1]"),
        ("c + c_2", "mathematica", "c + c$2"),
        (
            "N + N_1 + M_1 + M_01",
            "mathematica",
            "N$ + N$1$ + M$[1] + M$01$",
        ),
    ] {
        let run = kjump(&format!("formula \"{expression}\" --format {format}"));
        assert_eq!(run.exits(0).stdout.trim(), expected);
    }
    let row = &rows("formula H_2(x)+u_1 --at u_1=2 --names always")[0];
    assert!(row["where"]["u_1"].is_null() && row["where"]["uu_1"].is_string());
}

#[test]
fn a_derivative_does_not_hold_a_variable_that_moves_with_it() {
    for options in [
        "diff(y*x,x) --at y=x^2",
        "diff(y*x,x) --at y=x^2 --at x=3 --format json",
        "diff(y*x,x) --at y=z --at z=x^2",
        "z --at z=diff(y*x,x) --at y=x^2",
        "diff(G(x),x) --lambda 2*x",
        "diff(G(y),x) --at y=x^2 --general",
    ] {
        refuses(&format!("formula {options}"), "moves with it");
    }
    refuses(
        "formula diff(G(x),p) --law pmf(0:p,2:q) --at p=1/2 --at q=1/2",
        "add up to 1",
    );
}

#[test]
fn values_are_put_in_after_the_derivative_and_with_the_law() {
    for (options, expected) in [
        ("diff(y*x^2,x) --at x=3 --at y=5", "30"),
        ("y --at y=diff(x^2,x) --at x=3", "6"),
        ("diff(G(0),t) --law binary(t) --at t=1/2", "-1"),
        ("y --at y=G(0) --law binary(1/2)", "0.5"),
        ("diff(G(x),x)*lambda --general --lambda x", "x*G'(x)"),
    ] {
        assert_eq!(rows(&format!("formula {options}"))[0]["formula"], expected);
    }
}

#[test]
fn text_with_names_reads_back() {
    let row = &rows("formula \"J_4'(x)\" --lambda 2 --names always")[0];
    let definitions = row["where"].as_object().unwrap();
    assert!(definitions.len() > 10);
    let at =
        |(name, value): (&String, &Value)| format!(" --at \"{name}={}\"", value.as_str().unwrap());
    let at: String = definitions.iter().map(at).collect();
    assert_eq!(
        certified(
            row["formula"].as_str().unwrap(),
            &format!("--at x=0.01{at}")
        ),
        certified("J_4'(x)", "--at x=0.01 --lambda 2"),
    );
}

#[test]
fn each_format_has_its_own_spelling() {
    for (format, expected) in [
        ("text", "F_1'(x_0) = -G'(1 - x_0)\n"),
        (
            "latex",
            "\\begin{align*}\n  F_{1}'(x_{0}) &= -G'(1 - x_{0})\n\\end{align*}\n",
        ),
        ("sympy", "-Subs(Derivative(G(s), (s, 1)), s, 1 - x_0)\n"),
        ("mathematica", "-Derivative[1][G][1 - x[0]]\n"),
    ] {
        let run = kjump(&format!(
            "formula \"F_1'(x_0)\" --general --format {format}"
        ));
        assert_eq!(run.exits(0).stdout, expected);
    }
}

#[test]
fn a_large_formula_is_named_or_refused() {
    for format in ["text", "latex", "mathematica"] {
        let run = kjump(&format!("formula \"H_40(x)\" --format {format}")).exits(0);
        assert!(run.stdout.len() < 100_000, "{format}");
    }
    refuses("formula \"H_40(x)\" --format sympy", "symbols");
    refuses("formula \"F_500(x)\" --names never", "--names always");
    refuses("formula \"H_10000(x)\"", "limit");
    refuses(
        "formula \"F_100(1/3)\" --law binary(1/2) --names never",
        "limit",
    );
}

#[test]
fn bad_requests_are_refused() {
    refuses("formula nl_2", "`eval` gives its value");
    refuses("formula \"diff(H_2(c_2), lambda)\"", "diff(c_2, lambda)");
    refuses("formula \"H_2'(c_2) - J_2'(cm_2)\"", "separately");
    refuses("formula \"H_2'(c_2) - a_1\"", "rename");
    refuses("formula \"H_2(x)\" --lambda -1", "not a valid law");
    refuses("formula \"H_2(x)\" --general --lambda 2", "nothing uses");
    refuses("formula \"1/(F_0(x) - 1)\"", "divides by 0");
}

#[test]
fn the_conjecture_is_checked_exactly() {
    let report = crate::json("conjecture -k 1..12", 0);
    assert_eq!(report["status"], "proved");
    let rows = report["rows"].as_array().unwrap();
    assert_eq!(rows.len(), 12);
    assert!(
        rows.iter()
            .all(|row| row["identity"] == true && row["negative_terms"] == 0)
    );
    assert_eq!(rows[11]["margin_terms"], 82499);
    refuses("conjecture -k 1..50", "limit");
}

#[test]
fn the_committed_checks_of_the_conjecture_are_current() {
    let run = kjump("conjecture -k 1..12 --format csv").exits(0);
    assert_eq!(run.stdout, include_str!("../../proofs-data/conjecture.csv"));
}
