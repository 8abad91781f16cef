//! `check`, `solve`, `maximize` and `minimize`, against closed forms and plain iteration in floats.

use std::f64::consts::{E, PI, SQRT_2};

use serde_json::Value;

use crate::{float, json, kjump, refuses, rows};

/// For k = 1 its draws begin with a jump.
pub const JUMPING: &str = "--law \"pmf(0: 1-t, 2: t/2, 10: t/2)\"";
/// e, to 50 digits.
const E_50: &str = "2.7182818284590452353602874713526624977572470937000";

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64]) {
    let is_close = |(a, b): (&f64, &f64)| (a - b).abs() <= 1e-12 * b.abs();
    let agrees = found.len() == expected.len() && found.iter().zip(expected).all(is_close);
    assert!(agrees, "{found:?}, expected {expected:?}");
}

/// The numbers of all rows: `at`, then `to` and `value` where there are any.
fn numbers(rows: &[Value]) -> Vec<f64> {
    let of_row = |row: &Value| -> Vec<f64> {
        let places = ["at", "to"]
            .into_iter()
            .filter_map(|key| row[key].as_object());
        let places = places.flat_map(|place| place.values());
        places.chain(row.get("value")).map(float).collect()
    };
    rows.iter().flat_map(of_row).collect()
}

#[track_caller]
pub fn finds(line: &str, expected: &[f64]) {
    assert_close(&numbers(&rows(line)), expected);
}

/// Whether a region that is left holds `x`.
fn leaves(report: &Value, name: &str, x: f64) -> bool {
    let end = |left: &Value, i: usize| {
        left["box"][name][i]
            .as_str()
            .unwrap()
            .parse::<f64>()
            .unwrap()
    };
    (report["left"].as_array().unwrap().iter()).any(|left| end(left, 0) <= x && x <= end(left, 1))
}

/// nl_k and nd_k for k = 1 or 2, by iterating the definition of H from 0.
fn outcomes(g: impl Fn(f64) -> f64, k: u32) -> (f64, f64) {
    let step = |x: f64| {
        let f_1 = g(1.0 - x);
        let f_2 = g(f_1 - x);
        match k {
            1 => (g(1.0 - f_1), f_1),
            _ => (g(g(1.0 - f_2) - g(f_1 - f_2)), f_2),
        }
    };
    let loss = (0..20_000).fold(0.0, |x, _| step(x).0);
    (loss, step(loss).1 - loss)
}

fn poisson(lambda: f64, k: u32) -> (f64, f64) {
    outcomes(|s| (lambda * (s - 1.0)).exp(), k)
}

#[test]
fn check_gives_each_kind_of_verdict() {
    for (claim, verdict, code) in [
        ("\"H_3(c_3) = c_3\" --lambda 3 --digits 200", "agrees", 0),
        (
            "\"H_3(c_3) = c_3 + 1e-190\" --lambda 3 --digits 200",
            "refuted",
            1,
        ),
        (
            "\"H_3(c_3) = c_3 + 1e-210\" --lambda 3 --digits 200",
            "agrees",
            0,
        ),
        ("\"H_3(c_3) - c_3 = 0\" --lambda 3", "agrees", 0),
        ("\"nl_2 = 0\" --lambda 100", "refuted", 1),
        ("\"pi = 3.1416\" --digits 5", "agrees", 0),
        ("\"pi = 3.1415\" --digits 5", "refuted", 1),
        ("\"1.05 = 1\" --digits 2", "agrees", 0),
        ("\"1.0501 = 1\" --digits 2", "refuted", 1),
        ("\"chi(0) < nl_2 <= c_2\" --lambda 2", "proved", 0),
        ("\"nl_2 < c_2\" --lambda 2", "refuted", 1),
        ("\"nl_2 <= c_2\" --lambda ncrit_2-0.01", "proved", 0),
        ("\"c_1 <= 1/e\" --lambda e", "agrees", 0),
        ("\"c_1 <= 1/e - 1e-100\" --lambda e", "refuted", 1),
        ("\"c_1 < 1/e\" --lambda e", "undecided", 3),
        ("\"x > 0 implies log(x) < x\" --at x=-1", "proved", 0),
        ("\"pi = 3.1416 implies 1 < 0\" --digits 5", "undecided", 3),
    ] {
        let report = json(&format!("check {claim}"), code);
        assert_eq!(report["rows"][0]["verdict"], verdict, "{claim}");
    }
}

