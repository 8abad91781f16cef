//! Proofs of claims.

use serde_json::{Value, json};

use super::{both_accept, both_reject, fresh, with};

/// A proof with one leaf, for the law `poisson(lambda)`.
fn proof(claim: &str, ranges: &[[&str; 3]]) -> Value {
    let variable = |[name, from, to]: &[&str; 3]| json!({"name": name, "from": from, "to": to});
    let variables: Vec<_> = ranges.iter().map(variable).collect();
    json!({"theorem": "claim", "law": "poisson(lambda)", "claim": claim, "variables": variables,
           "thresholds": [], "tail": null, "cover": ["enclose"], "assumptions": []})
}

fn in_lambda(claim: &str, from: &str, to: &str) -> Value {
    proof(claim, &[["lambda", from, to]])
}

fn in_x(claim: &str, from: &str, to: &str) -> Value {
    with(&proof(claim, &[["x", from, to]]), json!({"law": null}))
}

/// Near λ = 3, H_2 has the fixed points nl_2 ≈ 0.068 and c_2 ≈ 0.174.
fn with_least(claim: &str, bracket: [&str; 2]) -> Value {
    let leaf = json!({"rule": "enclose", "least": {"nl_2": bracket}});
    with(&in_lambda(claim, "3", "3.001"), json!({"cover": [leaf]}))
}

#[test]
fn fresh_proofs_use_every_fact() {
    let prove = |claim: &str, options: &str| fresh(&format!("prove \"{claim}\" {options}"));
    let rounds = "nl_2(3) < nl_2(5) and mw_1(2) < mw_1(3) and md_1(3) > md_1(4)";
    let functions = "gamma_2(1, F_1(x), F_2(x)) > 0 and J_2'(x) > 0 and chi(2) < G(x)";
    both_accept(&[
        ("constant", prove("exp(pi) > pi^e", "")),
        (
            "moving bound",
            prove("H_2''(x) > 0", "--lambda 2..2.2 --over x=0..c_2"),
        ),
        (
            "diff",
            prove("diff(H_2'(c_2), lambda) > 0", "--lambda 1..3"),
        ),
        (
            "form",
            prove("H_3(c_3) = c_3 and J_2(ml_2) = ml_2", "--lambda 1..2"),
        ),
        ("draws", prove("chi(0) < nl_3 <= c_3", "--lambda 0.5..10")),
        ("no draws", prove("nd_2 = 0", "--lambda 0.5..2")),
        ("least", prove("ml_2 < nl_2", "--lambda 3..4")),
        ("large", prove("nl_2 < nl_1", "--lambda 15..40")),
        (
            "face",
            prove("H_2(x) >= x", "--lambda 1..2 --over x=0..c_2"),
        ),
        (
            "threshold",
            prove("lambda > ncrit_2 implies nd_2 > 0", "--lambda 0..inf"),
        ),
        (
            "tail",
            prove("nl_2 < 0.01 and nd_2 > 0.5", "--lambda 6..inf"),
        ),
        (
            "probability",
            prove("G(x) <= 1", "--lambda 1..2 --over x=0..1"),
        ),
        ("rounds", prove(rounds, "--lambda 1")),
        (
            "functions",
            prove(functions, "--lambda 1..1.1 --at x=cm_2/2"),
        ),
    ]);
}

#[test]
fn a_tampered_claim_is_rejected() {
    let good = fresh("prove \"H_2'(c_2) < 1\" --lambda 1..2.41");
    let changed = |changes| with(&good, changes);
    let cover = good["cover"].as_array().unwrap();
    let wider = json!([{"name": "lambda", "from": "1", "to": "2.4102"}]);
    both_reject(&[
        (
            "leaf dropped",
            changed(json!({"cover": cover[..cover.len() - 1]})),
        ),
        (
            "leaf added",
            changed(json!({"cover": ([cover, &cover[cover.len() - 1..]].concat())})),
        ),
        ("range widened", changed(json!({"variables": wider}))),
        (
            "another law",
            changed(json!({"law": "poisson(1.001*lambda)"})),
        ),
        (
            "another claim",
            changed(json!({"claim": "H_2'(c_2) < 0.999"})),
        ),
        ("another game", changed(json!({"claim": "J_2'(cm_2) < 1"}))),
    ]);
}

