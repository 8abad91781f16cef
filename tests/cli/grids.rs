//! Variables, grids and the order of rows.

use serde_json::json as value;

use crate::{float, json, kjump, rows};

/// The variables of each row, in order, as in `1,a 1,b`.
fn points(line: &str) -> String {
    let point = |row: &serde_json::Value| {
        let texts = row["vars"].as_object().unwrap().values();
        let texts: Vec<_> = texts.map(|text| text.as_str().unwrap()).collect();
        texts.join(",")
    };
    rows(line).iter().map(point).collect::<Vec<_>>().join(" ")
}

#[test]
fn grids_are_exact() {
    for (grid, expected) in [
        ("0.1..0.3:0.1", "0.1 0.2 0.3"),
        ("0..1:1/3", "0 1/3 2/3 1"),
        ("0..0.99:0.5", "0 0.5"),
        ("1..-1:-1", "1 0 -1"),
        ("2..2:1", "2"),
        ("1e-7..1e-5:*10", "1e-7 1e-6 0.00001"),
        ("1..99.99999999999999999999999999999999:*10", "1 10"),
        ("8..1:*1/2", "8 4 2 1"),
        ("0..pi:1", "0 1 2 3"),
        ("0..pi:pi/2", "0 pi/2 2*(pi/2)"),
        ("1..e^2:*e", "1 e e^2"),
    ] {
        assert_eq!(points(&format!("eval x --over x={grid}")), expected);
    }
}

#[test]
fn rows_run_through_k_then_the_game_then_the_grid() {
    let rows = rows("outcomes --lambda 2,1 --game both -k 3,1");
    let place = |row: &serde_json::Value| {
        format!("{}{}{}", row["k"], row["game"], row["vars"]["lambda"]).replace('"', "")
    };
    assert_eq!(
        rows.iter().map(place).collect::<Vec<_>>().join(" "),
        "3normal2 3normal1 3misere2 3misere1 1normal2 1normal1 1misere2 1misere1"
    );
}

#[test]
fn variables_keep_their_order_across_options() {
    let line = "eval x*y*lambda --over y=1..2:1 --lambda 3,4 --at x=5";
    assert_eq!(points(line), "1,3,5 1,4,5 2,3,5 2,4,5");
}

#[test]
fn a_variable_comes_after_those_that_it_uses() {
    assert_eq!(points("eval x --over x=1..n:1 --at n=0,1,2"), "1,1 2,1 2,2");
    // c_1 = W(λ)/λ is 0.567 at λ = 1, and 0.265 at λ = 5.
    let line = "eval x --over x=0..c_1:0.3 --lambda 1,5";
    assert_eq!(points(line), "1,0 1,0.3 5,0");
}

#[test]
fn a_grid_reaches_an_end_that_is_a_quantity_of_the_game() {
    let rows = rows("eval x c_2 --over x=0..c_2:c_2/4 --lambda 3");
    assert_eq!(rows.len(), 5);
    assert_eq!(
        rows[4]["values"]["x"]["value"],
        rows[4]["values"]["c_2"]["value"]
    );
}

#[test]
fn k_and_the_law_appear_only_where_they_apply() {
    let plain = json("eval pi", 0);
    assert_eq!(
        (plain["rows"][0].get("k"), &plain["law"]),
        (None, &value!(null))
    );
    assert_eq!(rows("eval c_2 --lambda 2")[0].get("k"), None);
    assert_eq!(rows("eval c_k --lambda 2")[0]["k"], 2);
    let rows = rows("eval x --at x=k^2 -k 3");
    assert_eq!(
        (&rows[0]["k"], float(&rows[0]["values"]["x"])),
        (&value!(3), 9.0)
    );
}

#[test]
fn a_minus_sign_starts_a_value_and_swallows_no_option() {
    let values = &rows("eval -x -k*x -1 --at x=-2 -k3")[0]["values"];
    assert_eq!(
        ["-x", "-k*x", "-1"].map(|key| float(&values[key])),
        [2.0, 6.0, -1.0]
    );
}

#[test]
fn points_without_a_law_are_skipped_with_one_note() {
    let run = kjump("outcomes --lambda -1..2:1 --format json").exits(0);
    assert_eq!(run.json()["rows"].as_array().unwrap().len(), 2);
    assert_eq!(run.json()["notes"].as_array().unwrap().len(), 1);
    assert!(run.stderr.contains("skipped 2 rows"), "{}", run.stderr);
}

#[test]
fn threads_do_not_change_a_byte() {
    let line = "outcomes -k 1,2 --lambda 0..5:0.002 --bounds --threads";
    let [one, many] = [1, 5].map(|threads| kjump(&format!("{line} {threads}")).exits(0));
    assert!(one.stdout.lines().count() > 5000);
    assert!(one.stdout == many.stdout && one.stderr == many.stderr);
}
