//! Law files, their options, and slips in typing a law or a range.

use tempfile::NamedTempFile;

use crate::{json, kjump, refuses, rows};

/// A file that holds `text`, and the option that names it.
fn law_file(text: &str) -> (NamedTempFile, String) {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    let option = format!("--law-file \"{}\"", file.path().display());
    (file, option)
}

#[test]
fn a_law_file_from_a_spreadsheet_gives_the_law_that_it_shows() {
    let table = "\u{feff}Litters\r\nchildren;share\r\n3;20,5%\r\n0;25%\r\n\r\n2;54,5%\r\n";
    let (_file, option) = law_file(table);
    let typed = kjump("outcomes --law pmf(0:0.25,2:0.545,3:0.205)").exits(0);
    let read = kjump(&format!("outcomes {option}")).exits(0);
    assert_eq!(read.stdout, typed.stdout);
    let (_file, option) = law_file("0,5\n2,n/a\n");
    refuses(&format!("outcomes {option}"), "line 2");
}

#[test]
fn the_options_settle_what_pandas_leaves_open() {
    let (_file, option) = law_file(",offspring\n0,2\n1,0\n2,2\n3,4\n");
    refuses(&format!("outcomes {option}"), "--law-layout");
    let (observed, counted) = ("pmf(0:1/4,2:1/2,4:1/4)", "pmf(0:1/4,2:1/4,3:1/2)");
    for (hint, law) in [
        ("--law-layout observations", observed),
        ("--law-columns offspring", observed),
        ("--law-layout counts", counted),
        ("--law-columns 1,offspring", counted),
    ] {
        let typed = rows(&format!("outcomes --law {law}"));
        assert_eq!(rows(&format!("outcomes {option} {hint}")), typed, "{hint}");
    }
}

#[test]
fn every_format_says_how_the_file_was_read() {
    let (_file, option) = law_file("id,kids\n1,0\n2,3\n3,3\n");
    let note = "the law file is read as observations, with children in column 2 (`kids`): \
                3 individuals, mean 2";
    let says = |line: &str, format: &str| {
        let run = kjump(&format!("{line} {option} --format {format}")).exits(0);
        assert!(run.stderr.contains(note), "{line} {format}: {run:?}");
        run.stdout
    };
    for format in ["text", "csv", "latex", "markdown", "json"] {
        says("outcomes", format);
        says("formula G(x)", format);
    }
    says("formula G(x)", "sympy");
    says("formula G(x)", "mathematica");
    assert!(says("outcomes", "latex").contains(&format!("% note: {note}")));
    assert_eq!(json(&format!("outcomes {option}"), 0)["notes"][0], note);
}

#[test]
fn a_file_and_a_formula_in_each_others_place() {
    for name in ["data.csv", "poisson.txt", "data/litters", "LICENSE-MIT"] {
        refuses(
            &format!("outcomes --law {name}"),
            &format!("--law-file {name}"),
        );
    }
    refuses("outcomes --law-file poisson(2)", "--law \"poisson(2)\"");
    refuses("outcomes --law poison(1/2)", "did you mean `poisson`");
    refuses("outcomes --lambda 2 --law-layout wide", "--law-file");
    refuses("outcomes --law poisson(2) --law-columns 1,2", "--law-file");
}

#[test]
fn a_decimal_comma_is_named() {
    for line in [
        "outcomes --law poisson(2,5)",
        "outcomes --law binomial(3,0,5)",
        "outcomes --law binomial(3;0,5)",
        "outcomes --law pmf(0:0,5,2:0,5)",
        "outcomes --law pmf(0:0.5,2:0,5)",
        "outcomes --law mix(0,5:poisson(1),0,5:poisson(2))",
        "eval exp(0,5)",
        "eval G(0,5) --lambda 2",
        "prove x<2 --over x=0,5..1",
        "prove x<2 --over x=0..1,5",
    ] {
        refuses(line, "a decimal has a point");
    }
    refuses("outcomes --law binomial(3)", "two arguments, but has 1");
    refuses("outcomes --law poisson(lambda=2)", "have no names");
    refuses("outcomes --law pmf(0.2,0.8)", "CHILDREN: WEIGHT");
}

#[test]
fn a_range_from_another_language_is_named() {
    for range in [
        "0:1",
        "0:0.1:1",
        "[0,1]",
        "(0, 1]",
        "[0..1]",
        "0 to 1",
        "0..1 by 0.1",
        "0..1..0.1",
        "seq(0,1,0.1)",
    ] {
        refuses(&format!("prove x<2 --over \"x={range}\""), "as `0..1`");
    }
    assert_eq!(rows("eval x --at x=(1+1),(3),max(4,5)").len(), 3);
    assert_eq!(rows("eval x --over x=(0)..max(1,2):1").len(), 3);
}