#[test]
fn only_the_least_fixed_point_counts() {
    both_accept(&[("least", with_least("nl_2 < 0.1", ["0.06", "0.08"]))]);
    both_reject(&[
        ("the centre", with_least("nl_2 > 0.1", ["0.17", "0.18"])),
        (
            "no fixed point",
            with_least("nl_2 < 0.06", ["0.04", "0.05"]),
        ),
        ("a true claim", with_least("nl_2 < 0.1", ["0.07", "0.08"])),
    ]);
}

#[test]
fn each_fact_needs_its_hypothesis() {
    both_accept(&[
        ("form", in_lambda("H_2(c_2) = c_2", "1", "2")),
        (
            "no draws",
            in_lambda("nd_2 = 0 and nl_2 = c_2", "0.5", "0.6"),
        ),
        ("lower face", in_x("exp(x) >= 1 + x", "0", "1")),
        ("upper face", in_x("x^2 <= x", "0.75", "1")),
    ]);
    both_reject(&[
        ("tiny margin", in_x("x^2 > 1e-40", "-1", "2")),
        ("another centre", in_lambda("H_2(cm_2) = cm_2", "1", "2")),
        ("F at the least", in_lambda("F_2(nl_2) = nl_2", "3", "3.1")),
        ("undefined", in_x("log(-x) = log(-x)", "1", "2")),
        (
            "inside diff",
            in_lambda("diff(H_2(c_2), lambda) = 0", "1", "2"),
        ),
        ("draws", in_lambda("nd_2 = 0", "2.4", "2.42")),
        ("no draws", in_lambda("nl_2 < c_2", "2.4", "2.42")),
        ("misere floor", in_lambda("chi(0) < ml_2", "3", "3.1")),
        (
            "strict probability",
            proof("G(x) < 1", &[["lambda", "1", "2"], ["x", "0", "1"]]),
        ),
        ("slope", in_lambda("G'(1) <= 1", "0.5", "1.001")),
        (
            "two probabilities",
            in_lambda("G(0.9) + G(0.8) <= 1", "1", "2"),
        ),
        ("strict face", in_x("exp(x) > 1 + x", "0", "1")),
        ("lower face", in_x("x^2 >= x", "0", "0.25")),
        ("upper face", in_x("x^2 >= x", "0.75", "1")),
        ("off the face", in_x("exp(x) >= 1.001 + x", "0", "1")),
        ("kink", in_x("diff(abs(x) - abs(-x), x) > 0", "0", "0")),
        ("no valid law", in_lambda("G(1) > 0", "-2", "-1")),
    ]);
}

#[test]
fn thresholds_and_tails_need_their_hypotheses() {
    let good = fresh("prove \"lambda > ncrit_2 implies nd_2 > 0\" --lambda 2..inf");
    let claiming = |claim: &str| with(&good, json!({"claim": claim}));
    let variables = json!([{"name": "lambda", "value": "ncrit_2"}]);
    let point = json!({"variables": variables, "tail": null, "cover": ["enclose"]});
    let at_threshold = with(&claiming("nd_2 > 0"), point);
    let mut moved = good.clone();
    moved["thresholds"][0]["k"] = json!(3);
    // Beyond the range of this proof, λ (6 - λ) falls again, and the draws end.
    let law = "poisson(lambda*(6 - lambda))";
    let first = fresh(&format!("critical -k 1 --law \"{law}\" --lambda 0.5..0.6"));
    let short = json!({"law": law, "thresholds": [first]});
    let beyond = in_lambda("lambda > ncrit_1 implies nd_1 > 0", "5.8", "5.9");
    let scaled = json!({"law": "poisson(lambda/2)", "thresholds": good["thresholds"]});
    let tail = |claim, from| with(&in_lambda(claim, from, "inf"), json!({"tail": from}));
    let quiet = with(&at_threshold, json!({"claim": "nd_2 = 0"}));
    both_accept(&[
        ("tail", tail("nd_2 > 0.5", "7")),
        ("at the threshold", quiet),
    ]);
    both_reject(&[
        ("at the threshold", at_threshold),
        ("another k", claiming("lambda > ncrit_2 implies nd_1 > 0")),
        ("unproved", with(&good, json!({"thresholds": []}))),
        ("proved for another k", moved),
        ("proved on less", with(&beyond, short)),
        (
            "proved for another law",
            with(&in_lambda("nd_2 > 0", "3", "4"), scaled),
        ),
        ("early tail", tail("nd_2 > 0", "3")),
        ("false in the tail", tail("lambda < 100 or nd_2 < 0.5", "7")),
        ("beyond the bounds", tail("nl_2 > 1e-9", "7")),
        ("no tail", in_lambda("nd_2 > 0", "7", "inf")),
    ]);
}
