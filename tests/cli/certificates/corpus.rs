//! The files in `tests/certificates/`, whose folders say what both checkers must answer.

use std::fs;
use std::path::Path;

use super::{both_accept, both_exit_on, fresh};
use crate::kjump;

fn files_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let each = entries.flat_map(|path| match path.is_dir() {
        true => files_in(&path),
        false => vec![path.display().to_string()],
    });
    each.filter(|path| path.ends_with(".json")).collect()
}

fn both_answer(code: i32, folder: &str) {
    let files = files_in(&Path::new("tests/certificates").join(folder));
    assert!(files.len() >= 10, "{folder} has too few files");
    both_exit_on(code, &files);
}

#[test]
fn proved() {
    both_answer(0, "proved");
}

#[test]
fn invalid() {
    both_answer(1, "invalid");
}

#[test]
fn malformed() {
    both_answer(2, "malformed");
}

#[test]
fn what_a_release_wrote_still_verifies() {
    both_answer(0, "released/0.1.0/commands");
    // The second checker needs minutes for the others, so `scripts/test` runs it on them last.
    let all = files_in(Path::new("tests/certificates/released"));
    kjump(&format!("verify {}", all.join(" "))).exits(0);
}

#[test]
fn what_is_certified_at_an_edge_of_the_format_is_accepted() {
    let lines = [
        r#"prove "lambda > 0" --lambda 1..inf"#,
        r#"prove "x > 1/3" --over x=pi..inf"#,
        r#"prove "c_1 > 0.1" --law "binomial(n, 0.5)" --at n=3"#,
        r#"prove "c_1 > 0" --law "poisson(sqrt(t))" --over t=0..2"#,
        r#"prove "0 < c₂ ≤ ln(e)" --lambda 1/3"#,
        r#"prove "x^-2 < 10 implies -x < 0 implies 1 < 2" --over x=1/3..1"#,
        r#"critical -k 1 --law "pgf(1 - t*sqrt(1 - s))" --over t=0.1..0.9"#,
    ];
    let names = Vec::from_iter((0..lines.len()).map(|i| i.to_string()));
    both_accept(&Vec::from_iter(
        names.iter().map(String::as_str).zip(lines.map(fresh)),
    ));
}
