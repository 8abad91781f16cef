//! Theorems on pivot rates.

use serde_json::{Value, json};

use super::{both_exit, fresh, with};

fn files<'a>(version: u8, proofs: &[(&'a str, Value)]) -> Vec<(&'a str, String)> {
    let file =
        |proof| json!({"format": "kjump-certificate", "version": version, "proofs": [proof]});
    Vec::from_iter(
        proofs
            .iter()
            .map(|(name, proof)| (*name, file(proof).to_string())),
    )
}

#[test]
fn both_checkers_accept_what_each_command_proves() {
    let proofs = [
        ("threshold", "solve mpivot_4=1 --lambda 0..inf --digits 30"),
        ("binary", "solve npivot_3=1 --law binary(t) --over t=0..1"),
        (
            "window",
            "prove \"npivot_2 < 1 and nd_2 > 0\" --lambda 2.42..2.68",
        ),
        ("rising", "prove diff(npivot_2,lambda)>0 --lambda 0..inf"),
        (
            "one-jump",
            "prove \"lambda > ncrit_1 implies npivot_1 > 1\" --lambda 0..inf",
        ),
        ("refuted", "prove npivot_2<=1 --lambda 0..inf"),
        ("growth", "limit npivot_3^3/log(lambda) --to lambda=inf"),
        ("start", "limit (npivot_3-lambda)/lambda^2 --to lambda=0"),
        ("smooth", "limit npivot_3 --to lambda=2 --side above"),
        ("peak", "maximize npivot_6 --lambda 1..3"),
    ];
    both_exit(
        0,
        &files(2, &proofs.map(|(name, line)| (name, fresh(line)))),
    );
}

#[test]
fn both_checkers_refuse_false_theorems() {
    let claim = |proof: &Value, claim: &str| with(proof, json!({"claim": claim}));
    let below = fresh("prove npivot_2<1 --lambda 2..2.688");
    let tail = fresh("prove npivot_2>1 --lambda 2.69..inf");
    let equal = fresh("prove npivot_1=1 --lambda ncrit_1");
    let solved = fresh("solve npivot_2=1 --lambda 0..inf");
    let further = json!({"variables": [{"name": "lambda", "from": "2", "to": "2.689"}]});
    let forgeries = [
        ("past-the-threshold", with(&below, further)),
        ("other-game", claim(&below, "mpivot_2 < 1")),
        ("bounded", claim(&tail, "npivot_2 > 1 and npivot_2 < 1000")),
        ("other-jump", claim(&equal, "npivot_2 = 1")),
        ("other-threshold", claim(&equal, "mpivot_1 = 1")),
        (
            "other-root",
            with(&solved, json!({"equation": "npivot_3 = 1"})),
        ),
    ];
    both_exit(1, &files(2, &forgeries));
}

#[test]
fn only_a_variable_of_that_name_fits_version_1() {
    let variable = fresh("prove npivot_2>1 --over npivot_2=2..3");
    both_exit(0, &files(1, &[("variable", variable)]));
    let rate = fresh("prove npivot_2>1 --lambda 3");
    both_exit(2, &files(1, &[("rate", rate)]));
}
