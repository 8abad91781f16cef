//! A law is proved valid, refused, or assumed at the user's word.

use serde_json::json;

use crate::{float, json, kjump, refuses, rows};

/// The Poisson law given that it is even, for which no rule applies.
const EVEN: &str = "--law pgf((exp(t*s)+exp(-t*s))/(exp(t)+exp(-t)))";

#[test]
fn a_proved_formula_needs_no_assumption() {
    let report = json("outcomes --law pgf((1-s^4)/(4*(1-s)))", 0);
    assert_eq!(report["assumptions"], json!([]));
    let listed = rows("outcomes --law pmf(0:1/4,1:1/4,2:1/4,3:1/4)");
    assert_eq!(
        report["rows"][0]["lose"]["value"],
        listed[0]["lose"]["value"]
    );
}

#[test]
fn a_formula_that_is_no_law_is_refused_even_if_assumed() {
    for flag in ["", "--assume-valid"] {
        refuses(
            &format!("outcomes --law pgf((1-s^11)/(10*(1-s))) {flag}"),
            "G(1) is 1.1",
        );
        let law = "--law pgf((1-p+p*s)^n) --at n=12.5 --at p=0.3";
        refuses(&format!("eval chi(14) {law} {flag}"), "order 14");
    }
}

#[test]
fn an_assumption_needs_the_flag_and_reaches_every_result() {
    for command in [
        "outcomes --at t=1",
        "check c_1>0 --at t=1",
        "prove c_1>0 --over t=1..1.1",
        "solve c_1=2 --over t=1..1.1",
        "maximize G(1/2) --over t=1..1.1",
        "critical -k 1 --over t=0.5..0.6",
    ] {
        refuses(&format!("{command} {EVEN}"), "--assume-valid");
        let report = json(&format!("{command} {EVEN} --assume-valid"), 0);
        assert!(
            report["assumptions"][0]
                .as_str()
                .unwrap()
                .contains("generating function")
        );
    }
    let row = &rows(&format!("eval chi(0) {EVEN} --at t=1 --assume-valid"))[0];
    assert!((float(&row["values"]["chi(0)"]) - 1.0 / 1_f64.cosh()).abs() < 1e-14);
}

#[test]
fn a_certificate_carries_the_assumption() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("even.json").display().to_string();
    kjump(&format!(
        "prove c_1>0 {EVEN} --over t=1..1.1 --assume-valid --certificate {file}"
    ))
    .exits(0);
    assert!(
        std::fs::read_to_string(&file)
            .unwrap()
            .contains("generating function")
    );
    assert_eq!(
        json(&format!("verify {file}"), 0)["assumptions"]
            .as_array()
            .unwrap()
            .len(),
        1
    );
}

#[test]
fn weights_that_hold_only_at_the_values_are_listed_as_assumed() {
    let law = "--law pmf(0:log(a)/log(6),1:log(b)/log(6)) --at a=2 --at b=3";
    let report = json(&format!("eval nl_1 {law} --assume-valid"), 0);
    assert!(report["assumptions"].to_string().contains("add up to 1"));
}

#[test]
fn a_mass_that_moves_is_not_assumed_to_be_one() {
    for law in [
        "pmf(0:1/2,2:sqrt(t-20)/2) --at t=21",
        "pmf(0:1/2,2:sqrt(t-1e9)/2) --at t=1e9+1",
        "pgf(1/2+sqrt(t-1e9)*s^2/2) --at t=1e9+1",
    ] {
        let line = format!("prove diff(G(1),t)>0.2 --law {law} --assume-valid");
        refuses(&line, "add up to 1");
    }
    let law = "pmf(0:1/2,2:1/2+max(0,t-1e9)) --over t=0..1e10";
    refuses(
        &format!("prove nl_1<1 --law {law} --assume-valid"),
        "valid law",
    );
}
