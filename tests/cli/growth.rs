//! Jobs that must not grow faster than they need to. Budgets stand in for a clock.

use crate::{float, json, kjump, rows};

#[test]
fn a_claim_that_its_form_decides_needs_no_root() {
    for claim in ["nl_k <= c_k", "ml_k + mw_k + md_k = 1", "2*nd_k >= 0"] {
        kjump(&format!(
            "prove \"{claim}\" -k 10000 --lambda 1..2 --max-boxes 1"
        ))
        .exits(0);
    }
    kjump("prove \"nl_k > c_k\" -k 10000 --lambda 1..2 --max-boxes 1").exits(1);
    // The form decides nothing where the law is not valid, or a side has no value.
    kjump("prove \"nl_2 <= c_2\" --law binary(t) --over t=0.5..2").exits(2);
    kjump("prove \"nl_2 + log(1 - lambda) <= c_2 + log(1 - lambda)\" --lambda 2..3").exits(2);
}

#[test]
fn convexity_takes_few_boxes_on_a_long_range() {
    let claim = "prove \"H_2''(x) > 0\" --over x=0..c_2 --max-boxes 12000";
    kjump(&format!("{claim} --lambda 2..1000")).exits(0);
    kjump("prove \"H_2''(x) > 0\" --lambda 4..6 --over x=0..c_1").exits(1);
    kjump("prove \"0 > F_2'(x)\" --lambda 1..50 --over x=0..c_2").exits(0);
    kjump("prove \"0 < F_2'(x)\" --lambda 1..50 --over x=0..c_2").exits(1);
}

#[test]
fn a_long_game_needs_no_long_numbers() {
    let found = rows("eval nd_2(10000) --lambda 2 --max-bits 128");
    let value = &found[0]["values"]["nd_2(10000)"]["value"];
    assert_eq!(value, "3.19683300967878e-711");
}

#[test]
fn a_long_power_is_still_exact_where_that_matters() {
    let found = rows("eval \"x*1.1 - 1.1^5001\" x/1.1^5000 --at x=1.1^5000");
    assert_eq!(found[0]["values"]["x*1.1 - 1.1^5001"]["value"], "0");
    assert_eq!(float(&found[0]["values"]["x/1.1^5000"]), 1.0);
    for (line, expected) in [
        ("sqrt(x-1.1^5000) --at x=1.1^5000", "0"),
        ("(x+1)-x --at x=2^5000", "1.0"),
        ("1.25*x/1.1^5000 --at x=1.1^5000", "1.2"),
        ("nl_2(n) --lambda 2 --at n=3^5000/3^4998", "0.24"),
    ] {
        let found = rows(&format!("eval {line} --digits 2"));
        let mut values = found[0]["values"].as_object().unwrap().values();
        assert_eq!(values.next().unwrap()["value"], expected, "{line}");
    }
}

#[test]
fn a_long_power_gives_the_rows_of_its_fraction() {
    for command in [
        "outcomes",
        "duration --rounds 3",
        "fixed-points --automaton",
    ] {
        let at = |lambda: &str| {
            let found = rows(&format!("{command} --lambda {lambda}"));
            let values = |row: &serde_json::Value| {
                let cells = row.as_object().unwrap().values();
                Vec::from_iter(cells.map(|cell| cell["value"].clone()))
            };
            Vec::from_iter(found.iter().map(values))
        };
        assert_eq!(at("3^5000/3^4999"), at("3"), "{command}");
    }
}

#[test]
fn mean_durations_cross_at_one_point() {
    let found = rows("solve \"nT_2 = nT_1\" --lambda 2.37..2.39 --digits 12");
    assert_eq!(found.len(), 1);
    assert_eq!(found[0]["at"]["lambda"]["value"], "2.38500192777");
}

#[test]
fn a_fine_grid_has_the_values_of_its_points() {
    for (law, from) in [
        ("poisson(t)", 2300),
        ("binary(t)", 790),
        ("\"pmf(0: 1-t, 1: 0.15*t, 20: 0.85*t)\"", 799),
    ] {
        let points = Vec::from_iter((from..=from + 200).map(|n| format!("{n}e-3")));
        for digits in [15, 50] {
            let values = |points: &str| {
                let game = format!("-k 1..2 --game both --law {law} --digits {digits}");
                let all = rows(&format!("outcomes {game} --over t={points}"));
                let values = |row: &serde_json::Value| {
                    ["lose", "win", "draw"].map(|key| row[key]["value"].clone())
                };
                Vec::from_iter(all.iter().map(values))
            };
            let grid = format!("{}..{}:0.001", points[0], points[200]);
            assert_eq!(values(&grid), values(&points.join(",")), "{law}");
        }
    }
}

#[test]
fn a_fine_grid_has_the_same_bounds_on_any_number_of_threads() {
    let on = |n| json(&format!("outcomes --lambda 2..4:0.001 --threads {n}"), 0)["rows"].clone();
    assert_eq!(on(1), on(5));
}

#[test]
fn a_long_misere_game_needs_no_cover_near_a_mean_of_one() {
    kjump("critical -k 50 --game misere --lambda 0.5..3 --max-boxes 200").exits(0);
}

#[test]
fn several_certificates_keep_their_order_and_their_verdicts() {
    let files = [
        "invalid/cover-with-a-gap",
        "proved/segment-damped-in-misere-play",
        "invalid/bound-of-a-false-claim",
    ];
    let files = files.map(|name| format!("tests/certificates/{name}.json"));
    let found = json(&format!("verify {}", files.join(" ")), 1);
    let found = found["rows"].as_array().unwrap();
    let column = |key: &str| Vec::from_iter(found.iter().map(|row| row[key].as_str().unwrap()));
    assert_eq!(column("file"), files);
    assert_eq!(column("verdict"), ["invalid", "proved", "invalid"]);
}

#[test]
fn a_grid_is_exact_on_both_sides_of_a_machine_word() {
    for (grid, last) in [
        ("-2147483648..2147483647:2147483647", "2147483646"),
        ("2147483648..2147483650:1", "2147483650"),
        (
            "1/2147483647..5e9:2147483647",
            "9223372028264841219/2147483647",
        ),
        (
            "1/2147483647..7e9:2147483647",
            "13835058042397261828/2147483647",
        ),
    ] {
        let found = rows(&format!("eval x --over x={grid}"));
        assert_eq!(found.last().unwrap()["vars"]["x"], last, "{grid}");
    }
}
