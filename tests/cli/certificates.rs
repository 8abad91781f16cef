//! Both checkers, `kjump verify` and `scripts/check_certificate.py`, on the same files.

mod answers;
mod claims;
mod corpus;
mod draws;
mod files;
mod laws;
mod maps;
mod pivot;
mod work;

use std::fs;

use serde_json::{Value, json};

use crate::{Run, kjump, python};

/// The only proof in the certificate that a command writes.
fn fresh(line: &str) -> Value {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("fresh.json");
    let run = kjump(&format!("{line} --certificate \"{}\"", path.display()));
    assert!(matches!(run.code, Some(0 | 1)), "{line}: {run:?}");
    let file: Value = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
    assert_eq!(file["proofs"].as_array().unwrap().len(), 1);
    file["proofs"][0].clone()
}

/// It has version 1, unless germs decide its tail.
fn file(proof: &Value) -> Value {
    let version = 1 + u8::from(proof["tail"].is_object());
    json!({"format": "kjump-certificate", "version": version, "proofs": [proof]})
}

/// A copy of an object, with the entries of `changes` in place of its own.
fn with(object: &Value, changes: Value) -> Value {
    let mut entries = object.as_object().unwrap().clone();
    entries.extend(changes.as_object().unwrap().clone());
    Value::Object(entries)
}

fn second_checker(paths: &[String]) -> Run {
    let mut arguments = vec!["scripts/check_certificate.py", "--timeout", "300"];
    arguments.extend(paths.iter().map(String::as_str));
    python(&arguments)
}

/// Asserts that each checker ends with `code` on each named file, and returns what each printed.
#[track_caller]
fn both_exit(code: i32, files: &[(&str, String)]) -> [String; 2] {
    let directory = tempfile::tempdir().unwrap();
    let write = |(name, content): &(&str, String)| {
        let path = format!("{}/{name}.json", directory.path().display());
        assert!(!fs::exists(&path).unwrap(), "two files are named {name}");
        fs::write(&path, content).unwrap();
        path
    };
    both_exit_on(code, &Vec::from_iter(files.iter().map(write)))
}

#[track_caller]
fn both_exit_on(code: i32, paths: &[String]) -> [String; 2] {
    let (mut printed, mut wrong) = (String::new(), vec![]);
    for path in paths {
        let run = kjump(&format!("verify \"{path}\""));
        if run.code != Some(code) {
            wrong.push(format!("verify, on {path}: {run:?}"));
        }
        printed += &run.stdout;
    }
    // One run for all files, as Python starts slowly.
    let run = second_checker(paths);
    for path in paths {
        let is_expected = match code {
            0 => run.stdout.contains(&format!("{path}: proved\n")),
            1 => run.stdout.contains(&format!("{path}: invalid\n")),
            _ => run.stderr.contains(&format!("error: {path}: ")),
        };
        if !is_expected {
            wrong.push(format!("the second checker, on {path}"));
        }
    }
    let (wrong, Run { stdout, stderr, .. }) = (wrong.join("\n"), &run);
    assert!(wrong.is_empty(), "{wrong}\n{stdout}{stderr}");
    [printed, run.exits(code).stdout]
}

fn as_files<'a>(proofs: &[(&'a str, Value)]) -> Vec<(&'a str, String)> {
    let written = |(name, proof): &(&'a str, Value)| (*name, file(proof).to_string());
    proofs.iter().map(written).collect()
}

#[track_caller]
fn both_accept(proofs: &[(&str, Value)]) -> [String; 2] {
    both_exit(0, &as_files(proofs))
}

#[track_caller]
fn both_reject(proofs: &[(&str, Value)]) {
    both_exit(1, &as_files(proofs));
}
