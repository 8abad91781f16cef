//! `critical`: closed forms, and the traps in which a solution of the equations is no transition.

use serde_json::Value;

use crate::{float, json, kjump, refuses, rows};

const LATE_JUMP: &str = r#"--law "pmf(0: 1-t, 2: 0.15*t, 20: 0.85*t)""#;
const EARLY_JUMP: &str = r#"--law "pmf(0: 1-t, 1: 0.15*t, 20: 0.85*t)""#;

/// Each row's parameter, kind and side.
fn summary(rows: &[Value]) -> Vec<(f64, String)> {
    let row = |row: &Value| {
        let at = row["at"].as_object().unwrap().values().next().unwrap();
        (
            float(at),
            format!(
                "{} {}",
                row["kind"].as_str().unwrap(),
                row["draws"].as_str().unwrap()
            ),
        )
    };
    rows.iter().map(row).collect()
}

#[track_caller]
fn assert_transitions(rows: &[Value], expected: &[(f64, &str)]) {
    let found = summary(rows);
    assert_eq!(found.len(), expected.len(), "{found:?}");
    for ((at, kind), (near, expected)) in found.iter().zip(expected) {
        assert!((at - near).abs() < 1e-6 && kind == expected, "{found:?}");
    }
}

#[test]
fn closed_forms_agree_in_every_digit() {
    for (law, name, value) in [("poisson(t)", "t", "e"), ("binary(t)", "t", "sqrt(3)/2")] {
        let row = &rows(&format!("critical -k 1 --law {law} --digits 200"))[0];
        let exact = &rows(&format!("eval {value} --digits 200"))[0]["values"][value];
        assert_eq!(row["at"][name]["value"], exact["value"]);
        assert_eq!(row["scope"], "global");
    }
}

#[test]
fn a_transition_at_a_simple_number_is_found() {
    let rows = rows("critical -k 1 --game misere --law binary(t) --over t=0.5..1");
    assert_eq!(rows[0]["at"]["t"]["value"], "0.750000000000000");
}

#[test]
fn a_pair_born_where_draws_exist_is_no_transition() {
    let local = rows(&format!("critical -k 1 {LATE_JUMP} --local"));
    assert!(
        summary(&local)
            .iter()
            .any(|(at, kind)| (at - 0.992192).abs() < 1e-6 && kind == "jump above")
    );
    assert!(local.iter().all(|row| row["scope"] == "local"));
    let global = rows(&format!("critical -k 1 {LATE_JUMP}"));
    assert_transitions(&global, &[(0.987536, "continuous above")]);
}

#[test]
fn draws_can_begin_with_a_jump_while_the_centre_is_stable() {
    assert_transitions(
        &rows(&format!("critical -k 2 {EARLY_JUMP}")),
        &[(0.996732, "jump above")],
    );
    let row = &rows(&format!("eval H_2'(c_2) nd_2 {EARLY_JUMP} --at t=0.99674"))[0]["values"];
    assert!(float(&row["H_2'(c_2)"]) < 1.0 && float(&row["nd_2"]) > 0.1);
}

#[test]
fn draws_can_end_again() {
    let rows = rows(&format!(
        "critical -k 1 --game misere {EARLY_JUMP} --over t=0.01..0.95"
    ));
    assert_transitions(
        &rows,
        &[
            (0.310404, "continuous above"),
            (0.604140, "continuous below"),
        ],
    );
}

#[test]
fn a_reversed_parameter_mirrors_a_jump() {
    let rows = rows(r#"critical -k 1 --law "pmf(0: u, 2: (1-u)/2, 10: (1-u)/2)""#);
    assert_transitions(&rows, &[(1.0 - 0.979087, "jump below")]);
}

#[test]
fn a_range_that_stops_just_short_has_no_transition() {
    assert_transitions(&rows("critical --lambda 1..2.41019116692504"), &[]);
    assert_transitions(
        &rows("critical --lambda 1..2.41019116692505"),
        &[(2.410191, "continuous above")],
    );
}

#[test]
fn a_range_may_start_at_a_named_transition() {
    let rows = rows("critical -k 1 --lambda ncrit_1..3");
    assert_transitions(&rows, &[(std::f64::consts::E, "continuous above")]);
}

#[test]
fn an_end_that_no_rule_covers_is_left_and_gets_no_certificate() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("proof.json");
    let line = format!(
        "critical -k 2 --game misere --law negbinomial(0.01,p) --certificate \"{}\"",
        file.display()
    );
    let report = json(&line, 3);
    assert_eq!(report["left"][0]["box"]["p"][0], "0");
    assert!(!file.exists());
}

#[test]
fn a_small_budget_leaves_regions_and_claims_no_scope() {
    let report = json("critical -k 3 --max-boxes 12", 3);
    assert!(
        report["rows"]
            .as_array()
            .unwrap()
            .iter()
            .all(|row| row["scope"] == "partial")
    );
    assert!(
        report["left"][0]["reason"]
            .as_str()
            .unwrap()
            .contains("--max-boxes")
    );
}

#[test]
fn the_proof_is_the_same_on_any_number_of_threads() {
    let folder = tempfile::tempdir().unwrap();
    let proof = |threads: u32| {
        let file = folder.path().join(threads.to_string());
        kjump(&format!(
            "critical -k 2..4 --threads {threads} --certificate \"{}\"",
            file.display()
        ))
        .exits(0);
        std::fs::read(file).unwrap()
    };
    assert_eq!(proof(1), proof(3));
}

#[test]
fn a_question_without_one_free_parameter_is_refused() {
    refuses("critical --lambda 2", "free parameter");
    refuses("critical --law negbinomial(r,p)", "exactly one");
    refuses(
        "critical --law binary(t) --over t=0.5..2",
        "between 0 and 1",
    );
    refuses("critical --lambda 3..2", "empty");
    refuses("eval ncrit_1 --law poisson(2)", "free parameter");
}

#[test]
fn a_range_keeps_its_irrational_ends() {
    for (range, count, note) in [
        ("e+1e-40..5", 0, "there are draws"),
        ("1..e-1e-40", 0, "there are no draws"),
        ("e-1e-40..5", 1, ""),
        ("1..e+1e-200", 1, ""),
        ("1..ncrit_1", 1, ""),
    ] {
        let report = json(&format!("critical -k 1 --lambda {range}"), 0);
        assert_eq!(report["rows"].as_array().unwrap().len(), count, "{range}");
        assert!(report["notes"].to_string().contains(note), "{report}");
    }
    assert!(rows("critical -k 1 --local --lambda e+1e-40..5").is_empty());
    let report = json("critical -k 1 --lambda 1..e", 3);
    assert!(report["rows"][0].is_null() && report["left"].to_string().contains("ncrit_1"));
    refuses("critical -k 1 --lambda e+1e-40..e", "is empty");
    refuses(
        "critical -k 1 --law binomial(900,m/900) --over m=1..inf",
        "valid only",
    );
}

#[test]
fn a_law_that_no_certificate_can_hold_is_refused() {
    let line = "critical -k 1 --law poisson(t+a*a) --at a=1e-5000001 --over t=1..2";
    refuses(line, "fits no certificate");
}
