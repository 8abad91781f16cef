//! `kjump paper`

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::{json, refuses};

fn text<'a>(row: &'a Value, key: &str) -> &'a str {
    row[key].as_str().unwrap()
}

/// The ends of the range of a claim whose scope is `lambda = A..B`.
fn range(rows: &[Value], id: &str) -> [f64; 2] {
    let row = rows.iter().find(|row| row["id"] == id).unwrap();
    let range = text(row, "scope").strip_prefix("lambda = ").unwrap();
    let (from, to) = range.split_once("..").unwrap();
    [from, to].map(|end| end.parse().unwrap())
}

/// The probability of a loss, by iterating the definition of H_k from 0 in plain floats.
fn loss(k: usize, lambda: f64) -> f64 {
    fn gap(lambda: f64, x: &[f64]) -> f64 {
        let term = |first| (lambda * (gap(lambda, &[&[first], &x[2..]].concat()) - 1.0)).exp();
        match x {
            [a, b] => a - b,
            _ => term(x[0]) - term(x[1]),
        }
    }
    let pgf = |s: f64| (lambda * (s - 1.0)).exp();
    (0..2000).fold(0.0, |x, _| {
        let chain = std::iter::successors(Some(1.0), |f| Some(pgf(f - x)));
        pgf(gap(lambda, &chain.take(k + 1).collect::<Vec<_>>()))
    })
}

/// Compiles the report, on machines that have pdflatex.
fn compile(directory: &Path) {
    let mut pdflatex = Command::new("pdflatex");
    pdflatex.args(["-interaction=nonstopmode", "-halt-on-error", "report.tex"]);
    if let Ok(run) = pdflatex.current_dir(directory).output() {
        assert!(
            run.status.success(),
            "{}",
            String::from_utf8_lossy(&run.stdout)
        );
    }
}

#[test]
fn every_claim_has_its_verdict_and_its_files() {
    let parent = tempfile::tempdir().unwrap();
    let directory = parent.path().join("new/100% done");
    let report = json(&format!("paper -o \"{}\"", directory.display()), 0);
    let rows = report["rows"].as_array().unwrap();
    assert!(rows.len() >= 20);
    assert_eq!(report["left"], serde_json::json!([]));

    let mut certificates = vec![directory.join("certificates/thresholds.json")];
    for row in rows {
        assert_eq!(row["verdict"], row["expected"], "{row}");
        assert!(["prose", "inferred", "ours"].contains(&text(row, "source")));
        assert_eq!(row["certificate"].is_string(), row["verdict"] == "proved");
        assert_eq!(
            row["counterexample"].is_object(),
            row["verdict"] == "refuted"
        );
        certificates.extend(row["certificate"].as_str().map(|name| directory.join(name)));
    }
    // No two claims share a file.
    let files = fs::read_dir(directory.join("certificates")).unwrap();
    assert_eq!(files.count(), certificates.len());
    for path in &certificates {
        let checked = json(&format!("verify \"{}\"", path.display()), 0);
        assert_eq!(checked["status"], "proved");
    }

    // The window's ends lie inside it, and within a unit of their last digit of its edges.
    let [from, to] = range(rows, "loss-3-2-window");
    let is_inside = |lambda| loss(3, lambda) > loss(2, lambda);
    let inside = [from - 1e-5, from, to, to + 1e-5].map(is_inside);
    assert_eq!(inside, [false, true, true, false]);

    let table = fs::read_to_string(directory.join("thresholds.csv")).unwrap();
    assert_eq!(table.lines().count(), 11);
    assert!(
        table.contains(&format!("\n1,{:.14},", std::f64::consts::E)),
        "{table}"
    );
    for number in ["1", "2", "3", "4", "1m", "2m", "3m", "4m"] {
        let figure = fs::read(directory.join(format!("figure-{number}.pdf"))).unwrap();
        assert!(figure.starts_with(b"%PDF"));
    }
    compile(&directory);
}

#[test]
fn a_starved_run_is_undecided_and_says_so_in_its_report() {
    let directory = tempfile::tempdir().unwrap();
    let line = format!("paper -o \"{}\" --max-boxes 1", directory.path().display());
    let report = json(&line, 3);
    for row in report["rows"].as_array().unwrap() {
        assert!(
            row["verdict"] == row["expected"] || row["verdict"] == "undecided",
            "{row}"
        );
    }
    let document = fs::read_to_string(directory.path().join("report.tex")).unwrap();
    assert!(document.contains("This run is incomplete"));
    compile(directory.path());
}

#[test]
fn a_timeout_leaves_the_old_files() {
    let directory = tempfile::tempdir().unwrap();
    let old = directory.path().join("report.tex");
    fs::write(&old, "old").unwrap();
    let line = format!(
        "paper -o \"{}\" --timeout 0.001",
        directory.path().display()
    );
    assert_eq!(json(&line, 3)["status"], "undecided");
    assert_eq!(fs::read_to_string(old).unwrap(), "old");
    assert_eq!(fs::read_dir(directory.path()).unwrap().count(), 2);
}

#[test]
fn a_file_is_no_directory() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let line = format!("paper -o \"{}\"", file.path().display());
    refuses(&line, "cannot create the directory");
    refuses("paper -o -", "name of a directory");
}