#[test]
fn a_refuted_row_has_its_counterexample() {
    let report = json("check \"nd_1 <= 0\" --lambda 2..3:1", 1);
    assert_eq!(report["rows"][0]["counterexample"], Value::Null);
    assert_eq!(report["rows"][1]["counterexample"]["lambda"], "3");
}

#[test]
fn solve_finds_each_root_once() {
    for (question, roots) in [
        (
            "\"x*(x - 1/2)*(x - 1) = 0\" --over x=0..1",
            &[0.0, 0.5, 1.0][..],
        ),
        ("\"(x^2 - 2)^2 = 0\" --over x=-2..2", &[-SQRT_2, SQRT_2]),
        ("\"x^3 + 1 = x^2 + x\" --over x=-pi..pi", &[-1.0, 1.0]),
        ("\"exp(x) = 1 + x + x^2/2\" --over x=-1..2", &[0.0]),
        ("\"(x - 1)*(x - 1 - 1e-30) = 0\" --over x=0..3", &[1.0, 1.0]),
        ("\"x = 1e-100\" --over x=0..3", &[1e-100]),
        ("\"1/(x - 1/3) = 0\" --over x=0..1", &[]),
        ("\"1/(x - pi) = 1\" --over x=0..5", &[PI + 1.0]),
        (
            "\"(x^2 - 1/9)/(x - 1/3) = 0\" --over x=-1..1",
            &[-1.0 / 3.0],
        ),
        ("\"log(x) = 0\" --over x=-1..2", &[1.0]),
        ("\"abs(x) = x\" --over x=-pi..2", &[0.0, 2.0]),
        ("\"max(x, pi) = pi\" --over x=1..5", &[1.0, PI]),
        (
            "\"H_1(x) = x\" --lambda 1 --over x=0..c_1",
            &[0.567_143_290_409_783_8],
        ),
    ] {
        finds(&format!("solve {question}"), roots);
    }
}

#[test]
fn solutions_satisfy_the_definitions() {
    let found = numbers(&rows("solve \"nd_2 = nd_1\" --lambda 2.5..5"));
    assert_eq!(found.len(), 1);
    assert!((poisson(found[0], 2).1 - poisson(found[0], 1).1).abs() < 1e-11);
}

#[test]
fn an_interval_of_solutions_ends_at_the_transition() {
    let found = rows("solve \"nl_1 = c_1\" --lambda 1..inf --digits 50");
    assert_eq!(
        (found.len(), &found[0]["to"]["lambda"]["value"]),
        (1, &E_50.into())
    );
    finds("solve \"nd_1 = 0\" --lambda 0..e", &[0.0, E]);
    finds("solve \"nd_1 = 0\" --lambda ncrit_1..4", &[E]);
    finds("minimize nd_1 --lambda 1..4", &[1.0, E, 0.0]);
}

#[test]
fn a_hole_in_an_interval_of_solutions_leaves_two_rows() {
    for limit in ["", "--max-boxes 3000"] {
        let report = json(&format!("solve x/x=1 --over x=-1..1 {limit}"), 3);
        let found = numbers(report["rows"].as_array().unwrap());
        assert!(
            matches!(found[..], [-1.0, a, b, 1.0] if a < 0.0 && 0.0 < b),
            "{found:?}"
        );
        assert!(leaves(&report, "x", found[1] / 2.0) && leaves(&report, "x", found[2] / 2.0));
    }
}

