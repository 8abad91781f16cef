//! The limits on the work of `verify`.

use std::fs;

use serde_json::{Value, json};

use super::{both_accept, file, fresh, with};
use crate::{Run, kjump};

fn verify(proof: &Value, options: &str) -> Run {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("a.json");
    fs::write(&path, file(proof).to_string()).unwrap();
    kjump(&format!("verify \"{}\" {options}", path.display()))
}

#[test]
fn a_step_past_its_limit_is_undecided_until_the_limit_is_raised() {
    // Reading a text is allowed for by its length, so blanks reach the limit without any work.
    let proof = fresh("prove x>0 --over x=1..2");
    let proof = with(
        &proof,
        json!({"claim": format!("x > 0{}", " ".repeat(21_000_000))}),
    );
    let run = verify(&proof, "").exits(3);
    let names_both = run.stdout.contains("past the limit of") && run.stdout.contains("--max-work");
    assert!(names_both, "{run:?}");
    verify(&proof, "--max-work 2").exits(0);
    verify(&proof, "--max-work 0").exits(2);
}

#[test]
fn a_cover_may_not_be_deeper_than_its_limit() {
    let cover = [vec![json!(0); 2001], vec![json!("enclose"); 2002]].concat();
    let proof = with(&fresh("prove x>0 --over x=1..2"), json!({"cover": cover}));
    assert!(verify(&proof, "").exits(1).stdout.contains("2000 halvings"));
}

#[test]
fn a_least_fixed_point_too_small_to_write_has_a_short_bracket() {
    let proof = fresh("prove nl_2<0.5 --lambda 1e8");
    assert!(proof["cover"][0]["least"]["nl_2"].to_string().len() < 100);
    both_accept(&[("tiny", proof)]);
}
