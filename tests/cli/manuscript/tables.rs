//! Fixed decimals, labels, captions, and the values of variables in CSV.

use super::Manuscript;
use crate::{json, kjump, refuses, rows};

const BOOKTABS: &str = r"\documentclass{article}\usepackage{booktabs}";

#[track_caller]
fn csv(line: &str) -> Vec<String> {
    let run = kjump(&format!("{line} --format csv")).exits(0);
    run.stdout.lines().map(String::from).collect()
}

#[test]
fn fixed_decimals_are_rounded_correctly_at_any_size() {
    for (expression, places, expected) in [
        ("pi", 4, "3.1416"),
        ("pi", 0, "3"),
        ("pi", 30, "3.141592653589793238462643383280"),
        ("exp(50)", 3, "5184705528587072464087.453"),
        ("-exp(-7)", 5, "-0.00091"),
        ("-exp(-50)", 2, "0.00"),
        ("9.9996", 3, "10.000"),
        ("1/3", 20, "0.33333333333333333333"),
        // An exact tie goes to the even digit, and a near one is told from it.
        ("1/8", 2, "0.12"),
        ("3/8", 2, "0.38"),
        ("1/8 + exp(-90)", 2, "0.13"),
        ("3/8 - exp(-90)", 2, "0.37"),
        ("log(exp(pi))/pi/8", 2, "0.125"),
        ("0*2", 2, "0"),
        ("exp(1e4)", 2, "8.80681822566292e4342"),
    ] {
        let rows = csv(&format!("eval \"{expression}\" --decimals {places}"));
        assert_eq!(rows[1], expected, "{expression}");
    }
    assert_eq!(
        csv("critical -k 1 --decimals 25")[1].split(',').nth(2),
        Some("2.7182818284590452353602875")
    );
    refuses("eval pi --decimals 1001", "--decimals");
}

#[test]
fn fixed_decimals_round_bounds_outwards_and_keep_those_of_json_tight() {
    assert_eq!(
        csv("eval pi -pi --decimals 3 --bounds")[1],
        "3.142,3.141,3.142,-3.142,-3.142,-3.141"
    );
    let number = &rows("eval 2/3 --decimals 20")[0]["values"]["2/3"];
    assert_eq!(number["value"], "0.66666666666666666667");
    assert!(
        number["hi"]
            .as_str()
            .unwrap()
            .starts_with("0.666666666666666666666"),
        "{number}"
    );
}

#[test]
fn a_value_that_is_not_reached_gets_no_decimals() {
    let report = json(
        r#"eval "log(exp(exp(100)/1e42))*1e42 - exp(100)" --decimals 2 --max-bits 64"#,
        3,
    );
    assert!(
        report["rows"][0]["values"]
            .as_object()
            .unwrap()
            .values()
            .all(|number| number["value"].is_null())
    );
}

#[test]
fn the_status_is_about_the_decimals() {
    assert_eq!(csv("eval log(e)-1 --decimals 2")[1], "0.00");
    let report = json("eval exp(30) --decimals 10 --max-bits 64", 3);
    assert!(
        report["left"][0]["reason"]
            .as_str()
            .unwrap()
            .contains("fewer decimals")
    );
    refuses("expand 1/x --to x=inf --decimals 2", "--decimals");
}

#[test]
fn a_label_is_tex_in_latex_and_text_elsewhere() {
    let line =
        r#"table nl_k nd_k -k 1,10 --lambda 3 --k-columns --label \ell_{k} --label "draws, in %""#;
    let table = kjump(&format!("{line} --format latex")).exits(0).stdout;
    for title in [
        r"{$\ell_{1}$}",
        r"{$\ell_{10}$}",
        r"{draws, in \%}",
        "$k = 10$",
    ] {
        assert!(table.contains(title), "{title}: {table}");
    }
    assert_eq!(
        csv(line)[0],
        r#"lambda,\ell_{1},\ell_{10},"draws, in % (k=1)","draws, in % (k=10)""#
    );
    assert_eq!(
        csv("table c_k -k 1..2 --lambda 3 --label ={k}")[0],
        "k,lambda,'=k"
    );
    refuses("eval 1 2 --label a", "--label");
    refuses("eval 1 --label a --format json", "--label");
    refuses("eval 1 --label $x", "not closed");
}

#[test]
fn a_caption_stays_text_unless_it_is_given_as_tex() {
    let manuscript = Manuscript::new();
    let line = "outcomes -k 1..2 --lambda 1..3:1 --decimals 3";
    manuscript
        .run(&format!(
            r#"{line} -o a.tex --caption "50% of $5 & \input{{x}} #1 ^_~ λ ]""#
        ))
        .exits(0);
    manuscript
        .run(&format!(
            r#"{line} -o b.tex --tex-caption "Against $\lambda$.\label{{own}}""#
        ))
        .exits(0);
    manuscript.compile(BOOKTABS, r"\input{a}\input{b}");
    assert!(
        manuscript
            .read("a.tex")
            .contains(r"\caption{50\% of \$5 \& \textbackslash{}input\{x\}")
    );
    assert!(manuscript.read("main.aux").contains(r"\newlabel{own}{{2}"));
    refuses("eval 1 --caption a", "--caption");
}

#[test]
fn long_formulas_numbers_and_sentences_wrap_in_their_table() {
    let manuscript = Manuscript::new();
    for line in [
        "expand nl_2 --to lambda=inf --terms 6 -o a.tex --certificate a.json",
        "eval pi e --digits 300 -o b.tex",
        "verify a.json -o c.tex",
    ] {
        manuscript.run(line).exits(0);
    }
    manuscript.compile(BOOKTABS, "\\input{a}\n\n\\input{b}\n\n\\input{c}");
    assert!(manuscript.read("a.tex").contains(r"$\infty$"));
}

#[test]
fn csv_gives_the_value_of_a_variable_that_is_no_decimal() {
    let thirds = [
        "y,x,x*y,x_value",
        "3,0,0,0",
        "3,1/3,1.00,0.333333333333333",
        "3,2/3,2.00,0.666666666666667",
        "3,1,3.00,1",
    ];
    assert_eq!(
        csv("table x*y --at y=3 --over x=0..1:1/3 --digits 3"),
        thirds
    );
    assert_eq!(csv("table 2*x --over x=0..1:0.5")[0], "x,2*x");
    assert!(csv("table 2*x --at x=pi --digits 20")[1].ends_with(",3.1415926535897932385"));
    assert!(csv("eval c_1 --lambda ncrit_1")[1].ends_with(",2.71828182845905"));
    let columns = csv("table 2*x -k 1..2 --at x=k/3 --k-columns --digits 1");
    assert_eq!(
        columns,
        [
            "x,2*x (k=1),2*x (k=2),x_value (k=1),x_value (k=2)",
            "k/3,0.7,1,0.333333333333333,0.666666666666667"
        ]
    );
    // The header goes out before the first such row.
    let long = csv("table x+y --at y=1,1/3 --over x=1..5000:1 --digits 3");
    assert_eq!(
        [&long[0], &long[1], &long[5001]],
        [
            "y,x,x+y,y_value",
            "1,1,2.00,1",
            "1/3,1,1.33,0.333333333333333"
        ]
    );
}
