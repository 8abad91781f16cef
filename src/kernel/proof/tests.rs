//! What the kernel must refuse: too much work, and wrong proposals of a search.

use serde_json::{Value, json};

use super::certificate::Certificate;
use super::checker::Checker;
use super::goal::Goal;
use super::refusal::Refusal;
use super::verify::Verification;
use crate::kernel::expr::{Declaration, Grammar};
use crate::kernel::game::{Digits, GameFamily, Kind, LocalTransition, Span};
use crate::kernel::law::Law;
use crate::kernel::proof::draws::Ledger;
use crate::kernel::{Allowance, Budget, Play, Precision};
use crate::search::draws::find_phases;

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

/// Enters the segments of a true proof for `family`, and offers `solution` for its transition.
fn enter_with(family: &GameFamily, solution: &LocalTransition) -> Result<(), Refusal> {
    let game = crate::Game::new(family.law.clone(), family.k as u64, family.play).unwrap();
    let found = game.transitions(None, &Default::default()).unwrap();
    let file: Value = serde_json::from_str(&found.value.certificate.unwrap().to_json()).unwrap();
    let checker = Checker::new(Precision::STRICT, Budget::new(100_000));
    let mut ledger = Ledger::new(family, &checker);
    let mut segments = file["proofs"][0]["segments"].as_array().unwrap().iter();
    segments.try_for_each(|segment| {
        let solution = segment.get("bracket").map(|_| solution.clone());
        ledger.enter(serde_json::from_value(segment.clone()).unwrap(), solution)
    })
}

#[test]
fn a_search_cannot_pass_off_the_solution_of_another_game() {
    let [own, other] = [2, 3].map(|k| GameFamily {
        law: Law::parse("poisson(t)").unwrap(),
        parameter: "t".into(),
        k,
        play: Play::Normal,
    });
    let span = Span {
        from: 1.into(),
        to: Some(5.into()),
    };
    let [right, wrong] = [&own, &other].map(|family| {
        let mut solution = family.scan(Kind::Continuous, &span).swap_remove(0);
        solution.refine(512);
        solution
    });
    assert!(enter_with(&own, &right).is_ok());
    let refusal = enter_with(&own, &wrong).unwrap_err();
    assert_eq!(refusal.reason(), "the solution is not the transition");
}

#[test]
fn a_cut_proves_an_unbounded_range_only_where_a_tail_starts() {
    let is_proved = |claim: &str| {
        let claim = Grammar::read(claim, Grammar::claim).unwrap();
        let range = Declaration::Range {
            name: "t".into(),
            from: Grammar::read("5", Grammar::sum).unwrap(),
            to: None,
        };
        let law = Law::parse("poisson(t)").unwrap();
        let goal = Goal::new(&law, &claim, &[range], (&[], Digits::Bracket)).unwrap();
        let checker = Checker::new(Precision::STRICT, Budget::new(100_000));
        let examined = goal.examine(Some(12.into()), checker.precision, 100);
        examined.unwrap().prove((&checker, 7), |_| false).is_ok()
    };
    assert!(is_proved("nd_1 > 0"));
    assert!(!is_proved("nd_1 > 0 and t < 100"));
    assert!(!is_proved("nd_1 + 0*log(100 - t) > 0"));
}

#[test]
fn a_transition_on_part_of_the_range_is_no_threshold() {
    let family = GameFamily {
        law: Law::parse("poisson(t)").unwrap(),
        parameter: "t".into(),
        k: 1,
        play: Play::Normal,
    };
    for (from, is_threshold) in [(0, true), (1, false)] {
        let (from, to) = (from.into(), None);
        let found = find_phases(&family, &Span { from, to }, &Default::default(), false);
        let phases = found.unwrap().value;
        assert!(phases.only_transition().is_some());
        assert_eq!(phases.threshold().is_some(), is_threshold);
    }
}
