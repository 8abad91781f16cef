//! Bad input gets one message with its cause, and exit code 2.

use crate::{kjump, refuses};

#[test]
fn options_out_of_range() {
    for (options, cause) in [
        ("-k 0", "at least 1"),
        ("-k -1", "at least 1"),
        ("-k 1.5", "whole number"),
        ("-k 3..1", "write 1..3"),
        ("-k 1..3,2", "2 is given twice"),
        ("-k 999999999", "limit"),
        ("--digits 0", "at least 1"),
        ("--digits -3", "'-3'"),
        ("--digits 999999999999999999999999", "limit"),
        ("--max-bits 1", "at least 2"),
        ("--threads 0", "at least 1"),
        ("--timeout 0", "positive"),
        ("--game chess", "misere"),
        ("--format pdf", "markdown"),
        ("--format json --k-columns", "JSON"),
        ("--digit 5", "--digits"),
    ] {
        refuses(&format!("outcomes --lambda 2 {options}"), cause);
    }
}

#[test]
fn what_is_given_must_be_used_and_what_is_used_given() {
    refuses("outcomes", "--lambda");
    refuses("outcomes --at lamda=2", "nothing uses `lamda`");
    refuses(
        "outcomes --lambda 2 --at x=1",
        "nothing uses the variable `x`",
    );
    refuses("outcomes --law poisson(2) --lambda 2", "`lambda`");
    refuses("outcomes --lambda 2 --at λ=3", "twice");
    refuses("eval H_2(x) --lambda 2", "`x` has no value");
    refuses("eval nl_2 -k 3 --lambda 2", "nothing uses -k");
    refuses("eval nl_2 --lambda 2 --k-columns", "nothing uses k");
    refuses("eval pi --law poisson(2)", "nothing uses the law");
    refuses("eval nl_2 --lambda 2 --game both", "--game");
    refuses("eval pi pi", "twice");
}

#[test]
fn variables_that_cannot_be_fixed() {
    refuses("eval x --at x", "x=0.5");
    refuses("eval x --at x=y --at y=x", "depend on each other");
    refuses("outcomes --lambda c_2", "depends on itself");
    refuses("outcomes --lambda 1..2", "give it a step");
    refuses("outcomes --lambda 1..2:0", "must not be 0");
    refuses("outcomes --lambda 2..1:1", "no point");
    refuses("outcomes --lambda 0..1:*2", "not 0");
    refuses("outcomes --lambda 1..2:*1", "not 1");
}

#[test]
fn too_many_rows_are_refused_at_once() {
    refuses("outcomes --lambda 1..2:1e-15", "limit");
    refuses("outcomes --lambda 1..e:1e-15", "limit");
    refuses("outcomes --lambda 1..2:1e-6 -k 1..1000", "limit");
    refuses("eval x*y --over x=1..1e6:1 --over y=0..x:1", "limit");
}

#[test]
fn an_error_names_its_point() {
    refuses("outcomes --lambda -1", "lambda = -1");
    refuses("outcomes --lambda -3..0:1", "lambda = -3");
    refuses("eval log(2-x) --over x=0..9:1", "x = 2");
}

#[test]
fn the_help_of_each_command_starts_with_its_line_in_the_list() {
    let help = kjump("-h").exits(0).stdout;
    let list = help.split("Commands:\n").nth(1).unwrap().lines();
    let commands = Vec::from_iter(list.take_while(|line| !line.starts_with("  help")));
    assert!(commands.len() > 15);
    for line in commands {
        let name = line.split_whitespace().next().unwrap();
        let own = kjump(&format!("{name} -h")).exits(0).stdout;
        let first = own.lines().next().unwrap();
        assert!(first.len() > 20 && line.contains(first), "{name}: {first}");
    }
}

#[test]
fn help_and_completions_are_no_errors() {
    assert!(kjump("--help").exits(0).stdout.contains("fixed-points"));
    assert!(kjump("table -h").exits(0).stdout.contains("--over"));
    assert!(
        kjump("completions bash")
            .exits(0)
            .stdout
            .contains("--automaton")
    );
}
