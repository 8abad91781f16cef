//! The reference cases, whose values come from the literal definitions on plain floats.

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
fn scale() {
    passes("scale");
}
