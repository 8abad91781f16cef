//! Proofs of where a game has draws.

use serde_json::{Value, json};

use super::{both_accept, both_reject, fresh, with};

const POISSON: &str = "poisson(t)";
const JUMPING: &str = "pmf(0: 1 - t, 2: t/2, 10: t/2)";
const RULES: &str = "finite contraction clear steep witness tail continuous jump \
                     flat steepening convex bending rising sinking above below";

/// A proof about normal play with one segment.
pub(super) fn proof(law: &str, k: u32, [from, to]: [&str; 2], rule: Value) -> Value {
    let segment = with(&rule, json!({"from": from, "to": to}));
    json!({"theorem": "draws", "law": law, "parameter": "t", "k": k, "game": "normal",
           "from": from, "to": to, "segments": [segment], "assumptions": []})
}

fn transition(proof: &Value) -> usize {
    let mut segments = proof["segments"].as_array().unwrap().iter();
    segments.position(|s| s["bracket"].is_array()).unwrap()
}

/// A copy of a proof, with changes to the segment of its transition.
fn altered(proof: &Value, changes: Value) -> Value {
    let (mut proof, index) = (proof.clone(), transition(proof));
    proof["segments"][index] = with(&proof["segments"][index], changes);
    proof
}

fn edited(proof: &Value, edit: impl FnOnce(&mut Vec<Value>, usize)) -> Value {
    let (mut proof, index) = (proof.clone(), transition(proof));
    edit(proof["segments"].as_array_mut().unwrap(), index);
    proof
}

fn without_last_leaf(proof: &Value, cover: &str) -> Value {
    edited(proof, |segments, index| {
        segments[index][cover].as_array_mut().unwrap().pop();
    })
}

/// The slope route for k = 2 with one leaf a cover, which a checker must split for itself.
fn slope_route() -> Value {
    let rule = json!({"rule": "continuous", "draws": "above", "bracket": ["2.41019", "2.4102"],
        "start": "0.5", "beyond": ["steepening"], "edge": ["convex"], "strip": ["rising"],
        "rest": ["clear"]});
    proof(POISSON, 2, ["2.4", "2.42"], rule)
}

#[test]
fn fresh_proofs_use_every_rule() {
    let proofs = [
        ("normal", fresh("critical -k 1")),
        ("misere", fresh("critical -k 2 --game misere")),
        ("to the edge", fresh("critical -k 1 --law binary(t)")),
        ("binomial", fresh("critical -k 2 --law \"binomial(3, p)\"")),
        (
            "draws below",
            fresh("critical -k 2 --law \"negbinomial(2.5, p)\" --over p=0.3..0.7"),
        ),
        (
            "jump",
            fresh("critical -k 1 --law \"pmf(0: t, 2: (1-t)/2, 10: (1-t)/2)\" --over t=0.01..0.05"),
        ),
        (
            "no transition",
            fresh(
                "critical -k 1 --law \"mix(1/2: poisson(t), 1/2: geometric(1/3))\" --over t=1..2",
            ),
        ),
        ("with a rest", slope_route()),
    ];
    let text: String = proofs.iter().map(|(_, proof)| proof.to_string()).collect();
    for rule in RULES.split_whitespace() {
        assert!(text.contains(&format!("\"{rule}\"")), "nothing uses {rule}");
    }
    for printed in both_accept(&proofs) {
        assert!(printed.contains("2.71828182845904"), "{printed}");
    }
}

#[test]
fn each_simple_rule_needs_its_hypothesis() {
    let poisson = |range, rule: &str| proof(POISSON, 1, range, json!({"rule": rule}));
    let clear = |range, leaf: &str| {
        let rule = json!({"rule": "clear", "cover": [leaf]});
        proof(POISSON, 1, range, rule)
    };
    let witness = |range, x: &str| proof(POISSON, 1, range, json!({"rule": "witness", "x": x}));
    let by = |law, range, rule: &str| proof(law, 1, range, json!({"rule": rule}));
    both_accept(&[
        ("finite", poisson(["0", "1"], "finite")),
        ("contraction", poisson(["1", "1.2"], "contraction")),
        ("flat", clear(["1", "1.2"], "flat")),
        ("clear", clear(["1", "1.2"], "clear")),
        ("steep", poisson(["3", "3.1"], "steep")),
        ("witness", witness(["4", "4.1"], "0.1")),
        ("tail", poisson(["4", "inf"], "tail")),
    ]);
    both_reject(&[
        ("finite", poisson(["0", "1.000001"], "finite")),
        ("contraction", poisson(["1", "2"], "contraction")),
        ("flat", clear(["2.7", "2.72"], "flat")),
        ("clear", clear(["2.7", "2.72"], "clear")),
        ("steep", poisson(["2.718", "3.1"], "steep")),
        ("witness below", witness(["4", "4.1"], "0.01")),
        ("witness past the centre", witness(["2", "2.1"], "0.9")),
        ("tail", poisson(["3", "inf"], "tail")),
        ("tail below k + 1", poisson(["0.1", "inf"], "tail")),
        (
            "tail of another law",
            by("poisson(t/2)", ["4", "inf"], "tail"),
        ),
        ("unbounded", poisson(["4", "inf"], "steep")),
        ("no valid law", poisson(["-2", "-1"], "finite")),
    ]);
}

