//! Fresh certificates with definitions, fixed points, systems and tiles, and false copies of them.

use serde_json::{Value, json};

use super::{both_exit, fresh, with};

const ESCAPE: &str = "--let \"E(x) = 1 - G(1 - G(x) + chi(0))\"";
const PERCOLATION: &str = "--let \"f(x) = G(0.95 - 0.85*x)\" --let \"L(x) = f(f(x))\"";
const DIAGRAM: &str = "phases -k 1 --law poisson(a*t) --over a=1..2 --over t=1..3 --resolution 6";

#[track_caller]
fn both_give(code: i32, version: u32, proofs: &[(&str, Value)]) {
    let file =
        |proof| json!({"format": "kjump-certificate", "version": version, "proofs": [proof]});
    let files = proofs
        .iter()
        .map(|(name, proof)| (*name, file(proof).to_string()));
    both_exit(code, &Vec::from_iter(files));
}

/// A copy with `new` for each `old` in its JSON.
fn replaced(proof: &Value, old: &str, new: &str) -> Value {
    let text = proof.to_string();
    assert!(text.contains(old), "{old}");
    serde_json::from_str(&text.replace(old, new)).unwrap()
}

#[test]
fn both_checkers_accept_what_kjump_writes() {
    let lines = [
        (
            "none",
            format!("prove \"gfp(E) = 0\" {ESCAPE} --lambda 1..3.3"),
        ),
        (
            "some",
            format!("prove \"gfp(E) > 0.85\" {ESCAPE} --lambda 3.33..20"),
        ),
        (
            "refuted",
            format!("prove \"gfp(E) = 0\" {ESCAPE} --lambda 1..4"),
        ),
        (
            "single",
            format!("prove \"gfp(L) = lfp(L)\" {PERCOLATION} --lambda 1..3"),
        ),
        (
            "fixed",
            "prove \"G(lfp(G)) = lfp(G)\" --lambda 1.5..2".into(),
        ),
        ("critical", "prove \"lfp(G) = 1\" --lambda 0..1".into()),
        ("solved", "solve \"lfp(G) = 1/2\" --lambda 1.1..3".into()),
        (
            "limit",
            "limit f'(x)/x --let \"f(y) = y^2\" --to x=inf".into(),
        ),
        (
            "jump",
            format!("solve \"E(x) = x and E'(x) = 1\" {ESCAPE} --lambda 1..10 --over x=0.1..1"),
        ),
        (
            "corners",
            "solve \"x^2 = y and y = x\" --over x=0..1 --over y=0..1".into(),
        ),
        (
            "curve",
            "prove \"ncrit_1(t, 1, 2) > 1.35\" --law poisson(a*t) --at a=2".into(),
        ),
        ("diagram", DIAGRAM.into()),
        (
            "simplex",
            "phases --law \"pmf(0: 1-a-b, 2: a, 3: b)\" --over a=0..1 --over b=0..1 --resolution 4"
                .into(),
        ),
    ];
    both_give(0, 2, &lines.map(|(name, line)| (name, fresh(&line))));
}

#[test]
fn both_refuse_a_false_fixed_point() {
    let none = fresh(&format!("prove \"gfp(E) = 0\" {ESCAPE} --lambda 3..3.2"));
    let certain = fresh("prove \"lfp(G) = 1\" --lambda 0.5..1");
    let single = fresh(&format!(
        "prove \"gfp(L) = lfp(L)\" {PERCOLATION} --lambda 3"
    ));
    both_give(
        1,
        2,
        &[
            ("past-the-jump", replaced(&none, "\"3.2\"", "\"3.32\"")),
            (
                "another-map",
                replaced(&none, "1 - G(1 - G(x) + chi(0))", "G(x)"),
            ),
            (
                "supercritical",
                replaced(&certain, "\"to\":\"1\"", "\"to\":\"1.000001\""),
            ),
            (
                "with-draws",
                replaced(&single, "\"value\":\"3\"", "\"value\":\"4\""),
            ),
        ],
    );
    both_give(2, 1, &[("defined", none), ("extinct", certain)]);
}

#[test]
fn both_refuse_a_false_system() {
    let proof = fresh("solve \"x^2 + y^2 = 1 and x = 2*y\" --over x=-1..1 --over y=-1..1");
    let [first, second] = [0, 1].map(|i| &proof["solutions"][i]);
    let origin = json!({"box": [["0", "0"], ["0", "0"]], "at": [["0", "0"], ["0", "0"]]});
    let listing = |solutions: Value| with(&proof, json!({"solutions": solutions}));
    let without_second = |leaf: &str| replaced(&listing(json!([first])), r#"{"solution":1}"#, leaf);
    both_give(
        1,
        2,
        &[
            ("dropped", without_second("\"apart\"")),
            ("merged", without_second(r#"{"solution":0}"#)),
            ("twice", listing(json!([first, second, second]))),
            ("invented", listing(json!([first, second, origin]))),
            (
                "misplaced",
                listing(json!([first, with(second, json!({"at": first["at"]}))])),
            ),
            ("other-equation", replaced(&proof, "= 1 and", "= 1.001 and")),
        ],
    );
}

#[test]
fn both_refuse_a_false_tile() {
    let proof = fresh(DIAGRAM);
    let whole = |tile: Value| with(&proof, json!({"tiles": [tile]}));
    both_give(
        1,
        2,
        &[
            ("steep", replaced(&proof, "\"open\"", "\"steep\"")),
            ("void", replaced(&proof, "\"open\"", "\"void\"")),
            ("clear", whole(json!({"rule": "clear", "cover": ["flat"]}))),
            ("contraction", whole(json!({"rule": "contraction"}))),
            ("witness", whole(json!({"rule": "witness", "x": "0.1"}))),
            ("empty", whole(json!({"rule": "open"}))),
            ("gap", whole(json!({"rule": "cut", "axis": 0, "at": "1.5"}))),
            ("other-law", replaced(&proof, "a*t", "2*a*t")),
        ],
    );
}
