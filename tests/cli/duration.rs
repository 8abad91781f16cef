//! `duration` and its names in expressions, on a path: with k = 1, T is the path's length.

use crate::{float, json, kjump, refuses, rows};

const PATH: &str = r#"--law "pmf(0: 1-p, 1: p)" --at p=0.6"#;

#[track_caller]
fn assert_near(number: &serde_json::Value, expected: f64) {
    assert!(
        (float(number) - expected).abs() < 1e-12,
        "{number} is not {expected}"
    );
}

#[test]
fn a_path_has_a_geometric_duration_in_both_games() {
    let rows = rows(&format!("duration {PATH} -k 1 --game both --rounds 7"));
    assert_eq!(rows.len(), 2);
    for row in rows {
        let expected = [
            ("ends", 1.0),
            ("mean", 1.5),
            ("variance", 3.75),
            ("slope", 0.36),
            ("centre_slope", -0.6),
        ];
        for (key, value) in expected {
            assert_near(&row[key], value);
        }
        assert_eq!(row["distribution"].as_array().unwrap().len(), 7);
        for n in 0..7 {
            assert_near(&row["distribution"][n], 0.4 * 0.6_f64.powi(n as i32));
        }
    }
}

#[test]
fn expressions_have_the_mean_and_the_early_outcomes() {
    let expected = [
        ("nT_1", 1.5),
        ("mT_1", 1.5),
        ("nl_1(3)", 0.4 + 0.4 * 0.36),
        ("mw_1(3)", 0.4 + 0.4 * 0.36),
        ("nw_1(3)", 0.24),
        ("ml_1(3)", 0.24),
        ("md_1(0)", 1.0),
        ("nd_1(2+3)", 0.6_f64.powi(5)),
        ("diff(nd_1(4),p)", 4.0 * 0.216),
    ];
    let names = expected.map(|(name, _)| name).join(" ");
    let row = &rows(&format!("eval {names} {PATH}"))[0];
    for (name, value) in expected {
        assert_near(&row["values"][name], value);
    }
}

#[test]
fn many_rounds_lose_no_digits() {
    let row = &rows("eval nl_2(2000) nl_2 --lambda 2 --max-bits 106")[0];
    assert_eq!(
        row["values"]["nl_2(2000)"]["value"],
        row["values"]["nl_2"]["value"]
    );
}

#[test]
fn it_says_why_the_mean_is_finite() {
    let run = kjump("duration --lambda 2").exits(0);
    assert!(run.stderr.contains("finite because H'(ℓ) < 1"), "{run:?}");
}

#[test]
fn at_a_transition_the_mean_has_no_upper_bound() {
    let report = json("duration -k 1 --lambda e --max-bits 128", 3);
    let mean = &report["rows"][0]["mean"];
    assert!(mean["value"].is_null() && mean["hi"] == "inf", "{mean}");
}

#[test]
fn a_number_of_rounds_is_whole_and_limited() {
    for n in ["1.5", "-1", "pi", "nl_2"] {
        refuses(&format!("eval nl_2({n}) --lambda 2"), "whole number");
    }
    refuses("eval nl_2(1e30) --lambda 2", "limit of 100000");
    refuses("duration --lambda 2 --rounds 100001", "limit of 100000");
}
