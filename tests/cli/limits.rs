//! Each limit of `docs/limits.md` is refused by name, in every command that it applies to.

use std::fs::{self, File};

use crate::refuses;

/// The commands that take an expression, which stands for `@`.
const EVALUATING: [&str; 7] = [
    "eval @ --lambda 2",
    "check @>0 --lambda 2",
    "prove @>0 --lambda 1..2",
    "plot @ --lambda 1..2",
    "solve @=0.1 --lambda 1..2",
    "maximize @ --lambda 1..2",
    "minimize @ --lambda 1..2",
];
const FORMULA: &str = "formula @ --lambda 2";
/// The commands that compute with a game at a point.
const PLAYING: [&str; 4] = [
    "outcomes --lambda 2",
    "fixed-points --lambda 2",
    "duration --lambda 2",
    "simulate --lambda 2",
];
const CRITICAL: [&str; 2] = ["critical --lambda 1..2", "critical --local --lambda 1..2"];

/// Every command that needs the values of a law.
fn computing() -> impl Iterator<Item = String> {
    let evaluating = EVALUATING.map(|line| line.replace('@', "nl_k"));
    evaluating.into_iter().chain(PLAYING.map(String::from))
}

/// Every command that takes a law.
fn with_a_law() -> impl Iterator<Item = String> {
    let formula = FORMULA.replace('@', "H_k(x)");
    (computing().chain(CRITICAL.map(String::from))).chain([formula])
}

#[test]
fn options() {
    let directory = tempfile::tempdir().unwrap();
    let paper = format!("paper -o \"{}\"", directory.path().display());
    for line in with_a_law().chain([paper.clone(), "conjecture".into(), "verify a".into()]) {
        refuses(&format!("{line} --threads 1025"), "limit of 1024");
    }
    for line in with_a_law().chain(["conjecture".into()]) {
        refuses(&format!("{line} -k 10001"), "limit of 10000");
    }
    let is_exact = |line: &String| line.starts_with("formula") || line.starts_with("simulate");
    for line in with_a_law().filter(|line| !is_exact(line)).chain([paper]) {
        refuses(&format!("{line} --digits 10000001"), "limit of 10000000");
        refuses(&format!("{line} --max-bits 200000001"), "of 200000000");
    }
}

#[test]
fn expressions() {
    let deep = format!("{}nl_2{}", "(".repeat(201), ")".repeat(201));
    let primes = format!("G{}(0.5)", "'".repeat(101));
    for (expression, limit) in [
        ("nl_10001", "limit of 10000"),
        ("nl_{10001}", "limit of 10000"),
        (&deep, "limit is 200 levels"),
        (&primes, "limit of 100"),
        ("nl_2+1e10000001", "limit of 10000000"),
        ("chi(1000000001)", "limit of 1000000000"),
    ] {
        for line in EVALUATING.iter().chain([&FORMULA]) {
            refuses(&line.replace('@', expression), limit);
        }
    }
}

#[test]
fn values() {
    let diffs = |n, inner| format!("{}{inner}{}", "diff(".repeat(n), ",lambda)".repeat(n));
    let pgf = "--law pgf(exp(lambda*(s-1)))";
    for (expression, law, limit) in [
        (&*diffs(12, "nl_2"), "", "limit of 2048"),
        (&diffs(5, "chi(100)"), pgf, "limit of 2048"),
        ("chi(100001)", "", "limit of n = 100000"),
        ("chi(101)", pgf, "limit of n = 100"),
        ("nl_2(100001)", "", "limit of 100000"),
    ] {
        for line in EVALUATING {
            refuses(&format!("{} {law}", line.replace('@', expression)), limit);
        }
    }
    // A sign needs only bounds on a term that is too large.
    let needs_value = |line: &&&str| !line.starts_with("prove") && !line.starts_with("solve");
    for line in EVALUATING.iter().filter(needs_value) {
        for term in ["exp(8e8)", "9^9^9^9", "exp(6e8)*exp(6e8)"] {
            refuses(
                &line.replace('@', &format!("nl_2+{term}")),
                "limit of exp(±7e8)",
            );
        }
    }
    for tiny in ["exp(-1e9*lambda)", "exp(-6e8)/exp(6e8)"] {
        refuses(
            &format!("eval nl_2*{tiny} --lambda 2"),
            "limit of exp(±7e8)",
        );
    }
}

