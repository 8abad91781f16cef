//! `ncrit_k(t)` and `ncrit_k(t, A, B)`: a transition as a function of the other variables.

use crate::{float, json, refuses, rows};

const INFLATED: &str = "--law \"mix(q: pmf(0: 1), 1-q: poisson(lambda))\"";

#[test]
fn a_curve_follows_its_closed_form() {
    // For k = 1 the Poisson threshold is e.
    let curve = rows("plot ncrit_1(t) --law poisson(a*t) --over a=1..2 --digits 12");
    assert!(curve.len() > 100);
    for row in curve {
        let a: f64 = row["vars"]["a"].as_str().unwrap().parse().unwrap();
        assert!((float(&row["values"]["ncrit_1(t)"]) * a - std::f64::consts::E).abs() < 1e-10);
    }
}

#[test]
fn its_own_variable_is_free_whatever_its_value() {
    let row = rows("eval ncrit_1(a) ncrit_1(t) --law poisson(a*t) --at a=2 --at t=4").remove(0);
    let [a, t] = ["ncrit_1(a)", "ncrit_1(t)"].map(|key| float(&row["values"][key]));
    assert!((4.0 * a - std::f64::consts::E).abs() < 1e-13 && (2.0 * a - t).abs() < 1e-13);
}

#[test]
fn ranges_pick_the_two_edges_of_a_window() {
    let (law, names) = (
        format!("{INFLATED} --at q=0.04"),
        ["ncrit_2(lambda,1,5)", "ncrit_2(lambda,5,inf)"],
    );
    let (edges, both) = (
        rows(&format!("critical {law}")),
        rows(&format!("eval {} {law}", names.join(" "))),
    );
    for (edge, name) in edges.iter().zip(names) {
        assert_eq!(
            edge["at"]["lambda"]["value"],
            both[0]["values"][name]["value"]
        );
    }
    refuses(
        &format!("eval ncrit_2(lambda) {law}"),
        "2 transitions, not one",
    );
    json(&format!("check \"{} < {}\" {law}", names[0], names[1]), 0);
    refuses(
        &format!("prove \"{} < {}\" {law}", names[0], names[1]),
        "one threshold for each game",
    );
}

#[test]
fn it_tells_the_phase_only_on_its_own_range() {
    let claim =
        format!("\"lambda > ncrit_2(lambda, 1, 5) implies nd_2 > 0\" {INFLATED} --at q=0.04");
    json(&format!("prove {claim} --lambda 1..5"), 0);
    json(&format!("prove {claim} --lambda 1..12"), 1);
    let there = rows(&format!(
        "duration {INFLATED} --at q=0.04 --lambda ncrit_2(lambda,1,5)"
    ));
    assert_eq!(there[0]["mean"]["value"], "inf");
}

#[test]
fn a_plot_skips_the_values_without_a_transition() {
    let report = json(
        "plot ncrit_1(t,1,2) --law poisson(a*t) --over a=1..2:0.25",
        0,
    );
    assert_eq!(report["rows"].as_array().unwrap().len(), 3);
}

#[test]
fn faults_are_named() {
    let law = "--law poisson(a*t)";
    refuses(
        &format!("eval ncrit_2(x) {law} --at a=1"),
        "variable of poisson(a*t)",
    );
    refuses(&format!("eval ncrit_2(t) {law}"), "`a` needs one value");
    refuses(
        &format!("prove \"ncrit_2(t) > 1\" {law} --over a=1..2"),
        "`a` needs one value",
    );
    refuses(
        &format!("eval ncrit_2(t,1) {law} --at a=1"),
        "ncrit_2(t, A, B)",
    );
    refuses(&format!("eval ncrit_2(t,1,pi) {law} --at a=1"), "rational");
    refuses(&format!("eval ncrit_2(t,3,1) {law} --at a=1"), "empty");
    refuses(
        &format!("eval diff(ncrit_2(t),a) {law} --at a=1"),
        "no derivative",
    );
}
