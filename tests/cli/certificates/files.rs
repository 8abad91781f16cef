//! Files that are no certificates.

use serde_json::json;

use super::{both_accept, both_exit, file, fresh, second_checker, with};

#[test]
fn a_malformed_file_is_bad_input() {
    let draws = fresh("critical -k 1 --lambda 0.25..0.5");
    let claim = fresh("prove \"x > 0\" --over x=1..2");
    both_accept(&[("draws", draws.clone()), ("claim", claim.clone())]);
    let whole = file(&draws).to_string();
    let top = |changes| with(&file(&draws), changes).to_string();
    let in_draws = |changes| file(&with(&draws, changes)).to_string();
    let in_claim = |changes| file(&with(&claim, changes)).to_string();
    let deep = format!("{}x{} > 0", "(".repeat(50_000), ")".repeat(50_000));
    let unknown_rule = json!([{"from": "0.25", "to": "0.5", "rule": "obvious"}]);
    let files = [
        ("empty", String::new()),
        ("cut short", whole[..whole.len() - 2].to_string()),
        ("not an object", "[]".to_string()),
        ("nested", "[".repeat(100_000)),
        ("key twice", whole.replacen('{', "{\"version\":1,", 1)),
        ("newer", top(json!({"version": 3}))),
        ("another format", top(json!({"format": "other"}))),
        ("no proof", top(json!({"proofs": []}))),
        ("unknown key", in_draws(json!({"trusted": true}))),
        ("unknown theorem", in_draws(json!({"theorem": "lemma"}))),
        ("unknown rule", in_draws(json!({"segments": unknown_rule}))),
        ("unknown leaf", in_claim(json!({"cover": ["obvious"]}))),
        ("float", in_draws(json!({"from": 0.25}))),
        ("k as text", in_draws(json!({"k": "1"}))),
        ("no number", in_draws(json!({"from": "1/0"}))),
        ("huge number", in_draws(json!({"from": "1e-99999999999"}))),
        ("no law", in_draws(json!({"law": "poisson(lambda"}))),
        ("no claim", in_claim(json!({"claim": "x >"}))),
        ("deep claim", in_claim(json!({"claim": deep}))),
    ];
    both_exit(2, &files);
}

#[test]
fn the_second_checker_names_a_missing_file() {
    let run = second_checker(&["no-such-file.json".to_string()]).exits(2);
    assert!(run.stderr.starts_with("error: no-such-file.json: "));
}