#[test]
fn roots_at_and_next_to_a_cusp_are_found() {
    let found = rows("solve \"nl_1 = 1/e\" --lambda 1..4 --digits 50");
    assert_eq!(
        (found.len(), &found[0]["at"]["lambda"]["value"]),
        (1, &E_50.into())
    );
    finds("solve \"nd_1 = 1e-10\" --lambda 1..4", &[E]);
}

#[test]
fn a_change_of_sign_at_a_jump_is_no_solution() {
    finds(
        &format!("solve \"nd_1 = 0.1\" {JUMPING} --over t=0.9..0.999"),
        &[],
    );
    // Here draws jump from 0.12 to 0.71 at a point that is no transition.
    let law = "--law \"pmf(0: 1-t, 2: 0.15*t, 20: 0.85*t)\"";
    let report = json(
        &format!("solve \"nd_1 = 0.4\" {law} --over t=0.991..0.993 --digits 4"),
        3,
    );
    assert_eq!(report["rows"].as_array().map(Vec::len), Some(0));
    let from: f64 = report["left"][0]["box"]["t"][0]
        .as_str()
        .unwrap()
        .parse()
        .unwrap();
    assert!((from - 0.992_192).abs() < 2e-6, "{from}");
}

#[test]
fn a_tangency_is_left_and_not_claimed() {
    for margin in ["", "+ 1e-2000"] {
        let line = format!("solve \"exp(x - pi) {margin} = 1 + x - pi\" --over x=3..4");
        let report = json(&line, 3);
        assert!(
            leaves(&report, "x", PI) && report["rows"][0].is_null(),
            "{report}"
        );
    }
}

#[test]
fn extrema_match_closed_forms() {
    let third = 1.0 / 3.0;
    for (question, expected) in [
        (
            "maximize \"x^2*exp(-x)\" --over x=0..10",
            &[2.0, 4.0 / (E * E)][..],
        ),
        ("maximize \"x^3 - x\" --over x=-1..e", &[E, E * E * E - E]),
        ("minimize \"x^4\" --over x=-1..2", &[0.0, 0.0]),
        ("minimize \"abs(x - 1/3)\" --over x=-1..2", &[third, 0.0]),
        (
            "minimize \"abs(x - 1/3) + abs(y)\" --over x=-1..1 --over y=-1..2",
            &[third, 0.0, 0.0],
        ),
        (
            "maximize \"-max(abs(x - 1/3), abs(y - 0.2))\" --over x=0..1 --over y=0..1",
            &[third, 0.2, 0.0],
        ),
        ("maximize \"min(x, 2*pi - x)\" --over x=0..4", &[PI, PI]),
        ("maximize \"x^2\" --over x=-1..1", &[-1.0, 1.0, 1.0, 1.0]),
        ("maximize \"x - x + pi\" --over x=0..1", &[0.0, 1.0, PI]),
        (
            "maximize \"x*y*(1 - x - y)\" --over x=0..1 --over y=0..1",
            &[third, third, 1.0 / 27.0],
        ),
        (
            "maximize \"y*(1 - y) - x/4\" --over x=0..1 --over y=0..x",
            &[0.375, 0.375, 0.140_625],
        ),
        (
            "maximize \"x + 2*exp(-1e8*(x - sqrt(0.1))^2)\" --over x=0..1 --digits 5",
            &[0.31623, 2.3162],
        ),
    ] {
        finds(question, expected);
    }
}

#[test]
fn a_maximum_at_a_cusp_has_all_its_digits() {
    let found = rows("maximize \"nd_2 - nd_1\" --lambda 2..10 --digits 50");
    assert_eq!(found[0]["at"]["lambda"]["value"], E_50);
    assert_close(&numbers(&found), &[E, poisson(E, 2).1]);
}

#[test]
fn a_supremum_at_a_jump_is_called_a_limit() {
    let report = json(
        &format!("maximize \"t - nd_1\" {JUMPING} --over t=0.97..0.99"),
        0,
    );
    let row = &report["rows"][0];
    let t = float(&row["at"]["t"]);
    let draws = |t: f64| outcomes(|s| 1.0 - t + t * (s * s + s.powi(10)) / 2.0, 1).1;
    assert!(draws(t - 1e-5) < 1e-9 && draws(t + 1e-5) > 0.1);
    assert_close(&[float(&row["value"])], &[t]);
    assert!(
        report["notes"][0]
            .as_str()
            .unwrap()
            .contains("not attained")
    );
}