#[test]
fn a_tampered_theorem_is_rejected() {
    let good = fresh("critical -k 2");
    let changed = |changes| with(&good, changes);
    let stopping_short = edited(&good, |segments, index| {
        let end = std::mem::replace(&mut segments[index]["to"], json!("2.41"));
        segments.insert(
            index + 1,
            json!({"from": "2.41", "to": end, "rule": "steep"}),
        );
    });
    let bounded = fresh("critical -k 2 --lambda 1..2");
    let mut stretched = with(&bounded, json!({"to": "2.5"}));
    let segments = stretched["segments"].as_array_mut().unwrap();
    segments.last_mut().unwrap()["to"] = json!("2.5");
    let moved = |a: &str, b: &str| altered(&good, json!({"bracket": [a, b]}));
    both_reject(&[
        ("leaf dropped", without_last_leaf(&good, "strip")),
        ("first dropped", edited(&good, |s, _| drop(s.remove(0)))),
        ("last dropped", edited(&good, |s, _| drop(s.pop()))),
        ("middle dropped", edited(&good, |s, i| drop(s.remove(i)))),
        ("range widened", with(&bounded, json!({"to": "2.5"}))),
        ("segment widened", stretched),
        ("bracket raised", moved("2.410191166926", "2.410191166927")),
        ("bracket lowered", moved("2.410191166924", "2.410191166925")),
        ("bracket reversed", moved("2.42", "2.41")),
        (
            "another law",
            changed(json!({"law": "poisson(1.001*lambda)"})),
        ),
        ("another k", changed(json!({"k": 3}))),
        ("another game", changed(json!({"game": "misere"}))),
        ("stopping short", stopping_short),
        ("side flipped", altered(&good, json!({"draws": "below"}))),
    ]);
}

#[test]
fn the_slope_route_needs_each_hypothesis() {
    let good = slope_route();
    let changed = |changes| altered(&good, changes);
    let wide = |from: &str| with(&changed(json!({"from": from})), json!({"from": from}));
    // For k = 1, σ has its maximum at the centre, so it is not convex up to there.
    let k1 = altered(&fresh("critical -k 1"), json!({"edge": ["convex"]}));
    both_reject(&[
        ("side flipped", changed(json!({"draws": "below"}))),
        ("steep", changed(json!({"beyond": ["steep"]}))),
        ("flat", changed(json!({"strip": ["flat"]}))),
        (
            "bending",
            changed(json!({"start": "0", "rest": [], "edge": ["bending"]})),
        ),
        ("convex", k1),
        (
            "rising",
            altered(&wide("0.5"), json!({"start": "0", "rest": []})),
        ),
        ("no rest", changed(json!({"rest": []}))),
        ("half a strip", changed(json!({"strip": [1, "flat"]}))),
        // Each of these leaves is true on its box, but means nothing in that cover.
        (
            "clear in strip",
            changed(json!({"strip": [0, "clear", "rising"]})),
        ),
        (
            "flat in edge",
            changed(json!({"edge": [0, "flat", "convex"]})),
        ),
        (
            "rising in rest",
            changed(json!({"rest": [0, "clear", "rising"]})),
        ),
    ]);
}

#[test]
fn a_jump_needs_each_hypothesis() {
    let good = fresh(&format!(
        "critical -k 1 --law \"{JUMPING}\" --over t=0.975..0.985"
    ));
    let changed = |changes| altered(&good, changes);
    let window = &good["segments"][transition(&good)]["window"];
    // A pair of fixed points is born here too, but draws exist already.
    let late = json!({"rule": "jump", "draws": "above", "bracket": ["0.9921", "0.9923"],
        "window": ["0.3", "0.33"], "touch": "0.3161", "edge": ["convex"], "strip": ["sinking"],
        "left": ["flat"], "right": ["clear"]});
    let late = proof(
        "pmf(0: 1 - t, 2: 0.15*t, 20: 0.85*t)",
        1,
        ["0.9921", "0.9923"],
        late,
    );
    both_reject(&[
        ("leaf dropped", without_last_leaf(&good, "right")),
        ("side flipped", changed(json!({"draws": "below"}))),
        (
            "bracket raised",
            changed(json!({"bracket": ["0.97909", "0.9791"]})),
        ),
        (
            "bracket lowered",
            changed(json!({"bracket": ["0.97907", "0.97908"]})),
        ),
        ("touch at an end", changed(json!({"touch": window[0]}))),
        ("touch moved", changed(json!({"touch": "0.37"}))),
        (
            "convex",
            changed(json!({"window": [window[0], "0.99"], "edge": ["convex"]})),
        ),
        ("clear", changed(json!({"strip": ["clear"]}))),
        ("flat", changed(json!({"right": ["flat"]}))),
        ("sinking in left", changed(json!({"left": ["sinking"]}))),
        ("draws exist already", late),
    ]);
}
