//! Values from the literal definitions: the reference cases on plain floats, and random laws on Arb.

use crate::{KJUMP, python};

fn passes(topic: &str) {
    let run = python(&["tests/reference/check.py", KJUMP, topic]);
    assert_eq!(run.code, Some(0), "{}{}", run.stdout, run.stderr);
}

#[test]
fn core() {
    passes("core");
}

#[test]
fn proofs() {
    passes("proofs");
}

#[test]
fn duration() {
    passes("duration");
}

#[test]
fn pivot() {
    passes("pivot");
}

#[test]
fn maps() {
    passes("maps");
}

#[test]
fn scale() {
    passes("scale");
}

#[test]
fn random_laws_agree_with_arb() {
    let sizes = ["--cases", "80", "--families", "3", "--seed", "7"];
    let maps = ["--maps", "12", "--systems", "3", "--diagrams", "1"];
    let command = ["scripts/crosscheck.py", KJUMP, "--questions", "60"];
    let run = python(&[&command[..], &sizes[..], &maps[..]].concat());
    assert_eq!(run.code, Some(0), "{}{}", run.stdout, run.stderr);
    let summary = run.stdout.lines().last().unwrap();
    let certified: u32 = summary.split(' ').next().unwrap().parse().unwrap();
    assert!(certified >= 375, "{}", run.stdout);
}
