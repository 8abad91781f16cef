//! Short certificates that ask for hours or gigabytes, each in its own way.

use serde_json::{Value, json};

use super::certificate::Certificate;
use super::verify::Verification;
use crate::kernel::Allowance;

const SMALL: Allowance = Allowance {
    operations: 300_000,
    bytes: 3_000_000,
};

fn verdict(proof: Value, allowance: Allowance) -> Verification {
    let file = json!({"format": "kjump-certificate", "version": 1, "proofs": [proof]});
    let certificate = Certificate::from_json(&file.to_string()).unwrap();
    certificate.verify_on(allowance).unwrap()
}

fn claim(law: Option<&str>, claim: &str, variables: Vec<Value>) -> Value {
    json!({"theorem": "claim", "law": law, "claim": claim, "variables": variables,
        "assumptions": [], "thresholds": [], "tail": null, "cover": ["enclose"]})
}

fn draws(k: u64, mut segment: Value) -> Value {
    (segment["from"], segment["to"]) = (json!("2"), json!("3"));
    json!({"theorem": "draws", "law": "poisson(t)", "parameter": "t", "k": k, "game": "normal",
        "from": "2", "to": "3", "assumptions": [], "segments": [segment]})
}

/// x0 = `first`, and then each variable is the one before it, twice, with `sign` between.
fn doubling(first: &str, sign: char, count: usize) -> Vec<Value> {
    let value = |i: usize| match i.checked_sub(1) {
        None => first.to_owned(),
        Some(before) => format!("x{before} {sign} x{before}"),
    };
    let variable = |i| json!({"name": format!("x{i}"), "value": value(i)});
    (0..count).map(variable).collect()
}

#[test]
fn every_kind_of_work_meets_the_limit() {
    let game = |text: &str| claim(Some("poisson(2)"), text, vec![]);
    let long = json!({"rule": "continuous", "draws": "above", "start": "0",
        "bracket": ["2.5", format!("2.5{}1", "0".repeat(1000))],
        "beyond": [], "edge": [], "strip": [], "rest": []});
    let copies = format!("max({}) > 0", ["x0"; 1000].join(", "));
    let nodes = format!("max({}) > 0", ["x12"; 1000].join(", "));
    let primes = format!("H_9{}(0.01) > 0", "'".repeat(100));
    for (proof, limit) in [
        (draws(10_000, json!({"rule": "steep"})), "operations"),
        (
            draws(10_000, json!({"rule": "clear", "cover": ["flat"]})),
            "operations",
        ),
        (
            draws(1, json!({"rule": "witness", "x": "1e-9999999"})),
            "operations",
        ),
        (draws(10_000, long), "bytes"),
        (game("H_1000(1e-9) > 0"), "operations"),
        (game("H_10000''(1e-9) > 0"), "bytes"),
        (game("nl_100(100000) > 0"), "operations"),
        (game(&primes), "operations"),
        (
            claim(None, "x99 > 0", doubling("4/3", '*', 100)),
            "operations",
        ),
        (claim(None, &copies, doubling("1e30000", '+', 1)), "bytes"),
        (claim(None, &nodes, doubling("pi", '+', 13)), "bytes"),
    ] {
        match verdict(proof.clone(), SMALL) {
            Verification::Unfinished(_, why) => assert!(why.contains(limit), "{why}: {proof}"),
            other => panic!("{other:?}: {proof}"),
        }
    }
}

#[test]
fn the_limit_falls_at_the_same_place_on_any_number_of_threads() {
    let range = json!({"name": "x", "from": "0", "to": "0.1"});
    let mut proof = claim(Some("poisson(2)"), "H_2(x) > 0", vec![range]);
    proof["cover"] = json!([0, 0, "enclose", "enclose", 0, "enclose", "enclose"]);
    let least_allowance = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
        let pool = pool.build().unwrap();
        Vec::from_iter(0..1 << 16).partition_point(|&operations| {
            let check = || {
                verdict(
                    proof.clone(),
                    Allowance {
                        operations,
                        ..SMALL
                    },
                )
            };
            matches!(pool.install(check), Verification::Unfinished(..))
        })
    };
    let least = least_allowance(1);
    assert!((100..1 << 16).contains(&least));
    assert_eq!(least_allowance(4), least);
}
