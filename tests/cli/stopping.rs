//! Timeouts, Ctrl-C and closed pipes. Each job here would take hours if it were not stopped.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use crate::{KJUMP, Run, json, words};

const ENDLESS: &str = "outcomes -k 9,10 --lambda 1..2:1e-7";

fn start(line: &str) -> Child {
    let mut command = Command::new(KJUMP);
    command
        .args(words(line))
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command.spawn().unwrap()
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let mut child = start(&format!("{ENDLESS} --format csv"));
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next();
    assert_eq!(first.unwrap().unwrap(), "k,game,lambda,lose,win,draw");
    assert_eq!(
        Run::from(child.wait_with_output().unwrap()).exits(0).stderr,
        ""
    );
}

#[test]
fn after_a_timeout_every_point_is_a_row_or_is_left() {
    let report = json(&format!("{ENDLESS} --timeout 0.3"), 3);
    assert_eq!(report["status"], "undecided");
    let index = |text: &serde_json::Value| {
        ((text.as_str().unwrap().parse::<f64>().unwrap() - 1.0) * 1e7).round() as u64
    };
    for k in [9, 10] {
        let of_k = |key: &str| {
            report[key]
                .as_array()
                .unwrap()
                .iter()
                .filter(|e| e["k"] == k)
        };
        let rows = of_k("rows").map(|row| [index(&row["vars"]["lambda"]); 2]);
        let left = of_k("left").map(|left| [0, 1].map(|end| index(&left["box"]["lambda"][end])));
        let mut spans: Vec<_> = rows.chain(left).collect();
        spans.sort();
        let next = spans.iter().fold(0, |next, &[from, to]| {
            assert!(from <= next, "point {next} is lost");
            next.max(to + 1)
        });
        assert_eq!(next, 10_000_001);
    }
}

#[test]
fn a_timeout_does_not_wait_for_one_long_operation() {
    let report = json(
        "eval exp(exp(exp(log(log(log(x)))))) --at x=99 --digits 1e7 --timeout 0.2",
        3,
    );
    assert_eq!(
        report["left"][0]["box"],
        serde_json::json!({"x": ["99", "99"]})
    );
}

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_the_old_file_and_what_is_certified() {
    use crate::files::names;

    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("a.json");
    std::fs::write(&path, "old").unwrap();
    let child = start(&format!("{ENDLESS} -o \"{}\"", path.display()));
    // The draft appears once kjump listens for the signal.
    let has_started = (0..6000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        names(directory.path()).len() == 2
    });
    let signal = format!("kill -INT {}", child.id());
    Command::new("sh").args(["-c", &signal]).status().unwrap();
    let run = Run::from(child.wait_with_output().unwrap()).exits(3);
    assert!(has_started && run.stderr.contains("a.json.partial"));
    assert_eq!(names(directory.path()), ["a.json", "a.json.partial"]);
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "old");
    let partial = std::fs::read(directory.path().join("a.json.partial")).unwrap();
    let partial: serde_json::Value = serde_json::from_slice(&partial).unwrap();
    assert_eq!(partial["status"], "undecided");
}
