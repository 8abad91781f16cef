//! Runs the examples in the README, in the docs and in `examples/`.

use std::path::PathBuf;

use crate::{KJUMP, Run, python, words};

fn pages() -> Vec<PathBuf> {
    let docs = std::fs::read_dir("docs")
        .unwrap()
        .map(|entry| entry.unwrap().path());
    docs.filter(|path| path.extension().is_some_and(|e| e == "md"))
        .chain(["README.md".into()])
        .collect()
}

/// Whether `text` is `pattern`, in which `...` stands for anything.
fn matches(pattern: &str, text: &str) -> bool {
    let Some((head, rest)) = pattern.split_once("...") else {
        return pattern == text;
    };
    let tail = text.strip_prefix(head);
    tail.is_some_and(|tail| {
        (0..=tail.len()).any(|i| tail.get(i..).is_some_and(|text| matches(rest, text)))
    })
}

/// A `console` block holds commands, each followed by what it prints. Those of a page share a folder.
#[test]
fn each_console_example_prints_what_it_shows() {
    let mut count = 0;
    for page in pages() {
        let (text, folder) = (
            std::fs::read_to_string(&page).unwrap(),
            tempfile::tempdir().unwrap(),
        );
        let blocks = text
            .split("```console")
            .skip(1)
            .map(|rest| rest.split("```").next().unwrap());
        for example in blocks.flat_map(|block| block.split("\n$ ").skip(1)) {
            let (line, expected) = example.split_once('\n').unwrap_or((example, ""));
            let Some(arguments) = line
                .strip_prefix("kjump ")
                .or(line.strip_prefix("scripts/run "))
            else {
                continue;
            };
            let command = std::process::Command::new(KJUMP)
                .args(words(arguments))
                .current_dir(&folder)
                .output();
            let Run {
                code,
                stdout,
                stderr,
            } = command.unwrap().into();
            let fits = code != Some(2) && matches(expected.trim(), stdout.trim());
            assert!(fits, "{}: {line}\n{stdout}{stderr}", page.display());
            count += 1;
        }
    }
    assert!(count >= 10, "only {count} examples were found");
}

#[test]
fn the_python_example_reads_the_bounds() {
    let run = python(&["examples/read_json.py", KJUMP]).exits(0);
    assert!(
        run.stdout.contains("k = 2: 2.41019116692504616"),
        "{}",
        run.stdout
    );
}

/// The anchor that GitHub gives to a heading.
fn anchor(heading: &str) -> String {
    let is_kept = |c: &char| c.is_alphanumeric() || " -_".contains(*c);
    let kept = heading
        .trim_start_matches('#')
        .trim()
        .chars()
        .filter(is_kept);
    String::from_iter(kept).to_lowercase().replace(' ', "-")
}

#[test]
fn each_link_leads_to_a_file_and_a_heading() {
    for page in pages() {
        let text = std::fs::read_to_string(&page).unwrap();
        let links = text
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains([':', ' '])) {
            let (file, place) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() {
                page.clone()
            } else {
                page.with_file_name(file)
            };
            let has_heading = || {
                let text = std::fs::read_to_string(&target).unwrap();
                text.lines()
                    .any(|line| line.starts_with('#') && anchor(line) == place)
            };
            assert!(
                target.exists() && (place.is_empty() || has_heading()),
                "{}: {link}",
                page.display()
            );
        }
    }
}
