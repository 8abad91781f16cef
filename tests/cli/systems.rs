//! `solve` with several equations.

use serde_json::Value;

use crate::{float, json, kjump, refuses, rows};

const SQUARE: &str = "--over x=0..1 --over y=0..1";

fn points(rows: &Value) -> Vec<Vec<f64>> {
    let point = |row: &Value| row["at"].as_object().unwrap().values().map(float).collect();
    rows.as_array().unwrap().iter().map(point).collect()
}

fn solutions(line: &str) -> Vec<Vec<f64>> {
    points(&json(&format!("solve {line}"), 0)["rows"])
}

#[test]
fn every_solution_is_found_once_and_in_order() {
    // The second iterate of the logistic map has four fixed points.
    let found = solutions(&format!("\"y = 4*x*(1 - x) and x = 4*y*(1 - y)\" {SQUARE}"));
    let cycle = [-1.0, 1.0].map(|sign| (5.0 + sign * 5_f64.sqrt()) / 8.0);
    let expected = [[0.0, 0.0], cycle, [0.75, 0.75], [cycle[1], cycle[0]]];
    assert_eq!(found.len(), expected.len());
    for (found, expected) in found.concat().iter().zip(expected.concat()) {
        assert!((found - expected).abs() < 1e-14, "{found}");
    }
}

#[test]
fn four_equations_have_all_their_solutions() {
    let ranges = "--over a=-2..2 --over b=-2..2 --over x=-2..2 --over y=-2..2";
    let found = solutions(&format!(
        "\"a^2 = 2 and b^2 = a^2 + 1 and x^2 + a = 2 and y*b = 1\" {ranges}"
    ));
    assert_eq!(found.len(), 8);
}

#[test]
fn close_solutions_are_told_apart_and_near_misses_are_none() {
    let parabola = |shift: &str| format!("\"y = (x - 1/pi)^2 + 1/3 and y = 1/3 {shift}\" {SQUARE}");
    assert_eq!(solutions(&parabola("+ 1e-40")).len(), 2);
    assert_eq!(solutions(&parabola("- 1e-40")).len(), 0);
    let report = json(&format!("solve {}", parabola("")), 3);
    assert!(
        report["left"][0]["reason"]
            .as_str()
            .unwrap()
            .contains("multiple solution")
    );
}

#[test]
fn a_solution_on_the_edge_needs_to_be_exact() {
    assert_eq!(
        solutions(&format!("\"x^2 = y and y = x\" {SQUARE}")),
        [[0.0; 2], [1.0; 2]]
    );
    assert_eq!(
        solutions(&format!("\"x*exp(y) = 0 and 2*y^2 + x = 1\" {SQUARE}")).len(),
        1
    );
    assert_eq!(
        solutions(&format!("\"x = 1 + 1e-30 and y = x/2\" {SQUARE}")).len(),
        0
    );
    let report = json(
        "solve \"x^2 = 2 and y = x/2\" --over x=0..sqrt(2) --over y=0..1 --max-boxes 2000",
        3,
    );
    assert_eq!(points(&report["rows"]).len(), 0);
}

#[test]
fn a_range_may_move_and_a_part_may_have_no_value() {
    let moving = solutions("\"x + y = 1 and x = 3*y\" --over x=0.1..1 --over y=0..x");
    assert_eq!(moving, [[0.75, 0.25]]);
    let report = json(
        "solve \"log(x) = y and sqrt(x)*y = 0\" --over x=-2..2 --over y=-1..1",
        0,
    );
    assert_eq!(points(&report["rows"]), [[1.0, 0.0]]);
    assert!(report["notes"][0].as_str().unwrap().starts_with("skipped"));
}

#[test]
fn a_jump_has_the_digits_of_critical() {
    let family = "--law \"pmf(0: 1-t, 2: t/2, 10: t/2)\" --digits 60";
    let jump = rows(&format!("critical -k 1 {family}")).remove(0);
    let touch = "\"H_1(x) = x and H_1'(x) = 1\" --over t=0.97..0.985 --over x=0.03..0.08";
    let found = rows(&format!("solve {touch} {family}")).remove(0);
    assert_eq!(found["at"]["t"]["value"], jump["at"]["t"]["value"]);
    assert_eq!(found["at"]["x"]["value"], jump["x"]["value"]);
}

#[test]
fn a_curve_of_solutions_is_left() {
    let report = json(
        &format!("solve \"x = y and 2*x = 2*y\" {SQUARE} --max-boxes 500"),
        3,
    );
    assert_eq!(points(&report["rows"]).len(), 0);
}

#[test]
fn starved_precision_loses_no_solution() {
    for bits in [2, 8, 20, 40] {
        let line =
            format!("solve \"x^2 = y and x + y = 1\" {SQUARE} --max-bits {bits} --format json");
        let report = kjump(&line).exits(3).json();
        assert!(!report["left"].as_array().unwrap().is_empty());
    }
}

#[test]
fn it_takes_as_many_bounded_ranges_as_equations() {
    refuses(
        "solve \"x = 1 and x = 2\" --over x=0..3",
        "2 equations need 2 ranges",
    );
    refuses(&format!("solve \"x = y\" {SQUARE}"), "as many equations");
    refuses(
        &format!("solve \"x = y or x = 0\" {SQUARE}"),
        "joined by `and`",
    );
    refuses(
        "solve \"x = 1 and y = 1\" --over x=0..inf --over y=0..3",
        "bounded",
    );
    refuses(
        "solve \"x = 1 and y = 1\" --over x=3..0 --over y=0..3",
        "empty",
    );
    refuses(
        "solve \"x = 1 = 2 = 3 = 4 = 5\" --over x=0..3",
        "limit of 4",
    );
}
