use serde_json::Value;

use crate::{float, json, kjump, refuses, rows};

fn estimate(row: &Value, key: &str) -> f64 {
    row[key]["estimate"].as_f64().unwrap()
}

/// Every estimate is within four standard errors, or three trees, of its certified value.
fn assert_agrees(row: &Value) {
    assert_eq!(row["abandoned"], 0);
    let trees = row["trees"].as_f64().unwrap();
    for key in ["lose", "win", "unfinished", "mean"] {
        let error = (estimate(row, key) - float(&row["certified"][key])).abs();
        let allowed = 4.0 * row[key]["stderr"].as_f64().unwrap() + 3.0 / trees;
        assert!(error <= allowed && allowed < 0.2, "{key} in {row}");
    }
}

#[test]
fn play_agrees_with_the_certified_values() {
    for law in [
        "poisson(2)",
        "binomial(3, 0.6)",
        "pmf(0: 0.3, 1: 0.2, 3: 0.5)",
    ] {
        let options = "-k 1..4 --game both --rounds 6 --trees 20000 --seed 1";
        let rows = rows(&format!("simulate --law \"{law}\" {options}"));
        assert_eq!(rows.len(), 8);
        rows.iter().for_each(assert_agrees);
    }
}

#[test]
fn every_family_is_sampled_by_its_own_convention() {
    for law in [
        "geometric(1/e)",
        "negbinomial(2.5, 0.6)",
        "binary(0.8)",
        "mix(0.3: poisson(0), 0.1: geometric(1), 0.6: mix(1/2: poisson(20), 1/2: binary(1)))",
    ] {
        assert_agrees(
            &rows(&format!(
                "simulate --law \"{law}\" --rounds 5 --trees 20000"
            ))[0],
        );
    }
}

#[test]
fn the_default_horizon_is_short_only_where_it_must_be() {
    let rows = rows("simulate --lambda 0.5,5 --trees 5000");
    rows.iter().for_each(assert_agrees);
    assert_eq!(rows[0]["rounds"], 100);
    assert!(rows[1]["rounds"].as_u64().unwrap() < 20);
}

#[test]
fn the_seed_alone_decides_the_output() {
    let run = |options: &str| {
        let line = "simulate -k 1..2 --game both --lambda 3 --trees 3001 --max-nodes 500";
        kjump(&format!("{line} --rounds 9 {options}"))
            .exits(0)
            .stdout
    };
    let one = run("--seed 5 --threads 1");
    assert_eq!(one, run("--seed 5 --threads 2"));
    assert_eq!(one, run("--seed 5 --threads 7"));
    assert_ne!(one, run("--seed 6 --threads 1"));
}

#[test]
fn abandoned_trees_are_counted_and_bound_the_error() {
    let line = "simulate --lambda 2 --rounds 8 --trees 2000";
    let report = json(&format!("{line} --max-nodes 30"), 0);
    assert_eq!(report["status"], "estimate");
    assert!(report["notes"].to_string().contains("--max-nodes"));
    let (starved, full) = (&report["rows"][0], &rows(line)[0]);
    let share = starved["abandoned"].as_f64().unwrap() / 2000.0;
    assert!(share > 0.1 && estimate(starved, "unfinished") >= share);
    for key in ["lose", "win"] {
        let missing = estimate(full, key) - estimate(starved, key);
        assert!((0.0..=share).contains(&missing), "{key}");
    }
}

#[test]
fn a_huge_family_spends_the_budget_and_nothing_else() {
    let law = "--law \"pmf(0: 1e-12, 1000000000: 1 - 1e-12)\"";
    let row = &rows(&format!("simulate {law} -k 1 --rounds 3 --trees 4"))[0];
    assert_eq!(row["abandoned"], 4);
    assert!(row["mean"].is_null());
}

#[test]
fn a_timeout_reports_the_trees_that_were_played() {
    let report = json("simulate --lambda 2 --rounds 4 --trees 1e12 --timeout 1", 3);
    assert!(report["left"].to_string().contains("--timeout"));
}

#[test]
fn bad_requests_are_refused() {
    refuses("simulate --law \"pgf(1/(2 - s))\"", "cannot be sampled");
    refuses("simulate --law geometric(1e-400)", "cannot be sampled");
    refuses("simulate --law binary(2)", "not a valid law");
    refuses("simulate --lambda 2 --trees 0", "--trees");
    refuses("simulate --lambda 2 --rounds 1e6", "--rounds");
    refuses("simulate --lambda 2 --max-nodes 1e9", "--max-nodes");
}