#[test]
fn laws() {
    for (law, limit) in [
        ("pmf(0:1-lambda/3,1000000001:lambda/3)", "of 1000000000"),
        ("binomial(1000000001,lambda/3)", "limit is 1000000000"),
        ("poisson(1e10000001*lambda)", "limit of 10000000"),
        ("poisson(exp(8e8)*lambda)", "limit of exp(±7e8)"),
    ] {
        with_a_law().for_each(|line| refuses(&format!("{line} --law {law}"), limit));
    }
    for line in computing() {
        refuses(&format!("{line} --law poisson(2e8*lambda)"), "1e-70000000");
    }
}

#[test]
fn grids_and_ranges() {
    for line in with_a_law() {
        let (command, values) = line.split_once("--lambda").unwrap();
        refuses(&format!("{command} --lambda 1..2:1e-9"), "100000000");
        for range in ["1..exp(6e8)", "exp(-6e8)..2"] {
            if values.contains("..") {
                refuses(&format!("{command} --lambda {range}"), "of 1e±10000000");
            }
        }
    }
}

#[test]
fn files() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("file");
    let resize = |bytes| File::create(&path).unwrap().set_len(bytes).unwrap();
    let law_file = format!("--law-file \"{}\"", path.display());
    resize(64_000_001);
    refuses(&format!("verify \"{}\"", path.display()), "of 64000000");
    resize(4_000_001);
    with_a_law().for_each(|line| refuses(&format!("{line} {law_file}"), "limit of 4000000"));
    fs::write(&path, "0,1\n1000000001,1\n").unwrap();
    refuses(&format!("outcomes {law_file}"), "to 1000000000");
}

#[test]
fn single_commands() {
    let ranges = ["a", "b", "c", "d", "f", "g", "h"].map(|x| format!("--over {x}=0..1"));
    let seven = format!("a+b+c+d+f+g+h>0 {}", ranges.join(" "));
    let sides = format!("\"{}\" --over x=1..2", ["x>0"; 128].join(" and "));
    let numbers = ["1e9999999"; 6].join("+");
    for (line, limit) in [
        (&*format!("prove {seven}"), "limit of 6 ranges"),
        (&format!("prove {sides}"), "256 variables and sides"),
        (&format!("eval {numbers}"), "limit of 50000000"),
        ("outcomes -k 1..2 --lambda 1..2:1e-5 --k-columns", "100000"),
        ("duration --lambda 2 --rounds 100001", "limit of 100000"),
        ("simulate --lambda 2 --rounds 1001", "limit of 1000"),
        ("simulate --lambda 2 --trees 1e13", "of 1000000000000"),
        ("simulate --lambda 2 --max-nodes 1e8", "limit of 10000000"),
        ("conjecture -k 1..14", "13"),
        ("plot nl_k -k 1..57 --lambda 1..2", "56"),
        ("plot x --over x=0..1:1e-5", "limit of 100000 points"),
        ("plot x --over x=0..1e10001", "limit of 1e±10000"),
        ("plot x --over x=0..1e-10001", "limit of 1e±10000"),
    ] {
        refuses(line, limit);
    }
}

#[test]
fn a_job_that_would_not_fit_in_memory_is_refused() {
    for line in [
        "duration --lambda 2 --rounds 100000 --digits 30000",
        "eval H_10000(0.1) --lambda 2 --digits 1e6",
        "check H_10000(0.1)>0 --lambda 2 --digits 1e6",
        "solve H_10000(x)=x --lambda 2 --over x=0..1e-9 --digits 1e6",
        "maximize H_10000(x) --lambda 2 --over x=0..1e-9 --digits 1e6",
        "outcomes -k 10000 --lambda 2 --digits 1e6",
        "outcomes --lambda ncrit_10000 --digits 1e6",
        "outcomes -k 1..10000 --lambda 2 --digits 1e6",
        "table nl_k -k 1..2 --lambda 1..2:1e-4 --digits 1e6 --k-columns",
        "plot nl_2 --lambda 1..2 --digits 1e6",
        "critical -k 10000 --digits 1e6",
        "critical -k 10000 --digits 1e6 --local",
        "fixed-points -k 10000 --lambda 2 --automaton",
    ] {
        refuses(line, "GB of memory");
    }
}
