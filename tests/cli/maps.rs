//! `lfp` and `gfp`, against closed forms and maps whose fixed points are known.

use std::fs;

use serde_json::Value;

use crate::{float, json, kjump, refuses, rows};

const ESCAPE: &str = "--let \"E(x) = 1 - G(1 - G(x) + chi(0))\"";
const PERCOLATION: &str = "--let \"f(x) = G(0.95 - 0.85*x)\" --let \"L(x) = f(f(x))\"";

fn extremes(map: &str, options: &str) -> [Value; 2] {
    let row = rows(&format!(
        "eval lfp(f) gfp(f) --let \"f(x) = {map}\" {options}"
    ))
    .remove(0);
    ["lfp(f)", "gfp(f)"].map(|key| row["values"][key].clone())
}

fn value(text: &str, options: &str) -> Value {
    rows(&format!("eval \"{text}\" {options}"))[0]["values"][text]["value"].clone()
}

#[test]
fn nothing_is_assumed_about_the_map() {
    for (map, least, greatest) in [
        ("3.7*x*(1 - x)", "0", "27/37"),
        ("x + (x - 1/3)*(x - 1/3 - 1e-20)", "1/3", "1/3 + 1e-20"),
        (
            "x + (x^2 - 1/2)^2 - 1e-50",
            "sqrt(1/2 - 1e-25)",
            "sqrt(1/2 + 1e-25)",
        ),
        ("x + (x - 1/3)^2*exp(x)", "1/3", "1/3"),
        ("x + (x - 0.1)*(x - 0.4)*(x - 0.9)/(x - 0.7)", "0.1", "0.9"),
        ("abs(1 - 3*x)", "1/4", "1/2"),
        ("x + log(4*x - 1)", "1/2", "1/2"),
        ("max(1/4, min(x, 0.7))", "1/4", "0.7"),
        ("sqrt(x)", "0", "1"),
        ("x", "0", "1"),
        ("1/pi", "1/pi", "1/pi"),
    ] {
        let found = extremes(map, "--digits 40").map(|number| number["value"].clone());
        assert_eq!(
            found,
            [least, greatest].map(|text| value(text, "--digits 40")),
            "{map}"
        );
    }
}

#[test]
fn a_zero_of_the_formula_outside_the_domain_is_no_fixed_point() {
    let [least, _] = extremes("x + (x - 1/4)*(x - 3/4) + 0*G(2*x - 0.501)", "--lambda 2");
    assert_eq!(float(&least), 0.75);
}

#[test]
fn a_map_without_one_is_an_error() {
    for map in [
        "x + 1",
        "x + (x - 1/3)^2 + 1e-60",
        "1 + 1e-30",
        "x + 1/(x - 1/2)",
    ] {
        refuses(
            &format!("eval gfp(f) --let \"f(x) = {map}\""),
            "no fixed point",
        );
    }
    refuses(
        "prove \"lfp(f) >= 0\" --let \"f(x) = t\" --over t=0..1.001",
        "no fixed point",
    );
}

#[test]
fn starved_precision_gives_bounds_that_hold() {
    let map = "--let \"f(x) = x + (x - 0.25)*(x - 0.25 - 1e-9)*(x - 0.75)\"";
    for limit in [
        "--max-bits 8",
        "--max-bits 24",
        "--max-bits 50",
        "--max-boxes 3",
        "--max-boxes 30",
    ] {
        let report = kjump(&format!("eval lfp(f) gfp(f) {map} {limit} --format json")).json();
        for (key, truth) in [("lfp(f)", 0.25), ("gfp(f)", 0.75)] {
            let number = &report["rows"][0]["values"][key];
            let end = |end: &str| number[end].as_str().map(|x| x.parse::<f64>().unwrap());
            assert!(end("lo").is_none_or(|lo| lo <= truth), "{limit}: {number}");
            assert!(end("hi").is_none_or(|hi| hi >= truth), "{limit}: {number}");
        }
    }
}

#[test]
fn extinction_is_certain_up_to_a_mean_of_one_and_no_further() {
    for law in [
        "poisson(1)",
        "geometric(1/2)",
        "binomial(3, 1/3)",
        "pmf(0: 1/3, 1: 1/3, 2: 1/3)",
    ] {
        json(&format!("prove \"lfp(G) = 1\" --law \"{law}\""), 0);
    }
    json("prove \"lfp(G) = 1\" --lambda 0..1", 0);
    json("prove \"lfp(G) = 1\" --lambda 0..1+1e-9", 1);
    let ratio = value("(1 - lfp(G))*1e30", "--law binary(1/2+1e-30) --digits 20");
    assert_eq!(ratio, "4.0000000000000000000");
}

