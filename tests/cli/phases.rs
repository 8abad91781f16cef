//! `phases`, against a closed form and against `outcomes`.

use std::f64::consts::E;
use std::fs;

use serde_json::Value;

use crate::{float, json, kjump, refuses, rows};

/// For k = 1 it has draws exactly where a t > e.
const PRODUCT: &str = "phases -k 1 --law poisson(a*t) --over a=1..2 --over t=1..3";

fn sides(row: &Value, names: [&str; 2]) -> [[f64; 2]; 2] {
    names.map(|name| [0, 1].map(|end| row["box"][name][end].as_str().unwrap().parse().unwrap()))
}

fn area([[a, b], [c, d]]: [[f64; 2]; 2]) -> f64 {
    (b - a) * (d - c)
}

#[test]
fn the_tiles_fill_the_rectangle_and_follow_the_closed_form() {
    for resolution in [30, 64] {
        let tiles = rows(&format!("{PRODUCT} --resolution {resolution}"));
        let (mut whole, mut decided) = (0.0, 0.0);
        for tile in &tiles {
            let own @ [[a, b], [c, d]] = sides(tile, ["a", "t"]);
            match tile["draws"].as_bool() {
                Some(true) => assert!(a * c > E, "{tile}"),
                Some(false) => assert!(b * d <= E, "{tile}"),
                None => assert!(
                    area(own) < 2.1 / f64::from(resolution * resolution),
                    "{tile}"
                ),
            }
            let overlaps = |other: &&Value| {
                let [[e, f], [g, h]] = sides(other, ["a", "t"]);
                a < f && e < b && c < h && g < d
            };
            assert_eq!(tiles.iter().filter(overlaps).count(), 1, "{tile}");
            whole += area(own);
            decided += area(own) * f64::from(!tile["draws"].is_null());
        }
        assert!(
            (whole - 2.0).abs() < 1e-9 && decided > 1.8,
            "{whole} {decided}"
        );
    }
}

#[test]
fn tiles_beside_jumps_and_windows_agree_with_outcomes() {
    for (family, names, ranges) in [
        (
            "-k 1 --law \"pmf(0: 1-t, 2: a*t, 10: (1-a)*t)\"",
            ["a", "t"],
            "--over a=0..1 --over t=0.9..1",
        ),
        (
            "--game misere --law \"mix(q: pmf(0: 1), 1-q: poisson(m))\"",
            ["q", "m"],
            "--over q=0..0.08 --over m=0.5..4",
        ),
    ] {
        let tiles = rows(&format!("phases {family} {ranges} --resolution 16"));
        let mut counts = [0, 0];
        for tile in tiles.iter().step_by(2) {
            let Some(has_draws) = tile["draws"].as_bool() else {
                continue;
            };
            let [x, y] = sides(tile, names).map(|[lo, hi]| format!("{lo},{hi}"));
            for corner in rows(&format!(
                "outcomes {family} --at {}={x} --at {}={y}",
                names[0], names[1]
            )) {
                assert_eq!(float(&corner["draw"]) > 0.0, has_draws, "{tile}");
            }
            counts[usize::from(has_draws)] += 1;
        }
        assert!(counts[0] > 3 && counts[1] > 3, "{family}: {counts:?}");
    }
}

#[test]
fn tiles_without_a_valid_law_are_marked() {
    let simplex = "phases --law \"pmf(0: 1-a-b, 2: a, 3: b)\" --resolution 8";
    let tiles = rows(&format!("{simplex} --over a=0..1 --over b=0..1"));
    let void = Vec::from_iter(tiles.iter().filter(|tile| tile["void"] == true));
    assert!(!void.is_empty());
    for tile in void {
        let [[a, _], [b, _]] = sides(tile, ["a", "b"]);
        assert!(a + b >= 1.0 && tile["draws"].is_null(), "{tile}");
    }
    refuses(
        &format!("{simplex} --over a=0.6..1 --over b=0.6..1"),
        "valid nowhere",
    );
}

#[test]
fn an_irrational_end_is_shown_as_it_was_typed() {
    let tiles =
        rows("phases -k 1 --law poisson(a*t) --over a=1/3..1 --over t=1..pi --resolution 4");
    assert_eq!(tiles[0]["box"]["a"][0], "1/3");
    assert_eq!(tiles.last().unwrap()["box"]["t"][1], "pi");
}

#[test]
fn a_budget_that_runs_out_leaves_a_region_and_still_tiles() {
    let report = json(&format!("{PRODUCT} --max-boxes 20"), 3);
    let tiles = report["rows"].as_array().unwrap().iter();
    assert_eq!(
        tiles.map(|tile| area(sides(tile, ["a", "t"]))).sum::<f64>(),
        2.0
    );
    assert!(
        report["left"][0]["reason"]
            .as_str()
            .unwrap()
            .contains("--max-boxes")
    );
}

#[test]
fn a_figure_and_a_certificate_are_the_same_on_any_number_of_threads() {
    let folder = tempfile::tempdir().unwrap();
    let files = |threads: u32| {
        let [figure, proof] =
            ["svg", "json"].map(|kind| folder.path().join(format!("{threads}.{kind}")));
        let (figure_name, proof_name) = (figure.display(), proof.display());
        let line = format!(
            "{PRODUCT} --resolution 16 --threads {threads} -o \"{figure_name}\" --certificate \"{proof_name}\""
        );
        assert_eq!(kjump(&line).exits(0).stdout, "");
        [figure, proof].map(|path| fs::read_to_string(path).unwrap())
    };
    let [svg, proof] = files(1);
    // Draws and no draws: their tiles, and their samples in the legend.
    assert_eq!(
        ["#4090c8", "#f8d696"].map(|colour| svg.matches(colour).count()),
        [2, 2]
    );
    assert_eq!(files(3), [svg, proof]);
}

#[test]
fn it_needs_a_rectangle_of_two_parameters() {
    let law = "phases --law poisson(a*t)";
    refuses("phases --lambda 1..3", "exactly two variables");
    refuses(
        &format!("{law} --over a=1..2 --at t=1"),
        "exactly two variables",
    );
    refuses(
        &format!("{law} --over a=1..2 --over t=1..a"),
        "fixed, finite ends",
    );
    refuses(
        &format!("{law} --over a=1..2 --over t=1..inf"),
        "fixed, finite ends",
    );
    refuses(&format!("{law} --over a=2..1 --over t=1..2"), "empty");
    refuses(
        "phases --law \"pmf(0: a, 2: t)\" --over a=0..1 --over t=0..1",
        "add up to 1",
    );
    refuses(&format!("{PRODUCT} --resolution 0"), "at least 1");
    refuses(&format!("{PRODUCT} --resolution 5000"), "limit of 4096");
    let path = tempfile::tempdir().unwrap();
    refuses(
        &format!(
            "{PRODUCT} --game both -o \"{}/two.svg\"",
            path.path().display()
        ),
        "one diagram",
    );
}
