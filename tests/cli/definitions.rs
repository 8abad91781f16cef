//! `--let`: functions and constants, in every kind of text.

use crate::{float, json, kjump, refuses, rows};

/// The values of the one row of `eval`, in the order of their names.
fn values(line: &str) -> Vec<f64> {
    let row = rows(&format!("eval {line}")).remove(0);
    row["values"]
        .as_object()
        .unwrap()
        .values()
        .map(float)
        .collect()
}

#[test]
fn a_call_takes_primes_and_diff() {
    let f = "--let \"a = 3\" --let \"f(x) = t*x^a\" --let \"g(x, y) = f'(x)*y\" --at t=5";
    assert_eq!(values(&format!("f(2) {f}")), [40.0]);
    assert_eq!(values(&format!("f''(f(1)) {f}")), [150.0]);
    assert_eq!(values(&format!("g(2,7) {f}")), [420.0]);
    assert_eq!(values(&format!("diff(f'(t),t) {f}")), [225.0]);
}

#[test]
fn a_diff_inside_a_definition_holds_its_argument() {
    let line = "d(t) e1(t^2) --let \"d(x) = diff(x*t, t)\" --let \"e1(x) = diff(x^2, x)\" --at t=3";
    assert_eq!(values(line), [3.0, 18.0]);
}

#[test]
fn a_parameter_is_not_the_variable_of_its_name() {
    assert_eq!(values("f'(1)+x --let \"f(x) = x^3\" --at x=10"), [13.0]);
    // The range of the variable x says nothing about the parameter x.
    refuses(
        "prove \"f'(x + 1) > 0\" --let \"f(x) = G(x)\" --lambda 2 --over x=0..1",
        "outside",
    );
    refuses(
        "eval f'(n) --let \"f(n) = nl_2(n)\" --lambda 2 --at n=3",
        "whole number",
    );
}

#[test]
fn an_argument_that_is_not_used_still_needs_a_value() {
    for call in ["f(log(x))", "f'(log(x))"] {
        refuses(&format!("eval {call} --let \"f(y) = 1\" --at x=-1"), "log");
        refuses(
            &format!("prove {call}<2 --let \"f(y) = 1\" --over x=-1..1"),
            "log",
        );
    }
}

#[test]
fn a_law_and_a_range_may_use_definitions() {
    let typed = rows("outcomes --law pgf(exp(3*(s-1)))");
    for line in [
        "--let \"f(y) = exp(m*(y - 1))\" --law pgf(f(s)) --at m=3",
        "--let \"lambda = 3\"",
        "--let \"f(y) = y + 1\" --lambda f(2)",
    ] {
        assert_eq!(
            rows(&format!("outcomes {line}"))[0]["draw"],
            typed[0]["draw"],
            "{line}"
        );
    }
}

#[test]
fn k_counts_as_used_only_through_a_definition_that_is_used() {
    let both = rows("eval a --let \"a = c_k\" -k 1,2 --lambda 2");
    assert_ne!(both[0]["values"], both[1]["values"]);
    refuses(
        "eval c_1 --let \"a = c_k\" -k 1,2 --lambda 2",
        "nothing uses",
    );
    refuses("outcomes --let \"a = k\" --law poisson(a)", "uses k");
}

#[test]
fn formulas_limits_and_labels_see_through_primes() {
    let f = "--let \"f(x) = x^3\"";
    assert_eq!(
        kjump(&format!("formula f'(2*y) {f}")).exits(0).stdout,
        "f'(2*y) = 12*y^2\n"
    );
    assert_eq!(
        float(&rows(&format!("limit f'(x)/x^2 {f} --to x=inf"))[0]["value"]),
        3.0
    );
    assert_eq!(
        json(&format!("prove f'(x)>x {f} --over x=1..inf"), 0)["status"],
        "proved"
    );
    let table = kjump(&format!("eval gfp(f) f''(1) {f} --format latex"))
        .exits(0)
        .stdout;
    assert!(
        table.contains(r"$\mathrm{gfp}(f)$") && table.contains("$f''(1)$"),
        "{table}"
    );
}

#[test]
fn a_fault_is_named_and_pointed_at() {
    for (line, cause, column) in [
        ("f(1) --let \"f(x) = 1 + f(x)\"", "defined by itself", 12),
        (
            "a --let \"a = 2*b\" --let \"b = 1\"",
            "defined only later",
            7,
        ),
        ("1 --let \"exp(x) = x\"", "built in", 1),
        ("1 --let \"nl_2 = 1\"", "built in", 1),
        ("1 --let \"lfp(x) = x\"", "built in", 1),
        ("1 --let \"f(x, k) = x\"", "built in", 6),
        ("1 --let \"s = 1\"", "generating function", 1),
        ("1 --let \"f(x, x) = x\"", "parameter twice", 6),
        ("a --let \"a = 1\" --let \"a = 2\"", "defined twice", 1),
        ("a --let \"a = 1\" --at a=2", "also given a value", 1),
        ("1 --let \"f(x) x\"", "NAME(x) = EXPR", 6),
        ("2*f(1,2) --let \"f(x) = x\"", "takes one argument", 3),
        ("f --let \"f(x) = x\"", "takes one argument", 1),
        ("a(1) --let \"a = 1\"", "takes no argument", 1),
        ("f'(1,2) --let \"f(x, y) = x\"", "takes primes", 2),
        ("diff(1,a) --let \"a = 1\"", "no variable", 8),
        (
            "lfp(f) --let \"f(x, y) = x\"",
            "function of one argument",
            5,
        ),
        ("lfp(G(x))", "bare name", 5),
        (
            "f(1) --let \"f(lambda) = nl_2\" --lambda 2",
            "does not reach",
            3,
        ),
        (
            "g(1) --let \"f(x) = t\" --let \"g(t) = f(t)\" --at t=2",
            "does not reach",
            3,
        ),
    ] {
        refuses(&format!("eval {line}"), cause);
        refuses(&format!("eval {line}"), &format!("^ column {column}\n"));
    }
}

#[test]
fn a_chain_that_doubles_is_refused_and_one_of_fixed_points_is_shared() {
    let chain = |first: &str, next: &str| {
        let link = |i: usize| {
            format!(
                " --let \"f{i}{}\"",
                next.replace('#', &format!("f{}", i - 1))
            )
        };
        format!(
            "--let \"f0{first}\"{}",
            String::from_iter((1..=40).map(link))
        )
    };
    refuses(&format!("eval f40 {}", chain(" = pi", " = #*#")), "limit");
    for next in [
        "(x) = #(x) + #(2*x)",
        "(x) = #'(x) + #'(2*x)",
        "(x) = #(#(x))",
    ] {
        refuses(
            &format!("eval f40(1) {}", chain("(x) = exp(x)", next)),
            "limit",
        );
    }
    let nested = chain("(x) = 1/2", "(x) = (x + lfp(#))/2");
    assert_eq!(values(&format!("lfp(f40) {nested}")), [0.5]);
}
