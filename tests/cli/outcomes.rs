//! `outcomes` and `fixed-points` against the equations for k = 1, solved in plain floats.

use crate::{float, json, rows};

/// The least fixed point of x → G(1 - G(1 - x)) for a Poisson law.
fn least_fixed_point(lambda: f64) -> f64 {
    let step = |x: f64| (-lambda * x).exp();
    (0..10_000).fold(0.0, |x, _| step(step(x)))
}

#[test]
fn outcomes_solve_the_equations_for_one_step() {
    let row = &rows("outcomes -k 1 --lambda 4")[0];
    let lose = least_fixed_point(4.0);
    let win = 1.0 - (-4.0 * lose).exp();
    for (key, expected) in [("lose", lose), ("win", win), ("draw", 1.0 - lose - win)] {
        assert!((float(&row[key]) - expected).abs() < 1e-13, "{key}");
    }
}

#[test]
fn fixed_points_rise_and_only_those_up_to_the_centre_have_a_law() {
    let rows = rows("fixed-points -k 1 --lambda 4 --automaton");
    let lose = least_fixed_point(4.0);
    assert_eq!(rows.len(), 3);
    assert!((float(&rows[0]["x"]) - lose).abs() < 1e-13);
    assert!((float(&rows[2]["x"]) - (-4.0 * lose).exp()).abs() < 1e-13);
    for (n, row) in rows.iter().enumerate() {
        assert_eq!(row["centre"], n == 1);
        assert_eq!(row["simple"], true);
        assert_eq!(row["automaton"].is_null(), n == 2);
    }
}

#[test]
fn the_transition_itself_is_undecided_and_says_where() {
    let report = json("outcomes -k 1 --lambda e --max-bits 128", 3);
    let left = &report["left"][0];
    assert_eq!(report["status"], "undecided");
    assert_eq!((&left["k"], &left["game"]), (&1.into(), &"normal".into()));
    assert_eq!(left["box"], serde_json::json!({"lambda": ["e", "e"]}));
    assert!(report["rows"][0]["draw"]["value"].is_null());
}

/// Far from χ(0), F has roots outside its domain, and F - χ(0) a zero next to which log F is steep.
#[test]
fn the_centre_is_found_many_decades_above_the_chance_of_a_leaf() {
    // As t → 1, c_1 solves (1 - x)² = x, and c_2 solves ((1 - x)² - x)² = x.
    for line in ["binary(1-1e-20)", "binary(1-1e-9) --game misere"] {
        let points = rows(&format!("fixed-points -k 2 --law {line}"));
        let centre = points.iter().find(|row| row["centre"] == true).unwrap();
        let x = float(&centre["x"]);
        assert!(x < 0.38 && (((1.0 - x).powi(2) - x).powi(2) - x).abs() < 1e-8);
    }
    let x = float(&rows("eval cm_1 --law negbinomial(20,0.1)")[0]["values"]["cm_1"]);
    assert!(((1.0 + 9.0 * x).powi(-20) - x).abs() < 1e-14);
}
