//! `kjump paper`

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::{json, kjump, refuses};

/// A run that is quick, and decides little.
const STARVED: &str = "--max-boxes 1";

fn paper(directory: &Path, options: &str) -> String {
    format!("paper -o \"{}\" {options}", directory.display())
}

/// The contents of every file under `directory`.
fn snapshot(directory: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(directory)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let files = paths.flat_map(|path| match fs::read(&path) {
        Ok(bytes) => BTreeMap::from([(path, bytes)]),
        Err(_) => snapshot(&path),
    });
    files.collect()
}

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

fn compile(directory: &Path) {
    let mut pdflatex = Command::new("pdflatex");
    pdflatex.args(["-interaction=nonstopmode", "-halt-on-error", "report.tex"]);
    let run = pdflatex
        .current_dir(directory)
        .output()
        .expect("run the tests with scripts/test");
    assert!(
        run.status.success(),
        "{}",
        String::from_utf8_lossy(&run.stdout)
    );
}

#[test]
fn every_claim_has_its_verdict_and_its_files() {
    let parent = tempfile::tempdir().unwrap();
    let directory = parent.path().join("new/100% done");
    let report = json(&format!("paper -o \"{}\"", directory.display()), 0);
    let rows = report["rows"].as_array().unwrap();
    assert!(rows.len() >= 20);
    assert_eq!(report["left"], serde_json::json!([]));

    let mut certificates = Vec::from(
        ["thresholds", "crossings", "interpretability"]
            .map(|name| directory.join(format!("certificates/{name}.json"))),
    );
    for row in rows {
        assert_eq!(row["verdict"], row["expected"], "{row}");
        assert!(["prose", "inferred", "ours"].contains(&text(row, "source")));
        assert_eq!(row["certificate"].is_string(), row["verdict"] != "agrees");
        assert_eq!(
            row["counterexample"].is_object(),
            row["verdict"] == "refuted"
        );
        assert_eq!(row["because"].is_null(), row["basis"] == "computation");
        // These theorems are about all large λ, so no range stops at a round number.
        if [
            "Thm 1.4",
            "Thm 1.5",
            "Thm 1.6",
            "Thm 1.7",
            "Thm 1.9",
            "Section 6",
        ]
        .contains(&text(row, "place"))
        {
            let mut ends = text(row, "scope").split("..").skip(1);
            let is_round = |end: &str| end.parse::<u32>().is_ok();
            assert!(!ends.any(is_round), "{row}");
        }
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
    // The digits show that the rate passes 1 with the draws for k = 1, and later otherwise.
    let table = fs::read_to_string(directory.join("interpretability.csv")).unwrap();
    assert_eq!(table.lines().count(), 11);
    for (k, line) in (1..).zip(table.lines().skip(1)) {
        let cells = Vec::from_iter(line.split(',').skip(1));
        for [draws, pivot] in cells.as_chunks().0 {
            assert!(
                if k == 1 {
                    draws == pivot
                } else {
                    draws < pivot
                },
                "{line}"
            );
        }
    }
    assert!(
        table.contains("\n2,2.41019116692504616,2.68890131897096073,"),
        "{table}"
    );
    for number in (1..=6).flat_map(|n| [format!("{n}"), format!("{n}m")]) {
        let figure = fs::read(directory.join(format!("figure-{number}.pdf"))).unwrap();
        assert!(figure.starts_with(b"%PDF"));
    }
    compile(&directory);

    let complete = snapshot(&directory);
    for (options, beside) in [(STARVED, "partial"), ("--timeout 0.001", "partial2")] {
        let beside = directory.with_extension(beside);
        let run = kjump(&paper(&directory, options)).exits(3);
        assert!(run.stderr.contains(beside.to_str().unwrap()), "{run:?}");
        assert!(snapshot(&directory) == complete, "{options}");
        assert!(beside.join("report.tex").is_file());
    }
}

#[test]
fn a_complete_run_replaces_its_own_files_and_leaves_no_stale_certificate() {
    let directory = tempfile::tempdir().unwrap();
    let at = |name: &str| directory.path().join(name);
    kjump(&paper(directory.path(), STARVED)).exits(3);
    // Two certificates of claims that are gone, of which the user has edited one.
    let mut manifest = fs::read_to_string(at("paper.sha256")).unwrap();
    let entry = manifest
        .lines()
        .find_map(|line| line.strip_suffix("report.tex"));
    let (checksum, own) = (entry.unwrap().to_owned(), at("report.tex"));
    for name in ["stale", "edited"] {
        manifest += &format!("{checksum}certificates/{name}.json\n");
    }
    fs::write(at("paper.sha256"), manifest).unwrap();
    fs::copy(&own, at("certificates/stale.json")).unwrap();
    fs::copy(&own, at("certificates/mine.json")).unwrap();
    fs::write(at("certificates/edited.json"), "mine").unwrap();

    kjump(&paper(directory.path(), "")).exits(0);
    let document = fs::read_to_string(at("report.tex")).unwrap();
    assert!(document.contains("The run is complete"));
    let exists = |name| at(&format!("certificates/{name}.json")).exists();
    assert_eq!(["stale", "edited", "mine"].map(exists), [false, true, true]);
}

#[test]
fn a_file_of_the_users_is_refused_before_any_work() {
    for name in [
        "report.tex",
        "figure-1.pdf",
        "certificates/convex.json",
        "paper.sha256",
    ] {
        let directory = tempfile::tempdir().unwrap();
        fs::create_dir(directory.path().join("certificates")).unwrap();
        fs::write(directory.path().join(name), "mine").unwrap();
        let before = snapshot(directory.path());
        refuses(&paper(directory.path(), ""), name);
        refuses(&paper(&directory.path().join("new/.."), ""), name);
        assert_eq!(snapshot(directory.path()), before);
    }
}

#[test]
fn a_file_that_was_edited_is_the_users() {
    let directory = tempfile::tempdir().unwrap();
    kjump(&paper(directory.path(), STARVED)).exits(3);
    let path = directory.path().join("report.tex");
    let edited = fs::read_to_string(&path).unwrap() + "% My remark.\n";
    fs::write(&path, &edited).unwrap();
    refuses(&paper(directory.path(), ""), "report.tex");
    assert_eq!(fs::read_to_string(path).unwrap(), edited);
}

#[test]
fn every_format_says_which_claims_are_not_computed() {
    for format in ["text", "json", "csv", "latex", "markdown"] {
        let directory = tempfile::tempdir().unwrap();
        let line = paper(directory.path(), &format!("{STARVED} --format {format}"));
        let table = kjump(&line).exits(3).stdout;
        for (id, basis) in [
            ("fixed-point", "definition"),
            ("no-draws", "lemma"),
            ("threshold-order", "computation"),
        ] {
            // In LaTeX each claim has a table of its own.
            let mut rows = table.split(if format == "latex" { r"\toprule" } else { "\n" });
            let row = rows.find(|row| row.contains(id)).unwrap();
            assert!(row.contains(basis), "{row}");
        }
        let document = fs::read_to_string(directory.path().join("report.tex")).unwrap();
        let row = document
            .lines()
            .find(|line| line.contains("a loss are fixed points"));
        assert!(row.unwrap().contains(r"\basis{definition}"));
    }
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
fn a_file_is_no_directory() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let line = format!("paper -o \"{}\"", file.path().display());
    refuses(&line, "cannot create the directory");
    refuses("paper -o -", "name of a directory");
}
