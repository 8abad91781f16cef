//! Timeouts, signals and closed pipes. Each job here would take hours if it were not stopped.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use crate::{KJUMP, Run, json, words};

const ENDLESS: &str = "outcomes -k 9,10 --lambda 1..2:1e-7";

fn start(line: &str) -> Child {
    let mut command = Command::new(KJUMP);
    command
        .args(words(line))
        .stdin(Stdio::piped())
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
mod unix {
    use std::fs;
    use std::io::Write;
    use std::os::unix::process::ExitStatusExt;

    use super::*;
    use crate::files::names;
    use crate::kjump;

    /// A directory that holds one old file, and that file's path.
    fn old_file(name: &str) -> (tempfile::TempDir, String) {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join(name);
        fs::write(&path, "old").unwrap();
        (directory, path.display().to_string())
    }

    /// Sends a signal once kjump reads its input: no pipe holds this many blanks.
    fn signal_when_reading(child: &mut Child, input: &str, signal: &str) {
        let mut pipe = child.stdin.take().unwrap();
        write!(pipe, "{input}{}", " ".repeat(1 << 21)).unwrap();
        let kill = format!("kill -{signal} {}", child.id());
        Command::new("sh").args(["-c", &kill]).status().unwrap();
    }

    #[test]
    fn ctrl_c_keeps_the_old_file_and_what_is_certified() {
        let (directory, path) = old_file("a.json");
        let endless = "eval nl_9+x --over x=1..2:1e-7 --law-file /dev/stdin";
        let mut child = start(&format!("{endless} -o \"{path}\""));
        signal_when_reading(&mut child, "0,1\n3,2\n", "INT");
        let run = Run::from(child.wait_with_output().unwrap()).exits(3);
        assert!(run.stderr.contains("a.json.partial"));
        assert_eq!(names(directory.path()), ["a.json", "a.json.partial"]);
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        let partial = fs::read(path + ".partial").unwrap();
        let partial: serde_json::Value = serde_json::from_slice(&partial).unwrap();
        assert_eq!(partial["status"], "undecided");
    }

    #[test]
    fn a_timeout_keeps_every_kind_of_file() {
        let grid = "--over x=1..2:1e-7";
        for (name, line) in [
            ("a.csv", format!("eval x {grid} -o")),
            ("a.txt", format!("formula H_5(x) {grid} -o")),
            ("a.csv", format!("formula H_5(x) {grid} -o")),
            ("a.json", format!("prove x>0 {grid} --certificate")),
            ("a.svg", "plot nl_30 --lambda 1..2:2e-5 -o".into()),
        ] {
            let (directory, path) = old_file(name);
            let run = kjump(&format!("{line} \"{path}\" --timeout 1 --threads 1")).exits(3);
            let partial = format!("{name}.partial");
            assert!(run.stderr.contains(&partial), "{line}: {}", run.stderr);
            assert_eq!(names(directory.path()), [name, &partial]);
            assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        }
    }

    #[test]
    fn ctrl_c_keeps_an_old_formula_and_an_older_partial_one() {
        let (directory, path) = old_file("a.py");
        fs::write(format!("{path}.partial"), "older").unwrap();
        let endless = "formula H_3(x) --over x=1..2:1e-7 --law-file /dev/stdin";
        let mut child = start(&format!("{endless} -o \"{path}\""));
        signal_when_reading(&mut child, "0,1\n3,2\n", "INT");
        Run::from(child.wait_with_output().unwrap()).exits(3);
        assert_eq!(
            names(directory.path()),
            ["a.py", "a.py.partial", "a.py.partial2"]
        );
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(fs::read_to_string(path + ".partial").unwrap(), "older");
    }

    #[test]
    fn a_killed_process_leaves_only_the_old_file() {
        for (signal, number) in [("TERM", 15), ("KILL", 9)] {
            let (directory, path) = old_file("a.json");
            // `verify` starts its output before it reads.
            let mut child = start(&format!("verify /dev/stdin -o \"{path}\""));
            signal_when_reading(&mut child, "", signal);
            assert_eq!(child.wait().unwrap().signal(), Some(number));
            assert_eq!(names(directory.path()), ["a.json"]);
            assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        }
    }

    #[test]
    fn a_closed_pipe_keeps_an_old_certificate_or_figure() {
        for (name, line) in [
            ("a.json", "prove x>0 --over x=1..2:1e-7 --certificate"),
            ("a.svg", "plot x --over x=1..2:2e-5 -o"),
        ] {
            let (directory, path) = old_file(name);
            let mut child = start(&format!("{line} \"{path}\" --format csv"));
            drop(child.stdout.take());
            let run = Run::from(child.wait_with_output().unwrap());
            let partial = format!("{name}.partial");
            assert!(run.stderr.contains(&partial), "{run:?}");
            assert_eq!(names(directory.path()), [name, &partial]);
            assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        }
    }
}