#[test]
fn a_range_that_ends_at_a_jump_keeps_its_end() {
    // The solution of H(x) = x and H'(x) = 1, from the literal definitions.
    let (t, loss, draw) = (
        0.979_086_635_340_650_8,
        0.055_099_431_506_560_46,
        0.680_645_186_053_500_4,
    );
    let range = format!("{JUMPING} --over t=0.9..ncrit_1");
    finds(&format!("maximize nd_1 {range}"), &[t, draw]);
    finds(&format!("minimize nl_1 {range}"), &[t, loss]);
    finds(&format!("solve max(0,0.5-nd_1)=0 {range}"), &[t]);
    let mirrored = "--law pmf(0:t,2:a*(1-t),10:(1-a)*(1-t)) --at a=1/2 --over t=ncrit_1..0.1";
    finds(&format!("maximize nd_1 {mirrored}"), &[1.0 - t, draw]);
}

#[test]
fn ties_and_poles_are_left() {
    let report = json("minimize \"x^4 - x^2\" --over x=-1..1", 3);
    assert!(leaves(&report, "x", -0.5 * SQRT_2) && leaves(&report, "x", 0.5 * SQRT_2));
    finds(
        "minimize \"x^4 - x^2 + 1e-200*x\" --over x=-1..1",
        &[-0.5 * SQRT_2, -0.25],
    );
    let report = json("maximize \"1/x^2\" --over x=-1..1", 3);
    assert!(leaves(&report, "x", 0.0) && report["rows"][0]["value"]["hi"] == "inf");
}

#[test]
fn a_starved_search_loses_nothing() {
    for limit in ["--max-boxes 1", "--max-boxes 100", "--max-bits 20"] {
        let report = json(&format!("solve \"c_1 = 1/e\" --lambda 1..10 {limit}"), 3);
        assert!(leaves(&report, "lambda", E), "{limit}");
        let report = json(
            &format!("maximize \"x^2*exp(-x*sqrt(2))\" --over x=0..10 {limit}"),
            3,
        );
        assert!(leaves(&report, "x", SQRT_2), "{limit}");
    }
}

#[test]
fn a_corner_in_the_middle_of_a_box_hides_nothing() {
    assert_eq!(crate::rows("solve max(0,x^2)=1/4 --over x=-1..1").len(), 2);
    assert_eq!(crate::rows("maximize max(0,x^2) --over x=-1..1").len(), 2);
}

#[test]
fn threads_do_not_change_the_output() {
    let run = |threads| {
        kjump(&format!(
            "solve \"nd_k = 0.1\" -k 1..3 --lambda 1..5 --threads {threads}"
        ))
    };
    assert_eq!(run(1).exits(0).stdout, run(3).exits(0).stdout);
}

#[test]
fn bad_questions_are_refused() {
    refuses("check \"nl_2 < 1\" --lambda 1..2", "give it a step");
    refuses("check \"log(x) < 1\" --at x=0", "not defined");
    refuses("solve \"x < 1\" --over x=0..1", "one equation");
    refuses("solve \"x = 1\" --at x=1", "exactly one range");
    refuses(
        "solve \"x = y\" --over x=0..1 --over y=0..1",
        "exactly one range",
    );
    refuses("solve \"x = 1\" --over x=3..0", "is empty");
    refuses("solve \"nl_2 = 0.5\" --lambda -2..-1", "not a valid law");
    refuses("maximize y --over x=0..1 --over y=x..0.6", "is empty where");
    refuses("maximize x --over x=0..1 -o peak.svg", "not a figure");
    refuses("maximize x --at x=1", "nothing varies");
    refuses("maximize \"H_2(x)\" --lambda 3 --over x=0..1", "outside");
}