#[test]
fn extinction_has_its_closed_forms() {
    let many = "--law geometric(1/7) --digits 1000";
    assert_eq!(value("lfp(G)", many), value("1/6", "--digits 1000"));
    assert_eq!(value("lfp(G)", "--lambda 1e6"), value("exp(-1e6)", ""));
    assert_eq!(
        value("diff(lfp(G), t)", "--law binary(t) --at t=0.8"),
        value("-1/0.8^2", "")
    );
    assert_eq!(value("diff(lfp(G), t)", "--law binary(t) --at t=0.3"), "0");
    json("eval diff(lfp(G),t) --law binary(t) --at t=0.5", 3);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("families.csv");
    fs::write(&path, "children,count\n0,10\n1,20\n2,30\n").unwrap();
    assert_eq!(
        value("lfp(G)", &format!("--law-file \"{}\"", path.display())),
        value("1/3", "")
    );
}

#[test]
fn a_fixed_point_that_is_at_an_end_only_here_has_no_derivative() {
    json(
        "eval diff(lfp(f),t) --let \"f(x) = x/2 + t - 1\" --at t=1",
        3,
    );
    json(
        "eval diff(gfp(f),t) --let \"f(x) = x/2 - (t - 1)^2\" --at t=1",
        3,
    );
}

#[test]
fn the_functions_of_the_game_have_theirs_in_their_domains() {
    assert_eq!(
        value("gfp(H_1)", "--lambda 4"),
        value("1 - nw_1", "--lambda 4")
    );
    assert_eq!(value("lfp(J_2)", "--lambda 4"), value("ml_2", "--lambda 4"));
    for lambda in ["2", "2.3", "10"] {
        let last = rows(&format!("fixed-points --lambda {lambda}"))
            .pop()
            .unwrap();
        assert_eq!(
            value("gfp(H_2)", &format!("--lambda {lambda}")),
            last["x"]["value"]
        );
    }
}

#[test]
fn claims_turn_at_the_jump_of_the_escape_game() {
    // It is at 3/2^(5/3) = 0.94494078...
    let law = format!("{ESCAPE} --law binary(t)");
    json(
        &format!("prove \"gfp(E) = 0\" {law} --over t=0..0.94494"),
        0,
    );
    json(
        &format!("prove \"gfp(E) = 0\" {law} --over t=0..0.94495"),
        1,
    );
    json(
        &format!("prove \"gfp(E) > 0.8\" {law} --over t=0.94495..1"),
        0,
    );
    json(
        &format!("prove \"gfp(E) > 0.8\" {law} --over t=0.94494..1"),
        1,
    );
}

#[test]
fn a_jump_is_no_solution() {
    let report = json(
        &format!("solve \"gfp(E) = 1/2\" {ESCAPE} --lambda 3..4 --max-boxes 20000"),
        3,
    );
    assert_eq!(report["rows"], serde_json::json!([]));
    let place = &rows("solve \"lfp(G) = 1/2\" --lambda 0.5..3")[0]["at"]["lambda"];
    assert_eq!(place["value"], value("2*log(2)", ""));
}

#[test]
fn a_single_fixed_point_is_both_the_least_and_the_greatest() {
    assert_eq!(
        value("gfp(L) - lfp(L)", &format!("{PERCOLATION} --lambda 3")),
        "0"
    );
    json(
        &format!("prove \"gfp(L) = lfp(L)\" {PERCOLATION} --lambda 1..3.8"),
        0,
    );
    json(
        &format!("prove \"gfp(L) = lfp(L)\" {PERCOLATION} --lambda 1..4"),
        1,
    );
    json(
        "prove \"lfp(f) = gfp(f)\" --let \"f(x) = x + (x - 1/3)^2 - 1e-60\"",
        1,
    );
    json("prove \"G(lfp(G)) = lfp(G)\" --lambda 0.5..2", 0);
}

#[test]
fn an_argument_at_the_edge_of_its_domain_is_placed_by_its_form() {
    json(
        &format!("prove \"E(x) < 1\" {ESCAPE} --lambda 1..4 --over x=0..1"),
        0,
    );
    refuses("eval \"G(1 - G(0) + 1.001*chi(0))\" --lambda 2", "outside");
    refuses(
        "prove \"G(G(x) - chi(1)) < 2\" --lambda 2 --over x=0..1",
        "outside",
    );
}
